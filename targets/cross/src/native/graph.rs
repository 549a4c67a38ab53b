//! A function as a control-flow graph, in shapes that a one-accumulator machine can evaluate.
//!
//! Values hold no calls, and each is a chain: only one operand of an operation needs working out.
//! Whatever else a tree needs is put in a local first.

use super::code::{Address, Constant, Home, Pace};
use crate::ir::{Comparison, FunctionId, Operator, Width};

pub type Local = usize;
pub type BlockId = usize;

/// A byte that is ready to use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Constant(Constant),
    /// The local's low byte (0) or high byte (1).
    Local(Local, usize),
    Cell(Address),
}

pub const ZERO: Part = Part::number(0);

#[derive(Clone, Debug, PartialEq)]
pub enum Byte {
    Part(Part),
    Load(Box<Place>),
    /// The right side is a part, or a load from a place that the processor calls plain.
    Binary(Operator, Box<Byte>, Box<Byte>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Word {
    Parts([Part; 2]),
    Widen(Byte),
    Load(Box<Place>),
    Binary(Operator, Box<Word>, [Part; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Byte(Byte),
    Word(Word),
}

/// `base + pointer + index`. At most one of the last two needs working out.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub base: Address,
    pub pointer: Option<Word>,
    pub index: Option<Byte>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub function: FunctionId,
    /// At most one needs working out.
    pub arguments: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Set(Local, Value),
    /// The value is ready to use, unless the place is fixed, or is plain and takes a byte.
    Store(Place, Value),
    /// Changes a byte where it lies.
    Update(Place, Operator, Part),
    Call(Call, Option<Local>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Bytes(Comparison, Byte, Byte),
    /// Never `Greater` or `LessOrEqual`.
    Words(Comparison, Word, [Part; 2]),
    /// Calls a function that answers in the flags.
    Call(Call),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    Jump(BlockId),
    /// Goes to the first block if the test holds.
    Branch(Test, [BlockId; 2]),
    Switch(Byte, Vec<BlockId>),
    Return(Option<Value>),
    /// Returns a `bool` in the flags.
    Answer(bool),
}

#[derive(Clone, Debug)]
pub struct Block {
    pub steps: Vec<Step>,
    pub exit: Exit,
    /// Its position in the source.
    pub rank: usize,
    pub pace: Pace,
    /// How many loops it is in.
    pub depth: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Holds an argument only until it is copied, so that it can arrive anywhere.
    Argument,
    /// Holds a call's result only until it is copied.
    Result,
    Ordinary,
}

/// The first block is the entry, and the first locals are the arguments.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub blocks: Vec<Block>,
    pub locals: Vec<(Width, Role)>,
    /// Where the arguments arrive, if the function may not choose.
    pub arrivals: Vec<Home>,
}

pub type Visitor<'a> = &'a mut dyn FnMut(&mut Part);

impl Part {
    pub const fn number(number: u8) -> Self {
        Part::Constant(Constant::Number(number))
    }
}

impl Byte {
    pub const fn number(number: u8) -> Self {
        Byte::Part(Part::number(number))
    }

    pub fn as_part(&self) -> Option<Part> {
        if let Byte::Part(part) = self { Some(*part) } else { None }
    }

    pub fn as_number(&self) -> Option<u8> {
        match self {
            Byte::Part(Part::Constant(Constant::Number(number))) => Some(*number),
            _ => None,
        }
    }

    pub fn binary(self, operator: Operator, right: Byte) -> Byte {
        Byte::Binary(operator, Box::new(self), Box::new(right))
    }

    fn visit(&mut self, visitor: Visitor) {
        match self {
            Byte::Part(part) => visitor(part),
            Byte::Load(place) => place.visit(visitor),
            Byte::Binary(_, left, right) => {
                left.visit(visitor);
                right.visit(visitor);
            }
        }
    }
}

pub fn constant_parts(address: Address) -> [Part; 2] {
    address.halves().map(Part::Constant)
}

pub fn parts_constant(parts: [Part; 2]) -> Option<Address> {
    let [Part::Constant(low), Part::Constant(high)] = parts else { return None };
    Address::from_halves([low, high])
}

pub fn parts_number(parts: [Part; 2]) -> Option<u16> {
    parts_constant(parts)?.as_number()
}

impl Word {
    pub fn as_parts(&self) -> Option<[Part; 2]> {
        if let Word::Parts(parts) = self { Some(*parts) } else { None }
    }

    /// The byte that this word is, if its high byte is plainly zero.
    pub fn as_byte(&self) -> Option<Byte> {
        match self {
            Word::Parts([low, ZERO]) => Some(Byte::Part(*low)),
            Word::Widen(byte) => Some(byte.clone()),
            _ => None,
        }
    }

    pub fn widen(byte: Byte) -> Word {
        byte.as_part().map_or(Word::Widen(byte), |part| Word::Parts([part, ZERO]))
    }

    pub fn binary(self, operator: Operator, right: [Part; 2]) -> Word {
        Word::Binary(operator, Box::new(self), right)
    }

    fn visit(&mut self, visitor: Visitor) {
        match self {
            Word::Parts(parts) => parts.iter_mut().for_each(visitor),
            Word::Widen(byte) => byte.visit(visitor),
            Word::Load(place) => place.visit(visitor),
            Word::Binary(_, left, right) => {
                left.visit(visitor);
                right.iter_mut().for_each(visitor);
            }
        }
    }
}

impl Value {
    pub fn local(local: Local, width: Width) -> Value {
        match width {
            Width::Byte => Value::Byte(Byte::Part(Part::Local(local, 0))),
            Width::Word => Value::Word(Word::Parts([0, 1].map(|half| Part::Local(local, half)))),
        }
    }

    pub fn width(&self) -> Width {
        if matches!(self, Value::Byte(_)) { Width::Byte } else { Width::Word }
    }

    pub fn is_ready(&self) -> bool {
        matches!(self, Value::Byte(Byte::Part(_)) | Value::Word(Word::Parts(_)))
    }

    fn visit(&mut self, visitor: Visitor) {
        match self {
            Value::Byte(byte) => byte.visit(visitor),
            Value::Word(word) => word.visit(visitor),
        }
    }
}

impl Place {
    pub fn fixed(&self) -> Option<Address> {
        (self.pointer.is_none() && self.index.is_none()).then_some(self.base)
    }

    fn visit(&mut self, visitor: Visitor) {
        self.pointer.iter_mut().for_each(|pointer| pointer.visit(visitor));
        self.index.iter_mut().for_each(|index| index.visit(visitor));
    }
}

impl Call {
    fn visit(&mut self, visitor: Visitor) {
        self.arguments.iter_mut().for_each(|argument| argument.visit(visitor));
    }
}

impl Step {
    /// Visits each part that the step reads.
    pub fn visit(&mut self, visitor: Visitor) {
        match self {
            Step::Set(_, value) => value.visit(visitor),
            Step::Store(place, value) => {
                place.visit(visitor);
                value.visit(visitor);
            }
            Step::Update(place, _, part) => {
                place.visit(visitor);
                visitor(part);
            }
            Step::Call(call, _) => call.visit(visitor),
        }
    }

    pub fn defines(&self) -> Option<Local> {
        match self {
            Step::Set(local, _) => Some(*local),
            Step::Call(_, result) => *result,
            _ => None,
        }
    }
}

impl Exit {
    pub fn visit(&mut self, visitor: Visitor) {
        match self {
            Exit::Branch(Test::Bytes(_, left, right), _) => {
                left.visit(visitor);
                right.visit(visitor);
            }
            Exit::Branch(Test::Words(_, left, right), _) => {
                left.visit(visitor);
                right.iter_mut().for_each(visitor);
            }
            Exit::Branch(Test::Call(call), _) => call.visit(visitor),
            Exit::Switch(byte, _) => byte.visit(visitor),
            Exit::Return(Some(value)) => value.visit(visitor),
            Exit::Jump(_) | Exit::Return(None) | Exit::Answer(_) => {}
        }
    }

    pub fn successors(&self) -> &[BlockId] {
        match self {
            Exit::Jump(block) => std::slice::from_ref(block),
            Exit::Branch(_, blocks) => blocks,
            Exit::Switch(_, blocks) => blocks,
            Exit::Return(_) | Exit::Answer(_) => &[],
        }
    }

    pub fn successors_mut(&mut self) -> &mut [BlockId] {
        match self {
            Exit::Jump(block) => std::slice::from_mut(block),
            Exit::Branch(_, blocks) => blocks,
            Exit::Switch(_, blocks) => blocks,
            Exit::Return(_) | Exit::Answer(_) => &mut [],
        }
    }
}

impl Block {
    /// The function called at a step, or at the exit, which comes after the last step.
    pub fn callee_at(&self, position: usize) -> Option<FunctionId> {
        match (self.steps.get(position), &self.exit) {
            (Some(Step::Call(call, _)), _) | (None, Exit::Branch(Test::Call(call), _)) => {
                Some(call.function)
            }
            _ => None,
        }
    }

    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        (0..=self.steps.len()).filter_map(|position| self.callee_at(position))
    }
}

impl Graph {
    pub fn has_fixed_home(&self, local: Local) -> bool {
        local < self.arrivals.len() || self.locals[local].1 == Role::Result
    }

    /// The local that a step merely copies.
    pub fn copied(&self, step: &Step) -> Option<Local> {
        let Step::Set(_, value) = step else { return None };
        let (Value::Byte(Byte::Part(part)) | Value::Word(Word::Parts([part, _]))) = value else {
            return None;
        };
        let Part::Local(local, _) = *part else { return None };
        (*value == Value::local(local, self.locals[local].0)).then_some(local)
    }
}
