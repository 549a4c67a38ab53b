//! A function with its names resolved, its types known and its sugar removed.

use super::types::{Inference, Type};
use crate::ir::{Comparison, Operator};

/// A function or constant, with a type for each generic parameter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instance {
    pub member: usize,
    pub generics: Vec<Type>,
}

pub struct Body {
    pub module: usize,
    pub parameters: Vec<(Pattern, Type)>,
    pub result: Type,
    /// `None` for a driver.
    pub value: Option<Node>,
    pub inference: Inference,
}

/// Numbers something that `break` can leave.
pub type Exit = usize;
/// `return` leaves this.
pub const FUNCTION: Exit = 0;

#[derive(Clone, Debug)]
pub struct Node {
    pub form: Form,
    pub ty: Type,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub enum Form {
    Number(u16),
    Bytes(Vec<u8>),
    Variable(usize),
    Constant(Instance),
    /// The value of a derived `Default`, which for an `Option` is `None`.
    Default,
    Some(Box<Node>),
    /// A struct, tuple or array: each part's position and value, in the order written.
    Parts(Vec<(usize, Node)>),
    Repeat(Box<Node>),
    Field(Box<Node>, usize),
    Index(Box<Node>, Box<Node>),
    /// A reference to part of a sequence, from its start and its length.
    Part(Box<[Node; 3]>),
    Length(Box<Node>),
    Borrow(Box<Node>),
    Dereference(Box<Node>),
    Cast(Box<Node>),
    Not(Box<Node>),
    Binary(Operator, Box<Node>, Box<Node>),
    Compare(Comparison, Box<Node>, Box<Node>),
    And(Box<Node>, Box<Node>),
    Or(Box<Node>, Box<Node>),
    /// `let` as a condition.
    Matches(Pattern, Box<Node>),
    Assign(Box<Node>, Option<Operator>, Box<Node>),
    Call(Instance, Vec<Node>),
    /// A `let` with no value.
    Declare(usize, Type),
    Let(Pattern, Box<Node>, Option<Box<Node>>),
    /// Its value is that of the last node.
    Sequence(Vec<Node>),
    Labelled(Exit, Box<Node>),
    If(Box<[Node; 3]>),
    Match(Box<Node>, Vec<Case>),
    Loop(Exit, Box<Node>),
    Count(Box<Count>),
    Break(Exit, Box<Node>),
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Node>,
    pub body: Node,
}

/// A `for` loop over a range.
#[derive(Clone, Debug)]
pub struct Count {
    pub exit: Exit,
    pub pattern: Pattern,
    pub start: Node,
    pub end: Node,
    pub inclusive: bool,
    pub reversed: bool,
    pub body: Node,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Any,
    Bind {
        variable: usize,
        ty: Type,
        mutable: bool,
    },
    /// The value must compare so with a constant.
    Compare(Comparison, Box<Node>),
    All(Vec<Pattern>),
    Either(Vec<Pattern>),
    Parts(Vec<(usize, Pattern)>),
    /// Has a pattern for the payload unless it is `None`.
    Option(Option<Box<Pattern>>),
}
