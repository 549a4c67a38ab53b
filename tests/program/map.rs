//! `rushlight map`, judged by the geometry and the words of what it writes.

use std::collections::BTreeSet;
use std::fmt::Write;

use roxmltree::{Document, Node};

use crate::support::Folder;

type Point = (i32, i32);

const COMPASS: [(&str, &str, Point); 8] = [
    ("north", "N", (0, -1)),
    ("south", "S", (0, 1)),
    ("east", "E", (1, 0)),
    ("west", "W", (-1, 0)),
    ("northeast", "NE", (1, -1)),
    ("southwest", "SW", (-1, 1)),
    ("northwest", "NW", (-1, -1)),
    ("southeast", "SE", (1, 1)),
];

/// A room or a label.
#[derive(Debug)]
struct Frame {
    corners: [Point; 2],
    /// All its lines of text, joined by spaces.
    text: String,
    title: String,
}

#[derive(Debug)]
struct Line {
    points: Vec<Point>,
    /// "Hall, N: to Yard", for each end that has a way.
    ways: Vec<String>,
    labels: Vec<Frame>,
    is_dashed: bool,
    has_arrow: bool,
}

struct Drawing {
    rooms: Vec<Frame>,
    lines: Vec<Line>,
}

fn within<'a, 'b>(node: Node<'a, 'b>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.descendants().filter(move |it| it.has_tag_name(tag))
}

fn classed<'a, 'b>(node: Node<'a, 'b>, class: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.descendants().filter(move |it| it.attribute("class") == Some(class))
}

fn texts(node: Node, tag: &'static str) -> String {
    Vec::from_iter(within(node, tag).filter_map(|it| it.text()).map(str::trim)).join(" ")
}

impl Frame {
    fn read(group: Node) -> Frame {
        let rect = within(group, "rect").next().unwrap();
        let [x, y, width, height] = ["x", "y", "width", "height"]
            .map(|name| rect.attribute(name).unwrap().parse::<i32>().unwrap());
        for text in within(group, "text") {
            let baseline: i32 = text.attribute("y").unwrap().parse().unwrap();
            assert!((y + 8..y + height).contains(&baseline), "{text:?} is outside its box");
        }
        let title = texts(group, "title").lines().next().unwrap_or_default().into();
        Frame { corners: [(x, y), (x + width, y + height)], text: texts(group, "text"), title }
    }

    fn centre(&self) -> Point {
        let [a, b] = self.corners;
        ((a.0 + b.0) / 2, (a.1 + b.1) / 2)
    }

    /// A negative margin leaves out the edge.
    fn holds(&self, (x, y): Point, margin: i32) -> bool {
        let [a, b] = self.corners;
        (a.0 - margin..=b.0 + margin).contains(&x) && (a.1 - margin..=b.1 + margin).contains(&y)
    }

    fn overlaps(&self, other: &Frame) -> bool {
        let ([a, b], [c, d]) = (self.corners, other.corners);
        a.0 <= d.0 && c.0 <= b.0 && a.1 <= d.1 && c.1 <= b.1
    }
}

impl Line {
    fn read(group: Node) -> Line {
        let path = within(group, "path").next().unwrap();
        let numbers = path.attribute("d").unwrap().split(' ').filter_map(|it| it.parse().ok());
        Line {
            points: Vec::from_iter(numbers).chunks(2).map(|it| (it[0], it[1])).collect(),
            ways: texts(group, "title").lines().map(String::from).collect(),
            labels: classed(group, "label").map(Frame::read).collect(),
            is_dashed: path.attribute("stroke-dasharray") != Some("none"),
            has_arrow: within(group, "polygon").next().is_some(),
        }
    }

    /// A point every few pixels.
    fn trail(&self) -> impl Iterator<Item = Point> {
        self.points.windows(2).flat_map(|pair| {
            let (a, b) = (pair[0], pair[1]);
            let count = ((b.0 - a.0).abs() + (b.1 - a.1).abs()) / 4 + 1;
            (0..=count)
                .map(move |it| (a.0 + (b.0 - a.0) * it / count, a.1 + (b.1 - a.1) * it / count))
        })
    }

    fn words(&self) -> Vec<&str> {
        self.labels.iter().map(|label| label.text.as_str()).collect()
    }
}

