//! Searches the rules for steps that move the player or a thing, and notes what must be so for
//! each to run.

use std::collections::{BTreeMap, BTreeSet};

use rushlight_story::model::{
    Call, Flag, Model, Operand, RoutineId, Step, Test, Thing, Value, Variable,
};

use super::is_room;

/// Routines that call each other under many tests could be searched for ever.
const STEP_LIMIT: usize = 1_000_000;
/// The most ways of passing one test that are told apart.
const CASE_LIMIT: usize = 16;

/// What is known at a step.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scene {
    pub room: Option<Thing>,
    /// A thing that is at hand, and stays where it is put.
    pub fixture: Option<Thing>,
    pub verb: Option<Thing>,
    /// The typed noun, in a game whose rules test words.
    pub word: Option<Thing>,
    pub noun: Option<Thing>,
    pub direction: Option<Thing>,
    /// The routine's parameter, and what it was given.
    given: Option<(Variable, Thing)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The player goes to a room, and these flags change with it.
    Go(Thing, Vec<(Flag, bool)>),
    Put(Thing, Thing),
    PutHere(Thing),
    /// The first thing takes the place of the second.
    PutBy(Thing, Thing),
    Set(Flag, bool),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub scene: Scene,
    pub effect: Effect,
    pub routine: RoutineId,
}

pub fn search(model: &Model) -> BTreeSet<Finding> {
    let mut search = Search {
        model,
        seen: BTreeSet::new(),
        found: BTreeSet::new(),
        kept: BTreeMap::new(),
        copies_of_here: copies_of_here(model),
        steps_left: STEP_LIMIT,
    };
    for (verb, &routine) in (1..=u8::MAX).zip(&model.performed) {
        search.routine(routine, Scene { verb: Some(Thing(verb)), ..Scene::default() });
    }
    for &hook in &model.hooks {
        search.routine(hook, Scene::default());
    }
    search.found
}

pub fn is_fixed(model: &Model, thing: Thing) -> bool {
    // In a flat world, property 0 is the noun by which a thing is taken.
    match model.nested {
        true => model.landmarks.fixed.contains(&thing) && thing != model.player,
        false => model.properties[0].iter().all(|it| it.0 != thing),
    }
}

/// In a flat world, the variables that are given nothing but the player's room.
fn copies_of_here(model: &Model) -> BTreeSet<Variable> {
    let mut is_copy = BTreeMap::new();
    for routine in model.routines.iter().filter(|_| !model.nested) {
        Step::each(&routine.steps, &mut |step| {
            if let Step::Assign(variable, value) = step {
                *is_copy.entry(*variable).or_insert(true) &= *value == Variable::HERE.into();
            }
        });
    }
    is_copy.into_iter().filter(|it| it.1).map(|it| it.0).chain([Variable::HERE]).collect()
}

struct Search<'a> {
    model: &'a Model,
    seen: BTreeSet<(RoutineId, Scene)>,
    found: BTreeSet<Finding>,
    /// A JSON game tests some things as the turn begins, and keeps each answer in a flag.
    kept: BTreeMap<Flag, Scene>,
    copies_of_here: BTreeSet<Variable>,
    steps_left: usize,
}

impl Scene {
    fn constant(&self, value: &Value) -> Option<Thing> {
        match *value {
            Value::Operand(Operand::Thing(thing)) => Some(thing),
            Value::Operand(Operand::Variable(variable)) => {
                self.given.filter(|it| it.0 == variable).map(|it| it.1)
            }
            _ => None,
        }
    }

    fn slot(&mut self, variable: Variable, model: &Model) -> Option<&mut Option<Thing>> {
        match variable {
            Variable::HERE => Some(&mut self.room),
            Variable::VERB => Some(&mut self.verb),
            Variable::WORD if !model.nested => Some(&mut self.word),
            Variable::NOUN if model.nested => Some(&mut self.noun),
            Variable::DIRECTION if model.nested => Some(&mut self.direction),
            _ => None,
        }
    }
}

