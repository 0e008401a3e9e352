use polder_api::RevisionId;
use sea_orm::{JoinType, QuerySelect, entity::prelude::*};

use super::blob;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "revision_files")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub revision_id: RevisionId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub path: String,
    pub blob_sha256: String,
    pub bytes: i64,
}

/// The paths and contents of the files that `files` selects.
pub(super) async fn contents(
    db: &impl ConnectionTrait,
    files: Select<Entity>,
) -> Result<Vec<(String, Vec<u8>)>, DbErr> {
    let joined = files.join(JoinType::InnerJoin, Relation::Blob.def()).select_only();
    joined.column(Column::Path).column(blob::Column::Content).into_tuple().all(db).await
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {
    #[sea_orm(
        belongs_to = "blob::Entity",
        from = "Column::BlobSha256",
        to = "blob::Column::Sha256"
    )]
    Blob,
}

impl ActiveModelBehavior for ActiveModel {}
