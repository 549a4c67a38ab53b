//! Lowers a `for` loop over a range to its cheapest form.

use super::value::Value;
use super::{Flow, Lowerer};
use crate::front::tree::{Count, Pattern};
use crate::front::types::Kind;
use crate::ir::Expression::{Constant, Local};
use crate::ir::Statement::Set;
use crate::ir::{Comparison, Operator, algebra};

impl Lowerer<'_> {
    pub fn count(&mut self, count: &Count) -> Flow<()> {
        let (mut start, mut end) = (self.number(&count.start)?, self.number(&count.end)?);
        let shape = self.shape_of(&count.start)?;
        let (width, mut inclusive) = (start.width(), count.inclusive);
        // A signed range is counted from its start, as an unsigned one.
        let mut origin = Constant(width, 0);
        let order = if inclusive { Comparison::LessOrEqual } else { Comparison::Less };
        let runs =
            self.compare(order, Value::Scalar(start.clone()), Value::Scalar(end.clone()), &shape)?;
        let is_signed = shape.ty.kind == Kind::I16;
        if is_signed {
            origin = std::mem::replace(&mut start, origin);
            end = self.hold(algebra::binary(Operator::Subtract, end, origin.clone()));
        }
        if algebra::fits_byte(&start) && algebra::fits_byte(&end) {
            (start, end) = (algebra::low_byte(start), algebra::low_byte(end));
        }
        if inclusive && end.known().is_some_and(|end| end < algebra::all_ones(start.width())) {
            (end, inclusive) = (algebra::plus(end, 1), false);
        }
        let guard = if inclusive || is_signed { runs } else { algebra::truth(true) };
        // When nothing reads the counter, it is cheapest to count down to zero.
        let is_blind = matches!(count.pattern, Pattern::Any) && start.known() == Some(0);
        let down = count.reversed || is_blind;
        let (first, last) = if down { (end, start) } else { (start, end) };
        let last = self.hold(last);
        let id = self.local(first.width(), true);
        let counter = Local(first.width(), id);
        let step = Set(id, algebra::plus(counter.clone(), if down { u16::MAX } else { 1 }));
        let steps_first = down && !inclusive && !is_blind;
        self.when(guard, |this| {
            this.emit(Set(id, first));
            this.repeat(|this, label| {
                let finished = |order| algebra::compare(order, counter.clone(), last.clone());
                if !inclusive {
                    let order =
                        if down { Comparison::LessOrEqual } else { Comparison::GreaterOrEqual };
                    this.break_if(finished(order), label)?;
                }
                if steps_first {
                    this.emit(step.clone());
                }
                let index = algebra::resize(this.hold(counter.clone()), width);
                let index = algebra::binary(Operator::Add, index, origin);
                this.bind(&count.pattern, &Value::Scalar(index), &shape)?;
                this.value(&count.body)?;
                if inclusive {
                    this.break_if(finished(Comparison::Equal), label)?;
                }
                if !steps_first {
                    this.emit(step);
                }
                Ok(())
            })
        })
    }
}
