//! The rule interpreter. [`Op`] says what each instruction means.

use core::mem;

use crate::console::Console;
use crate::game::Game;
use crate::op::Op;
use crate::state::{Flag, State, Trait, Variable};
use crate::story::Cursor;
use crate::world::Thing;

pub const CALL_LIMIT: usize = 32;
pub const FOLD_CODES: u8 = 4;

#[derive(Default)]
pub(crate) struct Interpreter {
    next: Cursor,
    on_failure: Cursor,
    returns: [Cursor; CALL_LIMIT],
    depth: u8,
    /// The instruction in hand, as a position in the story's ops.
    op: u8,
    /// The variable that the operand named, if it named one.
    variable: Variable,
    value: u8,
    /// What `High` and `Amount` have put by for the next long operand.
    extra: u16,
    number: u8,
    /// A test has failed since the last `If` or the end of a routine.
    failed: bool,
    stopped: bool,
    pub(crate) word_matched: bool,
}

impl<C: Console> Game<'_, C> {
    /// Runs a routine, and tells whether it ended in `Stop`.
    pub(crate) fn run_rules(&mut self, routine: u8) -> bool {
        self.rules.next = self.story.halt;
        self.rules.depth = 0;
        self.call(routine);
        loop {
            self.console.step();
            let code = self.next_byte();
            let last_long = 255 - self.story.short_ifs;
            if code > last_long {
                self.guard(u16::from(code - last_long));
                continue;
            }
            self.decode(code);
            match self.story.ops[usize::from(self.rules.op)] {
                Op::StopOrIf if !self.rules.failed => self.leave(true),
                Op::If | Op::StopOrIf => {
                    let distance = self.long_operand();
                    self.guard(distance);
                }
                Op::Skip => {
                    let distance = self.long_operand();
                    self.rules.next = self.rules.next.ahead(distance);
                }
                Op::Back => self.rules.next = self.rules.next.behind(self.long_operand()),
                Op::Call => self.call(self.rules.value),
                Op::Perform => self.call(self.story.first_performed + self.rules.value),
                Op::Stop => self.leave(true),
                Op::Return => self.leave(false),
                Op::Relay if self.rules.stopped => self.leave(true),
                Op::Relay => {}
                Op::Stopped => self.require(self.rules.stopped),
                Op::Halt => return self.rules.stopped,
                Op::High => self.rules.extra = u16::from_le_bytes([0, self.rules.value]),
                Op::Amount => self.rules.extra = self.number(self.rules.value),

                Op::With => self.set_subject(self.thing()),
                Op::WithParent => self.set_subject(self.place()),
                Op::Property => {
                    self.set_subject(self.property(self.subject(), self.rules.value));
                }
                Op::Assign => self.assign_operand(self.subject()),
                Op::Forget => self.assign_operand(Thing::NOTHING),
                Op::Same => self.require(self.thing() == self.subject()),
                Op::Below => self.require(self.subject() < self.thing()),
                Op::Word if self.thing() == self.variable(Variable::WORD) => {
                    self.rules.word_matched = true;
                    self.require(true);
                }
                Op::Word => self.require(false),
                Op::WordMatched => self.require(self.rules.word_matched),

                Op::In => self.require(self.place() == self.subject()),
                Op::Carried => self.require(self.place() == self.story.player),
                Op::Here => self.require(self.place() == self.here()),
                Op::CarriedOrHere => {
                    let place = self.place();
                    self.require(place == self.story.player || place == self.here());
                }
                Op::Gone => self.require(self.place() == Thing::NOTHING),
                Op::Within => self.require(self.is_within(self.thing(), self.subject())),
                Op::InSight => self.require(self.is_in_sight(self.thing())),
                Op::Visible => self.require(self.is_visible(self.thing())),
                Op::Reachable => self.require(self.is_reachable(self.thing())),
                Op::At => self.require(self.thing() == self.here()),
                Op::Holds => {
                    self.require(self.holds_at_least(self.subject(), self.rules.value));
                }
                Op::Move => self.move_operand(self.subject()),
                Op::Take => self.move_operand(self.story.player),
                Op::Drop => self.move_operand(self.here()),
                Op::Remove => self.move_operand(Thing::NOTHING),
                Op::Swap => {
                    let former = self.place();
                    self.move_operand(self.parent(self.subject()));
                    self.move_to(self.subject(), former);
                }
                Op::Go => {
                    self.assign(self.story.here, self.thing());
                    self.set_flag(Flag::ROOM_CHANGED, true);
                }
                Op::NextThing => self.step_to(self.next_in(self.subject(), self.thing())),
                Op::NextWithin => self.step_to(self.next_within(self.subject(), self.thing())),
                Op::NextOfAll => self.step_to(self.next_of_all(self.thing())),
                Op::NextExit => self.step_to(self.next_exit(self.subject(), self.thing())),

                Op::HasTrait => {
                    self.require(self.has_trait(self.subject(), Trait(self.rules.value)))
                }
                Op::HasState => self.require(self.has_state(self.subject(), self.state_operand())),
                Op::SetState => self.set_state(self.subject(), self.state_operand(), true),
                Op::ClearState => self.set_state(self.subject(), self.state_operand(), false),
                Op::Flag => self.require(self.flag(Flag(self.rules.value))),
                Op::SetFlag => self.set_flag(Flag(self.rules.value), true),
                Op::ClearFlag => self.set_flag(Flag(self.rules.value), false),
                Op::Chance => {
                    let roll = self.roll();
                    self.require(roll < self.rules.value);
                }

                Op::Number => self.rules.number = self.rules.value,
                Op::Set => {
                    let amount = self.long_operand();
                    self.set_chosen(amount);
                }
                Op::Add => {
                    let amount = self.long_operand();
                    self.set_chosen(self.chosen().wrapping_add(amount));
                }
                Op::Subtract => {
                    let amount = self.long_operand();
                    self.set_chosen(self.chosen().wrapping_sub(amount));
                }
                Op::Roll => {
                    let roll = self.roll();
                    self.set_chosen(u16::from(roll));
                }
                Op::Exchange => {
                    let other = self.number(self.rules.value);
                    self.set_number(self.rules.value, self.chosen());
                    self.set_chosen(other);
                }
                Op::Equals => {
                    let amount = self.long_operand();
                    self.require(self.chosen() == amount);
                }
                Op::AtMost => {
                    let amount = self.long_operand();
                    self.require(self.chosen_is_at_most(amount));
                }

                Op::Say => self.say_message(),
                Op::SayAndStop => {
                    self.say_message();
                    self.leave(true);
                }
                Op::SayAndReturn => {
                    self.say_message();
                    self.leave(false);
                }
                Op::SayName => self.say_name(self.thing()),
                Op::SayContents => self.say_contents(self.thing()),
                Op::SayExits => {
                    let any = self.say_exits(self.thing());
                    self.require(any);
                }
                Op::SayNumber => self.say_number(self.chosen()),
                Op::Echo => self.echo_word(false),
                Op::BeginPanel => self.console.begin_panel(),
                Op::BeginStatus => self.console.begin_status(),
                Op::EndPanel => self.console.end_panel(),
                Op::Pause => self.console.pause(),

                Op::Save => {
                    let saved = self.save();
                    self.require(saved);
                }
                Op::Restore => {
                    let restored = self.restore();
                    self.require(restored);
                }
                Op::Undo => {
                    let undone = self.undo();
                    self.require(undone);
                }
                Op::Restart => self.restart(),
            }
        }
    }

    fn decode(&mut self, code: u8) {
        let (mut op, mut value) = (code, 0);
        if code >= self.story.first_fold {
            let fold =
                usize::from(code / FOLD_CODES) - usize::from(self.story.first_fold / FOLD_CODES);
            op = self.story.fold_ops[fold];
            value = self.story.fold_offsets[fold].wrapping_add(code);
        } else if code >= self.story.first_with_operand {
            value = self.next_byte();
        }
        if (self.story.first_with_variable..self.story.first_negated_constant).contains(&op) {
            self.rules.variable = Variable(value);
            value = self.variable(Variable(value)).0;
        }
        self.rules.op = op;
        self.rules.value = value;
    }

    fn next_byte(&mut self) -> u8 {
        let byte = self.story.byte(self.rules.next);
        self.rules.next = self.rules.next.ahead(1);
        byte
    }

    fn require(&mut self, holds: bool) {
        let negated = self.rules.op >= self.story.first_negated;
        let passes = if negated { !holds } else { holds };
        if !passes {
            self.rules.next = self.rules.on_failure;
            self.rules.failed = true;
        }
    }

    fn call(&mut self, routine: u8) {
        self.rules.returns[usize::from(self.rules.depth)] = self.rules.next;
        self.rules.depth += 1;
        self.rules.next = self.story.routines[usize::from(routine)];
    }

    fn leave(&mut self, stopped: bool) {
        self.rules.stopped = stopped;
        self.rules.failed = false;
        self.rules.depth -= 1;
        self.rules.next = self.rules.returns[usize::from(self.rules.depth)];
    }

    fn long_operand(&mut self) -> u16 {
        let operand = u16::from(self.rules.value);
        if self.story.long_operands { operand + mem::take(&mut self.rules.extra) } else { operand }
    }

    fn guard(&mut self, distance: u16) {
        self.rules.on_failure = self.rules.next.ahead(distance);
        self.rules.failed = false;
    }

    fn say_message(&mut self) {
        let message = self.long_operand();
        self.say(self.story.first_message + message);
    }

    fn subject(&self) -> Thing {
        self.variable(Variable::SUBJECT)
    }

    pub(crate) fn set_subject(&mut self, subject: Thing) {
        self.assign(Variable::SUBJECT, subject);
    }

    fn thing(&self) -> Thing {
        Thing(self.rules.value)
    }

    fn state_operand(&self) -> State {
        State(self.rules.value)
    }

    fn place(&self) -> Thing {
        self.parent(self.thing())
    }

    fn move_operand(&mut self, place: Thing) {
        self.move_to(self.thing(), place);
    }

    fn assign_operand(&mut self, value: Thing) {
        self.assign(Variable(self.rules.value), value);
    }

    fn step_to(&mut self, next: Thing) {
        self.assign(self.rules.variable, next);
        self.require(next != Thing::NOTHING);
    }

    fn roll(&mut self) -> u8 {
        match self.story.fixed_roll {
            Some(roll) => roll,
            None => self.dice.roll(),
        }
    }

    fn chosen(&self) -> u16 {
        self.number(self.rules.number)
    }

    fn set_chosen(&mut self, value: u16) {
        self.set_number(self.rules.number, value);
    }

    fn chosen_is_at_most(&self, amount: u16) -> bool {
        if self.story.signed_numbers {
            self.chosen() as i16 <= amount as i16
        } else {
            self.chosen() <= amount
        }
    }
}
