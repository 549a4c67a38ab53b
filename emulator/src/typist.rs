//! Decides when to press the next key, by watching how the program reads the keyboard.
//!
//! Neither machine has a key buffer. A program is waiting when it has polled the keyboard for a
//! while without a break, and only then does a key go down.

use std::collections::VecDeque;

use crate::Model;

pub const ENTER: u8 = b'\r';

/// Longer than a driver takes to trust a released key.
const PAUSE_MILLISECONDS: u64 = 40;

#[derive(Clone)]
pub struct Typist {
    /// Polls that are further apart than this have work between them.
    longest_gap: u64,
    pause: u64,
    queue: VecDeque<u8>,
    /// The first key in the queue goes down whether or not the program is waiting.
    urgent: bool,
    polling_since: u64,
    last_poll: Option<u64>,
    /// When the last key came up, or `None` while it is down.
    released: Option<u64>,
    turn_began: Option<u64>,
    pub last_turn: u64,
}

impl Typist {
    pub fn new(model: Model) -> Typist {
        Typist {
            longest_gap: if model.is_apple() { 3_000 } else { 10_000 },
            pause: model.milliseconds(PAUSE_MILLISECONDS),
            queue: VecDeque::new(),
            urgent: false,
            polling_since: 0,
            last_poll: None,
            released: Some(0),
            turn_began: None,
            last_turn: 0,
        }
    }

    pub fn queue(&mut self, key: u8) {
        self.queue.push_back(key);
    }

    pub fn interrupt_with(&mut self, key: u8) {
        if !std::mem::replace(&mut self.urgent, true) {
            self.queue.push_front(key);
        }
    }

    pub fn note_poll(&mut self, now: u64) {
        if !self.is_polling(now) {
            self.polling_since = now;
        }
        self.last_poll = Some(now);
        if self.is_awaited()
            && let Some(began) = self.turn_began.take()
        {
            self.last_turn = self.polling_since.saturating_sub(began);
        }
    }

    /// The next poll begins a new wait.
    pub fn note_busy(&mut self, now: u64) {
        (self.last_poll, self.polling_since) = (None, now);
    }

    /// The program reads the key for the first time.
    pub fn note_seen(&mut self, key: u8, now: u64) {
        if key == ENTER {
            self.turn_began = Some(now);
        }
    }

    /// During a turn, when the latest run of polls began.
    pub fn polling_in_turn(&self) -> Option<u64> {
        self.turn_began.map(|_| self.polling_since)
    }

    pub fn note_released(&mut self, time: u64) {
        self.released = Some(time);
    }

    fn is_polling(&self, now: u64) -> bool {
        self.last_poll.is_some_and(|poll| now - poll <= self.longest_gap)
    }

    pub fn has_polled_for(&self, cycles: u64) -> bool {
        self.last_poll.is_some_and(|poll| poll >= self.polling_since + cycles)
    }

    /// Whether, at its latest poll, the program was waiting for a key.
    pub fn is_awaited(&self) -> bool {
        let since_release = self.released.zip(self.last_poll);
        self.has_polled_for(self.pause)
            && since_release.is_some_and(|(released, poll)| poll >= released + self.pause)
    }

    pub fn keys_left(&self) -> usize {
        self.queue.len()
    }

    pub fn is_idle(&self, now: u64) -> bool {
        self.queue.is_empty() && self.is_polling(now) && self.is_awaited()
    }

    /// The key to press now, if it is time for one.
    pub fn due_key(&mut self) -> Option<u8> {
        let is_due = self.urgent || self.is_awaited();
        self.take_key_if(|_| is_due)
    }

    pub fn take_key_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let key = self.queue.pop_front_if(|key| wanted(*key))?;
        (self.released, self.urgent) = (None, false);
        Some(key)
    }
}
