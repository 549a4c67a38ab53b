//! Structs, tuples, references, iterators and traits.

use super::port::Port;
use core::mem;

#[derive(Clone, Copy, Default, PartialEq)]
struct Span {
    start: u8,
    end: u16,
}

impl Span {
    const WHOLE: Span = Span { start: 0, end: 1000 };

    fn new(start: u8, length: u8) -> Self {
        Self { start, end: u16::from(start) + u16::from(length) }
    }

    fn length(&self) -> u16 {
        self.end - u16::from(self.start)
    }

    fn grow(&mut self, by: u8) {
        self.start /= 2;
        self.end += u16::from(by);
    }
}

struct Stride(u8);

impl Default for Stride {
    fn default() -> Self {
        Stride(3)
    }
}

trait Source {
    fn draw(&mut self) -> u8;

    fn draw_two(&mut self) -> (u8, u8) {
        (self.draw(), self.draw())
    }
}

#[derive(Default)]
struct Counter(u8);

impl Source for Counter {
    fn draw(&mut self) -> u8 {
        self.0 = self.0.wrapping_add(37);
        self.0
    }
}

#[derive(Default)]
struct Doubled<S> {
    inner: S,
}

impl<S: Source> Source for Doubled<S> {
    fn draw(&mut self) -> u8 {
        self.inner.draw().wrapping_mul(2)
    }
}

struct Upto {
    next: u8,
    end: u8,
}

impl Iterator for Upto {
    type Item = u8;

    fn next(&mut self) -> Option<Self::Item> {
        if self.next == self.end {
            return None;
        }
        let item = self.next;
        self.next += 1;
        Some(item)
    }
}

struct Bits<'a> {
    of: &'a Span,
    mask: u16,
}

impl Iterator for Bits<'_> {
    type Item = u16;

    fn next(&mut self) -> Option<u16> {
        while self.mask != 0 {
            let bit = self.of.end & self.mask;
            self.mask >>= 1;
            if bit != 0 {
                return Some(bit);
            }
        }
        None
    }
}

#[derive(Default)]
pub struct Program<P> {
    pub port: P,
    first: Span,
    second: Span,
    pair: (u8, bool),
    plain: Counter,
    doubled: Doubled<Counter>,
}

fn sort(low: &mut u8, high: &mut u8) {
    if *low > *high {
        mem::swap(low, high);
    }
}

fn sum<S: Source>(source: &mut S) -> u8 {
    let (a, b) = source.draw_two();
    a.wrapping_sub(b / 2)
}

impl<P: Port> Program<P> {
    pub fn run(&mut self) {
        for _ in 0..12u8 {
            let (mut a, mut b) = (self.port.input(), self.port.input());
            self.spans(a, b);
            sort(&mut a, &mut b);
            sort(&mut self.pair.0, &mut a);
            self.port.output(a ^ b.rotate_left(1));
            self.pair = (b, !self.pair.1);
            self.port.flag(self.pair == (255, true));
            self.port.output(sum(&mut self.plain) ^ sum(&mut self.doubled) ^ sum(&mut Counter(a)));
            self.iterate(a % 4);
        }
    }

    fn show(&mut self, Span { start, end }: Span) {
        self.port.output(start);
        self.port.word(end);
    }

    fn spans(&mut self, a: u8, b: u8) {
        let mut local = Span::new(a, b);
        let copy = local;
        let (stride, extra): (Stride, u8) = Default::default();
        local.grow(stride.0 + extra);
        self.second = mem::replace(&mut self.first, local);
        self.first.grow(a);
        self.second.grow(b);
        self.port.word(copy.length() + self.first.length() + Span::WHOLE.length());
        self.port.flag(copy == Span::new(a, 0));
        self.show(if a > b { self.first } else { Span { start: 7, ..self.second } });
        local = Span { start: local.end as u8, end: local.start.into() };
        self.show(local);
        let end = &mut self.second.end;
        *end ^= 0x55;
        self.show(self.second);
    }

    fn iterate(&mut self, end: u8) {
        for number in (Upto { next: 0, end }) {
            if number != 1 {
                self.port.output(number);
            }
        }
        for bit in (Bits { of: &self.first, mask: 0x100 }) {
            self.port.word(bit);
        }
    }
}
