//! Puts a routine in the place of its call, where that takes no more room.

use super::purity::question;
use super::{Simplifier, inner_lists};
use crate::model::{BlockId, Call, Operand, Step, Test, Value, Variable};
use crate::usage::Usage;

/// Keeps inlining from nesting steps without end.
const LARGEST_INLINED: usize = 400;

impl Simplifier<'_> {
    /// The callee's steps, if they take no more room than calling it. With no `stop`, its
    /// stopping goes no further.
    pub(super) fn inline(&self, call: &Call, stop: Option<Step>) -> Option<Vec<Step>> {
        let routine = self.routine(call.routine);
        let used = &self.uses[call.routine.0];
        let is_small = used.size <= 1 && routine.parameter.is_none() && used.calls.is_empty();
        if call.routine == self.within || !(is_small || self.is_called_once(call, used)) {
            return None;
        }
        if !self.merges && used.size > 0 {
            return None;
        }
        // Copies of one routine never nest, so its number can name the block.
        let id = BlockId(usize::MAX - call.routine.0);
        let mut body = routine.steps.clone();
        replace(&mut body, &Step::Return, &Step::Leave(id));
        replace(&mut body, &Step::Stop, &stop.unwrap_or(Step::Leave(id)));
        let body = vec![Step::Block(id, body)];
        Some(match routine.parameter.zip(self.call(call).argument) {
            Some((parameter, Value::Operand(given))) if self.stays(parameter, given, used) => {
                Simplifier { given: Some((parameter, given)), ..*self }.steps(&body)
            }
            Some((parameter, given)) => [vec![Step::Assign(parameter, given)], body].concat(),
            None => body,
        })
    }

    /// A routine that only asks something becomes that question.
    pub(super) fn inline_test(&self, call: &Call) -> Option<Test> {
        let routine = self.routine(call.routine);
        let test = match &routine.steps[..] {
            _ if call.routine == self.within => return None,
            [] => return Some(Test::NEVER),
            [Step::Stop] => return Some(Test::ALWAYS),
            _ if !self.merges => return None,
            steps => question(steps, self.questions)?,
        };
        let used = &self.uses[call.routine.0];
        let is_simple = |test: &Test| !matches!(test, Test::All(_) | Test::Any(_));
        let is_small = used.calls.is_empty()
            && if let Test::Not(it) = test { is_simple(it) } else { is_simple(test) };
        let given = match routine.parameter.zip(self.call(call).argument) {
            Some((parameter, Value::Operand(given))) => Some((parameter, given)),
            Some(_) => return None,
            None => None,
        };
        (is_small || self.is_called_once(call, used))
            .then(|| Simplifier { given, ..*self }.test(test))
    }

    fn is_called_once(&self, call: &Call, used: &Usage) -> bool {
        self.usage.calls.get(&call.routine) == Some(&1) && used.size <= LARGEST_INLINED
    }

    /// Whether the argument is sure to equal the parameter all through the routine.
    fn stays(&self, parameter: Variable, given: Operand, used: &Usage) -> bool {
        let is_fixed = match given {
            Operand::Thing(_) => true,
            Operand::Variable(variable) => {
                let is_private =
                    !self.is_shared(variable) && !self.model.variables[variable.0].saved;
                let may_change_any = !used.calls.is_empty() || used.performs || used.reloads;
                !used.variables_assigned.contains(&variable)
                    && variable != Variable::HERE
                    && (is_private || !may_change_any)
            }
        };
        is_fixed && !used.variables_assigned.contains(&parameter)
    }
}

fn replace(steps: &mut [Step], old: &Step, new: &Step) {
    for step in steps {
        inner_lists(step).into_iter().for_each(|inner| replace(inner, old, new));
        if step == old {
            *step = new.clone();
        }
    }
}
