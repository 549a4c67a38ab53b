//! Arrays, tables and slices.

use super::port::Port;
use core::ops::{Index, IndexMut};

const SIZE: usize = 2 * 6;
const SQUARES: [u16; 4] = [0, 100, 400, 900];
const GREETING: &[u8] = b"hello";
const STEPS: [Step; 5] = [Step::Add, Step::Halve, Step::Add, Step::Show, Step::Flip];

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Show,
    Add,
    Halve,
    Flip,
    Clear,
}

#[derive(Clone, Copy)]
struct Room(u8);

struct PerRoom<T, const N: usize>([T; N]);

impl<T: Copy + Default, const N: usize> Default for PerRoom<T, N> {
    fn default() -> Self {
        PerRoom([T::default(); N])
    }
}

impl<T, const N: usize> Index<Room> for PerRoom<T, N> {
    type Output = T;

    fn index(&self, room: Room) -> &T {
        &self.0[usize::from(room.0) - 1]
    }
}

impl<T, const N: usize> IndexMut<Room> for PerRoom<T, N> {
    fn index_mut(&mut self, room: Room) -> &mut Self::Output {
        &mut self.0[usize::from(room.0) - 1]
    }
}

#[derive(Default)]
pub struct Program<P> {
    pub port: P,
    bytes: [u8; SIZE],
    other: [u8; SIZE],
    visits: PerRoom<u16, 4>,
    big: PerRoom<u8, 400>,
    pairs: [(u8, u16); 3],
    value: u8,
}

fn trimmed(mut text: &[u8]) -> &[u8] {
    while !text.is_empty() && text[0] < 128 {
        text = &text[1..];
    }
    text
}

impl<P: Port> Program<P> {
    pub fn run(&mut self) {
        for _ in 0..10u8 {
            for cell in &mut self.bytes {
                *cell = self.port.input();
            }
            let a = self.port.input();
            self.elements(a);
            self.slices(usize::from(a % 5));
            self.loops();
            self.interpret(a % 5);
            self.perform(if a > 128 { Step::Clear } else { STEPS[usize::from(a % 5)] });
        }
    }

    fn elements(&mut self, a: u8) {
        let room = Room(a % 4 + 1);
        self.visits[room] += SQUARES[usize::from(a >> 6)];
        self.port.word(self.visits[room] + self.visits[Room(2)] + SQUARES[3]);
        self.big.0[usize::from(a) + 100] = a;
        self.big[Room(a | 1)] ^= 1;
        self.port.output(self.big.0[usize::from(a) * 3 / 2] ^ self.big[Room(a | 1)]);
        self.port.output(self.bytes[usize::from(a.wrapping_add(2) % 4) + 8]);
        self.pairs[usize::from(a % 3)] = (a, u16::from(a) * 7);
        self.port.word(self.pairs[1].1 + u16::from(self.pairs[usize::from(a % 2)].0));
        let mut local = [a; 5];
        local[usize::from(a % 5)] = 1;
        let [first, .., last] = local;
        self.port.output(first ^ last);
        self.port.all(&local);
    }

    fn slices(&mut self, n: usize) {
        self.other = self.bytes;
        self.port.flag(self.other == self.bytes);
        self.other.copy_within(2..2 + n, 4);
        self.other.copy_within(8.., n);
        self.other[n..n + 2].fill(n as u8);
        self.other.swap(n, 11);
        self.port.all(&self.other);
        self.port.flag(self.other[..n] == self.bytes[..n]);
        self.port.flag(self.other[n..=6].contains(&2));
        self.other[5..][..n].copy_from_slice(&GREETING[..n]);
        self.port.flag(self.other[5..].starts_with(b"he"));
        self.port.all(trimmed(&self.bytes[n..]));
        self.port.all(if n > 2 { b"long" } else { &[1, 2] });
        self.port.output(GREETING.get(n + 2).copied().unwrap_or(b'?'));
        self.other = [0; SIZE];
        self.port.output(self.other[n]);
    }

    fn loops(&mut self) {
        for (position, &byte) in self.bytes[..3].iter().enumerate() {
            self.port.output(byte ^ position as u8);
        }
        for letter in GREETING.iter().rev() {
            self.port.output(*letter);
        }
        for square in SQUARES {
            self.port.word(square);
        }
    }

    fn interpret(&mut self, code: u8) {
        let step = STEPS[usize::from(code)];
        self.port.flag(step == Step::Show);
        match step {
            Step::Show => self.port.output(self.value),
            Step::Add if self.value < 200 => self.value += 50,
            Step::Add | Step::Halve => self.value /= 2,
            Step::Flip => self.value = !self.value,
            Step::Clear => self.value = 0,
        }
    }

    fn perform(&mut self, step: Step) {
        self.port.output(self.value ^ step as u8);
    }
}
