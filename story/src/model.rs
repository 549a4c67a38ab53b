//! A game, whichever format it came from: its world, its words, and routines of rules.

use std::collections::{BTreeMap, BTreeSet};

pub use rushlight_engine::{Flag, Role, State, Thing, Trait};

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
    /// The player is a thing, and things hold things.
    pub nested: bool,
    /// The things that have each trait, and those that start in each state.
    pub traits: Vec<Vec<Thing>>,
    pub states: Vec<Vec<Thing>>,
    /// Each property's values. Those numbered as the directions are the exits.
    pub properties: Vec<Vec<(Thing, u8)>>,

    /// The first are the ones that `Variable` names.
    pub variables: Vec<VariableDeclaration>,
    pub numbers: Vec<i16>,
    pub signed_numbers: bool,
    /// How many flags there are, the engine's included. All start clear.
    pub flags: usize,

    pub vocabulary: Vocabulary,
    /// With none, the game has the two-word parser.
    pub grammar: Option<Grammar>,
    pub routines: Vec<Routine>,
    /// In the order of the engine's `Hook`.
    pub hooks: Vec<RoutineId>,
    /// What `Perform` calls for each value, from 1.
    pub performed: Vec<RoutineId>,
    /// For a profile: where routines were written, and the routines and traits before simplifying.
    pub origins: BTreeMap<RoutineId, Origin>,
    pub written: Option<(Vec<Routine>, Vec<Vec<Thing>>)>,

    pub labels: Labels,
    pub landmarks: Landmarks,
    /// What `check` should tell the author, ready to print.
    pub warnings: Vec<String>,
    /// What a story's tests and its debugger are compiled from. Other games have none.
    pub tests: Option<Box<crate::Suite>>,
}

/// What a person would call the parts of a game that the player never sees, in any words.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub flags: BTreeMap<Flag, String>,
    pub numbers: BTreeMap<Number, String>,
    pub variables: BTreeMap<Variable, String>,
    pub traits: BTreeMap<Trait, String>,
    pub states: BTreeMap<State, String>,
    pub properties: BTreeMap<Thing, String>,
}

/// What a story says of its geography, for a map. None of it is packed.
#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    /// When an exit is open, as written, by its room and direction.
    pub conditions: BTreeMap<(Thing, Thing), String>,
    pub doors: BTreeMap<Thing, Door>,
    /// Each dark room, with the condition as written if it has one.
    pub dark: BTreeMap<Thing, Option<String>>,
    /// The room that each thing leads to.
    pub destinations: BTreeMap<Thing, Thing>,
    /// The name of each value of `Variable::VERB`.
    pub actions: BTreeMap<Thing, String>,
    pub people: BTreeSet<Thing>,
    pub scenery: BTreeSet<Thing>,
    /// All that the player cannot take.
    pub fixed: BTreeSet<Thing>,
    pub treasures: BTreeSet<Thing>,
}

#[derive(Clone, Copy, Debug)]
pub struct Door {
    pub rooms: [Thing; 2],
    pub is_locked: bool,
    pub key: Option<Thing>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct VariableDeclaration {
    pub initial: Thing,
    /// An unsaved variable has no initial value. It is the engine's, or else a local.
    pub saved: bool,
    /// It holds the number of one of its own values, and not a thing.
    pub is_choice: bool,
}

/// Each list gives the words of meaning 1, then those of meaning 2, and so on. The meaning past
/// the last is an unknown word, and the verb past that is the restore word.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// With none, every letter counts.
    pub word_length: Option<u8>,
    pub verbs: Vec<Vec<String>>,
    pub nouns: Vec<Vec<String>>,
    pub restore_word: String,
    pub echoes_lower_case: bool,
}

/// The engine's `Grammar` says what these mean. The verb list gives the roles, and the noun list
/// the names.
#[derive(Clone, Debug)]
pub struct Grammar {
    /// Each with its action.
    pub lines: Vec<(Vec<Token>, u8)>,
    pub last_verb: Role,
    pub first_adverb: Role,
    pub first_meta: u8,
    pub slots: Vec<Slot>,
    pub thing_names: Vec<Vec<u8>>,
    pub first_plural: u8,
    pub it: Variable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Word(Role),
    Slot(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub filter: RoutineId,
    pub takes_many: bool,
    pub is_second: bool,
}

/// How an author knows a rule or a routine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub heading: String,
    /// A file and a line, or else what kind of routine it is.
    pub place: String,
}

