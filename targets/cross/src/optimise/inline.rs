//! Inlines a function wherever that makes the program smaller, or a hot function faster.
//! Hot and cold functions of any size stay apart, since they are compiled in different ways.

use super::callers::Callers;
use super::{Code, discard, edit, new_local};
use crate::ir::Expression::*;
use crate::ir::*;

const CALL: usize = 3;
/// A function that costs more is inlined only into its one caller.
const SMALL: usize = 24;
/// What a function costs beyond its body: its return, and moving values to and from its registers.
const HIDDEN_COST: isize = 5;
/// What one of the hottest functions may grow by, to be rid of its calls of another.
const SPEED_ALLOWANCE: isize = 40;

/// A guess at the bytes of code for one node, between the two CPUs' figures.
fn node_cost(node: &Expression) -> usize {
    let width = usize::from(node.width().bytes());
    match node {
        Constant(..) | Local(..) => width,
        Load(_, Address { base: None, .. }) => 2 * width,
        Load(_, at) | AddressOf(at) => 2 + width + if at.index.is_some() { 2 } else { 0 },
        Call(_, _, arguments) => CALL + arguments.len(),
        Binary(Operator::ShiftLeft | Operator::ShiftRight, _, count) => {
            width * usize::from(count.known().map_or(3, |count| count % 8).min(4))
        }
        Binary(..) => 2 * width - 1,
        Compare(_, left, _) => usize::from(left.width().bytes()).pow(2),
        And(..) | Or(..) | Widen(_) => 2,
        Not(_) | LowByte(_) => 0,
    }
}

pub fn cost(body: &[Statement]) -> usize {
    let mut total = 0;
    walk::expressions(body, &mut |node| total += node_cost(node));
    walk::statements(body, &mut |statement| {
        total += match statement {
            Statement::Set(_, value) => value.width().bytes().into(),
            Statement::Store(at, value) => node_cost(&Load(value.width(), at.clone())),
            Statement::Call(_, arguments) => CALL + arguments.len(),
            Statement::If(_, _, otherwise) => 2 + if otherwise.is_empty() { 0 } else { 2 },
            Statement::Switch { arms, .. } => 4 * arms.len(),
            Statement::Block(..) => 0,
            _ => 2,
        };
    });
    total - if let Some(Statement::Return(_)) = body.last() { 2 } else { 0 }
}

/// How many bytes inlining would add at one call.
fn growth(callee: &Function, arguments: &[Expression]) -> isize {
    let mut body = callee.body.clone().unwrap_or_default();
    let mut saved = CALL;
    for (position, argument) in arguments.iter().enumerate() {
        let parameter = LocalId(position);
        if argument.is_fixed() && walk::writes(&body, parameter) == 0 {
            walk::expressions_mut(&mut body, &mut |part| part.replace_local(parameter, argument));
            saved += node_cost(argument) + 1;
        } else if walk::reads(&body, parameter) == 1 {
            saved += usize::from(argument.width().bytes());
        }
    }
    walk::simplify(&mut body);
    cost(&body) as isize - saved as isize
}

pub fn run(program: &mut Program) {
    if program.keeps_apart {
        return;
    }
    // Callees come first, so what inlining copies are calls of functions that have had their turn.
    let callers = Callers::of(program);
    let mut is_stale = vec![false; program.functions.len()];
    for id in (0..program.functions.len()).map(FunctionId) {
        let callee = &program.functions[id.0];
        let Some(own_cost) = callee.body.as_deref().map(cost) else { continue };
        let sites = callers.arguments(program, id);
        let is_single = sites.len() == 1;
        // A body that has just taken in others has yet to be tidied, so its cost would mislead.
        if !is_single && (is_stale[id.0] || own_cost > SMALL) {
            continue;
        }
        let everywhere = is_single
            || sites.iter().map(|site| growth(callee, site)).sum::<isize>()
                <= own_cost as isize + HIDDEN_COST;
        let has_loop = callee.has_loop();
        let is_slight = own_cost <= SMALL && !has_loop;
        let callee = callee.clone();
        for caller in callers.ids(id) {
            let (caller, is_stale) = (&mut program.functions[caller.0], &mut is_stale[caller.0]);
            // A loop goes at the pace of the function that it is in, and a hot one wants all the
            // registers to itself.
            let keeps_pace = if has_loop {
                !caller.is_hottest && !callee.is_hottest
            } else {
                caller.is_hottest || !callee.is_hottest
            };
            let may_mix = is_slight || caller.is_hot == callee.is_hot && keeps_pace;
            let is_for_speed = is_slight
                && callee.is_hottest
                && caller.is_hottest
                && total_growth(caller, id, &callee) <= SPEED_ALLOWANCE;
            let wanted = |called: FunctionId, arguments: &[Expression]| {
                called == id
                    && may_mix
                    && (everywhere || is_for_speed || growth(&callee, arguments) < 0)
            };
            edit(caller, |code| *is_stale |= expand_calls(code, &callee, &wanted));
        }
    }
}

