//! Writes random programs in the subset. rustc accepts each, and none overflows or runs for long.
//!
//! In a template, a capital after `$` stands for a random part. `Writer::part` lists them.

use fastrand::Rng;

/// The first functions are free, and the rest are methods.
const FREE_FUNCTIONS: usize = 2;
const FUNCTIONS: usize = 5;
const DEEPEST_LOOP: usize = 2;

const DECLARATIONS: &str = "
use crate::port::Port;

const TABLE: [u8; 4] = [5, 1, 5, 9];
const WIDE_TABLE: [i16; 4] = [-300, 0, 255, 32767];
const KINDS: [Kind; 4] = [Kind::Oak, Kind::Ash, Kind::Yew, Kind::Ash];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind { #[default] Ash, Elm, Oak, Yew }

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Pair { small: u8, large: u16 }

impl Pair {
    fn mixed(self, other: u8) -> Pair {
        Pair { small: self.large as u8 ^ other, large: self.large.wrapping_add(u16::from(self.small)) }
    }
    fn bump(&mut self, by: u8) { self.small = self.small.wrapping_add(by); }
}

fn total(bytes: &[u8]) -> u16 {
    let mut sum = 0u16;
    for &byte in bytes { sum += u16::from(byte); }
    sum
}

#[derive(Default)]
pub struct Program<P> {
    pub port: P, x: u8, y: u8, z: u16, signed: i16, kind: Kind, pair: Pair, maybe: Option<u8>,
    chosen: Option<Kind>, cells: [u8; 6], words: [u16; 4], pairs: [Pair; 3],
}
";

const RUN: &str = "
pub fn run(&mut self) {
    self.cells = [1, 2, 3, 4, 5, 6];
    self.words = [700; 4];
    self.pairs = [Pair { small: 9, large: 999 }; 3];
    for n in 0..5u8 {
        let (first, second) = (self.port.input(), self.port.input_word());
        let result = self.f4(first, second).or(self.f3(n, self.z));
        self.port.output(result.unwrap_or(self.x));
        self.port.word(self.z ^ self.signed as u16 ^ self.pair.large);
    }
    self.port.all(&self.cells);
    for &word in &self.words { self.port.word(word); }
    for pair in &self.pairs { self.port.word(pair.large ^ u16::from(pair.small)); }
}
";

const LOCALS: &str =
    "let (mut b, mut c, mut f, mut i, mut k) = (1u8, a, false, w as i16, Kind::Elm);
    let (mut p, mut row) = (Pair { small: a, large: 3 }, [a, 0, 7]);";

/// Each list has a template to a line.
type Templates = &'static str;

const CONSTANTS: Templates = "0u8\n1u8\n2u8\n3u8\n8u8\n127u8\n128u8\n200u8\n255u8";
const WORD_CONSTANTS: Templates = "0u16\n1u16\n255u16\n256u16\n1000u16\n32768u16\n65535u16";
const SIGNED_CONSTANTS: Templates = "0i16\n1i16\n(-1i16)\n(-129i16)\n300i16\ni16::MIN\ni16::MAX";

const BYTE_PLACES: Templates = "a
    b
    c
    p.small
    row[usize::from($B % 3)]
    self.x
    self.y
    self.pair.small
    self.cells[usize::from($B % 4) + 2]
    self.pairs[usize::from($B % 3)].small";

const WORD_PLACES: Templates = "w
    w
    p.large
    self.z
    self.words[usize::from($W & 3)]
    self.pairs[usize::from($B % 3)].large";

const BYTES: Templates = "$B.wrapping_add($B)
    $B.wrapping_sub($B)
    $B.wrapping_sub($K)
    $B.wrapping_mul($B)
    $B.saturating_add($B)
    $B.rotate_left(3)
    ($B & $B)
    ($B | $K)
    ($B ^ $B)
    (!$B)
    ($B >> 2)
    ($B << ($B & 7))
    ($B / 3)
    ($B % ($B | 1))
    ($W as u8)
    (($W >> 8) as u8)
    ($I as u8)
    ($E as u8)
    $B.min($B)
    u8::from($C)
    (if $C { $B } else { $K })
    (match $E { Kind::Ash => $B, Kind::Elm | Kind::Yew => $K, Kind::Oak => $B })
    $O.unwrap_or($B)
    $O.map_or($K, |it| it ^ a)
    $O?
    $R.small
    TABLE[usize::from($B % 4)]";

const WORDS: Templates = "$W.wrapping_add($W)
    $W.wrapping_sub($W)
    $W.wrapping_add($L)
    $W.wrapping_mul($W)
    $W.saturating_sub($W)
    $W.swap_bytes()
    (u16::from($B) + 200)
    (u16::from($B) * u16::from($B))
    ($W & $W)
    ($W ^ $L)
    ($W | $W)
    ($W << 1)
    ($W >> 8)
    ($W >> ($B & 15))
    ($W % 5)
    ($W / ($W | 1))
    ($I as u16)
    $I.unsigned_abs()
    $R.large
    u16::from_le_bytes([$B, $B])
    total(&row)
    ({ let n = usize::from($B % 6); total(&self.cells[n..]) })
    (if $C { $W } else { $L })
    ('value: { if $C { break 'value $W; } $W })";

