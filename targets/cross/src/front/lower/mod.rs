//! Turns typed trees into IR.
//!
//! Structs and references exist only here, at compile time, as `Value`s. Whatever is read from a
//! variable or returned by a call goes straight into a temporary, so a finished value never changes
//! and may be used any number of times. The optimiser puts the trees back together.

mod binding;
mod call;
mod control;
mod count;
mod expression;
mod pattern;
mod switch;
mod value;

use super::check;
use super::shape::Shape;
use super::source::Source;
use super::tree::{Body, Exit, Instance, Node};
use super::types::Type;
use crate::ir::*;
use crate::request::Request;
use std::collections::BTreeMap;
use std::rc::Rc;
use value::Value;

/// Why there is no value.
enum Stop {
    /// Control has left, so the code that follows is dead.
    Diverged,
    Error(anyhow::Error),
}

type Flow<T> = Result<T, Stop>;

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Stop {
        Stop::Error(error)
    }
}

struct Lowerer<'a> {
    source: &'a Source,
    program: Program,
    compiled: Vec<call::Compiled>,
    constants: BTreeMap<Instance, Value>,
    /// The calls in progress, inlined or not.
    chain: Vec<Instance>,
    /// Set inside a constant, where every call is inlined so that it folds.
    folding: bool,
    output: Output,
    frame: Frame,
}

/// The IR function being written.
#[derive(Default)]
struct Output {
    name: String,
    statements: Vec<Statement>,
    locals: Vec<Width>,
    /// Whether each local stands for a variable that can be assigned.
    mutable: Vec<bool>,
    labels: usize,
}

/// The source function being read.
struct Frame {
    body: Rc<Body>,
    line: usize,
    variables: BTreeMap<usize, Value>,
    joins: BTreeMap<Exit, control::Join>,
}

impl Frame {
    fn new(body: Rc<Body>) -> Frame {
        Frame { body, line: 1, variables: BTreeMap::new(), joins: BTreeMap::new() }
    }
}

pub fn program(source: &Source, request: &Request) -> anyhow::Result<Program> {
    let (root, entry) = check::entry(source, request.root, request.entry)?;
    let mut lowerer = Lowerer::new(source, check::body(source, &entry)?);
    let root = lowerer.root(&*source.shape(&root)?, &request.bindings)?;
    let entry = lowerer.compile(&entry, vec![Some(root)]);
    lowerer.program.entry = lowerer.settle(entry)?.function;
    for function in &mut lowerer.program.functions {
        function.is_hot = function.body.is_some() && request.hot.contains(&function.source_name());
    }
    Ok(lowerer.program)
}

/// The value of a constant expression.
pub fn number(source: &Source, body: Body) -> anyhow::Result<u16> {
    let body = Rc::new(body);
    let mut lowerer = Lowerer::new(source, body.clone());
    lowerer.folding = true;
    let value = lowerer.expand(body, Vec::new()).and_then(|value| lowerer.scalar(&value));
    let known = value.and_then(|value| match value.known() {
        Some(number) => Ok(number),
        None => lowerer.fail("this constant is too involved to work out"),
    });
    lowerer.settle(known)
}

impl<'a> Lowerer<'a> {
    fn new(source: &'a Source, body: Rc<Body>) -> Self {
        let line = body.value.as_ref().map_or(1, |value| value.line);
        Lowerer {
            source,
            program: Program::default(),
            compiled: Vec::new(),
            constants: BTreeMap::new(),
            chain: Vec::new(),
            folding: false,
            output: Output::default(),
            frame: Frame { line, ..Frame::new(body) },
        }
    }

    fn settle<T>(&self, flow: Flow<T>) -> anyhow::Result<T> {
        flow.map_err(|stop| match stop {
            Stop::Error(error) => error,
            Stop::Diverged => self.error("this never has a value"),
        })
    }

    fn error(&self, message: impl std::fmt::Display) -> anyhow::Error {
        self.source.error(self.frame.body.module, self.frame.line, message)
    }

    fn fail<T>(&self, message: impl std::fmt::Display) -> Flow<T> {
        Err(self.error(message).into())
    }

    fn shape(&self, ty: &Type) -> Flow<Rc<Shape>> {
        self.source.shape(&self.frame.body.inference.resolve(ty)).or_else(|error| self.fail(error))
    }

    fn shape_of(&mut self, node: &Node) -> Flow<Rc<Shape>> {
        self.frame.line = node.line;
        self.shape(&node.ty)
    }

    fn emit(&mut self, statement: Statement) {
        self.output.statements.push(statement);
    }

    /// Collects the statements of a nested list. There is no result if control leaves it.
    fn nested<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<(Vec<Statement>, Option<T>)> {
        let outer = std::mem::take(&mut self.output.statements);
        let result = write(self);
        let inner = std::mem::replace(&mut self.output.statements, outer);
        match result {
            Ok(result) => Ok((inner, Some(result))),
            Err(Stop::Diverged) => Ok((inner, None)),
            Err(error) => Err(error),
        }
    }

    fn label(&mut self) -> Label {
        self.output.labels += 1;
        Label(self.output.labels - 1)
    }

    fn local(&mut self, width: Width, mutable: bool) -> LocalId {
        self.output.locals.push(width);
        self.output.mutable.push(mutable);
        LocalId(self.output.locals.len() - 1)
    }

    /// Adds a static, numbering its name if that is taken.
    fn add_static(&mut self, name: &str, storage: Storage) -> Address {
        let statics = &mut self.program.statics;
        let name = unique(name, |name| statics.iter().any(|known| known.name == name));
        statics.push(Static { name, storage });
        Address::start_of(StaticId(statics.len() - 1))
    }
}

fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.to_string();
    for number in 2.. {
        if !is_taken(&candidate) {
            break;
        }
        candidate = format!("{name}.{number}");
    }
    candidate
}
