//! `VACUUM`, and never with `RETAIN`: newer runtimes ignore that, and keep only what the table's
//! own property says. So that property is the window, and a rule that asks for more is skipped.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use polder_engine::{
    Attempt, EngineError,
    maintenance::{
        Outcome, Remedy, VacuumOutcome, WindowSource,
        ages::{self, FILE_RETENTION, LOG_RETENTION},
    },
};
use polder_planner::sql;
use polder_spec::{Entries, Location, Store, maintenance::Vacuum};

use super::{Steward, table::Table};
use crate::{
    address::Address,
    client::{Error, Result},
    detail::Detail,
    folders::MOST_LISTED,
};

const VACUUM: &str = "VACUUM";
const DEFAULT_LOG_RETENTION: TimeDelta = TimeDelta::days(30);

impl Table {
    pub(super) async fn delete_old_files(
        &mut self,
        rule: &Vacuum,
        attempt: &Attempt,
    ) -> Result<Outcome> {
        let own = match ages::file_retention(self.facts.detail.property(FILE_RETENTION)) {
            Ok(own) => own,
            Err(cause) => return Ok(Outcome::skipped(cause)),
        };
        let mut outcome = outcome(own, rule);
        if !self.was_sent(VACUUM, attempt).await? {
            if let Some(skipped) = self.reason_to_keep_files(own, rule).await? {
                return Ok(skipped);
            }
            let due = self.dry_run().await?;
            if let Some(cause) = self.endangered(&due).await? {
                return Ok(Outcome::skipped(cause));
            }
            outcome.files_deleted = due.iter().filter(|path| is_delta_file(path)).count() as u64;
            let is_cut = due.len() >= MOST_LISTED;
            if self.is_preview() || (outcome.files_deleted == 0 && !is_cut) {
                outcome.notes.extend(is_cut.then(|| "or more: the warehouse's list ends".into()));
                return Ok(Outcome::Vacuum(outcome));
            }
            // Listing takes time, and a hold or a shorter window from meanwhile counts too.
            self.facts.detail = self.round.steward.warehouse.detail(&self.facts.address).await?;
            let own = ages::file_retention(self.facts.detail.property(FILE_RETENTION));
            if let Some(skipped) =
                self.reason_to_keep_files(own.map_err(Error::Other)?, rule).await?
            {
                return Ok(skipped);
            }
        }
        let statement = format!("VACUUM {}", self.facts.address.sql()?);
        let vacuumed = self.commit(VACUUM, statement, attempt).await?;
        outcome.files_deleted = vacuumed.metric("numDeletedFiles").unwrap_or(outcome.files_deleted);
        outcome.bytes_freed = vacuumed.metric("sizeOfDataToDelete").unwrap_or(0);
        Ok(Outcome::Vacuum(outcome))
    }

    async fn reason_to_keep_files(&self, own: TimeDelta, rule: &Vacuum) -> Result<Option<Outcome>> {
        if let Some(skipped) = self.obstacle().await? {
            return Ok(Some(skipped));
        }
        let remedy = remedy(&self.location, &self.facts.detail, rule.hours)?;
        let short = format!(
            "the table keeps old files for {} hours, which is less than the rule's {}",
            ages::whole_hours(own),
            rule.hours
        );
        let cause = match (self.facts.registration.is_optimized(), &remedy) {
            (false, None) => return Ok(None),
            (false, Some(_)) => format!("{short}, and a warehouse vacuums by the table's alone"),
            (true, None) => "predictive optimization vacuums this table".to_owned(),
            (true, Some(_)) => format!("predictive optimization vacuums it, and {short}"),
        };
        Ok(Some(Outcome::Skipped { cause, remedy }))
    }

    /// The files and folders that would go, or the first of them.
    async fn dry_run(&self) -> Result<Vec<String>> {
        let statement = format!("VACUUM {} DRY RUN", self.facts.address.sql()?);
        let listing = self.round.steward.warehouse.client.query(statement);
        let rows = self.round.occasion.cancel.run_until_cancelled(listing).await;
        let rows = rows.ok_or(Error::Cancelled)??;
        rows.iter().map(|row| row.required("path").map(str::to_owned)).collect()
    }

