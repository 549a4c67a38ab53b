//! What would play, but is most likely not what the author meant.

use std::collections::{BTreeMap, BTreeSet};

use super::Compiler;
use super::names::{Kind, Symbol};
use super::numbers::as_number;
use super::rulebooks::Rule;
use super::rules::Part;
use super::source::{Problem, Span};
use super::things::Declared;
use crate::model::{Arithmetic, Number, Operand, Step, Test, Thing, Value, Variable};
use crate::usage::Usage;

impl Compiler<'_> {
    pub fn warnings(&self) -> Vec<Problem> {
        let all = [
            self.unreached(),
            self.hidden_rules(),
            self.unreported_rules(),
            self.endless_scores(),
            self.idle_names(),
            self.twins(),
            self.doubled_articles(),
            self.doubts.clone(),
        ];
        all.concat().into_iter().filter(|problem| !self.in_library(problem.span)).collect()
    }

    /// The rooms and things that the story's own rules bring into play, and whether they move
    /// things that cannot be known in advance.
    fn brought_by_rules(&self) -> (BTreeSet<Thing>, bool) {
        let (mut brought, mut moves_any) = (BTreeSet::new(), false);
        let mut bring = |operand| match operand {
            Operand::Thing(thing) => brought.extend([thing]),
            // The player could name it, so it was in play already.
            Operand::Variable(
                Variable::NOUN | Variable::SECOND | Variable::ACTOR | Variable::HERE,
            ) => {}
            Operand::Variable(_) => moves_any = true,
        };
        let player = Operand::from(self.model.player);
        for (id, _) in self.origins.iter().filter(|(_, span)| !self.in_library(**span)) {
            Step::each(&self.model.routines[id.0].steps, &mut |step| match *step {
                Step::Move(_, Value::Operand(Operand::Thing(Thing::NOTHING))) => {}
                Step::Move(mover, Value::Operand(room)) if mover == player => bring(room),
                Step::Go(room @ Operand::Thing(_)) => bring(room),
                Step::Swap(one, Value::Operand(other)) => {
                    [one, other].into_iter().for_each(&mut bring)
                }
                Step::Move(thing, _) | Step::Swap(thing, _) => bring(thing),
                Step::Assign(_, Value::Operand(thing @ Operand::Thing(_))) => bring(thing),
                _ => {}
            });
        }
        (brought, moves_any)
    }

    /// Rooms that nothing leads to, and things that never come into one that something does.
    fn unreached(&self) -> Vec<Problem> {
        let (mut reached, moves_any) = self.brought_by_rules();
        reached.insert(self.model.variables[Variable::HERE.0].initial);
        reached.insert(Thing::NOTHING);
        let leads = |property: usize| match self.is_classic {
            true => property <= usize::from(self.model.directions),
            false => property != usize::from(self.stock_property("matching_key").0),
        };
        let properties = self.model.properties.iter().enumerate().filter(|it| leads(it.0));
        let values = properties.flat_map(|(_, values)| values).map(|&(from, to)| (from, Thing(to)));
        let contents = self.things.keys().filter_map(|&it| Some((self.start_place(it)?, it)));
        let mut links: Vec<_> =
            values.chain(contents).filter(|it| it.0 != Thing::NOTHING).collect();
        while let Some(position) = links.iter().position(|(from, _)| reached.contains(from)) {
            reached.insert(links.swap_remove(position).1);
        }
        let is_lost = |thing: &Thing| match self.start_place(*thing) {
            _ if reached.contains(thing) => false,
            None => true,
            // What lies in a lost room is not told of again.
            Some(place) => place == Thing::NOTHING && !moves_any && !self.has(*thing, "door"),
        };
        let problem = |it: &Declared| match it.kind {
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

    /// `after` rules whose actions have no `report`, and so never get as far as them.
    fn unreported_rules(&self) -> Vec<Problem> {
        let mut reaches_an_action: BTreeMap<Span, bool> = BTreeMap::new();
        let mut reporters = None;
        for rule in self.books.rules.iter().filter(|rule| rule.part == Part::After) {
            let reporters = reporters.get_or_insert_with(|| {
                self.model.with_callers(vec![self.stock_routine("after_rules")])
            });
            let is_reported = |test: &Test| {
                let Test::All(parts) = test else { return true };
                let Some(&Test::Same(_, Operand::Thing(number))) = parts.first() else {
                    return true;
                };
                let action = self.actions.iter().find(|it| it.number == Some(number.0));
                action.is_none_or(|it| reporters.contains(&it.routine))
            };
            *reaches_an_action.entry(rule.span).or_default() |= rule.tests.iter().any(is_reported);
        }
        let help = "use `instead of`, name the action that it turns into, or give it a `report`";
        let dead = reaches_an_action.into_iter().filter(|(_, reaches)| !reaches);
        let problem = |span: Span| span.problem("this never runs, since its action never reports");
        dead.map(|(span, _)| problem(span).help(help)).collect()
    }

    /// Rules with no condition that score, and do nothing that could stop them from running again.
    fn endless_scores(&self) -> Vec<Problem> {
        let is_endless = |rule: &&Rule| {
            let [Step::If(test, steps, _)] = &self.model.routines[rule.routine.0].steps[..] else {
                return false;
            };
            let score = as_number(self.stock("score")).map(|(number, _)| number);
            let scores = |it: &Step| matches!(it, Step::Calculate(n, Arithmetic::Add, _) if Some(*n) == score);
            let may_end_it = |it: &Step| {
                matches!(
                    it,
                    Step::Move(..)
                        | Step::Swap(..)
                        | Step::SetState(..)
                        | Step::Call(_)
                        | Step::If(Test::Stops(_), ..)
                )
            };
            *test == Test::ALWAYS && steps.iter().any(scores) && !Step::any(steps, &may_end_it)
        };
        let spans =
            BTreeSet::from_iter(self.books.rules.iter().filter(is_endless).map(|it| it.span));
        let problem = |span: Span| {
            span.problem("this scores every time").help("add `, once` before the colon")
        };
        spans.into_iter().map(problem).collect()
    }

    fn idle_names(&self) -> Vec<Problem> {
        let steps: Vec<Step> =
            self.model.routines.iter().flat_map(|routine| routine.steps.clone()).collect();
        let mut changed = BTreeSet::new();
        Step::each(&steps, &mut |step| {
            if let Step::Calculate(number, how, _) = step {
                changed.insert((*number, *how == Arithmetic::Set));
            } else if let Step::Roll(number) = step {
                changed.insert((*number, true));
            } else if let Step::Exchange(one, other) = step {
                changed.extend([(*one, true), (*other, true)]);
            }
        });
        let (used, reachable) = (Usage::of_steps(&steps), Usage::of(&self.model).calls);
        let is_set = |number: Number| changed.contains(&(number, true));
        let fault = |symbol| match symbol {
            Symbol::Flag(flag) if !used.flags_set.contains(&flag) => Some("is never set"),
            Symbol::Flag(flag) if !used.flags_read.contains(&flag) => Some("is never read"),
            Symbol::Variable(it, _) if !used.variables_assigned.contains(&it) => {
                Some("is never set")
            }
            Symbol::Variable(it, _) if !used.variables_read.contains(&it) => Some("is never read"),
            Symbol::Number(it, _) if !is_set(it) && !changed.contains(&(it, false)) => {
                Some("never changes")
            }
            Symbol::Timer(it @ Number::Fixed(index), _)
                if !is_set(it) && self.model.numbers[index] == 0 =>
            {
                Some("is never started")
            }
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

    fn doubled_articles(&self) -> Vec<Problem> {
        let problem = |(&thing, declared): (&Thing, &Declared)| {
            let (first, _) = self.model.names[usize::from(thing.0)].split_once(' ')?;
            let is_article = ["a", "an", "the"].contains(&first.to_lowercase().as_str());
            (is_article && declared.kind == Kind::Thing && !self.has(thing, "proper")).then(|| {
                let problem =
                    declared.line.span().problem("the game puts its own article before this name");
                problem.help(format!("leave out \"{first}\", or add a line: proper"))
            })
        };
        self.things.iter().filter(|_| !self.is_classic).filter_map(problem).collect()
    }

    /// A thing cannot be singled out if another has its noun and all its other words.
    fn twins(&self) -> Vec<Problem> {
        if self.two_words {
            return Vec::new();
        }
        let things = || self.things.values().filter(|it| !it.words.is_empty());
        let problem = |thing: &Declared| {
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
