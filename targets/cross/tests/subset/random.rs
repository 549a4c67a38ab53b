//! Random programs must do the same after the optimiser as before it.

use crate::{assert_compiled, compile, interpret, optimised};
use fastrand::Rng;
use rushlight_cross::optimise::Pass;

const FUNCTIONS: usize = 5;

struct Writer {
    random: Rng,
    /// A function calls only those with lower numbers.
    function: usize,
    loops: usize,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    /// Expands a template, in which a capital after `$` stands for a random part.
    fn fill(&mut self, choices: &[&'static str], depth: u8) -> String {
        let mut pieces = self.pick(choices).split('$');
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
        match kind {
            "K" => {
                self.pick(&["0u8", "1u8", "2u8", "3u8", "8u8", "127u8", "200u8", "255u8"]).into()
            }
            "P" => self.fill(
                &["a", "b", "c", "self.x", "self.y", "self.cells[usize::from($B % 4) + 2]"],
                depth,
            ),
            "B" if is_leaf => self.fill(&["$K", "$P", "a", "b", "self.port.input()"], 0),
            "B" => self.fill(BYTES, depth),
            "W" if is_leaf => self.fill(&["w", "self.z", "256u16", "65535u16", "u16::from($B)"], 0),
            "W" => self.fill(WORDS, depth),
            "C" if is_leaf => {
                self.fill(&["f", "true", "false", "($B < $B)", "(a == $K)", "(b > $K)"], 0)
            }
            "C" => self.fill(CONDITIONS, depth),
            "O" if self.function == 0 => self.fill(&["$C.then_some($B)"], depth),
            "O" => {
                let callee = self.random.usize(..self.function);
                format!("self.f{callee}{}", self.fill(&["($B, $W)", "($K, w)"], depth))
            }
            "S" if is_leaf => self.fill(SIMPLE, 3),
            "S" => (0..self.random.u8(1..4)).map(|_| self.fill(COMPOUND, depth)).collect(),
            "L" => {
                self.loops += 1;
                let body = self.part("S", depth);
                self.loops -= 1;
                body
            }
            _ if self.loops > 0 => self.pick(&["break;", "continue;"]).into(),
            _ => self.fill(&["return None;", "return Some($B);"], 1),
        }
    }
}

const BYTES: &[&str] = &[
    "$B.wrapping_add($B)",
    "$B.wrapping_sub($K)",
    "$B.wrapping_mul($K)",
    "($B & $B)",
    "($B | $K)",
    "($B ^ $B)",
    "($B >> 2)",
    "($B / 3)",
    "($W as u8)",
    "$B.min($B)",
    "u8::from($C)",
    "(if $C { $B } else { $K })",
    "$O.unwrap_or($B)",
    "$O?",
    "TABLE[usize::from($B % 4)]",
];

const WORDS: &[&str] = &[
    "$W.wrapping_add($W)",
    "$W.wrapping_sub(3)",
    "(u16::from($B) + 200)",
    "($W & $W)",
    "($W << 1)",
    "($W >> 8)",
    "($W % 5)",
    "u16::from_le_bytes([$B, $B])",
    "(if $C { $W } else { 7 })",
];

const CONDITIONS: &[&str] = &[
    "($C && $C)",
    "($C || $C)",
    "(!$C)",
    "($B != $K)",
    "($B <= $B)",
    "($W >= $W)",
    "$O.is_some()",
    "(if $C { $C } else { false })",
];

const SIMPLE: &[&str] = &[
    "$P = $B;",
    "$P = $P;",
    "$P ^= $B;",
    "a = a.wrapping_add(1);",
    "w = $W;",
    "self.z = $W;",
    "f = $C;",
    "self.port.output($B);",
    "self.port.output(c);",
    "self.port.word($W);",
    "$O;",
];

const COMPOUND: &[&str] = &[
    "$S",
    "$S $S",
    "if $C { $S }",
    "if $C { $S } else { $S }",
    "if $C { $S $J }",
    "if $C { $J }",
    "if let Some(mut b) = $O && $C { $S }",
    "{ let mut c = $B; $S }",
    "for mut a in 0..$B % 4 { $L }",
    "for n in 1..3u16 { w ^= n; $L }",
    "for mut b in (1..=$B % 3).rev() { $L }",
    "match $B % 4 { 0 => { $S } 1 | 2 if $C => { $S } 2 => { $J } _ => { $S } }",
    "match TABLE[usize::from($B & 3)] { 1 => { $S } 4 => { $S } 5 => { $S } _ => {} }",
];

fn program(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), function: 0, loops: 0 };
    let mut text = String::from(
        "const TABLE: [u8; 4] = [5, 1, 5, 9];
         struct Program<P> { port: P, x: u8, y: u8, z: u16, cells: [u8; 6] }
         impl<P: Port> Program<P> {\n",
    );
    for function in 0..FUNCTIONS {
        writer.function = function;
        let depth = writer.random.u8(1..5);
        text += &format!(
            "fn f{function}(&mut self, mut a: u8, mut w: u16) -> Option<u8> {{
                let (mut b, mut c, mut f) = (1u8, a, false); {} }}\n",
            writer.fill(&["$S Some($B)", "$S $O", "$S $S Some(b ^ c)"], depth)
        );
    }
    text + "fn run(&mut self) { for n in 0..6u8 {
        let result = self.f4(self.port.input(), 300).or(self.f3(n, self.z));
        self.port.output(result.unwrap_or(self.x));
    } } }"
}

#[test]
fn the_optimiser_changes_no_output() {
    let programs = std::env::var("RANDOM_PROGRAMS").map_or(150, |count| count.parse().unwrap());
    for seed in 0..programs {
        let text = program(seed);
        let plain = compile(&text, &[]).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let small = optimised(&plain, &Pass::ALL);
        let mut random = Rng::with_seed(seed);
        let inputs: Vec<_> = (0..2000).map(|_| random.u8(..) >> (random.u8(..2) * 6)).collect();
        let [before, after] = [&plain, &small].map(|program| interpret(program, &[], &inputs));
        assert!(before == after, "seed {seed}\n{text}\n{small}");
    }
}

#[test]
fn both_processors_give_the_interpreter_s_output() {
    let programs = std::env::var("RANDOM_PROGRAMS").map_or(40, |count| count.parse().unwrap());
    for seed in 0..programs {
        let small = optimised(&compile(&program(seed), &[]).unwrap(), &Pass::ALL);
        let mut random = Rng::with_seed(seed);
        let inputs: Vec<_> = (0..2000).map(|_| random.u8(..) >> (random.u8(..2) * 6)).collect();
        assert_compiled(&small, &inputs, &interpret(&small, &[], &inputs), &format!("seed {seed}"));
    }
}
