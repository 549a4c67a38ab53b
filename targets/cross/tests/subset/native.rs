//! Shapes that only the back ends care about: long switches, words, pointers and many arguments.

use crate::common::PORT;
use crate::{assert_compiled, compile, interpret, optimised};
use fastrand::Rng;
use rushlight_cross::optimise::Pass;

/// `#` stands for a random byte.
const ARMS: &[&str] = &[
    "self.port.output(#);",
    "self.port.word(self.total);",
    "self.total = self.total.wrapping_mul(#).wrapping_add(self.port.input_word());",
    "self.total = self.total / (self.port.input_word() | 1) ^ self.total % (# + 1);",
    "self.total = (self.total << (op & 15)) | (self.total >> (self.port.input() & 15));",
    "self.total = self.total.swap_bytes().wrapping_sub(u16::from(op));",
    "self.total = self.total.wrapping_sub(1);",
    "self.total = self.words[usize::from(op & 3)].wrapping_sub(self.total);",
    "self.words[usize::from(self.port.input() & 3)] = self.total;",
    "self.long[usize::from(self.total % 300)] ^= op;",
    "self.long[usize::from(op) + 40] = self.long[usize::from(self.total & 255)].wrapping_add(#);",
    "self.port.output(self.long[usize::from(op)].wrapping_sub(self.long[#]));",
    "self.port.flag(self.words[1] > self.total || self.words[2] == self.total);",
    "self.mix(op, #, self.total, self.long[#]);",
    "let byte = self.port.input(); self.mix(byte, op, self.words[0], op ^ byte);",
    "fill(&mut self.long[..9], op); self.port.all(&self.long[..5]);",
    "fill(&mut self.long[200..], #); self.port.all(&self.long[298..]);",
    "if self.port.input() == # { return; }",
    "",
];

fn interpreter_loop(random: &mut Rng) -> String {
    let (first, count, stride) = (random.u8(..20), random.u8(3..100), random.u8(1..3));
    let mut arms = String::new();
    for number in (0..count).map(|arm| first + arm * stride) {
        let mut statement =
            || ARMS[random.usize(..ARMS.len())].replace('#', &random.u8(..).to_string());
        arms += &format!("{number} => {{ {} {} }}\n", statement(), statement());
    }
    format!(
        "struct Program<P> {{ port: P, total: u16, words: [u16; 4], long: [u8; 300] }}
         fn fill(bytes: &mut [u8], with: u8) {{ for byte in bytes {{ *byte ^= with; }} }}
         impl<P: Port> Program<P> {{
             fn mix(&mut self, a: u8, b: u8, word: u16, c: u8) {{
                 self.port.output(a.wrapping_sub(b));
                 self.total = word.wrapping_add(u16::from(c & a));
             }}
             fn step(&mut self) {{ loop {{
                 let op = self.port.input();
                 match op {{ {arms} 255 => return, _ => self.port.output(op) }}
             }} }}
             fn run(&mut self) {{ loop {{ self.step(); self.port.word(self.total); self.step(); }} }}
         }}"
    )
}

/// A sum may equal the address of a device, so it must not be read from.
#[test]
fn adding_reads_no_memory() {
    let text = "struct Program<P> { port: P }
        impl<P: Port> Program<P> { fn run(&mut self) { for _ in 0..2u8 {
            let word = self.port.input_word();
            let byte = self.port.input();
            self.port.word(word + u16::from(byte));
        } } }";
    let program = optimised(&compile(text, &[]).unwrap(), &Pass::ALL);
    let [low, high] = PORT.to_le_bytes();
    assert_compiled(&program, &[low, high, 0, 1, 2, 3], &[low, high, 4, 2], "a sum");
}

#[test]
fn interpreter_loops_run_alike_on_both_processors() {
    let programs = std::env::var("RANDOM_PROGRAMS").map_or(10, |count| count.parse().unwrap());
    for seed in 0..programs {
        let mut random = Rng::with_seed(seed);
        let program = optimised(&compile(&interpreter_loop(&mut random), &[]).unwrap(), &Pass::ALL);
        let inputs: Vec<_> = (0..1000).map(|_| random.u8(..) >> random.u8(..3)).collect();
        assert_compiled(
            &program,
            &inputs,
            &interpret(&program, &[], &inputs),
            &format!("seed {seed}"),
        );
    }
}
