//! What the debugger does with a line of its own.

use anyhow::{Result, bail, ensure};
use rushlight_engine::Console;

use super::settings::{did_you_mean, is_same};
use super::{Chart, Detail, Named, Runner, Setting, Slot};
use crate::model::{Thing, Variable};

const COMMANDS: [(&str, &str, &str); 10] = [
    ("go", "ROOM", "Goes there"),
    ("get", "THING", "Fetches it, from anywhere"),
    ("rooms", "", "Lists the rooms"),
    ("things", "", "Lists the things, and where they are"),
    ("show", "[NAME | all]", "Shows flags, numbers and variables, or one thing"),
    ("set", "NAME VALUE", "As in: coins 5, lowered yes, lamp on, key in hall"),
    ("do", "STATEMENT", "Runs a line of the story language"),
    ("if", "CONDITION", "Says whether it holds"),
    ("trace", "[on | all | off]", "Shows how commands are parsed, and what rules do"),
    ("help", "", "Shows this list. None of these takes a turn"),
];

impl<C: Console> Runner<'_, C> {
    pub(super) fn obey(&mut self, chart: &Chart, line: &str) {
        let (command, written) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let rest = Vec::from_iter(written.split_whitespace()).join(" ").to_lowercase();
        let answer = match command.to_lowercase().as_str() {
            "go" => self.go(chart, &rest),
            "get" => self.get(chart, &rest),
            "rooms" => Ok(self.list(chart, |it| it.is_room)),
            "things" => Ok(self.list(chart, |it| it.is_thing)),
            "show" => self.show(chart, &rest),
            "set" => self.set(chart, &rest),
            "do" => self.evaluate(chart, written, false),
            "if" => self.evaluate(chart, written, true),
            "trace" => self.trace(&rest),
            "help" | "" => Ok(help()),
            other => {
                let advice = did_you_mean(other, COMMANDS.map(|it| it.0));
                Ok(format!("The debugger has no command `{other}`: /help lists them.{advice}"))
            }
        };
        self.tell(&answer.unwrap_or_else(|error| format!("{error:#}")));
    }

    fn go(&mut self, chart: &Chart, typed: &str) -> Result<String> {
        let room = chart.find(typed, "room", |it| it.is_room)?;
        self.change(chart, Slot::Place(chart.player), room.0.into())
    }

    fn get(&mut self, chart: &Chart, typed: &str) -> Result<String> {
        let thing = chart.find(typed, "thing", |it| it.is_thing)?;
        self.change(chart, Slot::Place(thing), chart.player.0.into())
    }

    /// Says what is now so, and then lets the game notice.
    fn change(&mut self, chart: &Chart, slot: Slot, value: i16) -> Result<String> {
        let was = self.read(slot);
        self.write(slot, value);
        ensure!(self.read(slot) == value, "A thing cannot be inside itself.");
        let here = self.read(Slot::Variable(Variable::HERE));
        if matches!(slot, Slot::Place(_)) && !chart.named[here as usize].is_room {
            self.write(slot, was);
            bail!("The player must be in a room.");
        }
        for setting in &chart.settings {
            if setting.slot == slot {
                self.tell(&format!("Now {}.", setting.claim(value)));
            } else if setting.owner.map(Slot::Place) == Some(slot) && value != was {
                // As in a story's `move`.
                setting.value("not worn").into_iter().for_each(|it| self.write(setting.slot, it));
            }
        }
        self.game.run_routine(chart.describer, Thing::NOTHING);
        Ok(String::new())
    }

    fn list(&self, chart: &Chart, fits: fn(&Named) -> bool) -> String {
        let listed = || chart.all().filter(|(thing, it)| fits(it) && *thing != chart.player);
        let width = listed().map(|(_, it)| it.name.len()).max().unwrap_or(0);
        let here = self.read(Slot::Variable(Variable::HERE));
        let line = |(thing, it): (Thing, &Named)| {
            let place = match chart.settings.iter().find(|it| it.slot == Slot::Place(thing)) {
                Some(place) => format!(" ({})", place.word(self.read(place.slot))),
                None if here == i16::from(thing.0) => " (here)".into(),
                None => String::new(),
            };
            format!("{:width$}  {}{place}\n", it.name, it.title)
        };
        or_else(listed().map(line).collect(), "There are none.")
    }

    fn show(&self, chart: &Chart, typed: &str) -> Result<String> {
        let claims = |wanted: &dyn Fn(&Setting) -> bool| {
            let claim = |it: &Setting| it.claim(self.read(it.slot)) + "\n";
            String::from_iter(chart.settings.iter().filter(|it| wanted(it)).map(claim))
        };
        if typed.is_empty() || typed == "all" {
            let shown = claims(&|it| it.owner.is_none() && (it.is_shown || typed == "all"));
            return Ok(or_else(shown, "The game has no flags, numbers or variables of its own."));
        }
        let lone = claims(&|it| is_same(&it.name, typed) && !is_named_for_owner(chart, it));
        if !lone.is_empty() {
            return Ok(lone);
        }
        let thing = find_owner(chart, typed)?;
        let holds = |it: &Setting| {
            matches!(it.slot, Slot::Place(_)) && self.read(it.slot) == i16::from(thing.0)
        };
        Ok(or_else(claims(&|it| it.owner == Some(thing)) + &claims(&holds), "Nothing is there."))
    }

    /// `NAME [is | to | =] VALUE`, where either may be several words.
    fn set(&mut self, chart: &Chart, typed: &str) -> Result<String> {
        let mut splits = typed.rmatch_indices(' ').map(|(at, _)| (&typed[..at], &typed[at + 1..]));
        let is_known = |name: &str| chart.settings.iter().any(|it| is_same(&it.name, name));
        let Some((name, value)) = splits.find(|it| is_known(it.0)).or(typed.split_once(' ')) else {
            bail!("Give a name and a value, as in: /set coins 5");
        };
        let name = if is_known(name) { name } else { chart.name(find_owner(chart, name)?) };
        let bare = ["is ", "to ", "= "].into_iter().find_map(|it| value.strip_prefix(it));
        let value = bare.unwrap_or(value);
        let settings = || chart.settings.iter().filter(|it| is_same(&it.name, name));
        if let Some((slot, value)) = settings().find_map(|it| Some((it.slot, it.value(value)?))) {
            return self.change(chart, slot, value);
        }
        let choices = Vec::from_iter(settings().map(Setting::choices)).join(", ");
        ensure!(!choices.is_empty(), "Nothing about `{name}` can be set.");
        let advice = did_you_mean(value, settings().flat_map(Setting::words).map(String::as_str));
        bail!("`{name}` cannot be `{value}`. It can be: {choices}.{advice}")
    }

    fn evaluate(&mut self, chart: &Chart, line: &str, is_condition: bool) -> Result<String> {
        let suite = &chart.suite;
        suite.evaluate(line, is_condition, self.playable.packed.dice, self.game.block())
    }

    fn trace(&mut self, typed: &str) -> Result<String> {
        let (detail, answer) = match typed {
            "" | "on" => (Detail::Usual, "The trace is on."),
            "all" => (Detail::All, "The trace is on, with routines and all that is skipped."),
            "off" => (Detail::None, "The trace is off."),
            _ => bail!("The trace can be on, all or off."),
        };
        self.game.console().detail = detail;
        Ok(answer.into())
    }
}

fn is_named_for_owner(chart: &Chart, setting: &Setting) -> bool {
    setting.owner.is_some_and(|owner| chart.name(owner) == setting.name)
}

/// A room or thing. The name may have been meant for something else, so any may be suggested.
fn find_owner(chart: &Chart, typed: &str) -> Result<Thing> {
    let others = chart.settings.iter().filter(|it| !is_named_for_owner(chart, it));
    let advice = did_you_mean(typed, others.map(|it| it.name.as_str()));
    let kind = "flag, number, variable, room or thing";
    match chart.find(typed, kind, |it| it.is_room || it.is_thing || it.name == "player") {
        Err(_) if !advice.is_empty() => bail!("No {kind} is called `{typed}`.{advice}"),
        found => found,
    }
}

fn help() -> String {
    let line = |(name, rest, does)| format!("{:24} {does}\n", format!("/{name} {rest}"));
    COMMANDS.into_iter().map(line).collect()
}

fn or_else(text: String, otherwise: &str) -> String {
    if text.is_empty() { otherwise.into() } else { text }
}