const SIGNED: Templates = "$I.wrapping_add($I)
    $I.wrapping_sub($I)
    $I.wrapping_mul($M)
    $I.wrapping_neg()
    $I.saturating_add($I)
    $I.max($I)
    ($I / -3)
    ($I / 4)
    ($I % (i16::from($B) + 1))
    ($I >> 1)
    ($I >> ($B & 15))
    ($I & $I)
    (i16::from($B) - 128)
    ($W as i16)
    WIDE_TABLE[usize::from($B & 3)]";

const CONDITIONS: Templates = "($C && $C)
    ($C || $C)
    ($C ^ $C)
    (!$C)
    ($B != $K)
    ($B <= $B)
    ($W >= $W)
    ($W == $W)
    ($W < $L)
    ($I < $I)
    ($I >= $M)
    ($I > $M)
    ($E == Kind::Oak)
    ($R == Pair { small: 1, large: 3 })
    matches!($B, 1..=9 | 200..)
    matches!($I, -200..=5)
    $O.is_some()
    $O.is_some_and(|it| it > b)
    (if $C { $C } else { false })";

const KINDS: Templates = "k
    Kind::Ash
    Kind::Yew
    self.kind
    self.chosen.unwrap_or(Kind::Elm)
    KINDS[usize::from($B & 3)]
    (if $C { Kind::Oak } else { k })";

const PAIRS: Templates = "p
    self.pair
    self.pairs[usize::from($B % 3)]
    (Pair { small: $B, large: $W })
    (Pair { small: $B, ..p })
    p.mixed($B)";

const OPTIONS: Templates = "$C.then_some($B)
    $B.checked_add($B)
    $B.checked_sub($K)
    self.maybe
    self.maybe.take()
    self.cells.get(usize::from(a)).copied()";

const SIMPLE: Templates = "$P = $B;
    $P = $P;
    $P ^= $B;
    a = a.wrapping_add(1);
    $Q = $W;
    $Q |= $W;
    i = $I;
    self.signed = $I;
    f = $C;
    k = $E;
    self.kind = $E;
    self.chosen = $C.then_some($E);
    self.maybe = $O;
    p = $R;
    self.pair = $R;
    self.pairs[usize::from($B % 3)] = $R;
    (a, b) = (b, $B);
    p.bump(c);
    self.pairs[usize::from(b & 1)].bump(a);
    self.cells.swap(usize::from(a & 3), 5);
    self.cells.copy_within(1..4, usize::from(b % 3));
    { let out = $B; self.port.output(out); }
    { let out = $W; self.port.word(out); }
    { let out = $I; self.port.word(out as u16); }
    { let out = $C; self.port.flag(out); }
    self.port.output(c);
    $O;";

const COMPOUND: Templates = "$S
    $S $S
    if $C { $S }
    if $C { $S } else { $S }
    if $C { $S $J }
    if $C { $J }
    if let Some(mut b) = $O && $C { $S }
    { let Some(mut c) = $O else { $J }; $S }
    { let mut c = $B; $S }
    match $B % 4 { 0 => { $S } 1 | 2 if $C => { $S } 2 => { $J } _ => { $S } }
    match $B & 7 { 0 => b = 3, 1 => { $S } 2 => c = a, 3 => f = !f, 4 => { $J } 6 => w = 9, _ => {} }
    match $W { 0 => { $S } 1..=255 => { $S } 256 | 65535 => { $J } _ => {} }
    match $E { Kind::Ash => { $S } Kind::Elm => { $J } Kind::Oak => { $S } Kind::Yew => {} }
    match ($O, $C) { (Some(mut a), true) => { $S } (None, _) => { $S } _ => {} }
    match TABLE[usize::from($B & 3)] { 1 => { $S } 4 => { $S } 5 => { $S } _ => {} }";

