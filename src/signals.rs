//! Ctrl-C, a closed terminal and the like. Such a signal ends the program at once, unless it is
//! held because there is a file to finish or a terminal to put right.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// The number of the signal that has come, or 0.
static HELD: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn listen() -> io::Result<()> {
    #[cfg(unix)]
    {
        // A file that grows past `ulimit -f` is then an error like a full disk.
        flag::register(libc::SIGXFSZ, Arc::default())?;
        listen_for(libc::SIGHUP)?;
    }
    TERM_SIGNALS.iter().copied().try_for_each(listen_for)
}

fn listen_for(signal: c_int) -> io::Result<()> {
    #[cfg(unix)]
    if is_ignored(signal) {
        return Ok(());
    }
    flag::register_usize(signal, Arc::clone(&HELD), signal as usize)?;
    flag::register_conditional_default(signal, Arc::clone(&ENDS_AT_ONCE)).map(drop)
}

/// As SIGHUP is under `nohup`.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// From now on, the caller must ask whether one [`has_come`].
pub fn hold() {
    ENDS_AT_ONCE.store(false, SeqCst);
}

pub fn hold_during<T>(work: impl FnOnce() -> T) -> T {
    let was_free = ENDS_AT_ONCE.swap(false, SeqCst);
    let outcome = work();
    if was_free {
        release();
    }
    outcome
}

pub fn has_come() -> bool {
    HELD.load(SeqCst) != 0
}

/// Lets any that has come end the program, so that the shell learns why it ended.
pub fn release() {
    ENDS_AT_ONCE.store(true, SeqCst);
    if has_come() {
        // This fails only for a signal that it does not know.
        let _ = low_level::emulate_default_handler(HELD.load(SeqCst) as c_int);
    }
}
