//! A game, whichever format it came from: its world, its words, and routines of rules.

pub use rushlight_engine::{Flag, Thing};

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub title: String,
    /// Tells this game's saves from those of another with the same layout.
    pub identity: Vec<u8>,

    /// By number: nothing, the directions, the rooms, then the things.
    pub names: Vec<String>,
    pub directions: u8,
    /// Where each thing starts. Things are the last of the names.
    pub places: Vec<Thing>,
    pub player: Thing,
    /// The things that have each trait.
    pub traits: Vec<Vec<Thing>>,
    /// Each property's values. Those numbered as the directions are the exits.
    pub properties: Vec<Vec<(Thing, u8)>>,

    /// The first are the ones that `Variable` names.
    pub variables: Vec<VariableDeclaration>,
    pub numbers: Vec<i16>,
    pub signed_numbers: bool,
    /// How many flags there are, the engine's included. All start clear.
    pub flags: usize,

    pub vocabulary: Vocabulary,
    pub routines: Vec<Routine>,
    /// What `Perform` calls for each value, from 0.
    pub performed: Vec<RoutineId>,
    pub start: Vec<Step>,
    pub turn: Vec<Step>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct VariableDeclaration {
    pub initial: Thing,
    /// An unsaved variable is given a value before each use, and has no initial one.
    pub saved: bool,
}

/// Each list gives the words of meaning 1, then those of meaning 2, and so on. The meaning past
/// the last is an unknown word, and the verb past that is the restore word.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub word_length: u8,
    pub verbs: Vec<Vec<String>>,
    pub nouns: Vec<Vec<String>>,
    pub restore_word: String,
}

#[derive(Clone, Debug, Default)]
pub struct Routine {
    pub name: String,
    pub parameter: Option<Variable>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoutineId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable(pub usize);

impl Variable {
    pub const VERB: Variable = Variable(0);
    pub const WORD: Variable = Variable(1);
    pub const HERE: Variable = Variable(2);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Thing(Thing),
    Variable(Variable),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Operand(Operand),
    Parent(Operand),
    /// Of the value, the property that the operand numbers.
    Property(Box<Value>, Operand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    Constant(i16),
    Number(Number),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub routine: RoutineId,
    pub argument: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
    Same(Value, Operand),
    Below(Value, Operand),
    In(Operand, Value),
    CarriedOrHere(Operand),
    Holds(Value, u8),
    Is(Value, u8),
    Flag(Flag),
    Chance(u8),
    Equals(Number, Amount),
    AtMost(Number, Amount),
    Word(Operand),
    WordMatched,
    /// Calls the routine, and is true if it ends in `Stop`.
    Stops(Call),
    PerformStops(Variable),
    Saves,
    Restores,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Set,
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    Contents,
    Exits,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    If(Test, Vec<Step>, Vec<Step>),
    Each(Variable, Among, Value, Vec<Step>),
    Call(Call),
    Stop,
    Return,
    Halt,
    Assign(Variable, Value),
    Move(Operand, Value),
    Swap(Operand, Value),
    Go(Operand),
    SetFlag(Flag, bool),
    Calculate(Number, Arithmetic, Amount),
    Exchange(Number, Number),
    Say(String),
    SayName(Operand),
    SayNumber(Number),
    Echo,
    BeginPanel,
    EndPanel,
    Pause,
    Restart,
}

impl Model {
    pub fn first_thing(&self) -> usize {
        self.names.len() - self.places.len()
    }

    pub fn add_routine(&mut self, name: &str, steps: Vec<Step>) -> RoutineId {
        self.routines.push(Routine { name: name.into(), parameter: None, steps });
        RoutineId(self.routines.len() - 1)
    }

    pub fn add_variable(&mut self, initial: Thing, saved: bool) -> Variable {
        self.variables.push(VariableDeclaration { initial, saved });
        Variable(self.variables.len() - 1)
    }

    pub fn add_number(&mut self, initial: i16) -> Number {
        self.numbers.push(initial);
        Number(self.numbers.len() - 1)
    }
}

impl Step {
    pub fn when(test: Test, steps: Vec<Step>) -> Step {
        Step::If(test, steps, Vec::new())
    }

    pub fn say(text: &str) -> Step {
        Step::Say(text.into())
    }

    pub fn call(routine: RoutineId) -> Step {
        Step::Call(Call { routine, argument: None })
    }
}

impl std::ops::Not for Test {
    type Output = Test;

    fn not(self) -> Test {
        match self {
            Test::Not(test) => *test,
            test => Test::Not(Box::new(test)),
        }
    }
}

impl From<Thing> for Operand {
    fn from(thing: Thing) -> Self {
        Operand::Thing(thing)
    }
}

impl From<Variable> for Operand {
    fn from(variable: Variable) -> Self {
        Operand::Variable(variable)
    }
}

impl<T: Into<Operand>> From<T> for Value {
    fn from(operand: T) -> Self {
        Value::Operand(operand.into())
    }
}
