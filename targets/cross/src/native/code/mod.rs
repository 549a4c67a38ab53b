//! Machine code as data, in terms that both processors share.

mod instruction;
mod operand;

use crate::ir::FunctionId;
pub use instruction::*;
pub use operand::*;

/// A run-time routine that is written in assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    /// Z80 only: adds A to HL, and loads A from there.
    Index,
    /// Jumps by entry A of the table that follows the call.
    Switch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Function(FunctionId),
    Helper(Helper),
    /// Unique in the whole program, because functions share their endings.
    Inner(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    Label(Label),
    Do(Instruction, Pace),
    Jump(Option<Condition>, Label),
    Call(Option<Condition>, Label),
    Return(Option<Condition>),
    /// Looks up the accumulator in the table of the wide `Switch` that follows, and clears the
    /// carry. The address waits in HL, or on the 6502's stack.
    Pick,
    /// Jumps to the label that the accumulator picks.
    Switch(Vec<Label>),
    /// The Z80's `djnz`.
    CountDown(Label),
}

/// Whether a switch's table holds addresses. A shorter one holds one-byte distances, which would
/// not reach most arms of a longer one.
pub fn is_wide(entries: usize) -> bool {
    entries > 32
}

/// Whether time matters here as well as size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    #[default]
    Cold,
    Hot,
}

impl Line {
    pub fn falls_through(&self) -> bool {
        !matches!(self, Line::Jump(None, _) | Line::Return(None) | Line::Switch(_))
    }

    /// The labels that it jumps to or calls.
    pub fn targets(&self) -> &[Label] {
        match self {
            Line::Jump(_, label) | Line::Call(_, label) | Line::CountDown(label) => {
                std::slice::from_ref(label)
            }
            Line::Switch(labels) => labels,
            _ => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [Label] {
        match self {
            Line::Jump(_, label) | Line::Call(_, label) | Line::CountDown(label) => {
                std::slice::from_mut(label)
            }
            Line::Switch(labels) => labels,
            _ => &mut [],
        }
    }
}

/// Offers up to three instructions from the end of the lines to a rule, which tells how many of
/// them to replace, and with what.
pub fn replace_last(
    lines: &[Line],
    rule: impl Fn(&[Instruction]) -> Option<(usize, Vec<Instruction>)>,
) -> Option<(usize, Vec<Line>)> {
    let &Line::Do(_, pace) = lines.last()? else { return None };
    let instruction = |line: &Line| if let Line::Do(it, _) = line { Some(*it) } else { None };
    let mut last: Vec<_> = lines.iter().rev().take(3).map_while(instruction).collect();
    last.reverse();
    let (count, shorter) = rule(&last)?;
    Some((count, shorter.into_iter().map(|it| Line::Do(it, pace)).collect()))
}

/// A function, or a sequence that functions share. Its first line is its label.
#[derive(Clone, Debug)]
pub struct Routine {
    pub name: String,
    pub lines: Vec<Line>,
}

impl Routine {
    pub fn label(&self) -> Label {
        let Line::Label(label) = self.lines[0] else { unreachable!("it starts with its label") };
        label
    }

    pub fn function(&self) -> FunctionId {
        let Label::Function(id) = self.label() else { unreachable!("nothing is shared yet") };
        id
    }
}

/// Hands out inner labels.
#[derive(Default)]
pub struct Labels(usize);

impl Labels {
    pub fn fresh(&mut self) -> Label {
        Label::Inner(self.reserve(1))
    }

    /// The first of `count` consecutive numbers.
    pub fn reserve(&mut self, count: usize) -> usize {
        self.0 += count;
        self.0 - count
    }
}
