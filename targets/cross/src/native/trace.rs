//! Finds what is known at each line of the whole program, through loops, jumps and calls.

use super::code::*;
use super::jumps;
use super::knowledge::Knowledge;
use super::target::Target;
use std::collections::{BTreeMap, BTreeSet};

/// All that a call may change.
#[derive(Clone, Default)]
pub struct Damage {
    pub registers: Registers,
    cells: BTreeSet<Address>,
    /// It stores through a pointer or an index, which never reaches a local.
    statics: bool,
    /// It runs code that we did not generate.
    everything: bool,
}

pub struct Tracer<'a> {
    lines: &'a [Line],
    target: &'a Target,
    positions: BTreeMap<Label, usize>,
    pub damage: BTreeMap<Label, Damage>,
}

impl<'a> Tracer<'a> {
    pub fn new(lines: &'a [Line], target: &'a Target) -> Self {
        let positions = jumps::positions(lines);
        let mut tracer = Tracer { lines, target, positions, damage: BTreeMap::new() };
        for line in lines {
            if let Line::Call(_, callee) = line {
                tracer.assess(*callee);
            }
        }
        tracer
    }

    /// What is known before each line, or `None` if nothing reaches it. `follow` stands for the
    /// instruction at a line.
    pub fn trace(
        &self,
        follow: impl Fn(usize, Instruction, &mut Knowledge),
    ) -> Vec<Option<Knowledge>> {
        let mut before: Vec<Option<Knowledge>> = vec![None; self.lines.len()];
        let exported = self.positions.iter().filter(|(label, _)| self.target.is_entered(**label));
        let mut pending: BTreeSet<usize> = exported.map(|(_, &at)| at).collect();
        pending.iter().for_each(|&at| before[at] = Some(Knowledge::default()));
        while let Some(start) = pending.pop_first() {
            let mut knowledge = before[start].unwrap_or_default();
            for (at, line) in self.lines.iter().enumerate().skip(start) {
                if at > start && matches!(line, Line::Label(_)) {
                    pending.extend(arrive(&mut before[at], knowledge).then_some(at));
                    break;
                }
                before[at] = Some(knowledge);
                let mut taken = knowledge;
                self.branch(line, &mut taken, &mut knowledge);
                for &to in line.targets().iter().filter_map(|label| self.positions.get(label)) {
                    pending.extend(arrive(&mut before[to], taken).then_some(to));
                }
                if let Line::Do(instruction, _) = line {
                    follow(at, *instruction, &mut knowledge);
                } else if !line.falls_through() {
                    break;
                }
            }
        }
        before
    }

    /// Works out what is known at the line's targets, and at the next line.
    fn branch(&self, line: &Line, taken: &mut Knowledge, onward: &mut Knowledge) {
        match line {
            Line::Jump(Some(condition), _) | Line::Return(Some(condition)) => {
                *taken = taken.assuming(*condition);
                *onward = onward.assuming(condition.opposite());
            }
            Line::Call(_, callee) => self.damage[callee].befall(onward),
            _ => {
                let damage = self.own_damage(line);
                if damage.registers != 0 && !matches!(line, Line::Do(..)) {
                    damage.befall(onward);
                    if *line == Line::Pick {
                        *onward = onward.assuming(Condition::CARRY.opposite());
                    }
                    *taken = *onward;
                }
            }
        }
    }

    fn assess(&mut self, callee: Label) -> Damage {
        if let Some(damage) = self.damage.get(&callee) {
            return damage.clone();
        }
        let (mut damage, mut pending, mut seen) =
            (Damage::default(), vec![callee], BTreeSet::new());
        while let Some(label) = pending.pop() {
            match (self.positions.get(&label), label) {
                _ if !seen.insert(label) => {}
                (Some(&start), _) => {
                    for line in &self.lines[start..] {
                        damage.add(self.own_damage(line));
                        match line {
                            Line::Call(_, inner) => damage.add(self.assess(*inner)),
                            _ => pending.extend(line.targets()),
                        }
                        if !line.falls_through() {
                            break;
                        }
                    }
                }
                (None, Label::Helper(helper)) => {
                    damage.registers |= self.target.processor.helper(helper).changes;
                }
                (None, _) => (damage.registers, damage.everything) = (EVERY_REGISTER, true),
            }
        }
        self.damage.insert(callee, damage.clone());
        damage
    }

    fn own_damage(&self, line: &Line) -> Damage {
        let mut damage = Damage { registers: self.target.changes(line), ..Damage::default() };
        match line {
            Line::Do(instruction, _) if instruction.changes_target() => {
                for half in instruction.target.halves() {
                    match half {
                        Operand::Cell(cell) => drop(damage.cells.insert(cell)),
                        Operand::Through(_) | Operand::Indexed(..) | Operand::Indirect(_) => {
                            damage.statics = true;
                        }
                        _ => {}
                    }
                }
            }
            // The 6502's routine for a short table uses the work word.
            Line::Switch(entries) => damage.everything = !is_wide(entries.len()),
            _ => {}
        }
        damage
    }
}

impl Damage {
    fn add(&mut self, other: Damage) {
        self.registers |= other.registers;
        self.cells.extend(other.cells);
        self.statics |= other.statics;
        self.everything |= other.everything;
    }

    fn befall(&self, knowledge: &mut Knowledge) {
        knowledge.forget(self.registers, |cell| {
            self.everything || self.cells.contains(&cell) || self.statics && !cell.is_private()
        });
    }
}

/// Says whether less is now known there.
fn arrive(known: &mut Option<Knowledge>, arrival: Knowledge) -> bool {
    let met = known.unwrap_or(arrival).meet(&arrival);
    known.replace(met) != Some(met)
}
