//! Moves a value that is used once to where it is used, and drops one that is never used.

use super::effects::{Effects, Summary};
use super::{Code, discard};
use crate::ir::walk::{self, Usage};
use crate::ir::{Expression, LocalId, Statement, Width, algebra};
use std::ops::ControlFlow::{self, Break, Continue};
use std::slice::from_ref;

pub fn run(code: &mut Code, summary: &Summary) {
    drop_unused(code);
    walk::rewrite(code.body, &mut |statement, out| match statement {
        Statement::Call(callee, arguments) if summary.functions[callee.0].writes.is_empty() => {
            arguments.into_iter().for_each(|argument| discard(argument, out));
        }
        _ => out.push(statement),
    });
    let usage = Usage::of(code.body, code.locals.len());
    let is_single = |local: LocalId| {
        local.0 >= code.parameters && usage.writes[local.0] == 1 && usage.reads[local.0] == 1
    };
    forward(code.body, &is_single, summary);
}

/// A local is needed if anything reads it but the pure writes of locals that are not needed.
fn drop_unused(code: &mut Code) {
    let mut feeds = vec![Vec::new(); code.locals.len()];
    let mut pending = Vec::new();
    walk::statements(code.body, &mut |statement| {
        let readers = match statement {
            Statement::Set(local, value) if value.is_pure() => &mut feeds[local.0],
            _ => &mut pending,
        };
        statement.for_inputs(|input| input.each_local(&mut |local| readers.push(local)));
    });
    let mut needed = vec![false; code.locals.len()];
    while let Some(local) = pending.pop() {
        needed[local.0] = true;
        pending.append(&mut feeds[local.0]);
    }
    walk::rewrite(code.body, &mut |statement, out| match statement {
        Statement::Set(local, value) if !needed[local.0] => discard(value, out),
        Statement::Set(local, Expression::Local(_, source)) if local == source => {}
        _ => out.push(statement),
    });
}

fn forward(body: &mut Vec<Statement>, is_single: &impl Fn(LocalId) -> bool, summary: &Summary) {
    for position in (0..body.len()).rev() {
        let (before, rest) = body.split_at_mut(position + 1);
        let statement = &mut before[position];
        statement.for_lists_mut(|inner| forward(inner, is_single, summary));
        if let Statement::Set(local, value) = &*statement
            && is_single(*local)
        {
            let effects = summary.of_body(from_ref(statement));
            let is_optional = effects.writes.is_empty();
            let journey = Journey { local: *local, value, effects, is_optional, summary };
            if journey.through_list(rest) == Break(true) {
                body.remove(position);
            }
        }
    }
}

/// A value on its way to its use. Each method stops with whether it has arrived.
struct Journey<'a> {
    local: LocalId,
    value: &'a Expression,
    effects: Effects,
    /// It writes nothing, so it may be skipped on paths that do not use it.
    is_optional: bool,
    summary: &'a Summary,
}

fn unless(blocked: bool) -> ControlFlow<bool> {
    if blocked { Break(false) } else { Continue(()) }
}

impl Journey<'_> {
    fn through_list(&self, body: &mut [Statement]) -> ControlFlow<bool> {
        body.iter_mut().try_for_each(|statement| self.through_statement(statement))
    }

    fn through_statement(&self, statement: &mut Statement) -> ControlFlow<bool> {
        statement.inputs_mut().into_iter().try_for_each(|input| self.through_value(input, true))?;
        let mut own = Effects::default();
        self.summary.add_statement(statement, &mut own);
        unless(self.effects.conflicts(&own))?;
        let holds_use = |list: &[Statement]| walk::reads(list, self.local) > 0;
        match statement {
            Statement::Set(local, _) => unless(self.value.reads_local(*local)),
            // A byte is easier to keep than the word that it comes from.
            Statement::Store(..) => {
                let is_word = |part: &Expression| matches!(part, Expression::Local(Width::Word, _));
                unless(self.value.width() == Width::Byte && self.value.contains(&is_word))
            }
            Statement::Break(_) | Statement::Continue(_) | Statement::Return(_) => {
                unless(!self.is_optional)
            }
            Statement::Block(_, inner) => self.through_list(inner),
            Statement::Loop(_, inner) => {
                // Reading a variable on every turn costs no more than reading a copy of it.
                let is_free = matches!(self.value, Expression::Load(_, at) if at.index.is_none());
                let changes = || self.effects.conflicts(&self.summary.of_body(inner));
                unless(!self.is_optional || holds_use(inner) && (!is_free || changes()))?;
                self.through_list(inner)
            }
            _ => {
                let mut lists = statement.lists_mut();
                if let Some(list) = lists.iter_mut().find(|list| holds_use(list)) {
                    unless(!self.is_optional)?;
                    return self.through_list(list);
                }
                // What a branch does cannot matter to a pure value if it never comes back.
                lists.retain(|list| {
                    !self.is_optional
                        || !matches!(list.last(), Some(Statement::Return(_)))
                        || may_break(list)
                });
                lists.into_iter().try_for_each(|list| self.through_list(list))
            }
        }
    }

    fn through_value(&self, node: &mut Expression, is_certain: bool) -> ControlFlow<bool> {
        if matches!(node, Expression::Local(_, local) if *local == self.local) {
            unless(!is_certain && !self.is_optional)?;
            *node = self.value.clone();
            return Break(true);
        }
        let skips = matches!(node, Expression::And(..) | Expression::Or(..));
        let outcome =
            node.inputs_mut().into_iter().enumerate().try_for_each(|(position, input)| {
                self.through_value(input, is_certain && !(skips && position > 0))
            });
        if outcome == Break(true) {
            algebra::simplify_node(node);
        }
        outcome?;
        let mut own = Effects::default();
        self.summary.add_node(node, &mut own);
        unless(self.effects.conflicts(&own))
    }
}

fn may_break(body: &[Statement]) -> bool {
    walk::count(body, |statement| matches!(statement, Statement::Break(_))) > 0
}
