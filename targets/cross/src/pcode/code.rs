//! P-code as data.
//!
//! The machine has a stack of three bytes. Loads and constants push, and the bottom byte is lost.
//! Nothing else is popped but by a comparison or `Drop`, and machine code leaves only the top.

use crate::ir::{FunctionId, StaticId};
use std::collections::BTreeMap;

/// How many bytes the machine's stack holds, and so how many arguments a call can take.
pub const DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Function(FunctionId),
    /// Unique in the whole program, because routines share their endings.
    Inner(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    Cell(StaticId, u16),
    /// Until it is given a cell.
    Local(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Constant(u8),
    Variable(Variable),
}

/// The address that an index is added to.
pub type Array = (Option<StaticId>, u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    Zero,
    NotZero,
    Always,
    // These compare the second byte with the top one, which they pop.
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    Label(Label),
    Push(Value),
    /// A push after which nothing below the top matters, so it is needless if the top is right.
    Begin(Value),
    Store(Variable),
    /// Pushes the new value.
    Increment(Variable),
    /// Replaces an index with the array's byte.
    Index(Array),
    /// Stores the top at the index below it.
    Put(Array),
    /// Calls machine code.
    Native(FunctionId),
    /// Calls one of the routine's fragments, until it is made a function.
    Fragment(usize),
    Call(Label),
    Jump(When, Label),
    /// A jump by way of a table, which reaches anywhere.
    Goto(Label),
    Drop,
    Return,
}

/// A function, or a phrase that functions share. Its first op is its label.
pub struct Routine {
    pub name: String,
    pub ops: Vec<Op>,
}

#[derive(Default)]
pub struct Labels(usize);

impl Labels {
    pub fn fresh(&mut self) -> Label {
        self.0 += 1;
        Label::Inner(self.0)
    }
}

impl When {
    pub fn opposite(self) -> When {
        use When::*;
        match self {
            Always => unreachable!("no jump is never taken"),
            Zero => NotZero,
            NotZero => Zero,
            Equal => NotEqual,
            NotEqual => Equal,
            Less => GreaterOrEqual,
            GreaterOrEqual => Less,
        }
    }

    /// This condition, or else its opposite.
    pub fn is(self, holds: bool) -> When {
        if holds { self } else { self.opposite() }
    }

    pub fn pops(self) -> bool {
        !matches!(self, When::Always | When::Zero | When::NotZero)
    }
}

impl Op {
    pub fn falls_through(self) -> bool {
        !matches!(self, Op::Jump(When::Always, _) | Op::Goto(_) | Op::Return)
    }

    pub fn target(self) -> Option<Label> {
        match self {
            Op::Jump(_, label) | Op::Goto(label) => Some(label),
            _ => None,
        }
    }

    pub fn variable(mut self) -> Option<Variable> {
        self.variable_mut().copied()
    }

    pub fn variable_mut(&mut self) -> Option<&mut Variable> {
        match self {
            Op::Push(Value::Variable(variable))
            | Op::Begin(Value::Variable(variable))
            | Op::Store(variable)
            | Op::Increment(variable) => Some(variable),
            _ => None,
        }
    }
}

pub fn positions(ops: &[Op]) -> BTreeMap<Label, usize> {
    let label =
        |(at, op): (usize, &Op)| if let Op::Label(it) = op { Some((*it, at)) } else { None };
    ops.iter().enumerate().filter_map(label).collect()
}

/// For each op: those that can run straight after it.
pub fn successors(ops: &[Op]) -> Vec<Vec<usize>> {
    let positions = positions(ops);
    let after = |(at, op): (usize, &Op)| {
        let next = (op.falls_through() && at + 1 < ops.len()).then_some(at + 1);
        next.into_iter().chain(op.target().map(|label| positions[&label])).collect()
    };
    ops.iter().enumerate().map(after).collect()
}
