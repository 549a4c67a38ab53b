//! Changes to an input that leave most of it sound.

use std::fs;
use std::sync::LazyLock;

use fastrand::Rng;

const SIGNS: [&str; 17] =
    ["\"", "[", "]", ":", ",", "\n", "\n  ", "\t", "(", "|", "\\", "é", "”", "漢", "-", "0", ">"];
const EDGES: [i64; 14] =
    [-32769, -1, 0, 1, 127, 128, 150, 255, 256, 999, 32767, 65536, u32::MAX as i64, i64::MAX];

/// The dictionary: each phrase that the language's manual sets as code, and each word of one.
static KEYWORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let pages = ["docs/language.md", "docs/classic.md", "docs/testing.md"];
    let text = pages.map(|page| fs::read_to_string(page).unwrap()).concat();
    let phrases = text.lines().flat_map(|line| line.split('`').skip(1).step_by(2));
    let words = phrases.flat_map(|phrase| phrase.split(' ').chain([phrase]));
    words.filter(|it| !it.contains(char::is_uppercase)).map(|it| format!("{it} ")).collect()
});

/// Moves, drops or adds a few words or lines, or changes a few numbers.
pub fn text(input: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut text = String::from_utf8_lossy(input).into_owned();
    for _ in 0..random.choice([1, 1, 2, 3]).unwrap() {
        text = match random.u8(..4) {
            0 => number(&text, random),
            1 => pieces(&text, &['\n'], random),
            _ => pieces(&text, &[' ', '\n', '"'], random),
        };
    }
    text.into()
}

fn pieces(text: &str, ends: &[char], random: &mut Rng) -> String {
    let mut pieces = Vec::from_iter(text.split_inclusive(ends).chain([""]));
    let [here, there] = [(); 2].map(|()| random.usize(..pieces.len()));
    match random.u8(..8) {
        0 => pieces.swap(here, there),
        1 => pieces[here] = pieces[there],
        2 => pieces.insert(here, pieces[there]),
        3 => pieces[here] = "",
        4 => pieces[here..].iter_mut().take(random.usize(..30)).for_each(|it| *it = ""),
        5 => pieces[here] = random.choice(&*KEYWORDS).unwrap(),
        6 => pieces.insert(here, random.choice(&*KEYWORDS).unwrap()),
        _ => pieces.insert(here, random.choice(SIGNS).unwrap()),
    }
    pieces.concat()
}

fn number(text: &str, random: &mut Rng) -> String {
    let is_digit = |it: char| it.is_ascii_digit();
    let digits = Vec::from_iter(text.match_indices(is_digit).map(|(at, _)| at));
    let (before, after) = text.split_at(random.choice(digits).unwrap_or(0));
    let choices = [random.i64(0..20), random.i64(0..16_000), EDGES[random.usize(..EDGES.len())]];
    let number = random.choice(choices).unwrap();
    format!("{}{number}{}", before.trim_end_matches(is_digit), after.trim_start_matches(is_digit))
}