fn total_growth(caller: &Function, id: FunctionId, callee: &Function) -> isize {
    let mut total = 0;
    walk::calls(caller.statements(), &mut |called, arguments| {
        total += if called == id { growth(callee, arguments) } else { 0 };
    });
    total
}

/// Says whether there were any.
fn expand_calls(
    code: &mut Code,
    callee: &Function,
    wanted: &impl Fn(FunctionId, &[Expression]) -> bool,
) -> bool {
    let mut any = false;
    walk::calls(code.body, &mut |called, arguments| any |= wanted(called, arguments));
    if !any {
        return false;
    }
    isolate(code, &|part| matches!(part, Call(_, called, arguments) if wanted(*called, arguments)));
    let mut labels = walk::label_count(code.body);
    walk::rewrite(code.body, &mut |statement, out| {
        let (result, arguments) = match statement {
            Statement::Set(result, Call(_, id, arguments)) if wanted(id, &arguments) => {
                (Some(result), arguments)
            }
            Statement::Call(id, arguments) if wanted(id, &arguments) => (None, arguments),
            _ => return out.push(statement),
        };
        let first = code.locals.len();
        code.locals.extend(&callee.locals);
        out.extend((first..).zip(arguments).map(|(id, value)| Statement::Set(LocalId(id), value)));
        let mut body = callee.body.clone().unwrap_or_default();
        walk::locals_mut(&mut body, &mut |local| local.0 += first);
        let end = Label(labels + walk::label_count(&body));
        walk::labels_mut(&mut body, &mut |label| label.0 += labels);
        labels = end.0 + 1;
        walk::rewrite(&mut body, &mut |statement, out| {
            let Statement::Return(value) = statement else { return out.push(statement) };
            match (result, value) {
                (Some(result), Some(value)) => out.push(Statement::Set(result, value)),
                (None, Some(value)) => discard(value, out),
                (_, None) => {}
            }
            out.push(Statement::Break(end));
        });
        out.push(Statement::Block(end, body));
    });
    true
}

/// Gives each wanted call a `Set` of its own, keeping the order of evaluation.
pub(super) fn isolate(code: &mut Code, wanted: &impl Fn(&Expression) -> bool) {
    walk::rewrite(code.body, &mut |mut statement, out| {
        unnest(statement.inputs_mut(), wanted, code.locals, out);
        out.push(statement);
    });
}

fn unnest(
    inputs: Vec<&mut Expression>,
    wanted: &impl Fn(&Expression) -> bool,
    locals: &mut Vec<Width>,
    out: &mut Vec<Statement>,
) {
    let Some(last) = inputs.iter().rposition(|input| input.contains(wanted)) else { return };
    for input in inputs.into_iter().take(last + 1).filter(|input| !input.needs_only_locals()) {
        let result = new_local(locals, input.width());
        let mut value = std::mem::replace(input, Local(input.width(), result));
        let is_or = matches!(value, Or(..));
        if let And(left, right) | Or(left, right) = &mut value
            && right.contains(wanted)
        {
            unnest(vec![left], wanted, locals, out);
            let mut rest = Vec::new();
            unnest(vec![right], wanted, locals, &mut rest);
            rest.push(Statement::Set(result, right.take()));
            let goes_on = if is_or { algebra::not(left.take()) } else { left.take() };
            out.push(Statement::If(
                goes_on,
                rest,
                vec![Statement::Set(result, algebra::truth(is_or))],
            ));
        } else {
            unnest(value.inputs_mut(), wanted, locals, out);
            out.push(Statement::Set(result, value));
        }
    }
}
