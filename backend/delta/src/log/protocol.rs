//! Which features a table needs of its readers and writers, and which of them Polder honours.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Protocol {
    min_reader_version: u8,
    min_writer_version: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    reader_features: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    writer_features: Option<Vec<String>>,
}

/// The features from before they were listed, with the writer version that implies each.
const IMPLIED: [(&str, u8); 7] = [
    ("appendOnly", 2),
    ("invariants", 2),
    ("checkConstraints", 3),
    ("changeDataFeed", 4),
    ("generatedColumns", 4),
    ("columnMapping", 5),
    ("identityColumns", 6),
];

/// The reader features that delta-rs can scan.
const SCANNED: [&str; 6] = [
    "columnMapping",
    "deletionVectors",
    "timestampNtz",
    "v2Checkpoint",
    "variantType",
    "variantType-preview",
];

/// The writer features, besides those, under which Polder adds and removes files.
const WRITTEN: [&str; 6] = [
    "appendOnly",
    "changeDataFeed",
    "checkConstraints",
    "checkpointProtection",
    "generatedColumns",
    "invariants",
];

/// The features, besides those, that ask nothing unknown of a commit that touches no file.
const ALTERED: [&str; 11] = [
    "allowColumnDefaults",
    "clustering",
    "domainMetadata",
    "identityColumns",
    "inCommitTimestamp",
    "rowTracking",
    "typeWidening",
    "typeWidening-preview",
    "vacuumProtocolCheck",
    "variantShredding",
    "variantShredding-preview",
];

impl Default for Protocol {
    fn default() -> Self {
        Self {
            min_reader_version: 1,
            min_writer_version: 2,
            reader_features: None,
            writer_features: None,
        }
    }
}

impl Protocol {
    /// Whether a table that has this feature can still be written to.
    pub fn can_turn_on(feature: &str) -> bool {
        SCANNED.contains(&feature) || WRITTEN.contains(&feature)
    }

    /// The features that it names. An older protocol names none, and implies them.
    pub fn listed(&self) -> &[String] {
        self.writer_features.as_deref().unwrap_or_default()
    }

    pub fn has(&self, feature: &str) -> bool {
        self.features().contains(&feature)
    }

    /// Adds a feature, and keeps to version numbers where those can say it: more clients know them.
    pub fn require(&mut self, feature: &str) {
        let implied_from = IMPLIED.iter().find(|(name, _)| *name == feature);
        match implied_from {
            _ if self.has(feature) => {}
            Some(&(_, version)) if self.writer_features.is_none() => {
                self.min_writer_version = version;
                if self.has("columnMapping") {
                    self.min_reader_version = 2;
                }
            }
            _ => self.list(feature),
        }
    }

    /// Adds the features of `other`.
    pub fn include(&mut self, other: &Self) {
        other.features().into_iter().for_each(|feature| self.require(feature));
    }

    /// Adds a feature by name, and with it all that the version numbers implied.
    pub fn list(&mut self, feature: &str) {
        if self.listed().iter().any(|listed| listed == feature) {
            return;
        }
        let mut features: Vec<String> = self.features().into_iter().map(str::to_owned).collect();
        features.retain(|other| other != feature);
        features.push(feature.to_owned());
        let known = self.reader_features.take().unwrap_or_default();
        let binds_readers = |it: &&String| SCANNED.contains(&it.as_str()) || known.contains(it);
        let for_readers: Vec<String> = features.iter().filter(binds_readers).cloned().collect();
        if !for_readers.is_empty() || self.min_reader_version == 3 {
            self.min_reader_version = 3;
            self.reader_features = Some(for_readers);
        }
        self.min_writer_version = 7;
        self.writer_features = Some(features);
    }

    pub fn in_the_way_of_scans(&self) -> Vec<&str> {
        let features = self.reader_features.iter().flatten().map(String::as_str);
        features.filter(|feature| !SCANNED.contains(feature)).collect()
    }

    pub fn in_the_way_of_writes(&self) -> Vec<&str> {
        self.features().into_iter().filter(|feature| !Self::can_turn_on(feature)).collect()
    }

    pub fn in_the_way_of_commits(&self) -> Vec<&str> {
        self.in_the_way_of_writes()
            .into_iter()
            .filter(|feature| !ALTERED.contains(feature))
            .collect()
    }

    /// `checkpointProtection` is left to the writers that know which versions it protects.
    pub fn in_the_way_of_upkeep(&self) -> Vec<&str> {
        let mut features = [self.in_the_way_of_writes(), self.in_the_way_of_scans()].concat();
        features.extend(self.features().into_iter().filter(|it| *it == "checkpointProtection"));
        if self.min_reader_version > 3 || self.min_writer_version > 7 {
            features.push("of a newer protocol version");
        }
        features.sort_unstable();
        features.dedup();
        features
    }

    fn features(&self) -> Vec<&str> {
        match &self.writer_features {
            Some(listed) => listed.iter().map(String::as_str).collect(),
            None => (IMPLIED.iter())
                .filter(|(_, version)| *version <= self.min_writer_version)
                .map(|(name, _)| *name)
                .collect(),
        }
    }
}
