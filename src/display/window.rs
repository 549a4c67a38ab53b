//! The machine in a window.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use minifb::{InputCallback, Key, ScaleMode, Window, WindowOptions};

use super::picture::{Picture, USUAL_SIZE};
use super::{ENTER, ESCAPE, FRAME, RUB_OUT};
use crate::session::Session;
use crate::signals;

/// minifb does not say when a covered window comes back into view.
const REPAINT: Duration = Duration::from_millis(500);

enum Input {
    Key(char),
    Leave,
}

/// Hears each key in order. Polling once a frame would lose the quick ones.
struct Keyboard {
    inputs: Sender<Input>,
    /// The left key and the right. macOS reports both whenever either changes.
    is_control_down: Rc<Cell<[bool; 2]>>,
}

impl Keyboard {
    fn send(&self, input: Input) {
        // This fails only once the window is closing.
        let _ = self.inputs.send(input);
    }
}

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        // Tools that type for the user send a line feed, which has no `Key`.
        if let Some(character) = char::from_u32(code).filter(|&it| !it.is_control() || it == ENTER)
        {
            self.send(Input::Key(character));
        }
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        match key {
            Key::LeftCtrl => self.is_control_down.update(|[_, right]| [is_down, right]),
            Key::RightCtrl => self.is_control_down.update(|[left, _]| [left, is_down]),
            _ if !is_down => {}
            Key::Q if self.is_control_down.get().contains(&true) => self.send(Input::Leave),
            Key::Enter | Key::NumPadEnter => self.send(Input::Key(ENTER)),
            Key::Backspace | Key::Delete | Key::Left => self.send(Input::Key(RUB_OUT)),
            Key::Escape => self.send(Input::Key(ESCAPE)),
            _ => {}
        }
    }
}

/// `None` if there is no display.
pub fn open(title: &str) -> Option<Window> {
    let options =
        WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
    Window::new(title, USUAL_SIZE.0, USUAL_SIZE.1, options).ok()
}

pub fn run(mut window: Window, session: &mut Session) -> Result<()> {
    let (sender, inputs) = mpsc::channel();
    let is_control_down = Rc::new(Cell::new([false; 2]));
    let keyboard = Keyboard { inputs: sender, is_control_down: Rc::clone(&is_control_down) };
    window.set_input_callback(Box::new(keyboard));
    window.set_target_fps(0);
    let mut had_focus = false;
    let mut drawn = None;
    // One for each phase of a flashing cursor, so that an idle window draws nothing anew.
    let mut pictures: [Option<Picture>; 2] = Default::default();
    let mut painted: Option<(bool, Instant)> = None;
    signals::hold();
    while window.is_open() && !signals::has_come() {
        let frame_began = Instant::now();
        // Ctrl may come up in another window, and then a plain Q must not end the game.
        if std::mem::replace(&mut had_focus, window.is_active()) && !had_focus {
            is_control_down.set([false; 2]);
        }
        for input in inputs.try_iter() {
            match input {
                Input::Key(key) => session.press(key),
                Input::Leave => return Ok(()),
            }
        }
        session.keep_pace()?;

        let wanted = (session.view(), window.get_size());
        // On Windows, minifb repaints from the last picture, which must outlive a minimised spell.
        let is_hidden = wanted.1.0 * wanted.1.1 == 0;
        if !is_hidden && drawn.as_ref() != Some(&wanted) {
            (pictures, painted) = Default::default();
        }
        let (view, size) = drawn.insert(wanted);
        let flash = view.flashes() && session.is_flash_on();
        let is_current = painted.is_some_and(|(was, at)| was == flash && at.elapsed() < REPAINT);
        if is_current || is_hidden {
            window.update();
        } else {
            let draw = || Picture::draw(view, flash, *size);
            let picture = pictures[usize::from(flash)].get_or_insert_with(draw);
            window.update_with_buffer(&picture.pixels, picture.width, picture.height)?;
            painted = Some((flash, frame_began));
        }
        thread::sleep(FRAME.saturating_sub(frame_began.elapsed()));
    }
    Ok(())
}
