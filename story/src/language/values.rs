//! Values: things, rooms and directions.

use super::Compiler;
use super::names::{Kind, Symbol};
use super::reader::{Name, Reader};
use super::source::{Checked, Span};
use super::things::as_property;
use crate::model::{Operand, Thing, Value, Variable};

const DEPTH_LIMIT: usize = 120;

#[derive(Clone)]
pub struct Typed {
    pub value: Value,
    pub kind: Kind,
    pub span: Span,
}

impl Typed {
    pub fn constant(&self) -> Option<Thing> {
        if let Value::Operand(Operand::Thing(thing)) = self.value { Some(thing) } else { None }
    }

    pub fn operand(&self) -> Checked<Operand> {
        let Value::Operand(operand) = self.value else {
            let problem = self.span.problem("only a plain name can stand here");
            return Err(problem.help("give this a name first, with `let`"));
        };
        Ok(operand)
    }

    pub fn of_kind(self, kinds: &[Kind]) -> Checked<Typed> {
        let stands_in = self.kind == Kind::Nothing && kinds != [Kind::Thing];
        if stands_in
            || self.kind == Kind::Any
            || kinds.contains(&Kind::Any)
            || kinds.contains(&self.kind)
        {
            return Ok(self);
        }
        let wanted: Vec<_> = kinds.iter().map(|kind| kind.describe()).collect();
        self.span.fail(format!(
            "this is {}, but {} is needed",
            self.kind.describe(),
            wanted.join(" or ")
        ))
    }
}

fn as_value(symbol: Symbol) -> Option<(Value, Kind)> {
    match symbol {
        Symbol::Constant(thing, kind) => Some((thing.into(), kind)),
        Symbol::Variable(variable, kind) => Some((variable.into(), kind)),
        _ => None,
    }
}

impl<'a> Compiler<'a> {
    /// Reads something that can hold more of itself.
    pub fn nested<T>(
        &mut self,
        span: Span,
        read: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.context.depth >= DEPTH_LIMIT {
            return span.fail(format!("this nests past the limit of {DEPTH_LIMIT}"));
        }
        self.context.depth += 1;
        let result = read(self);
        self.context.depth -= 1;
        result
    }

    /// `NAME`, `nothing`, `place of VALUE`, `PROPERTY of VALUE` or `exit DIRECTION of VALUE`
    pub fn value(&mut self, reader: &mut Reader) -> Checked<Typed> {
        if self.is_classic && reader.sees_text() {
            let span = reader.span();
            return Ok(Typed { value: self.noun(reader.text()?)?.into(), kind: Kind::Topic, span });
        }
        let name = reader.name().map_err(|_| reader.expected("a thing"))?;
        let property = if name.text == "exit" && reader.after(1).sees("of") {
            Some(self.as_direction(self.named_value(reader.name()?)?)?.operand()?)
        } else if !reader.sees("of") {
            return self.named_value(name);
        } else if name.text == "place" {
            None
        } else {
            Some(self.find(name, "a property", as_property)?.into())
        };
        reader.skip();
        let owner = self.nested(name.span, |compiler| compiler.value(reader))?;
        let value = match property {
            Some(property) => Value::Property(Box::new(owner.value), property),
            None => Value::Parent(owner.of_kind(&[Kind::Thing])?.operand()?),
        };
        let is_place = matches!(name.text, "exit" | "place");
        let kind = self.any_or(if is_place { Kind::Room } else { Kind::Topic });
        Ok(Typed { value, kind, span: reader.since(name.span) })
    }

    pub fn thing(&mut self, reader: &mut Reader) -> Checked<Typed> {
        self.value(reader)?.of_kind(&[Kind::Thing])
    }

    pub fn holder(&mut self, reader: &mut Reader) -> Checked<Typed> {
        self.value(reader)?.of_kind(&[Kind::Thing, Kind::Room])
    }

    pub fn named_value(&self, name: Name) -> Checked<Typed> {
        let (value, kind) = match self.try_value(name) {
            Some(found) => found,
            None if name.text == "it" => {
                return name.span.fail("there is nothing here for `it` to mean");
            }
            None => {
                let locals: Vec<&str> = self.context.locals.iter().map(|it| it.0).collect();
                return Err(
                    self.not_found(name, "a thing or room", &locals, |it| as_value(it).is_some())
                );
            }
        };
        Ok(Typed { value, kind, span: name.span })
    }

    pub fn try_value(&self, name: Name) -> Option<(Value, Kind)> {
        if let Some(&(_, variable, kind)) = self.context.locals.iter().rfind(|it| it.0 == name.text)
        {
            return Some((variable.into(), kind));
        }
        match name.text {
            "nothing" | "nowhere" => Some((Thing::NOTHING.into(), self.any_or(Kind::Nothing))),
            "it" => self.context.owner.map(|owner| (owner.into(), self.things[&owner].kind)),
            _ => self.lookup(name, as_value),
        }
    }

    pub fn is_local(&self, name: Name) -> bool {
        self.context.locals.iter().any(|it| it.0 == name.text)
    }

    pub fn new_local(&mut self, name: &'a str, kind: Kind) -> Variable {
        let variable = self.temporary();
        self.context.locals.push((name, variable, kind));
        variable
    }

    /// A variable that lasts only while its rule runs.
    pub fn temporary(&mut self) -> Variable {
        self.model.add_variable(Thing::NOTHING, false)
    }
}
