//! Prints the IR for people. Byte locals are `b0`, `b1`; word locals are `w2`, `w3`.

use crate::ir::*;
use std::fmt::{self, Display, Formatter};

impl Display for Program {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for Static { name, storage } in &self.statics {
            match storage {
                Storage::Variable { size } => writeln!(out, "variable {name}: {size}")?,
                Storage::Table(bytes) => writeln!(out, "table {name}: {}", bytes.len())?,
            }
        }
        self.functions.iter().try_for_each(|function| Listing(self, function).function(out))
    }
}

struct Listing<'a>(&'a Program, &'a Function);

impl Listing<'_> {
    fn function(&self, out: &mut Formatter) -> fmt::Result {
        let Function { name, parameters, result, body, .. } = self.1;
        let parameters: Vec<_> = (0..*parameters).map(|id| self.local(LocalId(id))).collect();
        let result = result.map_or(String::new(), |width| format!(" -> {width:?}"));
        let keyword = match body {
            Some(_) if self.1.is_hottest => "hottest fn",
            Some(_) if self.1.is_hot => "hot fn",
            Some(_) => "fn",
            None => "driver",
        };
        writeln!(out, "\n{keyword} {name}({}){result}", parameters.join(", "))?;
        self.body(out, body.as_deref().unwrap_or_default(), 1)
    }

    fn body(&self, out: &mut Formatter, body: &[Statement], depth: usize) -> fmt::Result {
        for statement in body {
            let mut line = |text: String, inner: &[Statement]| {
                writeln!(out, "{}{text}", "  ".repeat(depth))?;
                self.body(out, inner, depth + 1)
            };
            match statement {
                Statement::Set(local, value) => {
                    line(format!("{} = {}", self.local(*local), self.value(value)), &[])?;
                }
                Statement::Store(at, value) => {
                    line(
                        format!("{} = {}", self.memory(value.width(), at), self.value(value)),
                        &[],
                    )?;
                }
                Statement::Call(callee, arguments) => line(self.call(*callee, arguments), &[])?,
                Statement::If(condition, then, otherwise) => {
                    line(format!("if {}", self.value(condition)), then)?;
                    if !otherwise.is_empty() {
                        line("else".into(), otherwise)?;
                    }
                }
                Statement::Switch { value, arms, default } => {
                    line(format!("switch {}", self.value(value)), &[])?;
                    for arm in arms {
                        line(format!("case {:?}", arm.values), &arm.body)?;
                    }
                    if let Some(default) = default {
                        line("default".into(), default)?;
                    }
                }
                Statement::Block(label, inner) => line(format!("block '{}", label.0), inner)?,
                Statement::Loop(label, inner) => line(format!("loop '{}", label.0), inner)?,
                Statement::Break(label) => line(format!("break '{}", label.0), &[])?,
                Statement::Continue(label) => line(format!("continue '{}", label.0), &[])?,
                Statement::Return(None) => line("return".into(), &[])?,
                Statement::Return(Some(value)) => {
                    line(format!("return {}", self.value(value)), &[])?
                }
            }
        }
        Ok(())
    }

    fn local(&self, local: LocalId) -> String {
        format!("{}{}", if self.1.locals[local.0] == Width::Byte { 'b' } else { 'w' }, local.0)
    }

    fn call(&self, callee: FunctionId, arguments: &[Expression]) -> String {
        let arguments: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
        format!("{}({})", self.0.functions[callee.0].name, arguments.join(", "))
    }

    fn memory(&self, width: Width, at: &Address) -> String {
        let base = at.base.map_or("memory", |base| &self.0.statics[base.0].name);
        let offset = if at.offset == 0 { String::new() } else { format!("{:+}", at.offset as i16) };
        let index = at.index.as_ref().map_or(String::new(), |i| format!("[{}]", self.value(i)));
        format!("{base}{offset}{index}{}", if width == Width::Word { ":w" } else { "" })
    }

    fn value(&self, value: &Expression) -> String {
        let infix = |a, sign, b| format!("({} {sign} {})", self.value(a), self.value(b));
        match value {
            Expression::Constant(_, number) => number.to_string(),
            Expression::Local(_, local) => self.local(*local),
            Expression::Load(width, at) => self.memory(*width, at),
            Expression::AddressOf(at) => format!("&{}", self.memory(Width::Byte, at)),
            Expression::Call(_, callee, arguments) => self.call(*callee, arguments),
            Expression::Binary(operator, a, b) => {
                let signs = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
                infix(a, signs[*operator as usize], b)
            }
            Expression::Compare(comparison, a, b) => {
                infix(a, ["==", "!=", "<", "<=", ">", ">="][*comparison as usize], b)
            }
            Expression::And(a, b) => infix(a, "&&", b),
            Expression::Or(a, b) => infix(a, "||", b),
            Expression::Not(inner) => format!("!{}", self.value(inner)),
            Expression::Widen(inner) => format!("word({})", self.value(inner)),
            Expression::LowByte(inner) => format!("byte({})", self.value(inner)),
        }
    }
}
