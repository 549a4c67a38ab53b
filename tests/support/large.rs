//! Generated stories that are too big for memory: a ring of rooms, with things to look at.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

const NOUNS: &str = "arch barrel beam bell bench bridge brook candle chain chimney cistern cliff \
    cloister column crate curtain ditch dome drain ember fern flagstone forge fountain gallery \
    garden gutter hearth hedge ladder lantern ledge loom mast meadow mirror mosaic orchard oven \
    parapet pillar pond rafter railing roof saddle shelf shutter spire stair statue tapestry \
    terrace thicket tower trough vault vine wagon wheel window workshop";
const ADJECTIVES: &str = "ancient battered blackened brittle broad cold crooked damp dusty faded \
    fragrant gilded glistening hollow humble immense leaning lonely mossy narrow painted pale \
    quiet ragged rotten rusted shallow silent slender smoky splendid steep sunken tangled warm";
const VERBS: &str = "adjoins conceals crowds darkens divides dwarfs encircles faces flanks guards \
    hides overhangs overlooks recalls reflects resembles shades shelters supports touches";
const PLACES: &str = "above across against along among behind beneath beside beyond near within";
const SENTENCES: [&str; 6] = [
    "The A N V the N P it.",
    "P the N, one A N V another.",
    "Someone from X has left the N A and A.",
    "Long ago the people of X built this N, and it still V the A N.",
    "You notice that the N P the N is A, though nothing V it.",
    "Is it the N of X that V every A N here?",
];

pub struct Large {
    pub source: String,
    /// Goes once round the ring, looking at everything, and on through the first few rooms again.
    pub tour: String,
    pub prose: usize,
    pub words: usize,
}

pub fn with_sentences() -> Large {
    generate("", 110, 120, 70_000)
}

pub fn with_two_words() -> Large {
    generate("parser two words\n", 70, 60, 40_000)
}

/// At 100 percent it nears the limits on things and on packed bytes, and its rules nearly fill 48K.
pub fn towards_the_limits(percent: usize) -> Large {
    let [rooms, things, prose, rules] = [120, 120, 65_000, 2_700].map(|it| it * percent / 100);
    let mut story = generate("number count 0 to 5000\n", rooms, things, prose);
    for rule in 0..rules {
        let (thing, count) = (rule % things, rule / things);
        let rule = format!("after examine thing{thing} when count is {count}: add 1 to count\n");
        story.source += &rule;
    }
    story
}

/// Rules stay in memory, so this needs more than 16K even on a disk.
pub fn with_too_many_rules() -> String {
    let rule = |step| format!("every turn:\n{}", format!("  add {step} to count\n").repeat(100));
    let rules = String::from_iter((1..=30).map(rule));
    format!("room hall \"Hall\"\n  \"Bare.\"\nnumber count 0 to 5000\n{rules}")
}

struct Author {
    dice: Rng,
    coined: BTreeSet<String>,
    prose: usize,
}

impl Author {
    fn pick(&mut self, list: &str) -> String {
        self.dice.choice(Vec::from_iter(list.split_whitespace())).unwrap().to_owned()
    }

    fn name(&mut self) -> String {
        let syllable = |_| self.pick("b d f g k l m n p r s t v z") + &self.pick("a e i o u ar en");
        (0..3).map(syllable).collect()
    }

    fn new_word(&mut self) -> String {
        loop {
            let word = self.name();
            if self.coined.insert(word.clone()) {
                return word;
            }
        }
    }

    fn paragraph(&mut self, length: usize) -> String {
        let mut sentences = Vec::new();
        while sentences.join(" ").len() < length {
            let pattern = self.dice.choice(SENTENCES).unwrap();
            let mut sentence = String::new();
            for word in pattern.split(' ') {
                let (slot, mark) = word.split_at(word.trim_end_matches(['.', ',', '?']).len());
                sentence += &match slot {
                    // Made-up words keep it from packing too well.
                    "N" | "A" if self.dice.bool() => self.name(),
                    "N" => self.pick(NOUNS),
                    "A" => self.pick(ADJECTIVES),
                    "V" => self.pick(VERBS),
                    "P" => self.pick(PLACES),
                    "X" => capital(&self.name()),
                    _ => slot.to_owned(),
                };
                sentence += &format!("{mark} ");
            }
            sentences.push(capital(sentence.trim_end()));
        }
        self.prose += sentences.join(" ").len();
        sentences.join(" ")
    }
}

fn capital(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}

fn generate(header: &str, rooms: usize, things: usize, prose: usize) -> Large {
    let mut author = Author { dice: Rng::with_seed(1980), coined: BTreeSet::new(), prose: 0 };
    let mut source = format!("title \"The Ring\"\n{header}start in room0\n");
    let mut visits = Vec::new();
    // A room has twice the prose of a thing.
    let share = prose / (2 * rooms + things);
    for room in 0..rooms {
        let (name, text) = (capital(&author.name()), author.paragraph(2 * share - 20));
        let next = (room + 1) % rooms;
        writeln!(source, "room room{room} \"{name} Court\"\n  \"{text}\"").unwrap();
        writeln!(source, "  east to room{next} and back").unwrap();
        let mut visit = String::new();
        for thing in (room..things).step_by(rooms) {
            let [noun, others @ ..] = [(); 5].map(|()| author.new_word());
            let text = author.paragraph(share - 20);
            writeln!(source, "  thing thing{thing} \"{noun}\", also {}", others.join(", "))
                .unwrap();
            writeln!(source, "    \"{text}\"").unwrap();
            writeln!(visit, "examine {}", others[thing % 4]).unwrap();
        }
        visits.push(visit + "east\n");
    }
    let tour = visits.concat() + &visits[..3].concat();
    Large { source, tour, prose: author.prose, words: author.coined.len() }
}
