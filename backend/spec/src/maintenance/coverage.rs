//! Which specs a job covers, and whether they have the columns that its rules name.

use globset::GlobBuilder;

use super::{Exclusions, Job, Rule, Setting};
use crate::{
    DataType, Declaration, Kind, Location, Object, ObjectName, SpecSet, Table, decode::Item,
    problem::Problem, same_name,
};

/// The tables that one entry of `tables` stands for.
pub(super) fn tables(item: Item, setting: &Setting) -> Option<Vec<ObjectName>> {
    let pattern = item.non_blank()?.trim().to_lowercase();
    let Some(specs) = setting.specs else {
        if pattern.contains(['*', '?', '[', '{']) {
            return item.reject("a pattern is matched against specs, and there is no project here");
        }
        return Some(vec![item.parsed()?]);
    };
    let glob = item.accept(GlobBuilder::new(&pattern).build())?.compile_matcher();
    let tables = specs.specs.iter().filter(|spec| spec.kind() == Kind::Table);
    let names = Vec::from_iter(tables.filter_map(|spec| spec.name().as_object().cloned()));
    let matching = names.iter().filter(|name| name.tails().iter().any(|it| glob.is_match(it)));
    let matching = Vec::from_iter(matching.cloned());
    if matching.is_empty() && setting.are_all_read {
        let problem = Problem::error(item.span(), format!("no table's spec matches `{pattern}`"));
        let known = Vec::from_iter(names.iter().flat_map(ObjectName::tails));
        item.decoder.report_unknown(problem, &pattern, known.iter().map(String::as_str));
    }
    Some(matching)
}

/// A table that the job names is an error. One that only lies under a path is a warning, since
/// a path may hold all sorts of tables, and the rule skips those that it does not fit.
pub(super) fn check_columns(job: &Job, rules: &[(Item, Rule)], specs: &SpecSet) {
    let Some(reach) = Reach::of(job, specs) else { return };
    for spec in &specs.specs {
        let Declaration::Object(Object::Table(table)) = &spec.declaration else { continue };
        let Some(coverage) = reach.coverage(&table.name) else { continue };
        for (item, rule) in rules {
            let place = item.get("column").or(item.get("zorder_by")).unwrap_or(*item);
            for misfit in misfits(rule, table) {
                let problem = match coverage {
                    Coverage::Named => Problem::error(place.span(), misfit),
                    Coverage::UnderPath => Problem::warning(place.span(), misfit),
                };
                let help = format!("change the rule or {}, or `exclude` the table", spec.path);
                item.decoder.report(problem.help(help));
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Coverage {
    Named,
    UnderPath,
}

/// A job's paths, as far as they can be placed in the lake without looking at it.
struct Reach<'a> {
    named: &'a [ObjectName],
    lake: Location,
    paths: Vec<Location>,
    excluded: Exclusions,
}

impl<'a> Reach<'a> {
    fn of(job: &'a Job, specs: &SpecSet) -> Option<Self> {
        // Relative paths start from the lake wherever that is, so any place will stand for it.
        let lake = specs.target.lake.as_deref().and_then(|lake| lake.parse().ok());
        let lake: Location = lake.or_else(|| "/\0".parse().ok())?;
        let place = |path: &String| {
            let path = lake.resolve(path).ok()?;
            match lake.path_to(&path) {
                Some(below) => lake.join(&below.to_lowercase().replace('.', "_")).ok(),
                None => Some(path),
            }
        };
        let paths = job.paths.iter().filter_map(place).collect();
        Some(Self {
            named: &job.tables,
            paths,
            excluded: Exclusions::new(&job.exclude).ok()?,
            lake,
        })
    }

    fn coverage(&self, table: &ObjectName) -> Option<Coverage> {
        let folder = self.lake.join(&table.to_string().replace('.', "/")).ok()?;
        if self.excluded.covers(&folder, &[&self.lake]) {
            None
        } else if self.named.binary_search(table).is_ok() || self.paths.contains(&folder) {
            Some(Coverage::Named)
        } else {
            self.paths.iter().any(|path| path.contains(&folder)).then_some(Coverage::UnderPath)
        }
    }
}

/// Why `rule` cannot run on `table` as its spec describes it.
fn misfits(rule: &Rule, table: &Table) -> Vec<String> {
    let columns = match rule {
        Rule::Retention(retention) => std::slice::from_ref(&retention.column),
        Rule::Optimize(optimize) => &optimize.zorder_by[..],
        Rule::Vacuum(_) | Rule::Backup(_) => &[],
    };
    columns.iter().filter_map(|column| misfit(rule, table, column)).collect()
}

fn misfit(rule: &Rule, table: &Table, column: &str) -> Option<String> {
    use DataType::{Array, Date, Map, Struct, Timestamp, TimestampNtz, Variant};
    let name = &table.name;
    let Some(data_type) = table.column(column).map(|it| &it.field.data_type) else {
        return Some(format!("the spec of {name} has no column `{column}` for {}", rule.name()));
    };
    let need = match (rule, data_type) {
        (Rule::Retention(_), Date | Timestamp | TimestampNtz) => return None,
        (Rule::Retention(_), _) => "retention needs a date or a timestamp",
        (_, Array(_) | Map { .. } | Struct(_) | Variant) => "a Z-order needs plain values",
        _ if table.partitioned_by.iter().any(|it| same_name(it, column)) => {
            return Some(format!(
                "{name} is partitioned by `{column}`, so it cannot be Z-ordered by it"
            ));
        }
        _ => return None,
    };
    Some(format!("`{column}` of {name} has the type {data_type}, and {need}"))
}
