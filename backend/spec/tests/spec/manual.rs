//! The examples in the manual are valid.

use crate::support::*;

fn examples<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

#[test]
fn the_example_specs_have_no_problems() {
    let page = include_str!("../../../../docs/specs.md");
    let yaml = examples(page, "yaml").map(|text| ("tables/t.yml", text));
    let files: Vec<_> =
        yaml.chain(examples(page, "sql").map(|text| ("tables/t.sql", text))).collect();
    assert_eq!(files.len(), 4);
    for file in files {
        check(&[file], &[]);
    }
}

#[test]
fn the_example_project_file_has_no_problems() {
    let text = examples(include_str!("../../../../docs/project-file.md"), "yaml").next().unwrap();
    assert_eq!(specs(&[("stevin.yml", text)]).target.variables["catalog"], "lowland_dev");
}

#[test]
fn the_example_maintenance_file_has_no_problems() {
    let text = examples(include_str!("../../../../docs/maintenance.md"), "yaml").next().unwrap();
    let project = ("stevin.yml", "targets: {dev: {}, tst: {}, acc: {}, prd: {}}");
    check(&[project, ("maintenance/jobs.yml", text)], &[]);
}
