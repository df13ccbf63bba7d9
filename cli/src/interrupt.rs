//! Ctrl-C, and the other signals that ask a command to stop.

use std::cell::Cell;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::failure::INTERRUPTED;

static INTERRUPT: AtomicBool = AtomicBool::new(false);

thread_local! {
    static POLL: Cell<Option<fn() -> bool>> = const { Cell::new(None) };
}

/// Does some work for a program that handles signals itself, if it gives a way to ask about them.
pub fn polling<T>(is_interrupted: Option<fn() -> bool>, work: impl FnOnce() -> T) -> T {
    let outer = POLL.replace(is_interrupted);
    let outcome = work();
    POLL.set(outer);
    outcome
}

/// From now on the first signal asks the command to stop. A second ends one that is stuck, after
/// `save_work` has run.
pub fn catch_interrupts(save_work: impl Fn() + Send + Sync + 'static) -> io::Result<()> {
    if POLL.get().is_some() {
        return Ok(());
    }
    let on_signal = Arc::new(move || {
        if INTERRUPT.swap(true, Ordering::Relaxed) {
            save_work();
            std::process::exit(INTERRUPTED.into());
        }
    });
    #[cfg(unix)]
    catch_termination(on_signal.clone())?;
    ctrlc::set_handler(move || on_signal()).map_err(io::Error::other)
}

pub fn is_interrupted() -> bool {
    POLL.get().map_or_else(|| INTERRUPT.load(Ordering::Relaxed), |poll| poll())
}

/// A signal that the caller has set to be ignored, as `nohup` does, stays so.
#[cfg(unix)]
fn catch_termination(on_signal: Arc<impl Fn() + Send + Sync + 'static>) -> io::Result<()> {
    let wanted = [libc::SIGTERM, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    std::thread::Builder::new().spawn(move || {
        for _ in signals.forever() {
            on_signal();
        }
    })?;
    Ok(())
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call reads a signal's action")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid action, and with no new action the call only writes the current one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
