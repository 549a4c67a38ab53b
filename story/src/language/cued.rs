//! A copy of a game whose probes a machine can run.
//!
//! On a machine nothing can call the rules but a typed line. So this copy has two more variables.
//! When they have been set from outside, an empty line runs the probe that they name, and leaves
//! its answer in one of them.

use anyhow::Result;
use rushlight_engine::Hook;

use super::marks::{change_each, unmarked};
use super::suite::Probe;
use crate::model::{Call, Model, Step, Test, Thing};
use crate::{Dice, Packing, pack, simplify};

pub struct Cued {
    pub model: Model,
    /// Where the variables are in the engine's state.
    hook_at: u16,
    case_at: u16,
}

impl Cued {
    /// The probes are the hooks from `first_probe` on.
    pub(super) fn new(mut model: Model, first_probe: usize) -> Result<Cued> {
        for routine in &mut model.routines {
            change_each(&mut routine.steps, &mut |step| match step {
                Step::Say(text) => *text = unmarked(text),
                Step::If(test, ..) => unmark_table(test),
                _ => {}
            });
        }
        let [hook, case] = [(); 2].map(|()| model.add_variable(Thing::NOTHING, true));
        let answer = |value| vec![Step::Assign(case, Thing(value).into())];
        let mut steps = Vec::new();
        for (number, routine) in (first_probe as u8..).zip(model.hooks.split_off(first_probe)) {
            let holds = Test::Stops(Call { routine, argument: Some(case.into()) });
            let run = vec![
                Step::Assign(hook, Thing::NOTHING.into()),
                Step::If(holds, answer(1), answer(0)),
                Step::Halt,
            ];
            steps.push(Step::when(Test::Same(hook.into(), Thing(number).into()), run));
        }
        let on_empty_line = if model.grammar.is_some() { Hook::EmptyLine } else { Hook::Act };
        steps.push(Step::call(model.hooks[on_empty_line as usize]));
        model.hooks[on_empty_line as usize] = model.add_routine("cue", steps);
        simplify(&mut model);
        let packed = pack(&model, Packing::for_host(Dice::default()))?;
        let [hook_at, case_at] = [hook, case].map(|it| packed.position_of(it).into());
        Ok(Cued { model, hook_at, case_at })
    }

    /// The bytes to set, by their positions in the engine's state.
    pub fn cue(&self, probe: Probe) -> [(u16, u8); 2] {
        [(self.hook_at, probe.hook as u8), (self.case_at, probe.case.0)]
    }

    /// The position of a byte that is not zero after a probe that holds.
    pub fn answer_at(&self) -> u16 {
        self.case_at
    }
}

fn unmark_table(test: &mut Test) {
    match test {
        Test::SaysFor(_, texts) => texts.iter_mut().for_each(|(_, text)| *text = unmarked(text)),
        Test::Not(test) => unmark_table(test),
        Test::All(tests) | Test::Any(tests) => tests.iter_mut().for_each(unmark_table),
        _ => {}
    }
}
