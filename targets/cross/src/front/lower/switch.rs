//! Lowers a `match` on a byte by finding the cases that each of its values would try.

use super::pattern::referent;
use super::value::Value;
use super::{Flow, Lowerer, Stop};
use crate::front::check;
use crate::front::shape::{Layout, Shape};
use crate::front::tree::{Case, Exit, Form};
use crate::front::types::Kind;
use crate::ir::Statement::{Block, Break, Switch};
use crate::ir::{Arm, Expression, Label, Width, algebra};
use std::collections::BTreeMap;
use std::rc::Rc;

/// For each list of cases, of which only the last has no guard, the values that try them.
type Routes = BTreeMap<Vec<usize>, Vec<u8>>;

struct Subject<'a> {
    value: &'a Value,
    shape: &'a Rc<Shape>,
    exit: Exit,
}

/// What a test gives when `subject` has the given value.
fn outcome(test: &Expression, subject: &Expression, value: u16) -> Option<u16> {
    let mut test = test.clone();
    test.each_mut(&mut |part| match part == subject {
        true => *part = Expression::Constant(Width::Byte, value),
        false => algebra::simplify_node(part),
    });
    test.known()
}

impl Lowerer<'_> {
    /// Gives `None` if the match does not suit a `Switch`.
    pub fn switch(
        &mut self,
        value: &Value,
        from: &Rc<Shape>,
        cases: &[Case],
        shape: &Rc<Shape>,
    ) -> Flow<Option<Value>> {
        let core = referent(from).core();
        if !matches!(core.layout, Layout::Scalar(Width::Byte)) || cases.len() < 3 {
            return Ok(None);
        }
        let domain = match core.ty.kind {
            Kind::Enum(id) => check::discriminants(self.source, id)?,
            _ => (0..=0xFF).collect(),
        };
        let byte = self.scalar(value)?;
        let tests = cases.iter().map(|case| self.test(&case.pattern, value, from));
        let tests = tests.collect::<Flow<Vec<_>>>()?;
        let Some(routes) = routes(cases, &tests, &byte, &domain) else { return Ok(None) };
        let widest = routes.values().map(Vec::len).max().filter(|_| domain.len() > 0xFF);
        let subject = Subject { value, shape: from, exit: self.private_exit() };
        // A case that several routes end in is written once, after the switch.
        let is_shared =
            |case: &usize| routes.keys().filter(|route| route.last() == Some(case)).count() > 1;
        let shared: BTreeMap<_, _> =
            (0..cases.len()).filter(is_shared).map(|case| (case, self.label())).collect();
        let result = self.joining(subject.exit, shape, |this| {
            let (mut arms, mut default) = (Vec::new(), None);
            for (route, values) in routes {
                let (body, _) = this.nested(|this| {
                    route.iter().try_for_each(|case| {
                        this.attempt(&cases[*case], shared.get(case), &subject)
                    })
                })?;
                if default.is_none() && Some(values.len()) == widest {
                    default = Some(body);
                } else {
                    arms.push(Arm { values, body });
                }
            }
            let mut code = vec![Switch { value: byte, arms, default }];
            for (case, label) in &shared {
                code = vec![Block(*label, code)];
                code.extend(this.nested(|this| this.attempt(&cases[*case], None, &subject))?.0);
            }
            this.output.statements.extend(code);
            Err(Stop::Diverged)
        });
        result.map(Some)
    }

    /// Runs a case whose pattern is known to match, and goes on only if its guard fails.
    fn attempt(&mut self, case: &Case, elsewhere: Option<&Label>, subject: &Subject) -> Flow<()> {
        if let Some(label) = elsewhere {
            self.emit(Break(*label));
            return Err(Stop::Diverged);
        }
        let no = self.label();
        let (can_fail, _) = self.labelled(no, |this| {
            this.bind(&case.pattern, subject.value, subject.shape)?;
            case.guard.iter().try_for_each(|guard| this.branch(guard, false, no))?;
            let result = this.value(&case.body)?;
            this.leave::<()>(subject.exit, result)
        })?;
        if can_fail { Ok(()) } else { Err(Stop::Diverged) }
    }
}

fn routes(
    cases: &[Case],
    tests: &[Expression],
    byte: &Expression,
    domain: &[u16],
) -> Option<Routes> {
    if byte.known().is_some() {
        return None;
    }
    let mut routes = Routes::new();
    for &value in domain {
        let mut route = Vec::new();
        for (position, (case, test)) in cases.iter().zip(tests).enumerate() {
            if outcome(test, byte, value)? == 0 {
                continue;
            }
            route.push(position);
            if case.guard.is_none() {
                if route.len() > 1 || !matches!(case.body.form, Form::Unreachable) {
                    routes.entry(route).or_default().push(value as u8);
                }
                break;
            }
        }
    }
    Some(routes)
}
