//! Keeps the engine from using one kind of value as another, where a variable hides the kind.
//!
//! The engine looks up an exit by the direction's number, and checks nothing. So what uses a
//! story's variable as a direction is done only while it holds one.

use super::Compiler;
use super::names::Kind;
use super::source::Checked;
use super::values::Typed;
use crate::model::{Step, Test, Thing};

impl Compiler<'_> {
    pub fn as_direction(&mut self, value: Typed) -> Checked<Typed> {
        if value.kind == Kind::Nothing {
            return value.span.fail("this is nothing, but a direction is needed");
        }
        if value.kind == Kind::Any && value.constant().is_none() && !self.in_library(value.span) {
            let past_the_last = Thing(self.model.directions + 1);
            self.context.guards.push(Test::Below(value.value.clone(), past_the_last.into()));
        }
        value.of_kind(&[Kind::Direction])
    }

    /// For a value that goes into a variable or a routine, where it will be taken for a thing.
    pub fn as_part_of_the_world(&self, value: Typed) -> Checked<Typed> {
        let is_word = matches!(value.kind, Kind::Action | Kind::Adverb | Kind::Topic);
        if is_word && !self.in_library(value.span) {
            return value.of_kind(&[Kind::Thing, Kind::Room, Kind::Direction]);
        }
        Ok(value)
    }

    pub fn guarded_test(&mut self, read: impl FnOnce(&mut Self) -> Checked<Test>) -> Checked<Test> {
        let (test, guards) = self.with_guards(read)?;
        Ok(if guards.is_empty() { test } else { Test::All([guards, vec![test]].concat()) })
    }

    pub fn guarded_steps(
        &mut self,
        read: impl FnOnce(&mut Self) -> Checked<Vec<Step>>,
    ) -> Checked<Vec<Step>> {
        let (steps, guards) = self.with_guards(read)?;
        if guards.is_empty() {
            return Ok(steps);
        }
        let otherwise = match steps[..] {
            [Step::Assign(variable, _)] => vec![Step::Assign(variable, Thing::NOTHING.into())],
            _ => Vec::new(),
        };
        Ok(vec![Step::If(Test::All(guards), steps, otherwise)])
    }

    fn with_guards<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(T, Vec<Test>)> {
        let outer = self.context.guards.len();
        let read = read(self);
        let guards = self.context.guards.split_off(outer);
        Ok((read?, guards))
    }
}
