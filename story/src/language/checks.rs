//! What can only be seen in the story as a whole.

use std::collections::{BTreeMap, BTreeSet};

use super::Compiler;
use super::names::{Kind, Symbol};
use super::rules::Part;
use super::source::{Problem, Span};
use crate::model::{Operand, RoutineId, Step, Test, Thing, Value, Variable};
use crate::usage::Usage;

/// Longer chains of calls could not run, whatever is inlined.
const CHAIN_LIMIT: usize = 100;

impl Compiler<'_> {
    /// No routine may call itself, even through others, so that the stack's depth is known.
    pub fn check_calls(&mut self) {
        let callees = |steps: &[Step]| {
            let used = Usage::of_steps(steps);
            used.calls
                .keys()
                .chain(self.model.performed.iter().filter(|_| used.performs))
                .copied()
                .collect()
        };
        let callees: Vec<Vec<RoutineId>> =
            self.model.routines.iter().map(|it| callees(&it.steps)).collect();
        let mut depths = BTreeMap::new();
        for start in (0..callees.len()).map(RoutineId) {
            let mut path = Vec::new();
            if chain_depth(start, &callees, &mut path, &mut depths).is_none() {
                self.problems.push(self.call_problem(&path));
                return;
            }
        }
    }

    fn call_problem(&self, path: &[RoutineId]) -> Problem {
        let circle = path
            .iter()
            .position(|id| Some(id) == path.last())
            .filter(|&start| start < path.len() - 1);
        let path = &path[circle.unwrap_or(0)..];
        let own =
            path.iter().filter_map(|id| self.origins.get(id)).find(|span| !self.in_library(**span));
        let span = own.copied().unwrap_or_default();
        if circle.is_none() {
            return span
                .problem(format!("calls from here nest past the limit of {CHAIN_LIMIT} deep"));
        }
        let names: Vec<&str> =
            path.iter().map(|id| self.model.routines[id.0].name.as_str()).collect();
        span.problem("this calls itself, which nothing may")
            .help(format!("the circle is: {}", names.join(" > ")))
    }

    pub fn warnings(&self) -> Vec<Problem> {
        let unreachable =
            self.books.unreachable.iter().map(|span| span.problem("this line can never run"));
        let all = [
            self.unreached(),
            self.hidden_rules(),
            self.idle_names(),
            self.twins(),
            unreachable.collect(),
        ];
        all.concat().into_iter().filter(|problem| !self.in_library(problem.span)).collect()
    }

    /// Rooms that nothing leads to, and things that never come into one that something does.
    fn unreached(&self) -> Vec<Problem> {
        let mut reached = BTreeSet::from([self.model.variables[Variable::HERE.0].initial]);
        let mut moves_any = false;
        for routine in self
            .origins
            .iter()
            .filter(|it| !self.in_library(*it.1))
            .map(|it| &self.model.routines[it.0.0])
        {
            Step::each(&routine.steps, &mut |step| match step {
                Step::Move(_, Value::Operand(Operand::Thing(Thing::NOTHING))) => {}
                Step::Move(thing, other) | Step::Swap(thing, other) => {
                    let brings =
                        matches!(step, Step::Swap(..)) || *thing == self.model.player.into();
                    moves_any |= matches!(thing, Operand::Variable(_))
                        && !matches!(*thing, Operand::Variable(Variable::NOUN | Variable::SECOND));
                    reached.extend(if let Operand::Thing(thing) = thing {
                        Some(*thing)
                    } else {
                        None
                    });
                    reached.extend(
                        if let (true, Value::Operand(Operand::Thing(it))) = (brings, other) {
                            Some(*it)
                        } else {
                            None
                        },
                    );
                }
                Step::Assign(_, Value::Operand(Operand::Thing(thing)))
                    if self.things.contains_key(thing) =>
                {
                    reached.insert(*thing);
                }
                _ => {}
            });
        }
        let key =
            super::things::as_property(self.stock("matching_key")).map(|it| usize::from(it.0));
        let properties = self
            .model
            .properties
            .iter()
            .enumerate()
            .filter(|it| Some(it.0) != key)
            .flat_map(|it| it.1);
        let mut links: Vec<(Thing, Thing)> =
            properties.map(|&(from, to)| (from, Thing(to))).collect();
        links.extend(
            self.things.keys().filter_map(|&thing| Some((self.start_place(thing)?, thing))),
        );
        while let Some(position) = links.iter().position(|(from, _)| reached.contains(from)) {
            reached.insert(links.swap_remove(position).1);
        }
        let is_lost = |thing: &Thing| match self.start_place(*thing) {
            _ if reached.contains(thing) => false,
            None => true,
            // What lies in a lost room is not told of again.
            Some(place) => place == Thing::NOTHING && !moves_any && !self.has(*thing, "door"),
        };
        let problem = |it: &super::things::Declared| match it.kind {
            Kind::Room => it.name.span.problem(format!("nothing leads to `{}`", it.name.text)),
            _ => it.name.span.problem(format!(
                "`{}` starts nowhere, and nothing brings it into play",
                it.name.text
            )),
        };
        self.things.iter().filter(|it| is_lost(it.0)).map(|it| problem(it.1)).collect()
    }

    fn hidden_rules(&self) -> Vec<Problem> {
        let parts = |test: &Test| {
            if let Test::All(parts) = test { parts.clone() } else { vec![test.clone()] }
        };
        let mut stoppers: BTreeMap<_, Vec<(Vec<Test>, Span)>> = BTreeMap::new();
        let mut problems = Vec::new();
        for rule in self.books.rules.iter().filter(|rule| rule.part != Part::After) {
            let earlier = stoppers.entry((rule.part, rule.about)).or_default();
            let hider = |test: &Test| {
                let own = parts(test);
                earlier
                    .iter()
                    .find(|(wider, _)| wider.iter().all(|it| own.contains(it)))
                    .map(|it| it.1)
            };
            if let Some(hiders) = rule.tests.iter().map(hider).collect::<Option<Vec<Span>>>() {
                let message =
                    format!("this rule is hidden by the one {}", self.whereabouts(hiders[0]));
                problems.push(rule.span.problem(message));
            } else if rule.always_stops {
                earlier.extend(rule.tests.iter().map(|test| (parts(test), rule.span)));
            }
        }
        problems
    }

    fn idle_names(&self) -> Vec<Problem> {
        let steps: Vec<Step> =
            self.model.routines.iter().flat_map(|routine| routine.steps.clone()).collect();
        let (used, reachable) = (Usage::of_steps(&steps), Usage::of(&self.model).calls);
        let fault = |symbol| match symbol {
            Symbol::Flag(flag) if !used.flags_set.contains(&flag) => Some("is never set"),
            Symbol::Flag(flag) if !used.flags_read.contains(&flag) => Some("is never read"),
            Symbol::Variable(it, _) if !used.variables_assigned.contains(&it) => {
                Some("is never set")
            }
            Symbol::Variable(it, _) if !used.variables_read.contains(&it) => Some("is never read"),
            Symbol::Routine(it) | Symbol::Condition(it) if !reachable.contains_key(&it.id) => {
                Some("is never used")
            }
            _ => None,
        };
        let problem = |(name, (symbol, span)): (&&str, &(Symbol, Span))| {
            Some(span.problem(format!("`{name}` {}", fault(*symbol)?)))
        };
        self.story.iter().filter_map(problem).collect()
    }

    /// A thing cannot be singled out if another has its noun and all its other words.
    fn twins(&self) -> Vec<Problem> {
        if self.two_words {
            return Vec::new();
        }
        let things = || self.things.values().filter(|it| !it.words.is_empty());
        let problem = |thing: &super::things::Declared| {
            let twin = things().find(|other| {
                other.name.span != thing.name.span
                    && other.words[0] == thing.words[0]
                    && thing.words.iter().all(|word| other.words.contains(word))
            })?;
            let message = format!("no word tells `{}` from `{}`", thing.name.text, twin.name.text);
            Some(
                thing
                    .name
                    .span
                    .problem(message)
                    .help("if they can meet, give it a word of its own with `also`"),
            )
        };
        things().filter_map(problem).collect()
    }
}

/// `None` if there is a circle or the chain is too long, and then `path` shows it.
fn chain_depth(
    id: RoutineId,
    callees: &[Vec<RoutineId>],
    path: &mut Vec<RoutineId>,
    depths: &mut BTreeMap<RoutineId, usize>,
) -> Option<usize> {
    let is_circle = path.contains(&id);
    path.push(id);
    if is_circle || path.len() + depths.get(&id).unwrap_or(&0) > CHAIN_LIMIT {
        return None;
    }
    if !depths.contains_key(&id) {
        let mut deepest = 0;
        for &callee in &callees[id.0] {
            deepest = deepest.max(chain_depth(callee, callees, path, depths)? + 1);
        }
        depths.insert(id, deepest);
    }
    path.pop();
    Some(depths[&id])
}
