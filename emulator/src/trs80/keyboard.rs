//! The key matrix. Each of the low eight address bits selects a row, and a closed key reads as 1.
//!
//! Contacts bounce as they close and as they open, and the next key goes down before the last is
//! up, as under a quick typist's fingers. Enter alone goes down cleanly, so that the time of a
//! turn is the same here as on emulators without bounce.

use crate::Model;
use crate::typist::{ENTER, Typist};

/// Seven rows of eight keys: the last has Enter, Clear, Break, up, down, left, right and space.
const PLAIN: &[u8; 56] =
    b"@ABCDEFGHIJKLMNOPQRSTUVWXYZ\0\0\0\0\x000123456789:;,-./\r\x0c\x1b\0\0\x08\t ";
/// The rows of digits and punctuation, with Shift.
const SHIFTED: &[u8; 16] = b"\0!\"#$%&'()*+<=>?";
const FIRST_SHIFTED: usize = 32;
const SHIFT_ROW: u8 = 0x80;

// All in milliseconds.
const BOUNCE: u64 = 5;
const HOLD: u64 = 40;
const OVERLAP: u64 = 15;

pub fn key_for(code: u8) -> Option<u8> {
    let key = code.to_ascii_uppercase();
    (key != 0 && (PLAIN.contains(&key) || SHIFTED.contains(&key))).then_some(key)
}

#[derive(Clone, Copy)]
struct Press {
    key: u8,
    /// The number of its switch in the matrix.
    switch: usize,
    down: u64,
    /// Settled once the program has seen the key.
    up: Option<u64>,
}

impl Press {
    fn new(key: u8, down: u64) -> Press {
        let find = |keys: &[u8]| keys.iter().position(|&other| other == key);
        let switch = find(PLAIN).or_else(|| Some(FIRST_SHIFTED + find(SHIFTED)?));
        Press { key, switch: switch.expect("only keys from `key_for` are queued"), down, up: None }
    }

    fn is_in(self, rows: u8) -> bool {
        rows >> (self.switch / 8) & 1 == 1
    }

    /// Whether a typist could have the other key down with this one.
    fn can_overlap(self, other: u8) -> bool {
        let is_simple = |key: u8| key != ENTER && !SHIFTED.contains(&key);
        other != self.key && is_simple(other) && is_simple(self.key)
    }
}

#[derive(Clone)]
pub struct Keyboard {
    millisecond: u64,
    current: Option<Press>,
    previous: Option<Press>,
}

impl Keyboard {
    pub fn new(model: Model) -> Keyboard {
        Keyboard { millisecond: model.milliseconds(1), current: None, previous: None }
    }

    pub fn read(&mut self, rows: u8, now: u64, typist: &mut Typist) -> u8 {
        self.move_fingers(now, typist);
        if let Some(press) = self.current.as_mut().filter(|press| press.up.is_none())
            && press.is_in(rows)
        {
            let bounce = if press.key == ENTER { 0 } else { BOUNCE };
            let alone = self.previous.and_then(|previous| previous.up).unwrap_or(0).max(now);
            press.up = Some(alone + (bounce + HOLD) * self.millisecond);
            typist.note_seen(press.key, now);
        }
        let presses = [self.previous, self.current].into_iter().flatten();
        presses.fold(0, |bits, press| bits | self.bits(press, rows, now))
    }

    fn move_fingers(&mut self, now: u64, typist: &mut Typist) {
        if let Some(mut press) = self.current
            && let Some(up) = press.up.filter(|&up| up <= now)
        {
            let is_listening = typist.has_polled_for(OVERLAP * self.millisecond);
            let next = typist.take_key_if(|key| is_listening && press.can_overlap(key));
            match next {
                Some(_) => press.up = Some(now + OVERLAP * self.millisecond),
                None => typist.note_released(up + BOUNCE * self.millisecond),
            }
            (self.previous, self.current) = (Some(press), next.map(|key| Press::new(key, now)));
        }
        if self.current.is_none() {
            self.current = typist.due_key().map(|key| Press::new(key, now));
        }
    }

    fn bits(&self, press: Press, rows: u8, now: u64) -> u8 {
        // A contact springs back in every other millisecond while it bounces.
        let springs_back = |moved: u64| {
            let elapsed = (now - moved) / self.millisecond;
            elapsed < BOUNCE && elapsed % 2 == 1
        };
        let is_closed = match press.up {
            Some(up) if now >= up + BOUNCE * self.millisecond => return 0,
            Some(up) if now >= up => springs_back(up),
            _ => press.key == ENTER || !springs_back(press.down),
        };
        let shift = rows & SHIFT_ROW != 0 && SHIFTED.contains(&press.key);
        u8::from(is_closed && press.is_in(rows)) << (press.switch % 8) | u8::from(shift)
    }
}