impl Drawing {
    /// Also checks that nothing is drawn over anything else.
    fn of(file: &str, game: impl AsRef<[u8]>) -> Drawing {
        let folder = Folder::with(file, game);
        folder.succeed(&format!("map {file} -o map.svg"));
        let text = String::from_utf8(folder.read("map.svg")).unwrap();
        let page = Document::parse(&text).unwrap();
        let rooms = Vec::from_iter(classed(page.root(), "room").map(Frame::read));
        let lines = Vec::from_iter(classed(page.root(), "link").map(Line::read));
        let frames = Vec::from_iter(rooms.iter().chain(lines.iter().flat_map(|it| &it.labels)));
        for (index, frame) in frames.iter().enumerate() {
            let other = frames[..index].iter().find(|it| it.overlaps(frame));
            assert!(other.is_none(), "{frame:?} overlaps {other:?}");
        }
        for line in &lines {
            let is_own = |frame: &Frame| line.labels.iter().any(|it| std::ptr::eq(it, frame));
            let trail = Vec::from_iter(line.trail());
            for frame in frames.iter().filter(|it| !is_own(it)) {
                assert!(!trail.iter().any(|&it| frame.holds(it, -1)), "{line:?} enters {frame:?}");
            }
        }
        Drawing { rooms, lines }
    }

    #[track_caller]
    fn room(&self, name: &str) -> &Frame {
        self.rooms.iter().find(|room| room.title == name).expect(name)
    }

    /// The line that touches both rooms.
    fn line(&self, one: &str, other: &str) -> Option<&Line> {
        let rooms = [one, other].map(|name| self.room(name));
        self.lines.iter().find(|line| {
            let ends = [line.points[0], line.points[line.points.len() - 1]];
            rooms.iter().all(|room| ends.iter().any(|&it| room.holds(it, 0)))
        })
    }

    /// Whether a reader could tell that this word leads from the one room to the other.
    fn shows(&self, from: &str, word: &str, to: &str) -> bool {
        let room = self.room(from);
        let Some(line) = self.line(from, to).filter(|_| from != to) else {
            let goal = if from == to { "back here".into() } else { format!("to {to}") };
            let text = format!("{} ", room.text);
            let Some((before, _)) = text.split_once(&format!(": {goal} ")) else { return false };
            return before.rsplit(':').next().unwrap().split([' ', ',']).any(|it| it == word);
        };
        let leaves = |pair: &[Point]| {
            let heading = ((pair[1].0 - pair[0].0).signum(), (pair[1].1 - pair[0].1).signum());
            room.holds(pair[0], 0) && COMPASS.iter().any(|it| it.1 == word && it.2 == heading)
        };
        let last = line.points.len() - 1;
        leaves(&line.points)
            || leaves(&[line.points[last], line.points[last - 1]])
            || line.words().iter().any(|it| it.split(", ").any(|it| it == word))
    }
}

/// Each exit is a room, a direction's name and a room.
fn story(rooms: usize, exits: &[(usize, &str, usize)]) -> String {
    let mut story = String::new();
    for room in 0..rooms {
        writeln!(story, "room r{room} \"R{room}\"").unwrap();
        for (_, direction, to) in exits.iter().filter(|it| it.0 == room) {
            writeln!(story, "  {direction} to r{to}").unwrap();
        }
    }
    story
}

#[test]
fn a_consistent_grid_is_drawn_true() {
    for seed in 0..4 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut cells = Vec::from_iter((0..5).flat_map(|x| (0..4).map(move |y| (x, y))));
        dice.shuffle(&mut cells);
        cells.truncate(16);
        let mut exits = Vec::new();
        // With one diagonal only, no two lines need cross. A line may span an empty cell.
        for (from, cell) in cells.iter().enumerate() {
            for way in [0, 2, 4] {
                let step = COMPASS[way].2;
                let at = |far| {
                    cells
                        .iter()
                        .position(|&it| it == (cell.0 + far * step.0, cell.1 + far * step.1))
                };
                let to = at(1).or(at(2).filter(|_| way == 2));
                if let Some(to) = to.filter(|_| dice.u8(..4) > 0) {
                    exits.extend([(from, way, to), (to, way + 1, from)]);
                }
            }
        }
        let named = Vec::from_iter(exits.iter().map(|it| (it.0, COMPASS[it.1].0, it.2)));
        let drawing = Drawing::of("grid.story", story(cells.len(), &named));
        for (from, way, to) in exits {
            let [from, to] = [from, to].map(|it| format!("R{it}"));
            let (a, b) = (drawing.room(&from).centre(), drawing.room(&to).centre());
            let bearing = ((b.0 - a.0).signum(), (b.1 - a.1).signum());
            assert_eq!(bearing, COMPASS[way].2, "seed {seed}, {from} to {to}");
            assert_eq!(drawing.line(&from, &to).map(|it| it.points.len()), Some(2), "seed {seed}");
        }
    }
}

