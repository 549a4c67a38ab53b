//! Newtypes, flag sets, enums and `Option`.

use super::port::Port;
use core::mem;
use core::num::NonZeroU8;
use core::ops::{BitOr, BitOrAssign};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Thing(NonZeroU8);

impl Thing {
    const LAMP: Thing = Thing(NonZeroU8::new(2).unwrap());

    fn numbered(number: u8) -> Option<Thing> {
        NonZeroU8::new(number).map(Thing)
    }

    fn number(self) -> u8 {
        self.0.get()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Traits(u8);

impl Traits {
    const LIT: Traits = Traits(1 << 0);
    const OPEN: Traits = Traits(1 << 1);
    const BOTH: Traits = Self::LIT.with(Self::OPEN);

    const fn with(self, other: Traits) -> Traits {
        Traits(self.0 | other.0)
    }
}

impl BitOr for Traits {
    type Output = Traits;

    fn bitor(self, other: Self) -> Self::Output {
        self.with(other)
    }
}

impl BitOrAssign for Traits {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Way {
    North,
    South,
    Up = 10,
    Down,
}

impl Way {
    fn from_code(code: u8) -> Option<Self> {
        use Way::*;
        Some(match code % 5 {
            0 => North,
            1 => South,
            2 => Self::Up,
            3 => Way::Down,
            _ => return None,
        })
    }
}

#[derive(Default)]
pub struct Program<P> {
    pub port: P,
    held: Option<Thing>,
    way: Option<Way>,
    count: Option<u8>,
    total: Option<u16>,
    answer: Option<bool>,
    traits: Traits,
}

fn half(number: u8) -> Option<u8> {
    if number.is_multiple_of(2) { Some(number / 2) } else { None }
}

fn combined(a: u8, b: u8) -> Option<u16> {
    Some(u16::from(half(a)?) * 3 + u16::from(Thing::numbered(b % 4)?.number()))
}

impl<P: Port> Program<P> {
    pub fn run(&mut self) {
        for _ in 0..32u8 {
            self.report();
            let (a, b) = (self.port.input(), self.port.input());
            self.things(a, b);
            self.ways(a, b);
            self.numbers(a, b);
        }
    }

    fn report(&mut self) {
        self.port.output(self.held.map_or(0, Thing::number));
        self.port.output(self.way.map_or(99, |way| way as u8));
        self.port.output(self.count.unwrap_or(98));
        self.port.word(self.total.unwrap_or_default());
        self.port.output(match self.answer {
            None => 0,
            Some(false) => 1,
            Some(true) => 2,
        });
    }

    fn things(&mut self, a: u8, b: u8) {
        let thing = Thing::numbered(a % 4);
        self.port.flag(thing == self.held);
        self.port.flag(thing.is_some_and(|thing| thing > Thing::LAMP));
        self.port.output(match thing {
            Some(Thing::LAMP) => 50,
            Some(other) => other.number(),
            None => 51,
        });
        if let Some(old) = mem::replace(&mut self.held, thing)
            && b > 50
            && let Some(new) = thing
        {
            self.port.output(old.number() + new.number());
        }
        self.traits |= Traits(a & 1);
        self.port.output(match mem::take(&mut self.traits) | Traits(b & 2) {
            Traits::BOTH => 1,
            Traits::OPEN => 2,
            Traits(bits) => bits + 3,
        });
    }

    fn ways(&mut self, a: u8, b: u8) {
        self.way = Way::from_code(a);
        self.answer = (b > 80).then_some(a > 128);
        let Some(way) = Way::from_code(b) else { return };
        self.port.flag(self.way == Some(way));
        self.port.flag(way < Way::Up);
        self.port.output(match way {
            Way::North | Way::Down => 1,
            Way::South => 2,
            Way::Up => 3,
        });
    }

    fn numbers(&mut self, a: u8, mut b: u8) {
        self.port.flag(half(a) == half(b));
        self.port.flag(self.count != Some(0));
        self.port.flag(self.count.take().is_none());
        self.count = half(a).and_then(half).or(self.count);
        self.total = combined(a, b);
        b |= 128;
        while let Some(smaller) = half(b) {
            self.port.output(smaller);
            b = smaller;
        }
        if let Some(count) = &mut self.count {
            *count += 1;
        }
    }
}
