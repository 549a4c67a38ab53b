//! Puts off Ctrl-C, a closed terminal and the like, until a recording is safe.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

/// The number of the signal that has come, or 0.
#[derive(Default)]
pub struct Signals(Arc<AtomicUsize>);

impl Signals {
    pub fn hold(&self) -> io::Result<()> {
        let hold = |signal| flag::register_usize(signal, Arc::clone(&self.0), signal as usize);
        #[cfg(unix)]
        hold(signal_hook::consts::SIGHUP)?;
        TERM_SIGNALS.iter().try_for_each(|&signal| hold(signal).map(drop))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed) != 0
    }

    /// Lets it end the program, from which a shell knows to put the terminal right.
    pub fn release(&self) -> io::Result<()> {
        match self.0.load(Ordering::Relaxed) {
            0 => Ok(()),
            signal => low_level::emulate_default_handler(signal as i32),
        }
    }
}
