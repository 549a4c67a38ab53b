//! Removes needless jumps and blocks, and merges branches that do the same.

use super::{Code, discard};
use crate::ir::Expression::Constant;
use crate::ir::Statement::{self, *};
use crate::ir::walk::{self, completes, occurrences};
use crate::ir::{Arm, Comparison, Expression, Label, Width, algebra};
use std::mem::take;
use std::slice::from_ref;

pub fn run(code: &mut Code) {
    tidy(code.body, &[Return(None)]);
}

fn is_jump(statement: &Statement) -> bool {
    matches!(statement, Break(_) | Continue(_) | Return(_))
}

/// A list is tidied from its last statement to its first.
struct Tidy<'a> {
    pending: Vec<Statement>,
    done: Vec<Statement>,
    /// The jumps that do the same as reaching the end of the list.
    tail: &'a [Statement],
}

fn tidy(body: &mut Vec<Statement>, tail: &[Statement]) {
    let mut list = Tidy { pending: take(body), done: Vec::new(), tail };
    while let Some(statement) = list.pending.pop() {
        match statement {
            If(condition, then, otherwise) => list.branch(condition, then, otherwise),
            Switch { value, arms, default } => list.switch(value, arms, default),
            Block(label, inner) => list.block(label, inner),
            Loop(label, inner) => list.repeat(label, inner),
            jump if tail.contains(&jump) => list.done.clear(),
            other => list.keep(other),
        }
    }
    *body = list.done;
}

/// Takes off the statements that all the lists end with.
fn common_tail(lists: &mut [&mut Vec<Statement>]) -> Vec<Statement> {
    let mut common = Vec::new();
    while let Some(last) = lists.first().and_then(|first| first.last()).cloned()
        && lists.iter().all(|list| list.last() == Some(&last))
    {
        lists.iter_mut().for_each(|list| drop(list.pop()));
        common.insert(0, last);
    }
    common
}

/// `if condition { a } else { b }` as one test, when the two are `bool`s and one is constant.
fn truth_of(condition: &Expression, a: &Expression, b: &Expression) -> Option<Expression> {
    use Expression::{And, Compare, Not, Or};
    let is_bool = |value| {
        matches!(value, &(Constant(Width::Byte, 0..=1) | Compare(..) | And(..) | Or(..) | Not(_)))
    };
    let (condition, known, other) = match (a.known(), b.known()) {
        _ if !is_bool(a) || !is_bool(b) => return None,
        (Some(known), _) => (condition.clone(), known, b.clone()),
        (_, known) => (algebra::not(condition.clone()), known?, a.clone()),
    };
    Some(if known == 1 {
        algebra::or(condition, other)
    } else {
        algebra::and(algebra::not(condition), other)
    })
}

