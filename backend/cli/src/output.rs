//! What goes to the terminal or to a file. Results go to stdout, and all else to stderr.

use std::{
    fmt::{self, Display},
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};
use polder_engine::{Consequence, RowCheck};
pub use polder_planner::render::count;
use polder_planner::{Plan, render};
use serde::{Deserialize, Serialize};

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write to this file. With `rich`, the file is the JSON plan that `apply` takes
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(short, long, value_enum, default_value_t = Format::Rich)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Rich,
    Md,
    Json,
    Html,
}

/// For results that are no plan.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    Rich,
    Json,
}

/// A plan's file.
#[derive(Serialize, Deserialize)]
pub struct SavedPlan {
    #[serde(flatten)]
    pub plan: Plan,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub row_checks: Vec<RowCheck>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<crate::remote::OnServer>,
}

#[derive(Debug)]
pub struct UnreadablePlan(PathBuf);

impl OutputArgs {
    pub fn emit(&self, saved: &SavedPlan) -> Result<()> {
        let document = match self.format {
            Format::Rich if self.output.is_none() => None,
            Format::Rich | Format::Json => Some(json(saved)?),
            Format::Md => Some(render::markdown(&saved.plan)),
            Format::Html => Some(render::html(&saved.plan)),
        };
        if self.format == Format::Rich {
            print_styled(&render::text(&saved.plan))?;
        }
        saved.row_checks.iter().for_each(report_count);
        match (document, &self.output) {
            (Some(document), Some(path)) => {
                write_file(path, &document)?;
                note(format_args!("Wrote {}", path.display()));
                Ok(())
            }
            (Some(document), None) => print(&document),
            (None, _) => Ok(()),
        }
    }
}

impl SavedPlan {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let text = fs::read_to_string(path)?;
            let json: serde_json::Value =
                serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
            let is_newer =
                json["format"].as_u64().is_some_and(|format| format > Plan::FORMAT.into());
            anyhow::ensure!(!is_newer, "a newer Polder made it");
            Ok(serde_json::from_value(json)?)
        };
        read().context(UnreadablePlan(path.to_owned()))
    }
}

impl From<Plan> for SavedPlan {
    fn from(plan: Plan) -> Self {
        Self { plan, row_checks: Vec::new(), server: None }
    }
}

impl Display for UnreadablePlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is not a plan that can be read", self.0.display())
    }
}

pub fn json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

pub fn write_file(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("{} cannot be written", path.display()))
}

/// Prints exactly these bytes.
pub fn print(text: &str) -> Result<()> {
    write_out(std::io::stdout().lock(), text)
}

/// Prints text with ANSI styles, which are left out unless a terminal reads it.
pub fn print_styled(text: &str) -> Result<()> {
    write_out(anstream::stdout().lock(), text)
}

pub fn note(message: impl Display) {
    anstream::eprintln!("{}", plain(message));
}

pub fn error(message: impl Display) {
    labelled("error", AnsiColor::Red, message);
}

pub fn warning(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, message);
}

pub fn help(message: impl Display) {
    labelled("help", AnsiColor::Cyan, message);
}

/// Names and causes come from files and tables, and must not steer the terminal.
pub fn plain(text: impl Display) -> String {
    text.to_string().replace(|it: char| it.is_control() && it != '\n', "\u{fffd}")
}

/// `lines` in a column `indent` wide, with a coloured word before the first.
pub fn marked(
    word: &str,
    colour: AnsiColor,
    indent: usize,
    lines: impl Iterator<Item = String>,
) -> String {
    let (style, margin) = (colour.on_default().bold(), format!("\n{:indent$}", ""));
    let text = plain(Vec::from_iter(lines).join("\n")).replace('\n', &margin);
    format!("{style}{word:indent$}{style:#}{text}\n")
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style: Style = colour.on_default().bold();
    anstream::eprintln!("{style}{label}:{style:#} {}", plain(message));
}

fn write_out(mut out: impl Write, text: &str) -> Result<()> {
    match out.write_all(text.as_bytes()) {
        // `polder plan | head` is no failure.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

fn report_count(RowCheck { step, consequence, subject, count }: &RowCheck) {
    let step = step + 1;
    match (count, consequence) {
        (Ok(0), _) => note(format_args!("Step {step}: no {subject}")),
        (Ok(count), Consequence::StepFails) => {
            warning(format_args!("step {step} would fail on {subject}: {count}"))
        }
        (Ok(count), Consequence::DataIsLost) => {
            warning(format_args!("step {step} would lose {subject}: {count}"))
        }
        (Err(cause), _) => {
            warning(format_args!("step {step}: the {subject} cannot be counted: {cause}"))
        }
    }
}
