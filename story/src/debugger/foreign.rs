//! Charts a game that is not a story, and so has no names for its parts and no source lines.

use std::collections::BTreeMap;

use super::{Chart, Detail, Named, Setting, Slot};
use crate::model::{Amount, Flag, Model, Number, Operand, Step, Test, Thing, Value, Variable};

const WORDS_IN_A_NAME: usize = 3;
const SMALL_WORDS: [&str; 9] = ["a", "an", "the", "some", "of", "on", "in", "to", "with"];
const LONGEST_TITLE: usize = 50;

pub fn chart(game: &Model) -> (Model, Chart) {
    let mut model = game.clone();
    if let Some(written) = model.written.take() {
        (model.routines, model.traits) = written;
    }
    let mut chart = Chart { named: named(&model), ..Chart::default() };
    chart.settings = settings(&model, &chart);
    let words =
        Words { model: game, names: chart.names().to_vec(), settings: settings(game, &chart) };
    for (id, origin) in &game.origins {
        let failures = if game.performed.contains(id) { Detail::Usual } else { Detail::All };
        let kind = origin.heading.split(',').next().unwrap_or_default().trim_end_matches(" lines");
        trace_lines(&mut model.routines[id.0].steps, &mut |line, tests| {
            let name = match tests {
                [] => format!("the {kind} line with no conditions"),
                _ => format!("the {kind} line `{}`", words.test(&Test::All(tests.to_vec()))),
            };
            chart.trace_rule(line, &name, failures, |it| format!("`{}` is false", words.test(it)));
        });
    }
    (model, chart)
}

/// A line is an `If` with a list of conditions. Others may lie within it.
fn trace_lines(steps: &mut [Step], trace: &mut impl FnMut(&mut Step, &[Test])) {
    for step in steps {
        if let Step::If(test, then, otherwise) = step {
            trace_lines(then, trace);
            trace_lines(otherwise, trace);
            if let Test::All(tests) = test.clone() {
                trace(step, &tests);
            }
        }
    }
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    words.map(str::to_lowercase).collect()
}

fn name_from(text: &str) -> String {
    let mut words = words(text);
    words.retain(|word| !SMALL_WORDS.contains(&word.as_str()));
    words[..words.len().min(WORDS_IN_A_NAME)].join("_")
}

fn named(model: &Model) -> Vec<Named> {
    let mut uses = BTreeMap::new();
    let named = |(number, text): (usize, &String)| {
        let directions = usize::from(model.directions);
        let (is_player, is_thing) =
            (number == usize::from(model.player.0), number >= model.first_thing());
        let is_room = number > directions && !is_thing && !is_player;
        let name = match name_from(text) {
            _ if number == 0 => "nothing".into(),
            _ if is_player => "player".into(),
            _ if is_room => format!("room_{}", number - directions),
            name if name.is_empty() => "thing".into(),
            name => name,
        };
        let name = match uses.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1) {
            1 => name,
            count => format!("{name}_{count}"),
        };
        let title = text.replace('\n', " ");
        let title = title.trim().trim_end_matches('.').chars().take(LONGEST_TITLE).collect();
        Named { name, title, is_room, is_thing }
    };
    model.names.iter().enumerate().map(named).collect()
}

fn settings(model: &Model, chart: &Chart) -> Vec<Setting> {
    let name = |label: Option<&String>, kind: &str, count: usize| {
        label.map_or(format!("{kind}_{count}"), |label| words(label).join("_"))
    };
    let flags = (usize::from(Flag::OVER.0) + 1..model.flags).map(|it| Flag(it as u8));
    let mut settings = Vec::from_iter(flags.zip(1..).map(|(flag, count)| {
        Setting::flag(&name(model.labels.flags.get(&flag), "flag", count), flag)
    }));
    let least = if model.signed_numbers { i16::MIN } else { 0 };
    settings.extend((0..model.numbers.len()).map(Number::Fixed).zip(1..).map(|(number, count)| {
        let name = name(model.labels.numbers.get(&number), "number", count);
        Setting::number(&name, number, least..=i16::MAX)
    }));
    let saved = (1..model.variables.len()).filter(|&it| model.variables[it].saved).map(Variable);
    settings.extend(saved.zip(1..).map(|(variable, count)| {
        let name = name(model.labels.variables.get(&variable), "variable", count);
        Setting::choice(&name, Slot::Variable(variable), chart.names())
    }));
    settings
}

/// Puts conditions into words.
struct Words<'a> {
    model: &'a Model,
    names: Vec<String>,
    settings: Vec<Setting>,
}

impl Words<'_> {
    fn setting(&self, slot: Slot) -> &str {
        self.settings.iter().find(|it| it.slot == slot).map_or("something", |it| &it.name)
    }

    fn operand(&self, operand: Operand) -> &str {
        match operand {
            Operand::Thing(thing) => {
                self.names.get(usize::from(thing.0)).map_or("something", |it| it)
            }
            Operand::Variable(Variable::HERE) => "here",
            Operand::Variable(variable) => self.setting(Slot::Variable(variable)),
        }
    }

    fn test(&self, test: &Test) -> String {
        let joined =
            |tests: &[Test], word| Vec::from_iter(tests.iter().map(|it| self.test(it))).join(word);
        let (test, not) = if let Test::Not(test) = test { (&**test, "not ") } else { (test, "") };
        let number = |number: &Number| self.setting(Slot::Number(*number));
        match test {
            Test::All(tests) if not.is_empty() => joined(tests, " and "),
            Test::All(tests) => format!("not ({})", joined(tests, " and ")),
            Test::Any(tests) => format!("{not}({})", joined(tests, " or ")),
            Test::In(thing, Value::Operand(place)) => {
                let place = match *place {
                    Operand::Thing(Thing::NOTHING) => "nowhere".into(),
                    Operand::Thing(it) if it == self.model.player => "carried".into(),
                    Operand::Variable(Variable::HERE) => "here".into(),
                    place => format!("in {}", self.operand(place)),
                };
                format!("{} is {not}{place}", self.operand(*thing))
            }
            Test::CarriedOrHere(thing) => format!("{} is {not}at hand", self.operand(*thing)),
            Test::Same(Value::Operand(Operand::Variable(Variable::HERE)), room) => {
                format!("here is {not}{}", self.operand(*room))
            }
            Test::Holds(_, 1) => format!("something is {not}carried"),
            Test::Flag(flag) => format!("{not}{}", self.setting(Slot::Flag(*flag))),
            Test::Equals(it, Amount::Constant(value)) => format!("{} is {not}{value}", number(it)),
            Test::AtMost(it, Amount::Constant(value)) => {
                format!("{} {} {value}", number(it), if not.is_empty() { "<=" } else { ">" })
            }
            Test::Chance(percent) => format!("{not}{percent}%"),
            _ => "another condition".into(),
        }
    }
}