impl Search<'_> {
    fn routine(&mut self, id: RoutineId, scene: Scene) {
        if self.seen.insert((id, scene)) {
            self.steps(&self.model.routines[id.0].steps, scene, id);
        }
    }

    fn call(&mut self, call: &Call, scene: Scene) {
        let argument = call.argument.as_ref().and_then(|it| scene.constant(it));
        let given = self.model.routines[call.routine.0].parameter.zip(argument);
        self.routine(call.routine, Scene { given, ..scene });
    }

    fn steps(&mut self, steps: &[Step], mut scene: Scene, routine: RoutineId) {
        for step in steps {
            let Some(left) = self.steps_left.checked_sub(1) else { return };
            self.steps_left = left;
            match step {
                Step::If(test, then, otherwise) => {
                    self.calls_in(test, scene);
                    if let [Step::SetFlag(flag, true)] = then[..]
                        && otherwise[..] == [Step::SetFlag(flag, false)]
                        && !self.model.nested
                    {
                        let cases = self.cases(test, true, Scene::default());
                        self.kept.insert(
                            flag,
                            if let [only] = cases[..] { only } else { Scene::default() },
                        );
                    }
                    for (branch, holds) in [(then, true), (otherwise, false)] {
                        for case in self.cases(test, holds, scene) {
                            self.steps(branch, case, routine);
                        }
                    }
                    // What follows a refusal knows that it did not apply.
                    if Step::leave(then)
                        && let [only] = self.cases(test, false, scene)[..]
                    {
                        scene = only;
                    }
                }
                Step::Each(_, _, body) | Step::Block(_, body) => self.steps(body, scene, routine),
                Step::Call(call) => self.call(call, scene),
                Step::Assign(variable, value) if *variable != Variable::HERE => {
                    let known = scene.constant(value);
                    scene.given = scene.given.filter(|it| it.0 != *variable);
                    if let Some(slot) = scene.slot(*variable, self.model) {
                        *slot = known;
                    }
                }
                _ => {
                    let effects = self.effects(step, steps, scene).into_iter();
                    self.found.extend(effects.map(|effect| Finding { scene, effect, routine }));
                }
            }
        }
    }

    fn is_here(&self, place: &Value) -> bool {
        matches!(place, Value::Operand(Operand::Variable(it)) if self.copies_of_here.contains(it))
    }

    fn calls_in(&mut self, test: &Test, scene: Scene) {
        match test {
            Test::Stops(call) => self.call(call, scene),
            Test::Not(test) => self.calls_in(test, scene),
            Test::All(tests) | Test::Any(tests) => {
                tests.iter().for_each(|test| self.calls_in(test, scene))
            }
            _ => {}
        }
    }

    /// `block` is the list that holds the step.
    fn effects(&self, step: &Step, block: &[Step], scene: Scene) -> Vec<Effect> {
        let go = |place: &Value| {
            let room = scene.constant(place).filter(|&it| is_room(self.model, it));
            let flag = |step: &Step| match *step {
                Step::SetFlag(flag, value) => Some((flag, value)),
                _ => None,
            };
            Vec::from_iter(room.map(|it| Effect::Go(it, block.iter().filter_map(flag).collect())))
        };
        match *step {
            Step::Go(room) => go(&room.into()),
            Step::Move(mover, ref place)
                if mover == self.model.player.into()
                    || self.model.nested && mover == Variable::ACTOR.into() =>
            {
                go(place)
            }
            Step::Move(Operand::Thing(thing), ref place) => match *place {
                Value::Operand(Operand::Thing(place)) => vec![Effect::Put(thing, place)],
                _ if self.is_here(place) => vec![Effect::PutHere(thing)],
                Value::Parent(Operand::Thing(other)) => vec![Effect::PutBy(thing, other)],
                _ => Vec::new(),
            },
            Step::Swap(Operand::Thing(one), Value::Operand(Operand::Thing(other))) => {
                vec![Effect::PutBy(one, other), Effect::PutBy(other, one)]
            }
            Step::SetFlag(flag, value) if !self.model.nested => vec![Effect::Set(flag, value)],
            _ => Vec::new(),
        }
    }

    /// The scenes in which the test comes out as `holds` says.
    fn cases(&self, test: &Test, holds: bool, scene: Scene) -> Vec<Scene> {
        let mut cases = match (test, holds) {
            (Test::Not(test), _) => self.cases(test, !holds, scene),
            (Test::All(tests), true) | (Test::Any(tests), false) => {
                tests.iter().fold(vec![scene], |mut scenes, test| {
                    scenes.truncate(CASE_LIMIT);
                    scenes.into_iter().flat_map(|it| self.cases(test, holds, it)).collect()
                })
            }
            (Test::Any(tests), true) | (Test::All(tests), false) => {
                let cases =
                    Vec::from_iter(tests.iter().flat_map(|it| self.cases(it, holds, scene)));
                if cases.contains(&scene) { vec![scene] } else { cases }
            }
            (_, true) => Vec::from_iter(self.learn(test, scene)),
            (_, false) => vec![scene],
        };
        cases.sort();
        cases.dedup();
        if cases.len() > CASE_LIMIT { vec![scene] } else { cases }
    }

    /// The scene once a simple test has passed, unless it cannot.
    fn learn(&self, test: &Test, mut scene: Scene) -> Option<Scene> {
        let mut fixture = None;
        match *test {
            Test::Same(Value::Operand(Operand::Variable(variable)), Operand::Thing(value)) => {
                let variable =
                    if self.is_here(&variable.into()) { Variable::HERE } else { variable };
                if let Some(slot) = scene.slot(variable, self.model)
                    && *slot.get_or_insert(value) != value
                {
                    return None;
                }
                let is_object = [Variable::NOUN, Variable::SECOND].contains(&variable);
                fixture = Some(value).filter(|_| self.model.nested && is_object);
            }
            Test::Flag(flag) => {
                let kept = self.kept.get(&flag).copied().unwrap_or_default();
                scene.room = scene.room.or(kept.room);
                fixture = kept.fixture;
            }
            Test::Word(Operand::Thing(word)) => scene.word = Some(word),
            Test::In(Operand::Thing(thing), ref place)
            | Test::Within(Operand::Thing(thing), ref place) => {
                let seat = scene.constant(place).filter(|_| thing == self.model.player);
                fixture = if self.is_here(place) { Some(thing) } else { seat };
            }
            Test::CarriedOrHere(Operand::Thing(thing))
            | Test::InSight(Operand::Thing(thing))
            | Test::Visible(Operand::Thing(thing))
            | Test::Reachable(Operand::Thing(thing)) => fixture = Some(thing),
            _ => {}
        }
        scene.fixture = scene.fixture.or(fixture.filter(|&it| is_fixed(self.model, it)));
        Some(scene)
    }
}
