//! Taking a backup.

use std::collections::{BTreeSet, HashMap};

use object_store::PutMode;
use polder_engine::{
    EngineError,
    maintenance::{
        BackupDestination, BackupOrder, BackupOutcome, BackupService, Hold, Occasion, Outcome,
        some_of,
    },
};
use polder_spec::maintenance::BackupMode;
use uuid::Uuid;

use super::{
    archive,
    copier::{Copied, Copier, Previous},
    latest::{self, Turn},
    listing::Listing,
    manifest::{Entry, FORMAT, INVENTORY, MANIFEST, Manifest},
    shelf,
    stored::{Place, Stored},
};
use crate::{
    error::{Error, Result, refuse},
    stores::{Folder, Stores},
};

pub async fn take(
    stores: &Stores,
    order: &BackupOrder,
    occasion: &Occasion,
) -> Result<Outcome, EngineError> {
    let source = stores.open(&order.source)?;
    let listing = Listing::without_logs(&source).await?;
    let hold = listing.holds(&source).await?.into_iter().next();
    let destination = match &order.destination {
        BackupDestination::Folder(destination) => stores.open(destination)?,
        BackupDestination::Service { url, token } => {
            let service = BackupService::new(url, token.as_ref(), stores.network())?;
            return service.back_up(order, occasion, hold.as_ref()).await;
        }
    };
    let (from, to) = (&source.location, &destination.location);
    if from.contains(to) || to.contains(from) {
        refuse!("the backups in {to} and the path {from} overlap; keep them apart");
    }
    let shelf = shelf::of(&destination, &occasion.environment, &order.rule.name, from)?;
    let mut tables = listing.tables.clone();
    tables.extend(order.tables.iter().filter_map(|table| from.path_to(table)));
    let taking = Taking { order, occasion, source, listing, tables, shelf, hold };
    Ok(match order.rule.mode {
        BackupMode::Archive => taking.archive().await,
        BackupMode::Full | BackupMode::Sync => taking.latest().await,
    }?)
}

struct Taking<'a> {
    order: &'a BackupOrder,
    occasion: &'a Occasion,
    source: Folder,
    listing: Listing,
    tables: BTreeSet<String>,
    shelf: Folder,
    hold: Option<Hold>,
}

