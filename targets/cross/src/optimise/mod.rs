//! Makes the IR smaller. Each pass is simple and opens the way for the others, so they all run
//! in turn until nothing changes.

mod addresses;
mod callers;
mod calls;
mod coalesce;
mod dataflow;
mod effects;
mod flow;
mod inline;
mod narrow;
mod propagate;
mod prune;
mod split;
mod statics;
mod substitute;
mod tables;
mod thread;
mod unroll;
mod webs;

use crate::ir::{Expression, Function, LocalId, Program, Statement, Width, algebra};
use effects::Summary;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Follows constants, copies and ranges through locals.
    Propagate,
    /// Moves a value that is used once to where it is used, and drops one that is never used.
    Substitute,
    /// Gives two locals one name when a copy hands a value from one to the other.
    Coalesce,
    /// Moves constants into offsets, narrows indexes, and moves neighbouring bytes as a word.
    Addresses,
    /// Removes needless jumps and blocks, and merges branches that do the same.
    Flow,
    /// Jumps straight to the outcome of a test that each path has already decided.
    Thread,
    /// Uses bytes for words that never exceed one.
    Narrow,
    /// Drops variables that are never read or never written, and makes private ones local.
    Statics,
    /// Folds loads from tables, and switches on a table's index in place of its entry.
    Tables,
    /// Drops constant and unused parameters and results, and merges identical functions.
    Calls,
    Inline,
    /// Makes two functions of one that only tests its argument.
    Split,
    /// Moves the test of a loop to its end, and unrolls one that is smaller so.
    Loops,
}

impl Pass {
    pub const ALL: [Pass; 13] = {
        use Pass::*;
        [
            Propagate, Substitute, Coalesce, Addresses, Flow, Thread, Narrow, Statics, Tables,
            Calls, Inline, Split, Loops,
        ]
    };
}

/// The program is correct after every round, so this only bounds the time.
const MOST_ROUNDS: usize = 24;

pub fn optimise(program: &mut Program) {
    optimise_with(program, &Pass::ALL);
}

pub fn optimise_with(program: &mut Program, passes: &[Pass]) {
    settle(program, passes, false);
    if passes.contains(&Pass::Split) && !program.keeps_apart {
        split::run(program);
        prune::run(program);
    }
    // These two hide what the other passes rely on: a sum's constant, and a counter's range.
    if passes.contains(&Pass::Addresses) {
        addresses::narrow_indexes(program);
        settle(program, passes, false);
    }
    if passes.contains(&Pass::Loops) {
        settle(program, passes, true);
    }
}

fn settle(program: &mut Program, passes: &[Pass], rotates_loops: bool) {
    for _ in 0..MOST_ROUNDS {
        let before = program.clone();
        round(program, passes, rotates_loops);
        if *program == before {
            break;
        }
    }
}

fn round(program: &mut Program, passes: &[Pass], rotates_loops: bool) {
    let summary = Summary::of(program);
    for function in &mut program.functions {
        let mut forms = Vec::new();
        for _ in 0..MOST_ROUNDS {
            forms.push(function.body.clone());
            edit(function, |code| improve(code, passes, &summary, rotates_loops));
            // Passes may undo each other, and so bring a function round to where it began.
            if [forms.first(), forms.last()].contains(&Some(&function.body)) {
                break;
            }
        }
    }
    let whole = [
        (Pass::Tables, tables::run as fn(&mut Program)),
        (Pass::Statics, statics::run),
        (Pass::Narrow, narrow::run),
        (Pass::Calls, calls::run),
        (Pass::Inline, inline::run),
    ];
    // Inlining goes by size, so it waits until the other passes have done their shrinking.
    prune::run(program);
    let before = program.clone();
    for (pass, run) in whole {
        if passes.contains(&pass) && (pass != Pass::Inline || *program == before) {
            run(program);
            if *program != before {
                prune::run(program);
            }
        }
    }
}

fn improve(code: &mut Code, passes: &[Pass], summary: &Summary, rotates_loops: bool) {
    let wants = |pass| passes.contains(&pass);
    if wants(Pass::Coalesce) {
        coalesce::run(code);
    }
    if wants(Pass::Propagate) {
        propagate::run(code, rotates_loops);
    }
    if wants(Pass::Flow) {
        flow::run(code);
    }
    webs::run(code);
    if wants(Pass::Substitute) {
        substitute::run(code, summary);
    }
    if wants(Pass::Addresses) {
        addresses::run(code);
    }
    if wants(Pass::Thread) && wants(Pass::Flow) {
        thread::run(code);
    }
    if wants(Pass::Loops) {
        unroll::run(code);
    }
    prune::renumber(code);
}

/// The parts of a function that has a body.
struct Code<'a> {
    body: &'a mut Vec<Statement>,
    locals: &'a mut Vec<Width>,
    parameters: usize,
}

fn edit(function: &mut Function, change: impl FnOnce(&mut Code)) {
    if let Some(body) = &mut function.body {
        change(&mut Code { body, locals: &mut function.locals, parameters: function.parameters });
    }
}

fn bodies(program: &Program) -> impl Iterator<Item = &Vec<Statement>> {
    program.functions.iter().flat_map(|function| &function.body)
}

fn bodies_mut(program: &mut Program) -> impl Iterator<Item = &mut Vec<Statement>> {
    program.functions.iter_mut().flat_map(|function| &mut function.body)
}

fn new_local(locals: &mut Vec<Width>, width: Width) -> LocalId {
    locals.push(width);
    LocalId(locals.len() - 1)
}

/// Keeps only the calls of a value that is not wanted.
fn discard(mut value: Expression, out: &mut Vec<Statement>) {
    match value {
        _ if value.is_pure() => {}
        Expression::Call(_, callee, arguments) => out.push(Statement::Call(callee, arguments)),
        Expression::And(left, right) if !right.is_pure() => {
            let mut rest = Vec::new();
            discard(*right, &mut rest);
            out.push(Statement::If(*left, rest, Vec::new()));
        }
        Expression::Or(..) => discard(algebra::not(value), out),
        _ => value.for_inputs_mut(|input| discard(input.take(), out)),
    }
}
