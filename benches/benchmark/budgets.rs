//! Our figures beside the best peer's, with the floor that must hold and the goal.

use rushlight_machines::Machine::{Apple2, Trs80};

use crate::games::{ADVENTURELAND, BOTH, IMPORTED, LARGE, on_disk, on_tape};
use crate::measure::{Results, Run};
use crate::table::{grouped, markdown};

pub struct Budget {
    measure: &'static str,
    /// None if its game was not measured.
    ours: Option<f64>,
    peer: Option<f64>,
    floor: f64,
    goal: Option<f64>,
    show: fn(f64) -> String,
}

pub fn all(results: &Results) -> Vec<Budget> {
    let on_both = |name| BOTH.into_iter().filter_map(move |it| results.find(name, on_tape(it, 16)));
    let ram = |run: &Run| run.footprint.total as f64;
    let median = |run: &Run| run.median_turn() as f64;
    let adventureland = results.find(ADVENTURELAND, on_tape(Trs80, 16));
    let held = || results.runs.iter().filter(|run| run.footprint.paged == 0);
    let apple_disks = held().filter(|run| run.footprint.target == on_disk(Apple2, 16));
    let paged_turn = |machine| {
        let run = results.find(LARGE, on_disk(machine, 32))?;
        Some(run.seconds(run.median_turn_that_reads()?))
    };
    vec![
        count("Adventureland: bytes of RAM", worst(on_both(ADVENTURELAND).map(ram)), 9_000)
            .goal(7_750)
            .peer(15_559),
        count(
            "Of those, all but the game's own data",
            worst(on_both(ADVENTURELAND).filter_map(|run| Some(run.our_share? as f64))),
            3_600,
        )
        .goal(2_900)
        .peer(5_800),
        time("Adventureland: loading at 500 baud", adventureland.map(|it| it.load_seconds), 145)
            .goal(120)
            .peer(260),
        count("Adventureland: median turn, Model I cycles", adventureland.map(median), 149_000)
            .goal(100_000)
            .peer(298_423),
        count("Cloak of Darkness: bytes of RAM", worst(on_both("cloak").map(ram)), 9_500)
            .goal(8_192)
            .peer(34_800),
        count(
            "Cloak of Darkness: median turn, II+ cycles",
            results.find("cloak", on_tape(Apple2, 16)).map(median),
            200_000,
        )
        .goal(100_000)
        .peer(1_413_425),
        count("The parser lab: bytes of RAM", worst(on_both("parser-lab").map(ram)), 10_500)
            .goal(9_216),
        count(
            "The largest game by Adams or Howarth: bytes of RAM",
            worst(held().filter(|run| run.game.is_published && run.game.name != IMPORTED).map(ram)),
            10_000,
        ),
        time(
            "The slowest game held in RAM: 95th-percentile turn",
            worst(held().map(|run| run.seconds(run.slow_turn()))),
            0.35,
        )
        .goal(0.2)
        .peer(0.7),
        time(
            "A 16K game on an Apple disk: power-on to prompt",
            worst(apple_disks.map(|run| run.load_seconds)),
            5.4,
        )
        .goal(4)
        .peer(10.8),
        time("The large story, paged on a II+: median turn that reads", paged_turn(Apple2), 0.95)
            .goal(0.5)
            .peer(1.9),
        time("The same on a Model I", paged_turn(Trs80), 1.8).goal(1.4),
    ]
}

fn count(measure: &'static str, ours: Option<f64>, floor: impl Into<f64>) -> Budget {
    let show = |count| grouped(count as u64);
    Budget { measure, ours, peer: None, floor: floor.into(), goal: None, show }
}

fn time(measure: &'static str, ours: Option<f64>, floor: impl Into<f64>) -> Budget {
    let show = |seconds: f64| format!("{} s", (seconds * 100.0).round() / 100.0);
    Budget { show, ..count(measure, ours, floor) }
}

fn worst(figures: impl Iterator<Item = f64>) -> Option<f64> {
    figures.reduce(f64::max)
}

impl Budget {
    fn goal(self, goal: impl Into<f64>) -> Budget {
        Budget { goal: Some(goal.into()), ..self }
    }

    fn peer(self, peer: impl Into<f64>) -> Budget {
        Budget { peer: Some(peer.into()), ..self }
    }

    fn breaks_floor(&self) -> bool {
        self.ours.is_some_and(|ours| ours > self.floor)
    }

    fn row(&self) -> Option<[String; 7]> {
        let ours = self.ours?;
        let reached = match self.goal {
            _ if self.breaks_floor() => "**neither**",
            Some(goal) if ours <= goal => "goal",
            _ => "floor",
        };
        Some([
            self.measure.into(),
            (self.show)(ours),
            self.peer.map(self.show).unwrap_or_default(),
            self.peer.map(|peer| format!("{:.2}", ours / peer)).unwrap_or_default(),
            (self.show)(self.floor),
            self.goal.map(self.show).unwrap_or_default(),
            reached.into(),
        ])
    }
}

pub fn table(budgets: &[Budget]) -> String {
    let headings = ["Measure", "Rushlight", "Best peer", "Ratio", "Floor", "Goal", "Reached"];
    markdown(headings, 1, budgets.iter().filter_map(Budget::row))
}

pub fn broken_floors(budgets: &[Budget]) -> Vec<String> {
    let rows = budgets.iter().filter(|it| it.breaks_floor()).filter_map(Budget::row);
    rows.map(|[measure, ours, _, _, floor, ..]| format!("{measure}: {ours}; the floor is {floor}"))
        .collect()
}