#[test]
fn every_exit_of_a_random_map_is_shown() {
    let others = ["up", "down", "in", "out"].map(|it| (it, it));
    let directions = Vec::from_iter(COMPASS.iter().map(|it| (it.0, it.1)).chain(others));
    for (seed, rooms, percent) in [(1, 1, 100), (2, 3, 100), (3, 12, 15), (4, 25, 30), (5, 242, 90)]
    {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut exits = Vec::new();
        for (from, way) in (0..rooms).flat_map(|room| directions.iter().map(move |it| (room, it))) {
            if dice.u8(..100) < percent {
                exits.push((from, way, dice.usize(..rooms)));
            }
        }
        let named = Vec::from_iter(exits.iter().map(|it| (it.0, it.1.0, it.2)));
        let drawing = Drawing::of("random.story", story(rooms, &named));
        assert_eq!(drawing.rooms.len(), rooms);
        for &(from, (_, word), to) in &exits {
            let is_shown = drawing.shows(&format!("R{from}"), word, &format!("R{to}"));
            assert!(is_shown, "seed {seed}: R{from}, {word} to R{to}");
        }
        let pairs = BTreeSet::from_iter(exits.iter().map(|it| (it.0, it.2)));
        for &(from, to) in pairs.iter().filter(|it| it.0 != it.1) {
            if let Some(line) = drawing.line(&format!("R{from}"), &format!("R{to}")) {
                assert_eq!(line.has_arrow, !pairs.contains(&(to, from)), "{line:?}");
            }
        }
    }
}

const CASTLE: &str = r#"
include treasures
flag lowered
room hall "Hall"
  east to bridge and back when lowered else "It is up."
  south to yard
  up to attic and back
  thing chest "chest"
    container, fixed
    thing ruby "ruby"
      for_finding 5
  scenery lever "lever"
    instead of pull:
      now lowered
      move player to pit
  thing key "iron key"
    carried by player
room bridge "Bridge"
  scenery boat "boat"
    leads to island
  person troll "troll"
room yard "Yard"
  west to hall
  south to yard
room attic "Attic"
  dark when not lowered
room vault "Vault"
  dark
room pit "Pit"
  every turn, 50%: move player to cave
room cave "Cave"
  instead of go north when lowered: move player to grotto
room grotto "Grotto"
room island "Island"
door gate "gate"
  from hall north to vault
  locked with key
door flap "flap"
  from vault west to cave
action "xyzzy": move player to attic
"#;

#[test]
fn a_story_shows_its_doors_conditions_passages_and_things() {
    let drawing = Drawing::of("castle.story", CASTLE);
    for (from, to, words, is_dashed, has_arrow) in [
        ("Hall", "Vault", &["gate, locked with iron key"][..], false, false),
        ("Vault", "Cave", &["flap"], false, false),
        ("Hall", "Bridge", &["when lowered"], false, false),
        ("Hall", "Yard", &["S", "W"], false, false),
        ("Hall", "Attic", &["up", "down"], true, false),
        ("Hall", "Pit", &["PULL LEVER"], true, true),
        ("Pit", "Cave", &["an event"], true, true),
        ("Cave", "Grotto", &["by a rule"], false, true),
        ("Bridge", "Island", &["ENTER BOAT"], true, true),
    ] {
        let line = drawing.line(from, to).expect(to);
        assert_eq!(
            (&line.words()[..], line.is_dashed, line.has_arrow),
            (words, is_dashed, has_arrow)
        );
    }
    assert_eq!(drawing.line("Hall", "Pit").unwrap().ways, ["Hall, PULL LEVER: to Pit"]);
    for (room, text) in [
        ("Hall", "Hall START chest └ ★ ruby lever"),
        ("Bridge", "Bridge boat ● troll"),
        ("Yard", "Yard S: back here"),
        ("Vault", "Vault dark"),
        ("Attic", "Attic dark when not lowered Reached by XYZZY"),
    ] {
        assert_eq!(drawing.room(room).text, text);
    }
    assert!(drawing.room("Attic").centre().1 < drawing.room("Hall").centre().1);
}

