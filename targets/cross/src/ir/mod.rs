//! The typed tree that every back end starts from.
//!
//! All values are bytes or 16-bit words, and a `bool` is a byte of 0 or 1. Control flow is
//! structured. No function calls itself, even indirectly, so locals can have fixed addresses.
//! Expressions are evaluated left to right, and only statements jump or assign to locals.

pub(crate) mod algebra;
mod listing;
pub(crate) mod walk;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub functions: Vec<Function>,
    pub statics: Vec<Static>,
    pub entry: FunctionId,
    /// No function's code may become part of another's, so that a profile can tell them apart.
    pub keeps_apart: bool,
    /// What the back ends are to skip, so that tests can show each stage sound without the others.
    pub left_out: Vec<Stage>,
}

/// The work of a back end that only makes code smaller or faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Without it, every local lives in memory.
    Allocation,
    Calls,
    Tidying,
    Reuse,
    Sharing,
    ShortJumps,
    PcodeFlow,
    PcodePhrases,
}

impl Stage {
    pub const ALL: [Stage; 8] = {
        use Stage::*;
        [Allocation, Calls, Tidying, Reuse, Sharing, ShortJumps, PcodeFlow, PcodePhrases]
    };
}

impl Program {
    pub fn wants(&self, stage: Stage) -> bool {
        !self.left_out.contains(&stage)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StaticId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(pub usize);

/// Names a `Block` or a `Loop` within one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    Byte,
    /// Stored low byte first.
    Word,
}

/// One field of the root value, or a constant table of the source.
#[derive(Clone, Debug, PartialEq)]
pub struct Static {
    /// The field's path from the root, such as `world.state`. Unique in the program.
    pub name: String,
    pub storage: Storage,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    /// Zero when the program starts.
    Variable {
        size: u16,
    },
    Table(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// Such as `World::move_to`. A driver's name is its label in the driver source.
    pub name: String,
    /// How many of the first locals are parameters.
    pub parameters: usize,
    pub locals: Vec<Width>,
    pub result: Option<Width>,
    /// `None` for a driver, which is written in assembly.
    pub body: Option<Vec<Statement>>,
    /// Whether it runs too often to be anything but machine code.
    pub is_hot: bool,
    /// Whether it is so hot that time is worth some bytes.
    pub is_hottest: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    Set(LocalId, Expression),
    /// The value is evaluated before the address, as in Rust.
    Store(Address, Expression),
    /// A call whose result, if it has one, is not wanted.
    Call(FunctionId, Vec<Expression>),
    /// Takes the first branch when the value is not zero.
    If(Expression, Vec<Statement>, Vec<Statement>),
    /// Chooses by a byte. With no default, the byte is certain to be in one of the arms.
    Switch {
        value: Expression,
        arms: Vec<Arm>,
        default: Option<Vec<Statement>>,
    },
    Block(Label, Vec<Statement>),
    /// Repeats until a `Break` or a `Return`.
    Loop(Label, Vec<Statement>),
    /// Leaves the block or loop.
    Break(Label),
    Continue(Label),
    Return(Option<Expression>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arm {
    pub values: Vec<u8>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    Constant(Width, u16),
    Local(Width, LocalId),
    Load(Width, Address),
    AddressOf(Address),
    Call(Width, FunctionId, Vec<Expression>),
    /// Both sides have the result's width, except that a shift count is always a byte.
    Binary(Operator, Box<Expression>, Box<Expression>),
    Compare(Comparison, Box<Expression>, Box<Expression>),
    /// `And`, `Or` and `Not` work on `bool`s, and skip the right side as Rust does.
    And(Box<Expression>, Box<Expression>),
    Or(Box<Expression>, Box<Expression>),
    Not(Box<Expression>),
    /// A byte as a word, with a high byte of zero.
    Widen(Box<Expression>),
    LowByte(Box<Expression>),
}

/// `base + offset + index`, in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    /// `None` is address zero, which makes the index a pointer.
    pub base: Option<StaticId>,
    pub offset: u16,
    /// An unsigned byte wherever that is known to be enough, else a word.
    pub index: Option<Box<Expression>>,
}

/// All arithmetic wraps. Division and right shifts are unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}

/// Unsigned. A signed comparison flips the top bit of each side first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Function {
    /// A driver has none.
    pub fn statements(&self) -> &[Statement] {
        self.body.as_deref().unwrap_or_default()
    }

    pub fn statements_mut(&mut self) -> &mut [Statement] {
        self.body.as_deref_mut().unwrap_or_default()
    }

    pub fn has_loop(&self) -> bool {
        walk::count(self.statements(), |statement| matches!(statement, Statement::Loop(..))) > 0
    }

    /// The name without the number that tells copies of one source function apart.
    pub fn source_name(&self) -> &str {
        self.name.split_once('.').map_or(&self.name, |(name, _)| name)
    }
}

impl Width {
    pub fn bytes(self) -> u16 {
        match self {
            Width::Byte => 1,
            Width::Word => 2,
        }
    }
}

impl Storage {
    pub fn size(&self) -> usize {
        match self {
            Storage::Variable { size } => (*size).into(),
            Storage::Table(bytes) => bytes.len(),
        }
    }
}

impl Address {
    pub fn start_of(base: StaticId) -> Address {
        Address { base: Some(base), offset: 0, index: None }
    }
}

impl Operator {
    pub fn commutes(self) -> bool {
        use Operator::*;
        matches!(self, Add | Multiply | BitAnd | BitOr | BitXor)
    }
}

impl Comparison {
    /// The comparison that gives the same answer with its sides exchanged.
    pub fn mirrored(self) -> Comparison {
        use Comparison::*;
        match self {
            Less => Greater,
            LessOrEqual => GreaterOrEqual,
            Greater => Less,
            GreaterOrEqual => LessOrEqual,
            Equal | NotEqual => self,
        }
    }

    pub fn opposite(self) -> Comparison {
        use Comparison::*;
        match self {
            Equal => NotEqual,
            NotEqual => Equal,
            Less => GreaterOrEqual,
            LessOrEqual => Greater,
            Greater => LessOrEqual,
            GreaterOrEqual => Less,
        }
    }

    pub fn holds(self, left: u16, right: u16) -> bool {
        match self {
            Comparison::Equal => left == right,
            Comparison::Less => left < right,
            Comparison::Greater => left > right,
            _ => !self.opposite().holds(left, right),
        }
    }
}

impl Expression {
    pub fn width(&self) -> Width {
        use Expression::*;
        match self {
            Constant(width, _) | Local(width, _) | Load(width, _) | Call(width, ..) => *width,
            Binary(_, left, _) => left.width(),
            AddressOf(_) | Widen(_) => Width::Word,
            Compare(..) | And(..) | Or(..) | Not(_) | LowByte(_) => Width::Byte,
        }
    }
}
