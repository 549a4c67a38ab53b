//! Measures the figures of docs/performance.md, which gives the method.

mod budgets;
mod games;
mod host;
mod measure;
mod parts;
mod record;
mod share;
#[path = "../../tests/support/mod.rs"]
pub mod support;
mod table;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use measure::Results;

const PAGE: &str = "docs/performance.md";

/// Prints Rushlight's sizes and speeds. CORPUS names the folder of published games.
#[derive(Parser)]
struct Arguments {
    /// Measure only the games whose names have this in them, or only the `parts` or the `host`
    #[arg(conflicts_with_all = ["check", "record", "publish"])]
    only: Option<String>,
    /// Fail if a floor is broken, or a figure is worse than the recorded one
    #[arg(long, conflicts_with = "record")]
    check: bool,
    /// Record the figures anew
    #[arg(long)]
    record: bool,
    /// Rewrite the tables in docs/performance.md
    #[arg(long)]
    publish: bool,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut games = games::own()?;
    match env::var_os("CORPUS") {
        Some(folder) => games.extend(games::published(Path::new(&folder))?),
        None => {
            ensure!(!arguments.publish, "the page needs the published games: set CORPUS");
            eprintln!("skipped: the published games, since CORPUS names no folder");
        }
    }
    games.retain(|game| arguments.only.as_ref().is_none_or(|it| game.name.contains(it)));
    let results = Results::of(&games)?;
    let budgets = budgets::all(&results);

    let is_exact = (arguments.check || arguments.record) && !arguments.publish;
    let wants = |name| arguments.only.as_ref().map_or(!is_exact, |only| only == name);
    let tables = [
        ("budgets", budgets::table(&budgets)),
        ("own games", table::of_runs(results.runs.iter().filter(|it| !it.game.is_published))),
        ("published games", table::of_runs(results.runs.iter().filter(|it| it.game.is_published))),
        ("pages", table::of_pages(&results.pages)),
        ("parts", if wants("parts") { parts::table()? } else { String::new() }),
        ("host", if wants("host") { host::table()? } else { String::new() }),
    ];
    for (name, table) in tables.iter().filter(|(_, table)| !table.is_empty()) {
        println!("{table}");
        if arguments.publish {
            publish(name, table)?;
        }
    }
    if arguments.record {
        record::write(&results)?;
    }
    if arguments.check {
        let faults = [budgets::broken_floors(&budgets), record::regressions(&results)?].concat();
        ensure!(faults.is_empty(), "the check failed\n{}", faults.join("\n"));
    }
    Ok(())
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Replaces what lies between the table's two markers.
fn publish(name: &str, table: &str) -> Result<()> {
    let page = fs::read_to_string(in_project(PAGE))?;
    let (start, end) = (format!("<!-- {name} -->\n"), "<!-- end -->");
    let around =
        page.split_once(&start).and_then(|(before, rest)| Some((before, rest.split_once(end)?.1)));
    let (before, after) = around.with_context(|| format!("{PAGE} has no markers for {name}"))?;
    Ok(fs::write(in_project(PAGE), format!("{before}{start}\n{table}\n{end}{after}"))?)
}
