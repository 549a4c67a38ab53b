//! Lowers action lines: their conditions, their ops and their continuations.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use anyhow::{Context, Result, bail};

use super::file::{File, Line};
use super::library::{NIGHT, Stock};
use super::lower::{Count, Lowering, is_carried};
use super::prose;
use crate::flat::{DROP, GET, GO, amount, choose_by_noun};
use crate::model::{Arithmetic, Call, Flag, Operand, Step, Test, Thing, Value, Variable};

const TAKE: i64 = 52;
const CONTINUE: i64 = 73;

impl Line {
    /// Each op that does something, with its arguments. Unused conditions queue them.
    fn ops_with_arguments(&self) -> Vec<(i64, [i64; 2])> {
        let mut queue = self.conditions.iter().filter(|it| it.0 == 0).map(|it| it.1);
        let with_arguments = |&op: &i64| {
            let count = match op {
                62 | 72 | 75 => 2,
                52..=55 | 58..=60 | 74 | 79 | 81..=83 | 87 | 89 => 1,
                _ => 0,
            };
            (op, [0, 1].map(|it| if it < count { queue.next().unwrap_or(0) } else { 0 }))
        };
        self.ops.iter().filter(|&&op| op != 0).map(with_arguments).collect()
    }

    fn is_continuation(&self) -> bool {
        self.verb == 0 && self.noun == 0
    }
}

/// Items may be kept in a room past the last, and stay in play there.
pub fn missing_rooms(file: &File) -> Vec<i64> {
    let mut rooms: BTreeSet<i64> = file.items.iter().map(|item| item.place).collect();
    for line in &file.lines {
        rooms.extend(line.ops_with_arguments().iter().filter(|it| it.0 == 62).map(|it| it.1[1]));
        rooms.extend(line.conditions.iter().filter(|it| matches!(it.0, 4 | 7)).map(|it| it.1));
    }
    rooms.into_iter().filter(|&it| it >= file.rooms.len() as i64 && !is_carried(it)).collect()
}