/// GO HOLLOW, beside a tree that cannot be taken, leads into the night, which ends in the glade.
const WOOD_DAT: &str = r#"0 1 1 7 4 6 1 1 3 -1 0 1
157 2 40 0 0 0 8156 0
100 24 0 0 0 0 8550 0
"AUT" "ANY" "GO" "NOR" "*CLI" "SOU" "." "EAS" "." "WES" "." "UP" "." "DOW" "." "HOL"
0 0 0 0 0 0 ""
0 0 0 0 0 0 "sunny glade"
0 0 3 0 1 0 "maze"
3 0 0 2 0 0 "maze"
0 0 0 0 0 0 ""
""
"Hollow tree" 1
"*Gold COIN*/COI/" 3
"" ""
1 1 0
"#;

#[test]
fn a_dat_game_shows_what_its_rules_do() {
    let drawing = Drawing::of("wood.dat", WOOD_DAT);
    assert_eq!(drawing.line("Sunny glade", "Maze #1").unwrap().words(), ["GO HOLLOW", "up"]);
    let texts = Vec::from_iter(drawing.rooms.iter().map(|room| room.text.as_str()));
    let expected = [
        "Sunny glade START Hollow tree",
        "Maze #1 dark",
        "Maze #2 dark ★ Gold COIN N: back here",
        "Unnamed Reached by dying",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn names_stay_text() {
    let name = r#"</text><a x='1'>&lt;\" -->"#;
    let long = "W".repeat(300);
    let game = format!(
        "title \"{name}\"\nroom a \"{name}\"\nroom b \"{long}\"\ndoor d \"{name}\"\n  from a up to b\n"
    );
    let plain = name.replace(r#"\""#, "\"");
    let drawing = Drawing::of("odd.story", &game);
    assert_eq!(drawing.rooms[0].title, plain);
    assert_eq!(drawing.lines[0].words()[2].replace(' ', ""), plain.replace(' ', ""));
    // A W is the widest letter, at nearly the font's size.
    assert!(drawing.rooms[1].text.split(' ').all(|line| line.chars().count() * 13 < 164));

    let folder = Folder::with("a&b.dat", WOOD_DAT.replace("sunny glade", "`x` &lt;"));
    folder.succeed("map a&b.dat -o map.dot");
    let dot = String::from_utf8(folder.read("map.dot")).unwrap();
    assert!(dot.contains(r#"label="a&amp;b""#), "{dot}");
    assert!(dot.contains(r#"room0 [label="\"x\" &amp;lt;\n(start)"#), "{dot}");
    assert!(dot.contains(r#"room0 -> room1 [dir=none, style=dashed"#), "{dot}");
}

#[test]
fn the_usual_file_replaces_only_a_map() {
    let folder = Folder::with("cloak.svg", "<svg>cover art</svg>");
    folder.refuse("map cloak", 1, "cloak.svg exists and is not one of these maps");
    assert_eq!(folder.read("cloak.svg"), b"<svg>cover art</svg>");
    folder.refuse("map cloak -o cloak.png", 2, "must end in .svg or .dot");
    folder.refuse("map missing.story", 1, "cannot read missing.story");
    folder.succeed("map cloak -o cloak.svg");
    assert_eq!(folder.succeed("map cloak").output, "Wrote cloak.svg: 3 rooms.\n");
}

#[test]
fn the_manual_has_the_flagships_map() {
    let folder = Folder::default();
    folder.succeed("map dawn");
    let drawn = String::from_utf8(folder.read("dawn.svg")).unwrap();
    let is_same = drawn.lines().eq(include_str!("../../docs/dawn.svg").lines());
    assert!(is_same, "to refresh it: cargo run -- map dawn -o docs/dawn.svg");
}