impl Tidy<'_> {
    fn keep(&mut self, statement: Statement) {
        self.keep_all(vec![statement]);
    }

    fn keep_all(&mut self, statements: Vec<Statement>) {
        if !completes(&statements) {
            self.done.clear();
        }
        self.done.splice(0..0, statements);
    }

    /// The jumps that do the same as going on to the next statement.
    fn onwards(&self) -> Vec<Statement> {
        match self.done.first() {
            None => self.tail.to_vec(),
            Some(next) => Vec::from_iter(is_jump(next).then(|| next.clone())),
        }
    }

    fn branch(
        &mut self,
        mut condition: Expression,
        mut then: Vec<Statement>,
        mut otherwise: Vec<Statement>,
    ) {
        if let Some(known) = condition.known() {
            return self.pending.extend(if known != 0 { then } else { otherwise });
        }
        // A jump over the rest of the list becomes an `else`.
        let skips_rest =
            |list: &[Statement]| list.last().is_some_and(|last| self.tail.contains(last));
        if skips_rest(&then) {
            otherwise.append(&mut self.done);
        } else if skips_rest(&otherwise) {
            then.append(&mut self.done);
        }
        let onwards = self.onwards();
        tidy(&mut then, &onwards);
        tidy(&mut otherwise, &onwards);
        self.keep_all(common_tail(&mut [&mut then, &mut otherwise]));
        if then.is_empty() && otherwise.is_empty() {
            return match condition {
                Expression::And(_, ref right) | Expression::Or(_, ref right)
                    if !right.is_pure() =>
                {
                    let mut calls = Vec::new();
                    discard(condition, &mut calls);
                    self.keep_all(calls);
                }
                _ => discard(condition, &mut self.pending),
            };
        }
        if then.is_empty() || completes(&then) && !completes(&otherwise) {
            (condition, then, otherwise) = (algebra::not(condition), otherwise, then);
        }
        if !completes(&then) {
            self.keep_all(take(&mut otherwise));
            return self.guard(condition, then);
        }
        let (and, or, not) = (algebra::and, algebra::or, algebra::not);
        self.keep(match (&mut then[..], &mut otherwise[..]) {
            ([If(inner, a, b)], other) if b == other => {
                If(and(condition, inner.take()), take(a), take(b))
            }
            ([If(inner, a, b)], other) if a == other => {
                If(and(condition, not(inner.take())), take(b), take(a))
            }
            (other, [If(inner, a, b)]) if a == other => {
                If(or(condition, inner.take()), take(a), take(b))
            }
            (other, [If(inner, a, b)]) if b == other => {
                If(or(condition, not(inner.take())), take(b), take(a))
            }
            ([Set(flag, a)], [Set(same, b)])
                if flag == same
                    && let Some(value) = truth_of(&condition, a, b) =>
            {
                Set(*flag, value)
            }
            _ => If(condition, then, otherwise),
        });
    }

    /// An `if` that never comes back may share its body with what follows.
    fn guard(&mut self, condition: Expression, exit: Vec<Statement>) {
        match &mut self.done[..] {
            rest if *rest == exit => discard(condition, &mut self.pending),
            [If(next, then, otherwise), ..] if *then == exit && otherwise.is_empty() => {
                *next = algebra::or(condition, next.take());
            }
            [If(next, _, otherwise), rest @ ..] if *rest == exit && otherwise.is_empty() => {
                *next = algebra::and(algebra::not(condition), next.take());
            }
            _ => self.keep(If(condition, exit, Vec::new())),
        }
    }

    fn switch(
        &mut self,
        mut value: Expression,
        mut arms: Vec<Arm>,
        mut default: Option<Vec<Statement>>,
    ) {
        if let Some(known) = value.known() {
            let arm = arms.into_iter().find(|arm| arm.values.contains(&(known as u8)));
            return self.pending.extend(arm.map(|arm| arm.body).or(default).unwrap_or_default());
        }
        if let Some((inner, added)) = algebra::split_sum(&value) {
            let values = arms.iter_mut().flat_map(|arm| &mut arm.values);
            values.for_each(|value| *value = value.wrapping_sub(added as u8));
            value = inner.clone();
        }
        let onwards = self.onwards();
        default.iter_mut().for_each(|body| tidy(body, &onwards));
        let most = algebra::maximum(&value);
        for mut arm in take(&mut arms) {
            tidy(&mut arm.body, &onwards);
            arm.values.retain(|&value| u16::from(value) <= most);
            match arms.iter_mut().find(|earlier| earlier.body == arm.body) {
                _ if arm.values.is_empty() || default.as_ref() == Some(&arm.body) => {}
                Some(earlier) => earlier.values.extend(arm.values),
                None => arms.push(arm),
            }
        }
        arms.iter_mut().for_each(|arm| arm.values.sort());
        if arms.iter().map(|arm| arm.values.len()).sum::<usize>() > most.into() {
            default = None;
        }
        if default.is_none() && arms.len() <= 2 {
            arms.sort_by_key(|arm| arm.values.len());
            default = arms.pop().map(|arm| arm.body);
        }
        match &mut arms[..] {
            [] => {
                discard(value, &mut self.pending);
                self.pending.extend(default.unwrap_or_default());
            }
            [Arm { values, body }] if values.len() == 1 => {
                let only = Constant(Width::Byte, values[0].into());
                let test = algebra::compare(Comparison::Equal, value, only);
                self.pending.push(If(test, take(body), default.unwrap_or_default()));
            }
            _ => {
                let mut switch = Switch { value, arms, default };
                self.keep_all(common_tail(&mut switch.lists_mut()));
                self.keep(switch);
            }
        }
    }

    fn block(&mut self, label: Label, mut body: Vec<Statement>) {
        let leave = Break(label);
        let mut onwards = self.onwards();
        if let Some(jump) = onwards.iter().find(|jump| !matches!(jump, Return(Some(_)))) {
            walk::replace(&mut body, &leave, jump);
        }
        if occurrences(&body, &leave) == 0 {
            return self.pending.extend(body);
        }
        onwards.insert(0, leave.clone());
        tidy(&mut body, &onwards);
        let first = body.iter().position(|statement| occurrences(from_ref(statement), &leave) > 0);
        let Some(first) = first else { return self.keep_all(body) };
        self.pending.extend(body.drain(..first));
        // Code that only one jump leads to can stand in that jump's place.
        let ending =
            if completes(&self.done) { self.tail.first().map(from_ref) } else { Some(&[][..]) };
        if let Some(ending) = ending
            && !completes(&body)
            && occurrences(&body, &leave) == 1
            && walk::count(&body, |s| matches!(s, Loop(_, inner) if occurrences(inner, &leave) > 0))
                == 0
        {
            walk::rewrite(&mut body, &mut |statement, out| match statement == leave {
                true => out.extend(self.done.drain(..).chain(ending.iter().cloned())),
                false => out.push(statement),
            });
            return self.pending.extend(body);
        }
        self.keep(Block(label, body));
    }

    fn repeat(&mut self, label: Label, mut body: Vec<Statement>) {
        let onwards = self.onwards();
        for jump in onwards.iter().filter(|jump| !matches!(jump, Return(_))) {
            walk::replace(&mut body, jump, &Break(label));
        }
        if onwards.contains(&Return(None)) {
            walk::replace(&mut body, &Break(label), &Return(None));
        }
        tidy(&mut body, &[Continue(label)]);
        if !completes(&body) && occurrences(&body, &Continue(label)) == 0 {
            return self.pending.push(Block(label, body));
        }
        self.keep(Loop(label, body));
    }
}