impl Lowering<'_> {
    /// A routine that stops if it has answered the command.
    pub fn verb(&mut self, verb: usize, means_save: bool) -> Result<Vec<Step>> {
        let mut steps = if verb == GO { self.built_in_go()? } else { Vec::new() };
        let mut takes_any_noun = false;
        // The lines since the last that takes any noun. Those of different nouns have no order.
        let mut by_noun = BTreeMap::new();
        for (index, line) in self.file.lines.iter().enumerate().filter(|it| it.1.verb == verb) {
            let noun = self.nouns.get(&line.noun).copied();
            if noun.is_none() && line.noun != 0 {
                continue;
            }
            let (tests, body) = self.line(index, true)?;
            let step = Step::when(Test::All(tests), [body, vec![Step::Stop]].concat());
            if let Some(noun) = noun {
                by_noun.entry(noun).or_insert_with(Vec::new).push(step);
            } else {
                takes_any_noun = true;
                steps.extend(choose_by_noun(mem::take(&mut by_noun)));
                steps.push(step);
            }
        }
        steps.extend(choose_by_noun(by_noun));
        if verb == GET || verb == DROP {
            if self.quirks.no_fallback {
                steps.push(Step::when(Test::WordMatched, vec![Step::Return]));
            }
            for &(repeat, first) in &self.repeated_nouns {
                let typed = Test::Same(Variable::WORD.into(), repeat.into());
                steps.push(Step::when(typed, vec![Step::Assign(Variable::WORD, first.into())]));
            }
            steps.extend(if verb == GET { self.built_in_get()? } else { self.built_in_drop() });
        } else if takes_any_noun {
            steps.extend([self.call(Stock::NotYet)?, Step::Stop]);
        } else if means_save {
            steps.push(Step::when(!Test::WordMatched, vec![self.call(Stock::Save)?, Step::Stop]));
        }
        Ok(steps)
    }

    pub fn automatic_lines(&mut self) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for (index, line) in self.file.lines.iter().enumerate() {
            if line.verb == 0 && !line.is_continuation() {
                let (mut tests, body) = self.line(index, false)?;
                if line.noun < 100 {
                    tests.push(Test::Chance(line.noun as u8));
                }
                steps.push(Step::when(Test::All(tests), body));
            }
        }
        Ok(steps)
    }

    /// `stops` tells that the routine ends after this line.
    fn line(&mut self, index: usize, stops: bool) -> Result<(Vec<Test>, Vec<Step>)> {
        let line = &self.file.lines[index];
        let mut chain = Vec::new();
        if line.ops.contains(&CONTINUE) {
            let following =
                self.file.lines[index + 1..].iter().take_while(|it| it.is_continuation());
            for (index, line) in (index + 1..).zip(following) {
                let (tests, body) = self.one_line(index, line, Vec::new(), false)?;
                chain.push(Step::when(Test::All(tests), body));
            }
        }
        self.one_line(index, line, chain, stops)
    }

    fn one_line(
        &mut self,
        index: usize,
        line: &Line,
        chain: Vec<Step>,
        stops: bool,
    ) -> Result<(Vec<Test>, Vec<Step>)> {
        let conditions = line.conditions.iter().filter(|it| it.0 != 0);
        let tests: Result<_> =
            conditions.map(|&(kind, value)| self.condition(kind, value)).collect();
        let lowered =
            tests.and_then(|it| Ok((it, self.ops(&line.ops_with_arguments(), chain, stops)?)));
        lowered.with_context(|| format!("action line {index}"))
    }

    /// The chain runs last, if the line gets as far as its `CONTINUE`.
    fn ops(&mut self, ops: &[(i64, [i64; 2])], chain: Vec<Step>, stops: bool) -> Result<Vec<Step>> {
        let Some((&(op, [first, second]), rest)) = ops.split_first() else { return Ok(Vec::new()) };
        if op == CONTINUE {
            let stops = stops && chain.is_empty();
            return Ok([self.ops(rest, Vec::new(), stops)?, chain].concat());
        }
        let steps = self.op(op, first, second)?;
        let rest = self.ops(rest, chain, stops)?;
        Ok(match &steps[..] {
            [Step::Call(take)] if op == TAKE && !rest.is_empty() => {
                let refused = Test::Stops(take.clone());
                if stops {
                    [vec![Step::when(refused, vec![Step::Stop])], rest].concat()
                } else {
                    vec![Step::when(!refused, rest)]
                }
            }
            // Going anywhere shows the room afresh.
            [Step::Go(_)] if rest.first() == Some(&Step::SetFlag(Flag::ROOM_CHANGED, true)) => {
                [&steps, &rest[1..]].concat()
            }
            _ => [steps, rest].concat(),
        })
    }

    fn condition(&mut self, kind: i64, value: i64) -> Result<Test> {
        let is_in = |place: Value| anyhow::Ok(Test::In(self.item(value)?.into(), place));
        let test = match kind {
            1 | 6 => is_in(self.player().into())?,
            2 | 5 => is_in(Variable::HERE.into())?,
            3 | 12 => Test::CarriedOrHere(self.item(value)?.into()),
            4 | 7 => Test::Same(Variable::HERE.into(), self.place(value)?.into()),
            8 | 9 => Test::Flag(self.flag(value)),
            10 | 11 => Test::Holds(self.player().into(), 1),
            14 | 13 => is_in(Thing::NOTHING.into())?,
            15 | 16 => Test::AtMost(self.number(Count::Counter), amount(value)),
            17 | 18 => {
                let item = self.item(value)?;
                Test::In(item.into(), self.place(self.file.items[value as usize].place)?.into())
            }
            _ => Test::Equals(self.number(Count::Counter), amount(value)),
        };
        Ok(if matches!(kind, 5..=7 | 9 | 11..=13 | 16 | 18) { !test } else { test })
    }

    fn op(&mut self, op: i64, first: i64, second: i64) -> Result<Vec<Step>> {
        let item = |number| self.item(number).map(Operand::from);
        let step = match op {
            1..=51 => self.message(op)?,
            102.. => self.message(op - 50)?,
            TAKE => {
                let argument = Some(item(first)?.into());
                Step::Call(Call { routine: self.stock(Stock::Take)?, argument })
            }
            53 => Step::Move(item(first)?, Variable::HERE.into()),
            54 => Step::Go(self.room(first)?.into()),
            55 | 59 => Step::Move(item(first)?, Thing::NOTHING.into()),
            56 | 57 => Step::SetFlag(self.flag(NIGHT), op == 56),
            58 | 60 => Step::SetFlag(self.flag(first), op == 58),
            61 => self.call(Stock::Die)?,
            62 => Step::Move(item(first)?, self.place(second)?.into()),
            63 => self.call(Stock::GameOver)?,
            64 | 76 => Step::SetFlag(Flag::ROOM_CHANGED, true),
            65 => self.call(Stock::Score)?,
            66 => self.call(Stock::Inventory)?,
            67 | 68 => Step::SetFlag(self.flag(0), op == 67),
            69 => self.call(Stock::Refill)?,
            71 => self.call(Stock::Save)?,
            72 => Step::Swap(item(first)?, item(second)?.into()),
            74 => Step::Move(item(first)?, self.player().into()),
            75 => Step::Move(item(first)?, Value::Parent(item(second)?)),
            77 => self.count(Arithmetic::Subtract, 1),
            78 => return Ok(vec![Step::SayNumber(self.number(Count::Counter)), Step::say(" ")]),
            79 => self.count(Arithmetic::Set, first),
            80 => self.call(Stock::SwapRoom(0))?,
            81 => Step::Exchange(self.number(Count::Counter), self.number(Count::Stored(first))),
            82 => self.count(Arithmetic::Add, first),
            83 => self.count(Arithmetic::Subtract, first),
            84 => Step::Echo,
            85 => return Ok(vec![Step::Echo, Step::say("\n")]),
            86 => Step::say("\n"),
            87 => self.call(Stock::SwapRoom(first))?,
            88 => self.call(Stock::Pause)?,
            // Clearing the screen did nothing on the TRS-80, and we have no pictures.
            70 | 89 => return Ok(Vec::new()),
            _ => bail!("there is no op {op}"),
        };
        Ok(vec![step])
    }

    fn count(&mut self, arithmetic: Arithmetic, value: i64) -> Step {
        self.model.signed_numbers |= arithmetic == Arithmetic::Subtract;
        Step::Calculate(self.number(Count::Counter), arithmetic, amount(value))
    }

    fn message(&self, number: i64) -> Result<Step> {
        let last = self.file.messages.len() as i64 - 1;
        let text = self.file.messages.get(number as usize);
        let text =
            text.with_context(|| format!("there is no message {number}; the last is {last}"))?;
        Ok(Step::Say(prose::message(text) + "\n"))
    }
}