#[derive(Clone, Debug, Default)]
pub struct Routine {
    pub name: String,
    pub parameter: Option<Variable>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoutineId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable(pub usize);

/// `HERE` is saved. The others are the engine's, in its order; a flat world has only two.
impl Variable {
    pub const HERE: Variable = Variable(0);
    pub const VERB: Variable = Variable(1);
    pub const WORD: Variable = Variable(2);
    pub const NOUN: Variable = Variable(3);
    pub const SECOND: Variable = Variable(4);
    pub const ACTOR: Variable = Variable(5);
    pub const DIRECTION: Variable = Variable(6);
    pub const ADVERB: Variable = Variable(7);
}

/// Names a `Block` within the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Number {
    Fixed(usize),
    /// The one whose place is this property of the thing.
    Of(Operand, Thing),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// This property of the thing, taken as a number.
    Measure(Operand, Thing),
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
    Within(Operand, Value),
    InSight(Operand),
    Visible(Operand),
    Reachable(Operand),
    HasTrait(Value, Trait),
    HasState(Value, State),
    Flag(Flag),
    Chance(u8),
    Equals(Number, Amount),
    AtMost(Number, Amount),
    Word(Operand),
    WordMatched,
    /// Calls the routine, and is true if it ends in `Stop`.
    Stops(Call),
    PerformStops(Variable),
    /// Names the ways out, and is true if there were any.
    SaysExits(Operand),
    /// Prints the text for the thing, and is true if it has one.
    SaysFor(Operand, Vec<(Thing, String)>),
    Saves,
    Restores,
    Undoes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Set,
    Add,
    Subtract,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Among {
    Contents(Value),
    /// However deep.
    Inside(Value),
    Exits(Value),
    Everything,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    If(Test, Vec<Step>, Vec<Step>),
    Each(Variable, Among, Vec<Step>),
    Block(BlockId, Vec<Step>),
    Leave(BlockId),
    Call(Call),
    Stop,
    Return,
    Halt,
    Assign(Variable, Value),
    Move(Operand, Value),
    Swap(Operand, Value),
    Go(Operand),
    SetFlag(Flag, bool),
    SetState(Value, State, bool),
    Calculate(Number, Arithmetic, Amount),
    Exchange(Number, Number),
    Roll(Number),
    Say(String),
    SayName(Operand),
    SayContents(Operand),
    SayNumber(Number),
    Echo,
    BeginPanel,
    BeginStatus,
    EndPanel,
    Pause,
    Restart,
}

impl Model {
    pub fn first_thing(&self) -> usize {
        self.names.len() - self.places.len()
    }

    /// A local is given a value before each use, by the routine that uses it.
    pub fn is_local(&self, variable: Variable) -> bool {
        let last_of_engine = if self.nested { Variable::ADVERB } else { Variable::WORD };
        variable > last_of_engine && !self.variables[variable.0].saved
    }

    pub fn add_routine(&mut self, name: &str, steps: Vec<Step>) -> RoutineId {
        self.routines.push(Routine { name: name.into(), parameter: None, steps });
        RoutineId(self.routines.len() - 1)
    }

    pub fn add_variable(&mut self, initial: Thing, saved: bool) -> Variable {
        self.variables.push(VariableDeclaration { initial, saved, is_choice: false });
        Variable(self.variables.len() - 1)
    }

    pub fn add_number(&mut self, initial: i16) -> Number {
        self.numbers.push(initial);
        Number::Fixed(self.numbers.len() - 1)
    }
}

impl Number {
    /// How an instruction names a fixed number: by the offset of its two bytes.
    pub fn place(self) -> u8 {
        if let Number::Fixed(index) = self { index as u8 * 2 } else { 0 }
    }
}

impl Value {
    pub fn of(owner: Operand, property: Thing) -> Value {
        Value::Property(Box::new(owner.into()), property.into())
    }
}

impl Test {
    pub const ALWAYS: Test = Test::All(Vec::new());
    pub const NEVER: Test = Test::Any(Vec::new());

    pub fn constant(holds: bool) -> Test {
        if holds { Test::ALWAYS } else { Test::NEVER }
    }
}

impl Step {
    /// Whether nothing after these steps can run.
    pub fn leave(steps: &[Step]) -> bool {
        steps.iter().any(|step| match step {
            Step::Stop | Step::Return | Step::Halt | Step::Leave(_) => true,
            Step::If(_, then, otherwise) => Step::leave(then) && Step::leave(otherwise),
            _ => false,
        })
    }

    /// Whether any of the steps, however deep, is the one wanted.
    pub fn any(steps: &[Step], wanted: &impl Fn(&Step) -> bool) -> bool {
        let mut found = false;
        Step::each(steps, &mut |step| found |= wanted(step));
        found
    }

    /// Visits each step, however deep.
    pub fn each(steps: &[Step], visit: &mut impl FnMut(&Step)) {
        for step in steps {
            visit(step);
            match step {
                Step::If(_, then, otherwise) => {
                    [then, otherwise].iter().for_each(|it| Step::each(it, visit))
                }
                Step::Each(_, _, body) | Step::Block(_, body) => Step::each(body, visit),
                _ => {}
            }
        }
    }

    /// Calls the routine, and stops if it does.
    pub fn relay(call: Call) -> Step {
        Step::when(Test::Stops(call), vec![Step::Stop])
    }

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
            _ if self == Test::ALWAYS => Test::NEVER,
            _ if self == Test::NEVER => Test::ALWAYS,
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
