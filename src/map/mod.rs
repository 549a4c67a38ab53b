//! A game's map. `read` finds the rooms and the ways between them, `grid` gives each room a cell,
//! `sheet` turns the cells into boxes and lines, and `svg` draws those. `dot` needs only the first.

mod card;
mod dot;
mod geometry;
mod grid;
mod label;
mod legend;
mod read;
mod route;
mod shapes;
mod sheet;
mod svg;
mod text;

pub use self::svg::svg;
pub use dot::dot;
pub use read::read;

/// Is in every file that we write, so that we know which we may replace unasked.
pub const SIGNATURE: &str = "Drawn by rushlight map";

pub struct Map {
    pub title: String,
    pub rooms: Vec<Room>,
    /// At most one for each pair of rooms.
    pub links: Vec<Link>,
    /// What the player starts with.
    pub carried: Vec<String>,
}

#[derive(Default)]
pub struct Room {
    pub name: String,
    /// Short enough for a stub, and unlike any other room's.
    pub short_name: String,
    pub is_start: bool,
    /// Such as "dark when player has cloak".
    pub darkness: Option<String>,
    pub things: Vec<Item>,
    /// The ways that lead straight back here.
    pub loops: Vec<Way>,
    /// What brings the player here from no room in particular.
    pub arrivals: Vec<String>,
}

pub struct Item {
    pub name: String,
    pub kind: ItemKind,
    /// How many things it is inside.
    pub depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    Thing,
    Scenery,
    Person,
    Treasure,
}

/// All the ways between two rooms.
pub struct Link {
    pub rooms: [usize; 2],
    /// From each of the rooms, with the way that the line stands for first. Only the second list
    /// may be empty.
    pub ways: [Vec<Way>; 2],
}

#[derive(Clone, PartialEq, Eq)]
pub struct Way {
    pub heading: Heading,
    /// "NW", "down" or "CLIMB TREE".
    pub word: String,
    pub gate: Option<Gate>,
}

/// A step on the grid. North is up, so its `y` is -1.
pub type Step = (i32, i32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading {
    Compass(Step),
    Up,
    Down,
    In,
    Out,
    /// A rule moves the player.
    Rule,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Gate {
    pub kind: GateKind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GateKind {
    Door,
    LockedDoor,
    Condition,
}

impl Map {
    pub fn room_count(&self) -> String {
        crate::wording::count(self.rooms.len(), "room")
    }
}

impl Heading {
    pub fn compass(self) -> Option<Step> {
        if let Heading::Compass(step) = self { Some(step) } else { None }
    }

    pub fn opposite(self) -> Option<Heading> {
        Some(match self {
            Heading::Compass((x, y)) => Heading::Compass((-x, -y)),
            Heading::Up => Heading::Down,
            Heading::Down => Heading::Up,
            Heading::In => Heading::Out,
            Heading::Out => Heading::In,
            Heading::Rule => return None,
        })
    }
}

impl Item {
    /// With the signs of its place and its kind.
    pub fn marked_name(&self) -> String {
        let sign = match self.kind {
            ItemKind::Person => "● ",
            ItemKind::Treasure => "★ ",
            ItemKind::Thing | ItemKind::Scenery => "",
        };
        format!("{}{sign}{}", if self.depth > 0 { "└ " } else { "" }, self.name)
    }
}

impl Link {
    pub fn heading(&self, end: usize) -> Option<Heading> {
        self.ways[end].first().map(|way| way.heading)
    }

    pub fn compass(&self, end: usize) -> Option<Step> {
        self.heading(end)?.compass()
    }

    pub fn is_one_way(&self) -> bool {
        self.ways[1].is_empty()
    }

    /// The way back is the opposite of the way there.
    pub fn is_mutual(&self) -> bool {
        !self.is_one_way() && self.ways[0][0].heading.opposite() == self.heading(1)
    }

    /// The lower it is, the more the link says about where its rooms lie.
    pub fn rank(&self) -> u8 {
        match (self.compass(0), self.compass(1), self.is_mutual()) {
            (Some(_), _, true) => 0,
            (None, _, true) => 1,
            (Some(_), None, false) => 2,
            (None, _, false) if !self.is_one_way() => 2,
            (Some(_), Some(_), false) => 3,
            (None, _, false) if !self.is_leap() => 4,
            (None, _, false) => 5,
        }
    }

    /// A rule that goes one way, such as a magic word, says least about where rooms lie.
    pub fn is_leap(&self) -> bool {
        self.is_one_way() && self.style() == Heading::Rule
    }

    /// The gate that all the ways share.
    pub fn gate(&self) -> Option<&Gate> {
        let gate = self.ways[0][0].gate.as_ref();
        gate.filter(|_| self.ways.iter().flatten().all(|way| way.gate.as_ref() == gate))
    }

    /// What to type at one end, with any gate that is not the whole link's.
    pub fn words(&self, end: usize) -> String {
        words(&self.ways[end], self.gate().is_none())
    }

    /// The heading that decides how the line looks.
    pub fn style(&self) -> Heading {
        self.ways[0][0].heading.max(self.heading(1).unwrap_or(self.ways[0][0].heading))
    }
}

pub fn words(ways: &[Way], with_gates: bool) -> String {
    let word = |way: &Way| match &way.gate {
        Some(gate) if with_gates => format!("{} ({})", way.word, gate.text),
        _ => way.word.clone(),
    };
    Vec::from_iter(ways.iter().map(word)).join(", ")
}