    /// `VACUUM` takes every old file in the folder that the table does not use, whoever's it is.
    /// Nobody else can put one in a managed table's.
    async fn endangered(&self, due: &[String]) -> Result<Option<String>> {
        let steward = &self.round.steward;
        let places = steward.places(&self.location).await?;
        let Some(root) = places.iter().find(|place| place.store != Store::Catalog) else {
            return Ok(None);
        };
        let taken = |what: &str, place: &Location| {
            Ok(Some(format!("VACUUM would also delete {what} {place}, which lies in its folder")))
        };
        if let Some(backups) = self.round.occasion.backups.iter().find(|it| root.contains(it)) {
            return taken("the backups in", backups);
        }
        let registered = steward.registered_in(root).await?;
        let mut others = self.round.neighbours.iter().chain(&registered);
        if let Some(table) = others.find(|table| *table != root && root.contains(table)) {
            return taken("the files of the table", table);
        }
        let due: Vec<Location> = due.iter().map(|path| within(root, path)).try_collect()?;
        let upwards = |file: &Location| std::iter::successors(file.parent(), Location::parent);
        let folders = due.iter().flat_map(upwards).filter(|it| it != root && root.contains(it));
        let (folders, warehouse) = (BTreeSet::from_iter(folders), &steward.warehouse);
        let logs = warehouse.side_by_side(folders.iter().map(|it| warehouse.has_log(it)).collect());
        for (folder, has_log) in folders.iter().zip(logs.await) {
            if has_log? {
                return taken("the files of the table", folder);
            }
        }
        for stranger in due.iter().filter(|place| !is_delta_file(&place.to_string())) {
            // The list has empty folders too.
            let children = warehouse.children(stranger).await?.unwrap_or_default();
            if children
                .iter()
                .any(|it| !it.is_folder && stranger.folders().last() == Some(&it.name))
            {
                return taken("the loose file", stranger);
            }
        }
        Ok(None)
    }
}

impl Steward {
    /// The property change without which `table` does not back a vacuum of `hours`, if any.
    pub async fn remedy(
        &self,
        table: &Location,
        hours: u32,
    ) -> Result<Option<Remedy>, EngineError> {
        let detail = self.warehouse.detail(&self.address(table).await?).await?;
        Ok(remedy(table, &detail, hours)?)
    }

    /// Lengthens a table's retention, if that still is what was reviewed.
    pub(super) async fn apply_remedy(&self, remedy: &Remedy, attempt: &Attempt) -> Result<()> {
        let Remedy { table, key, from, to } = remedy;
        let length = ages::interval(to).filter(|_| key == FILE_RETENTION).ok_or_else(|| {
            Error::Other(format!("a remedy sets {FILE_RETENTION} to an interval, and nothing else"))
        })?;
        let address = self.address(table).await?;
        let detail = self.warehouse.detail(&address).await?;
        let stated = detail.property(key);
        if stated == Some(to) {
            return Ok(());
        }
        if stated != from.as_deref() {
            let cause = "has changed since this was reviewed, so it was left as it is";
            return Err(Error::Other(format!("{key} {cause}")));
        }
        if ages::file_retention(stated).is_ok_and(|own| own > length) {
            return Err(Error::Other(format!("a remedy never shortens {key}")));
        }
        let mut properties = Entries::from([(key.clone(), to.clone())]);
        // A warehouse refuses a log that is kept for less time than the files.
        let log =
            detail.property(LOG_RETENTION).map_or(Some(DEFAULT_LOG_RETENTION), ages::interval);
        if log.is_some_and(|log| log < length) {
            properties.insert(LOG_RETENTION.to_owned(), to.clone());
        }
        let properties = sql::properties(&properties).unwrap_or_default();
        let statement = format!("ALTER TABLE {} SET {properties}", address.sql()?);
        self.warehouse.client.write_past_conflicts("remedy", statement, attempt).await.map(drop)
    }
}

fn outcome(own: TimeDelta, rule: &Vacuum) -> VacuumOutcome {
    let is_longer = own > TimeDelta::hours(rule.hours.into());
    VacuumOutcome {
        window_hours: ages::whole_hours(own),
        window_set_by: if is_longer { WindowSource::Table } else { WindowSource::Rule },
        files_deleted: 0,
        bytes_freed: 0,
        files_kept_in_doubt: 0,
        time_travel_from: None,
        change_feed_from: None,
        remedy: None,
        notes: Vec::new(),
    }
}

fn remedy(table: &Location, detail: &Detail, hours: u32) -> Result<Option<Remedy>> {
    let (stated, asked) = (detail.property(FILE_RETENTION), TimeDelta::hours(hours.into()));
    Ok((ages::file_retention(stated).map_err(Error::Other)? < asked).then(|| Remedy {
        table: table.clone(),
        key: FILE_RETENTION.to_owned(),
        from: stated.map(str::to_owned),
        to: ages::interval_text(asked),
    }))
}

/// Whether a Delta writer would give a file this name.
fn is_delta_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.ends_with(".parquet") || (name.starts_with("deletion_vector_") && name.ends_with(".bin"))
}

/// A dry run may give its paths as they are, or escaped as URLs.
fn within(root: &Location, path: &str) -> Result<Location> {
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    let mut readings = [path, &decoded].into_iter().filter_map(|it| root.resolve(it).ok());
    readings.find(|place| root.contains(place)).ok_or_else(|| {
        Error::Other(format!("VACUUM would delete {path}, which is not in the table's folder"))
    })
}