impl Taking<'_> {
    async fn archive(&self) -> Result<Outcome> {
        if self.is_empty() {
            return Ok(self.nothing_to_copy());
        }
        let folder = archive::new_folder(&self.shelf, self.occasion.at)?;
        let place = Place { folder, stage: None };
        let mut outcome = match self.copy(&place, &Previous::default(), HashMap::new()).await {
            Ok(outcome) => outcome,
            Err(cause) => {
                // If this fails, the folder counts as abandoned after a day.
                archive::remove(&place.folder).await.ok();
                return Err(cause);
            }
        };
        // The new archive is whole, whatever becomes of the old ones.
        let pruned = self.prune(&place.folder, &outcome).await;
        let failed = |cause| Some(format!("old archives could not be deleted: {cause}"));
        outcome.notes.extend(pruned.unwrap_or_else(failed));
        Ok(Outcome::Backup(outcome))
    }

    /// Returns a note, if there was anything to delete.
    async fn prune(&self, new: &Folder, outcome: &BackupOutcome) -> Result<Option<String>> {
        let keep_days = self.order.rule.keep_days;
        let mut expired = archive::expired(&self.shelf, keep_days, self.occasion.at).await?;
        expired.retain(|folder| folder.path != new.path);
        if expired.is_empty() {
            return Ok(None);
        }
        if !outcome.missed.is_empty() {
            return Ok(Some("old archives are kept, because this one is not complete".to_owned()));
        }
        if let Some(hold) = self.hold_by_now().await? {
            return Ok(Some(format!("old archives are kept, because {hold}")));
        }
        for folder in expired.iter().filter(|_| !self.occasion.is_preview) {
            archive::remove(folder).await?;
        }
        let names: Vec<&str> = expired.iter().filter_map(|it| it.path.filename()).collect();
        let verb = if self.occasion.is_preview { "would be" } else { "were" };
        Ok(Some(format!("old archives {verb} deleted: {}", some_of(&names))))
    }

    async fn latest(&self) -> Result<Outcome> {
        let latest = self.shelf.at(self.shelf.path.clone().join(latest::FOLDER))?;
        let turn = Turn::next(&latest).await?;
        let stored = Stored::open(&latest).await?;
        match self.replace(&turn, stored).await {
            Err(cause) if !self.occasion.is_preview => Err(turn.give_up(cause).await),
            ended => ended,
        }
    }

    async fn replace(&self, turn: &Turn, stored: Option<Stored>) -> Result<Outcome> {
        let (latest, cancel) = (&turn.place.folder, &self.occasion.cancel);
        let mut previous = Previous::default();
        if let Some(stored) = &stored {
            let own = Listing::without_logs(latest).await?.holds(latest).await?;
            if let Some(hold) = self.hold.as_ref().or(own.first()) {
                return Ok(Outcome::not_replaced(hold));
            }
            if self.is_empty() {
                refuse!(
                    "{} is empty or gone, so its backup is left as it was",
                    self.source.location
                );
            }
            let (tables, inventory) = (stored.manifest.tables.clone(), stored.inventory().await?);
            previous = Previous { tables, inventory };
            if !self.occasion.is_preview {
                latest::settle(latest, cancel).await?;
            }
        }
        let present = Listing::of(latest).await?;
        if stored.is_none() && !present.files.is_empty() {
            refuse!("{} holds files but no {MANIFEST}; move it out of the way", latest.location);
        }
        if self.is_empty() {
            return Ok(self.nothing_to_copy());
        }
        let reusable = (previous.inventory.entries())
            .filter(|it| self.order.rule.mode == BackupMode::Sync && present.has(&it.path, it.size))
            .map(|entry| (entry.path.as_str(), entry));
        let reusable = reusable.collect();
        let mut outcome = self.copy(&turn.place, &previous, reusable).await?;
        if self.occasion.is_preview {
            return Ok(Outcome::Backup(outcome));
        }
        if let Some(hold) = self.hold_by_now().await?.filter(|_| stored.is_some()) {
            turn.withdraw().await?;
            return Ok(Outcome::not_replaced(&hold));
        }
        turn.claim().await?;
        match latest::settle(latest, cancel).await {
            Ok(()) => {}
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(cause) => outcome.notes.push(format!(
                "the backup can be restored, but the next run has to finish moving it into \
                 place: {cause}"
            )),
        }
        Ok(Outcome::Backup(outcome))
    }

    /// Copies, verifies, and then writes the manifest.
    async fn copy<'a>(
        &'a self,
        place: &'a Place,
        previous: &'a Previous,
        reusable: HashMap<&'a str, &'a Entry>,
    ) -> Result<BackupOutcome> {
        let Self { source, listing, occasion, .. } = self;
        let copier = Copier { source, listing, place, previous, reusable, occasion };
        let mut copied = copier.all(&self.tables).await?;
        let outcome = self.outcome(&place.folder, &copied);
        if outcome.files_copied + outcome.files_unchanged == 0 {
            let causes = outcome.missed.iter().map(|it| format!("{}: {}", it.table, it.cause));
            refuse!("nothing could be copied: {}", some_of(&causes.collect::<Vec<_>>()));
        }
        if occasion.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if !occasion.is_preview {
            let (manifest, inbox) = (self.manifest(&copied), place.inbox());
            copied.inventory.id.clone_from(&manifest.id);
            inbox.put_json(&inbox.below(INVENTORY)?, &copied.inventory, PutMode::Overwrite).await?;
            inbox.put_json(&inbox.below(MANIFEST)?, &manifest, PutMode::Overwrite).await?;
        }
        Ok(outcome)
    }

    fn manifest(&self, copied: &Copied) -> Manifest {
        let source = self.source.location.clone();
        Manifest {
            format: FORMAT,
            id: Uuid::new_v4().to_string(),
            environment: self.occasion.environment.clone(),
            name: self.order.rule.name.clone(),
            mode: self.order.rule.mode,
            taken_at: self.occasion.at,
            run: self.occasion.run.clone(),
            user: self.occasion.user.clone(),
            tables: copied.tables.clone(),
            missed: copied.missed.iter().filter_map(|it| source.path_to(&it.table)).collect(),
            loose_files: copied.inventory.loose.len() as u64,
            bytes: copied.inventory.entries().map(|entry| entry.size).sum(),
            source,
        }
    }

    fn outcome(&self, folder: &Folder, copied: &Copied) -> BackupOutcome {
        let fresh = || copied.inventory.entries().filter(|entry| entry.is_fresh);
        let mut notes = copied.notes.clone();
        if !self.listing.left_out.is_empty() {
            let names = some_of(&self.listing.left_out);
            let kinds = "links, special files, other backups, and names that a store cannot hold, such as report#1";
            notes.push(format!("left out are {kinds}: {names}"));
        }
        BackupOutcome {
            stored_at: folder.location.to_string(),
            tables: copied.tables_copied,
            files_copied: fresh().count() as u64,
            bytes_copied: fresh().map(|entry| entry.size).sum(),
            files_unchanged: copied.unchanged,
            missed: copied.missed.clone(),
            notes,
        }
    }

    /// Copying can take hours, and a hold that was placed meanwhile counts too.
    async fn hold_by_now(&self) -> Result<Option<Hold>> {
        let holds = Listing::without_logs(&self.source).await?.holds(&self.source).await?;
        Ok(holds.into_iter().next())
    }

    fn is_empty(&self) -> bool {
        self.tables.is_empty() && self.listing.files.is_empty()
    }

    fn nothing_to_copy(&self) -> Outcome {
        Outcome::skipped(format!("there is nothing in {} to back up", self.source.location))
    }
}
