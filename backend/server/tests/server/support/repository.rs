//! A team's git repository, with one table in it. The binary's tests use it too.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

pub const TABLE: &str = "dev.iot.readings";
pub const SPEC_PATH: &str = "tables/readings.yml";
pub const PROJECT_FILE: &str = "targets:\n  dev: {vars: {catalog: dev}}\n";

/// Its columns come last, so that a test can add to them.
pub const SPEC: &str = "\
# Written by a notebook.
table: ${catalog}.iot.readings
comment: Measurements
grants:
  - {principal: analysts, privileges: [SELECT]}
columns:
  - {name: reading_id, type: bigint, nullable: false}   # from the hub
  - {name: taken_at, type: timestamp}
  - {name: value, type: double}
";

pub struct Repository(TempDir);

impl Repository {
    pub fn new() -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        repository.git(&["init", "--quiet", "--initial-branch=main"]);
        repository.commit(&[("polder.yml", PROJECT_FILE), (SPEC_PATH, SPEC)]);
        repository
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn commit(&self, files: &[(&str, &str)]) {
        for (path, text) in files {
            let path = self.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--message", "Change the specs"]);
    }

    /// Commits the spec with these string columns added.
    pub fn add_columns(&self, names: &[&str]) {
        let lines = names.iter().map(|name| format!("  - {{name: {name}, type: string}}\n"));
        self.commit(&[(SPEC_PATH, &format!("{SPEC}{}", lines.collect::<String>()))]);
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.path()).env("GIT_CONFIG_GLOBAL", "/dev/null").env_remove("GIT_DIR");
        git.args(["-c", "user.name=Author", "-c", "user.email=author@example.com"]);
        let output = git.args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}
