//! The history of the database's schema. A released migration is never edited: add another.

use sea_orm_migration::{prelude::*, sea_orm::DatabaseTransaction};

const MIGRATIONS: [Sql; 11] = [
    Sql { name: "0001_initial", text: include_str!("0001_initial.sql") },
    Sql { name: "0002_maintenance", text: include_str!("0002_maintenance.sql") },
    Sql { name: "0003_people", text: include_str!("0003_people.sql") },
    Sql { name: "0004_approvals", text: include_str!("0004_approvals.sql") },
    Sql { name: "0005_notices", text: include_str!("0005_notices.sql") },
    Sql { name: "0006_git", text: include_str!("0006_git.sql") },
    Sql { name: "0007_warehouses", text: include_str!("0007_warehouses.sql") },
    Sql { name: "0008_estate", text: include_str!("0008_estate.sql") },
    Sql { name: "0009_impact", text: include_str!("0009_impact.sql") },
    Sql { name: "0010_kept_repositories", text: include_str!("0010_kept_repositories.sql") },
    Sql { name: "0011_scale", text: include_str!("0011_scale.sql") },
];

/// Applies the migrations that the database lacks.
pub async fn run(transaction: &DatabaseTransaction) -> Result<(), DbErr> {
    let applied = Migrator::get_migration_models(transaction).await?;
    let is_known = |name: &str| MIGRATIONS.iter().any(|migration| migration.name == name);
    if let Some(unknown) = applied.iter().find(|migration| !is_known(&migration.version)) {
        let name = &unknown.version;
        return Err(DbErr::Migration(format!("a newer Polder has migrated it to {name}")));
    }
    Migrator::up(transaction, None).await
}

struct Migrator;

impl MigratorTrait for Migrator {
    fn migrations() -> Vec<Box<dyn MigrationTrait>> {
        MIGRATIONS.into_iter().map(|migration| Box::new(migration) as _).collect()
    }
}

struct Sql {
    name: &'static str,
    text: &'static str,
}

impl MigrationName for Sql {
    fn name(&self) -> &str {
        self.name
    }
}

#[async_trait::async_trait]
impl MigrationTrait for Sql {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(self.text).await.map(drop)
    }
}