/// `$N` is the loop's label, and `$Y` its body.
const LOOPS: Templates = "$N: for mut a in 0..$B % 4 { $Y }
    $N: for n in 254..257u16 { w ^= n; $Y }
    $N: for mut i in -2..$I % 2 { $Y }
    $N: for mut b in (1..=$B % 3).rev() { $Y }
    $N: for mut c in 253..=255u8 { $Y }
    $N: for (n, &item) in TABLE.iter().enumerate() { row[n % 3] ^= item; $Y }
    $N: for mut c in row { $Y }
    { let mut left = $B & 3; $N: while left > 0 { left -= 1; $Y } }
    { let mut n = 0u8; $N: loop { n += 1; if n > 2 { break; } $Y } }
    { let mut n = 0u8; b = loop { n += 1; if n > 2 || $C { break $B; } }; }";

struct Writer {
    random: Rng,
    /// A function calls only those with lower numbers.
    function: usize,
    loops: usize,
}

impl Writer {
    fn fill(&mut self, templates: Templates, depth: u8) -> String {
        let has_self = self.function >= FREE_FUNCTIONS;
        let choices: Vec<_> =
            templates.lines().filter(|line| has_self || !line.contains("self.")).collect();
        let mut pieces = choices[self.random.usize(..choices.len())].trim().split('$');
        let mut text = pieces.next().unwrap().to_string();
        for piece in pieces {
            let (kind, rest) = piece.split_at(1);
            text += &self.part(kind, depth.saturating_sub(1));
            text += rest;
        }
        text
    }

    fn part(&mut self, kind: &str, depth: u8) -> String {
        let is_leaf = depth == 0 || self.random.u8(..5) == 0;
        let templates = match kind {
            "K" => CONSTANTS,
            "L" => WORD_CONSTANTS,
            "M" => SIGNED_CONSTANTS,
            "P" => BYTE_PLACES,
            "Q" => WORD_PLACES,
            "E" => KINDS,
            "R" => PAIRS,
            "B" if is_leaf => return self.fill("$K\n$P\na\nb\nself.port.input()", 0),
            "B" => BYTES,
            "W" if is_leaf => return self.fill("$L\n$Q\nw\nu16::from($B)", 0),
            "W" => WORDS,
            "I" if is_leaf => "$M\ni\ni\nself.signed",
            "I" => SIGNED,
            "C" if is_leaf => {
                return self.fill("f\ntrue\nfalse\n($B < $B)\n(a == $K)\n(b > $K)", 0);
            }
            "C" => CONDITIONS,
            "O" => return self.option(depth),
            "S" if is_leaf => return self.fill(SIMPLE, 3) + "\n",
            "S" => return (0..self.random.u8(1..3)).map(|_| self.compound(depth)).collect(),
            "N" => return format!("'loop{}", self.loops),
            "Y" => {
                self.loops += 1;
                let body = self.part("S", depth);
                self.loops -= 1;
                return body;
            }
            "J" if self.loops > 0 => {
                let jump = if self.random.bool() { "break" } else { "continue" };
                return format!("{jump} 'loop{};", self.random.usize(..self.loops));
            }
            "J" => return self.fill("return None;\nreturn Some($B);", 1),
            _ => unreachable!("${kind}"),
        };
        self.fill(templates, depth)
    }

    fn compound(&mut self, depth: u8) -> String {
        let is_loop = self.loops < DEEPEST_LOOP && self.random.u8(..3) == 0;
        self.fill(if is_loop { LOOPS } else { COMPOUND }, depth) + "\n"
    }

    fn option(&mut self, depth: u8) -> String {
        if self.function == 0 || self.loops == DEEPEST_LOOP || self.random.u8(..3) == 0 {
            return self.fill(OPTIONS, depth);
        }
        let callee = self.random.usize(..self.function);
        let arguments = self.fill("($B, $W)\n($K, w)", depth);
        if callee < FREE_FUNCTIONS {
            return format!("f{callee}{arguments}");
        }
        // The arguments may borrow `self` too.
        format!("({{ let (a, w) = {arguments}; self.f{callee}(a, w) }})")
    }

    fn function(&mut self, number: usize) -> String {
        self.function = number;
        let (receiver, deepest) =
            if number < FREE_FUNCTIONS { ("", 3) } else { ("&mut self, ", 4) };
        let depth = self.random.u8(2..=deepest);
        let body = self.fill("$S Some($B)\n$S $O\n$S $S Some(b ^ c ^ (w ^ i as u16) as u8)", depth);
        format!(
            "fn f{number}({receiver}mut a: u8, mut w: u16) -> Option<u8> {{\n{LOCALS}\n{body}\n}}\n"
        )
    }
}

pub fn program(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), function: 0, loops: 0 };
    let [free, methods] = [0..FREE_FUNCTIONS, FREE_FUNCTIONS..FUNCTIONS]
        .map(|numbers| numbers.map(|number| writer.function(number)).collect::<String>());
    format!("{DECLARATIONS}{free}impl<P: Port> Program<P> {{\n{methods}{RUN}}}\n")
}
