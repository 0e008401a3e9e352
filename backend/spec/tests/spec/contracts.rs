//! Tables that take their columns from a data contract.

use polder_spec::{Spec, SpecFormat};

use crate::support::*;

const CONTRACT: &str = include_str!("fixtures/contract.yml");
const ROLES: &str = "contract_roles: {readers: [surveyors], writers: keepers}";
const FROM: &str = "table: c.s.pumps\nfrom_contract: ../contract.yml\n";

fn contracted(project: &str, spec: &str) -> Spec {
    let spec = format!("{FROM}{spec}");
    specs(&[("stevin.yml", project), ("contract.yml", CONTRACT), ("tables/t.yml", &spec)])
        .specs
        .remove(0)
}

#[test]
fn a_contract_says_what_a_spec_would() {
    let written_out = r#"
table: c.s.pumps
comment: Every pump in ${dollar}{catalog}
tags: {tier: gold, audited: ''}
partitioned_by: [site]
columns:
- {name: site, type: string, nullable: no}
- {name: id, type: bigint, nullable: no}
- {name: flow, type: "decimal(9,3)", comment: Per hour}
- {name: depth, type: double, nullable: no}
- {name: state, type: string, tags: {kind: code, classification: internal}}
- {name: frame, type: "struct<built: date not null comment 'When'>"}
- {name: seen, type: array<timestamp>}
- {name: flags, type: "map<string,boolean>"}
- {name: sound, type: array<float>}
- {name: picture, type: array<smallint>}
- {name: dike, type: bigint}
constraints:
- primary_key: [id, site]
- check: {name: depth_enum, expression: "`depth` IN (1, 2.5)"}
- check: {name: state_enum, expression: "`state` IS NULL OR `state` IN ('open', 'o\\'shut')"}
- foreign_key: {columns: [dike], references: c.s.dikes, referenced_columns: [dike_id]}
- foreign_key: {columns: [site, dike], references: c.s.sites, referenced_columns: [code, dike]}
grants:
- {principal: surveyors, privileges: [SELECT]}
- {principal: keepers, privileges: [SELECT, MODIFY]}
"#;
    let spec = contracted(ROLES, "");
    assert_eq!(spec.format, SpecFormat::Contract);
    let project = ("stevin.yml", "targets: {dev: {vars: {dollar: $}}}");
    assert_same(&spec, &specs(&[project, ("tables/t.yml", written_out)]).specs[0]);
}

#[test]
fn the_spec_wins_and_adds() {
    let spec = contracted(
        ROLES,
        "comment: Mine\ntags: {tier: silver, audited: null}\ncluster_by: [id]\n\
         grants: [{principal: surveyors, privileges: [MANAGE]}]\n\
         columns: [{name: STATE, comment: Now, mask: c.s.f, tags: {kind: null, pii: 'no'}}]",
    );
    let table = table(&spec);
    assert_eq!(table.governance.comment.as_deref(), Some("Mine"));
    assert_eq!(Vec::from_iter(table.governance.tags.values()), ["silver"]);
    assert_eq!(table.governance.grants.0["surveyors"].len(), 2);
    assert!(table.partitioned_by.is_empty());
    let state = table.column("state").unwrap();
    assert_eq!((state.field.comment.as_deref(), state.mask.is_some()), (Some("Now"), true));
    assert_eq!(Vec::from_iter(state.tags.keys()), ["classification", "pii"]);
}

#[test]
fn what_is_handed_over_is_not_taken_from_the_contract() {
    let spec = contracted("manage: {comments: no, tags: no, grants: no}", "");
    assert_eq!(table(&spec).governance, Default::default());
    assert_eq!(table(&spec).column("flow").unwrap().field.comment, None);
}

#[test]
fn faults_in_the_spec() {
    assert_eq!(table(&contracted(ROLES, "port: DIKES")).columns.len(), 1);
    for (spec, says) in [
        (format!("{FROM}port: ▸mills"), "one of `pumps`, `dikes`"),
        (FROM.replace("pumps", "mills").replace("../", "▸../"), "no object `mills`"),
        (FROM.replace("../", "▸"), "tables/contract.yml: it does not exist"),
        (format!("{PUMPS}▸port: pumps"), "without `from_contract`"),
        (format!("{FROM}columns: [{{name: id, ▸type: int}}]"), "beside `from_contract`"),
        (format!("{FROM}columns: [{{name: ▸flo}}]"), "did you mean `flow`?"),
        (format!("{FROM}▸constraints: []"), "beside `from_contract`"),
        (format!("{FROM}▸seed: a.csv"), "beside `from_contract`"),
        (format!("{FROM}▸renamed_from: a"), "beside `from_contract`"),
    ] {
        check(
            &[("stevin.yml", ROLES), ("contract.yml", CONTRACT), ("tables/t.yml", &spec)],
            &[says],
        );
    }
}

const START: &str =
    "apiVersion: v3.0.2\nkind: DataContract\nschema:\n- name: other\n  properties:\n";

#[test]
fn faults_in_the_contract_point_into_it() {
    let valid = format!("{START}  - {{name: a, logicalType: date}}\n");
    for (contract, says) in [
        (valid.replace("v3.0.2", "▸v2.2.2"), "v3.0 to v3.2"),
        (valid.replace("DataContract", "▸DataProduct"), "kind: DataContract"),
        (format!("{START}  - {{name: a, logicalType: ▸time}}"), "no column type"),
        (format!("{START}  - ▸{{logicalType: date}}"), "`name` is missing"),
        (
            format!("{START}  - {{name: a, logicalType: integer, enum: [▸'1) OR (1']}}"),
            "no value of",
        ),
        (format!("{valid}  - {{name: ▸A, logicalType: date}}"), "already a column"),
        (format!("{valid}roles: [{{role: ▸admins, access: read}}]"), "has no `admins`"),
        (format!("{valid}roles: [{{role: readers, access: ▸own}}]"), "`read`, `write`"),
    ] {
        let spec = FROM.replace("../", "▸../");
        check(
            &[("stevin.yml", ROLES), ("contract.yml", &contract), ("tables/t.yml", &spec)],
            &[says, "has errors"],
        );
    }
}

#[test]
fn what_is_left_out_earns_a_warning() {
    for (rest, says) in [
        ("logicalType: date}\nroles: ▹[{role: r, access: read}]", "no `contract_roles`"),
        (
            "logicalType: date, relationships: [▹{to: 'other.yml#/schema/a/properties/b'}]}",
            "left out",
        ),
        (
            "items: {properties: [▹{name: b, logicalType: date, required: true}]}}",
            "`required` is left out",
        ),
        ("properties: [{name: b, logicalType: string, enum: ▹[x]}]}", "`enum` is left out"),
    ] {
        check(
            &[("contract.yml", &format!("{START}  - {{name: a, {rest}")), ("tables/t.yml", FROM)],
            &[says],
        );
    }
}
