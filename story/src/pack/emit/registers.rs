//! Sets the interpreter's subject and chosen number, unless they are sure to be right already.

use rushlight_engine::Op;

use super::{Emitter, Given};
use crate::model::{Amount, Number, Value, Variable};
use crate::pack::program::Label;

/// What the interpreter's registers are sure to hold.
#[derive(Clone, Default)]
pub struct Known {
    pub subject: Option<Value>,
    pub number: Option<Number>,
    pub on_failure: Option<Label>,
}

impl Known {
    pub fn meet(one: Option<Known>, other: Option<Known>) -> Option<Known> {
        let (Some(one), Some(other)) = (&one, &other) else { return one.or(other) };
        Some(Known {
            subject: one.subject.clone().filter(|_| one.subject == other.subject),
            number: one.number.filter(|_| one.number == other.number),
            on_failure: one.on_failure.filter(|_| one.on_failure == other.on_failure),
        })
    }
}

impl Emitter<'_> {
    pub(super) fn subject(&mut self, value: &Value) {
        if self.known().subject.as_ref() == Some(value) {
            return;
        }
        match value {
            Value::Operand(operand) => self.put(Op::With, *operand),
            Value::Parent(thing) => self.put(Op::WithParent, *thing),
            Value::Property(owner, property) => {
                self.subject(owner);
                self.put(Op::Property, *property);
            }
        }
        self.known().subject = Some(value.clone());
    }

    pub(super) fn choose(&mut self, number: Number) {
        if self.known().number != Some(number) {
            let given = self.place_of(number);
            self.put(Op::Number, given);
            self.known().number = Some(number);
        }
    }

    fn place_of(&mut self, number: Number) -> Given {
        let Number::Of(owner, property) = number else { return number.place().into() };
        self.subject(&Value::of(owner, property));
        Given::Subject
    }

    /// Prepares for arithmetic on the number, and gives the operand.
    pub(super) fn amount(&mut self, number: Number, amount: Amount) -> Given {
        self.choose(number);
        match amount {
            Amount::Constant(amount) => Given::Constant(amount as u16),
            Amount::Number(other) => {
                let given = self.place_of(other);
                self.put(Op::Amount, given);
                Given::Constant(0)
            }
            Amount::Measure(owner, property) => {
                self.subject(&Value::of(owner, property));
                Given::Subject
            }
        }
    }

    pub(super) fn forget_uses_of(&mut self, variable: Variable) {
        self.known().number.take_if(|it| matches!(it, Number::Of(of, _) if *of == variable.into()));
        self.known().subject.take_if(|subject| match subject {
            Value::Operand(operand) => *operand == variable.into(),
            _ => true,
        });
    }

    pub(super) fn forget_state(&mut self) {
        (self.known().subject, self.known().number) = (None, None);
    }

    pub(super) fn known(&mut self) -> &mut Known {
        self.known.get_or_insert_default()
    }
}
