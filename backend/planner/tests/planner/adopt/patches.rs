//! Patches, as git itself takes them.

use std::{fs, process::Command};

use polder_planner::adopt::FileChange;

fn change(path: &str, before: Option<&str>, after: &str) -> FileChange {
    FileChange { path: path.into(), before: before.map(Into::into), after: after.into() }
}

#[test]
fn git_applies_patches_to_the_byte() {
    let long: String = (0..40).map(|line| format!("line {line}\n")).collect();
    let changes = [
        change("crlf.yml", Some("a\r\nb\r\n"), "a\r\nb\r\nc\r\n"),
        change("bom.yml", Some("\u{feff}a\nb\n"), "\u{feff}A\nb\n"),
        change("gains-newline.yml", Some("a\nb"), "a\nb\nc\n"),
        change("lacks-newline.yml", Some("a\r\nb"), "A\r\nb"),
        change("lone-cr.yml", Some("a\rb\nc\n"), "a\rB\nc\n"),
        change("far-apart.yml", Some(&long), &long.replace("line 1\n", "").replace("38", "x\ny")),
        change("dashes.yml", Some("-- a/x\n---\n"), "++ b/x\n---\n"),
        change("same.yml", Some("a\n"), "a\n"),
        change("tables/new.yml", None, "a\n"),
        change("my tables/één \"b\"\\\t.yml", Some("a\n"), "b\n"),
        change("my tables/new één.yml", None, "a"),
    ];
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("my tables")).unwrap();
    for FileChange { path, before, .. } in &changes {
        if let Some(before) = before {
            fs::write(folder.path().join(path), before).unwrap();
        }
    }
    let patch: String = changes.iter().map(FileChange::patch).collect();
    fs::write(folder.path().join("all.patch"), &patch).unwrap();

    for arguments in [["init", "--quiet"], ["apply", "all.patch"]] {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        let output = git.args(arguments).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}\n{patch}", String::from_utf8_lossy(&output.stderr));
    }
    for FileChange { path, after, .. } in &changes {
        assert_eq!(&fs::read_to_string(folder.path().join(path)).unwrap(), after, "{path}");
    }
}
