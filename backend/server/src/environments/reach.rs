//! Opening an environment's storage. The project file has no say in this: its `lake`, `profile` and
//! `warehouse_id` are not read.

use std::sync::Arc;

use polder_api::{self as api, Secret, TaskKind};
use polder_engine::{
    Connection, Credential, Engine, EngineError, Storage, StorageRoot,
    maintenance::{BackupDestination, Maintainer},
};
use polder_spec::{Location, Store};
use secrecy::SecretString;

use super::{
    Environment,
    storage::{Secrets, all_roots},
};
use crate::{
    Context,
    error::{Error, Result},
    input,
    wording::sentence,
};

impl Environment {
    pub(crate) async fn engine(&self, context: &Context) -> Result<Arc<dyn Engine>, EngineError> {
        let api::Connection::Lake { path } = &*self.connection;
        let connection = match path.starts_with('/') {
            true => Connection::Lake { path: path.into() },
            false => self.connection_to_all(context)?,
        };
        context.engines.connect(&connection).await
    }

    /// It reaches the backup folder too. A run keeps jobs' paths out of that, and
    /// [`Self::typed_path`] those that people type.
    pub(crate) async fn maintainer(
        &self,
        context: &Context,
    ) -> Result<Arc<dyn Maintainer>, EngineError> {
        context.engines.maintainer(&self.connection_to_all(context)?).await
    }

    pub(crate) fn lake(&self) -> Result<Location> {
        let api::Connection::Lake { path } = &*self.connection;
        path.parse().map_err(Error::internal)
    }

    pub(crate) fn backup_folder(&self) -> Option<Location> {
        match &self.storage.backups {
            Some(api::BackupDestination::Folder { root }) => root.location.parse().ok(),
            _ => None,
        }
    }

    pub(crate) fn backup_destination(
        &self,
        context: &Context,
    ) -> Result<Option<BackupDestination>, EngineError> {
        let Some(api::BackupDestination::Service { url, .. }) = &self.storage.backups else {
            return Ok(self.backup_folder().map(BackupDestination::Folder));
        };
        let token = self.unsealed(context)?.token.as_ref().map(secret);
        Ok(Some(BackupDestination::Service { url: url.clone(), token }))
    }

    /// Where a path really leads, if that is under a root and not among the backups.
    pub(crate) async fn typed_path(
        &self,
        maintainer: &dyn Maintainer,
        field: &'static str,
        text: &str,
    ) -> Result<Location> {
        let written = self.lake()?.resolve(&input::line(field, text)?);
        let written = written.map_err(|cause| Error::invalid(field, sentence(cause)))?;
        let place = maintainer.resolve(&written).await;
        let place = place.map_err(|cause| Error::invalid(field, sentence(cause)))?;
        match self.backup_folder().is_some_and(|backups| backups.contains(&place)) {
            true => Err(Error::invalid(field, format!("{place} lies in the backup folder."))),
            false => Ok(place),
        }
    }

    /// The innermost connected root above `place`. A local lake is not among those.
    pub(super) fn root_of(&self, place: &Location) -> Option<&api::StorageRoot> {
        let holds = |root: &&api::StorageRoot| {
            root.location.parse::<Location>().is_ok_and(|root| root.contains(place))
        };
        self.storage.roots.iter().filter(holds).max_by_key(|root| root.location.len())
    }

    pub(crate) fn reaches(&self, place: &Location) -> bool {
        self.lake().is_ok_and(|lake| lake.contains(place)) || self.root_of(place).is_some()
    }

    /// Whether `place` is within reach here, and is the same place as it is for `other`.
    pub(crate) fn shares_place(&self, other: &Self, place: &Location) -> bool {
        let endpoint = |it: &Self| it.root_of(place).and_then(|root| root.endpoint.clone());
        self.reaches(place) && endpoint(self) == endpoint(other)
    }

    /// Whether maintenance does the same here as under the other's settings. A new credential
    /// makes no difference.
    pub(crate) fn reaches_like(&self, other: &Self) -> bool {
        let extent = |it: &Self| {
            let roots = all_roots(&it.storage);
            let roots = roots.map(|root| (root.location.clone(), root.endpoint.clone()));
            let service = match &it.storage.backups {
                Some(api::BackupDestination::Service { url, .. }) => Some(url.clone()),
                _ => None,
            };
            (Vec::from_iter(roots), it.backup_folder(), service)
        };
        self.reads_like(other) && extent(self) == extent(other)
    }

    /// The folders in which a task of this kind may write, as the queue compares them.
    pub(super) fn places(&self, kind: TaskKind) -> Result<Vec<String>> {
        let mut places = match kind {
            TaskKind::Apply | TaskKind::Maintain | TaskKind::Intervene => vec![self.lake()?],
            _ => Vec::new(),
        };
        if matches!(kind, TaskKind::Maintain | TaskKind::Intervene) {
            places.extend(self.storage.roots.iter().filter_map(|root| root.location.parse().ok()));
            places.extend(self.backup_folder().and_then(|folder| folder.join(&self.target).ok()));
        }
        Ok(places.iter().map(prefix).collect())
    }

    fn connection_to_all(&self, context: &Context) -> Result<Connection, EngineError> {
        let lake = self.lake().map_err(EngineError::failed)?;
        let secrets = self.unsealed(context)?;
        let mut roots = Vec::new();
        for root in all_roots(&self.storage) {
            roots.push(StorageRoot {
                location: root.location.parse().map_err(EngineError::failed)?,
                credential: secrets
                    .credentials
                    .get(&root.location)
                    .map_or(Credential::None, credential),
                endpoint: root.endpoint.clone(),
                region: root.region.clone(),
            });
        }
        if lake.store == Store::Local {
            roots.push(StorageRoot::local(lake.clone()));
        }
        Ok(Connection::Storage { lake, storage: Storage { roots } })
    }

    fn unsealed(&self, context: &Context) -> Result<Secrets, EngineError> {
        self.secrets(&context.keys).map_err(|cause| {
            EngineError::failed(format!("enter the storage's credentials again: {cause}"))
        })
    }
}

/// Text that starts with that of each folder above it.
fn prefix(place: &Location) -> String {
    let store = match &place.store {
        // An account answers at several hosts.
        Store::Azure { container, host } => {
            format!("abfss://{container}@{}", host.split('.').next().unwrap_or(host))
        }
        other => other.to_string(),
    };
    place.folders().iter().fold(store + "/", |above, folder| above + folder + "/")
}

fn credential(stored: &api::Credential) -> Credential {
    match stored {
        api::Credential::AccessKey { id, secret: key, session_token } => Credential::AccessKey {
            id: id.clone(),
            secret: secret(key),
            session_token: session_token.as_ref().map(secret),
        },
        api::Credential::AccountKey { key } => Credential::AccountKey(secret(key)),
        api::Credential::SasToken { token } => Credential::SasToken(secret(token)),
        api::Credential::ServicePrincipal { tenant_id, client_id, secret: key } => {
            let (tenant_id, client_id) = (tenant_id.clone(), client_id.clone());
            Credential::ServicePrincipal { tenant_id, client_id, secret: secret(key) }
        }
        api::Credential::MachineIdentity => Credential::Ambient,
    }
}

fn secret(stored: &Secret) -> SecretString {
    stored.expose().into()
}
