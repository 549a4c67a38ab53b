//! Tables in Markdown.

use crate::measure::Run;

/// The first `labels` columns are set to the left, and figures to the right. No rows, no table.
pub fn markdown<const N: usize>(
    headings: [&str; N],
    labels: usize,
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.join(" | "));
    let body = String::from_iter(rows.map(line));
    let rule = String::from_iter((0..N).map(|it| if it < labels { "---|" } else { "--:|" }));
    if body.is_empty() {
        body
    } else {
        format!("{}|{rule}\n{body}", line(headings.map(Into::into)))
    }
}

/// With commas between the thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn of_runs<'a>(runs: impl Iterator<Item = &'a Run<'a>>) -> String {
    let row = |run: &Run| {
        let turn = |cycles| format!("{} ({:.3} s)", grouped(cycles), run.seconds(cycles));
        let paged = if run.footprint.paged > 0 { ", paged" } else { "" };
        [
            run.game.name.clone(),
            format!("{}{paged}", run.footprint.target),
            grouped(run.footprint.resident() as u64),
            format!("{:.1} s", run.load_seconds),
            turn(run.median_turn()),
            turn(run.slow_turn()),
        ]
    };
    let headings = ["Game", "Machine", "RAM", "Load", "Median turn, cycles", "95th percentile"];
    markdown(headings, 2, runs.map(row))
}

pub fn of_pages(pages: &[(&str, usize)]) -> String {
    let row = |&(game, size): &(&str, usize)| [game.into(), grouped(size as u64)];
    markdown(["Game", "Bytes"], 1, pages.iter().map(row))
}
