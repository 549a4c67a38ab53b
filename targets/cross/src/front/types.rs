//! Rust's types, and inference by unification.

use crate::ir::Width;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Type {
    pub kind: Kind,
    pub arguments: Vec<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Unknown(usize),
    /// An array's length, or a const parameter.
    Number(u16),
    U8,
    U16,
    I16,
    Usize,
    Bool,
    NonZero,
    Never,
    Tuple,
    Option,
    /// The arguments are the element and the length.
    Array,
    Slice,
    Shared,
    Exclusive,
    Struct(usize),
    Enum(usize),
    /// Its methods are drivers.
    Machine,
}

impl Kind {
    pub fn of(self, arguments: impl IntoIterator<Item = Type>) -> Type {
        Type { kind: self, arguments: arguments.into_iter().collect() }
    }

    pub fn plain(self) -> Type {
        self.of([])
    }

    fn integer_width(self) -> Option<Width> {
        match self {
            Kind::U8 => Some(Width::Byte),
            Kind::U16 | Kind::I16 | Kind::Usize => Some(Width::Word),
            _ => None,
        }
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Kind::Shared | Kind::Exclusive)
    }

    pub fn is_sequence(self) -> bool {
        matches!(self, Kind::Array | Kind::Slice)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Inference {
    unknowns: Vec<Unknown>,
}

#[derive(Clone, Debug)]
struct Unknown {
    solution: Option<Type>,
    is_integer: bool,
}

impl Inference {
    pub fn unknown(&mut self, is_integer: bool) -> Type {
        self.unknowns.push(Unknown { solution: None, is_integer });
        Kind::Unknown(self.unknowns.len() - 1).plain()
    }

    pub fn resolve(&self, ty: &Type) -> Type {
        match ty.kind {
            Kind::Unknown(id) if let Some(known) = &self.unknowns[id].solution => {
                self.resolve(known)
            }
            kind => kind.of(ty.arguments.iter().map(|argument| self.resolve(argument))),
        }
    }

    pub fn is_integer(&self, ty: &Type) -> bool {
        match self.resolve(ty).kind {
            Kind::Unknown(id) => self.unknowns[id].is_integer,
            kind => kind.integer_width().is_some(),
        }
    }

    /// rustc has checked the source, so whatever it would coerce is simply accepted.
    pub fn unify(&mut self, a: &Type, b: &Type) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        match (a.kind, b.kind) {
            (Kind::Never, _) | (_, Kind::Never) | (Kind::Number(_), Kind::Number(_)) => true,
            _ if a == b => true,
            (Kind::Unknown(id), _) if !self.is_integer(&a) || self.is_integer(&b) => {
                self.unknowns[id].solution = Some(b);
                true
            }
            (_, Kind::Unknown(_)) if !self.is_integer(&b) || self.is_integer(&a) => {
                self.unify(&b, &a)
            }
            (x, y) if x.is_reference() && y.is_reference() => {
                let (p, q) = (&a.arguments[0], &b.arguments[0]);
                self.unify(p, q)
                    || p.kind.is_reference() && self.unify(p, &b)
                    || q.kind.is_reference() && self.unify(&a, q)
            }
            (x, y) if x == y || x.is_sequence() && y.is_sequence() => {
                a.arguments.iter().zip(&b.arguments).all(|(p, q)| self.unify(p, q))
            }
            _ => false,
        }
    }
}
