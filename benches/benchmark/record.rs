//! The recorded figures, which no change may worsen unseen.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};

use crate::in_project;
use crate::measure::{Results, Run};

const FILE: &str = "benches/figures.json";

/// By game, machine and measure. Less is better.
type Figures = BTreeMap<String, u64>;

/// The figures of games that were not measured are kept.
pub fn write(results: &Results) -> Result<()> {
    let mut recorded = read()?;
    if results.runs.iter().any(|run| run.game.is_published) {
        recorded.clear();
    }
    recorded.extend(all_figures(results));
    Ok(fs::write(in_project(FILE), serde_json::to_string_pretty(&recorded)? + "\n")?)
}

pub fn regressions(results: &Results) -> Result<Vec<String>> {
    let recorded = read()?;
    let mut faults = Vec::new();
    for (name, figure) in all_figures(results) {
        match recorded.get(&name) {
            Some(&old) if figure <= old => {}
            Some(old) => faults.push(format!("{name}: {figure}, up from {old}")),
            None => faults.push(format!("{name}: {figure}, which is not recorded")),
        }
    }
    if !faults.is_empty() {
        faults.push("If that is meant, run `cargo bench --profile dev -- --record`.".into());
    }
    Ok(faults)
}

fn read() -> Result<Figures> {
    serde_json::from_slice(&fs::read(in_project(FILE)).context(FILE)?).context(FILE)
}

fn all_figures(results: &Results) -> Figures {
    let page = |&(game, size): &(&str, usize)| (format!("{game}; web page; bytes"), size as u64);
    results.runs.iter().flat_map(figures).chain(results.pages.iter().map(page)).collect()
}

fn figures(run: &Run) -> Figures {
    let measures = [
        ("RAM, bytes", Some(run.footprint.resident() as u64)),
        ("all but the game's data, bytes", run.our_share.map(|bytes| bytes as u64)),
        ("load, ms", Some((run.load_seconds * 1000.0).round() as u64)),
        ("median turn, cycles", Some(run.median_turn())),
        ("95th-percentile turn, cycles", Some(run.slow_turn())),
        ("median turn that reads, cycles", run.median_turn_that_reads()),
    ];
    let named = |(measure, figure): (&str, Option<u64>)| {
        Some((format!("{}; {}; {measure}", run.game.name, run.footprint.target), figure?))
    };
    measures.into_iter().filter_map(named).collect()
}
