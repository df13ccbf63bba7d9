//! Keeps panics on their own side of the boundary.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::abi::{Sink, Trouble};

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
    static PANIC_REPORT: Cell<Option<String>> = const { Cell::new(None) };
}

/// The payload of an unwind that is no bug in Rust's sense: the component gave up on purpose.
struct GaveUp(String);

/// Ends the hook or the saving of a state that is running, for this reason.
#[cold]
pub fn give_up(reason: String) -> ! {
    panic::resume_unwind(Box::new(GaveUp(reason)))
}

/// Runs `work`, and turns an unwind into a description of it.
#[inline(always)]
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, (Trouble, String)> {
    static HOOK: Once = Once::new();
    HOOK.call_once(report_instead_of_printing);
    let outer = GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(outer);
    outcome.map_err(described)
}

/// Stops an unwind out of a context's method short of an interpreter's frames. The reason is empty
/// if the host has its own.
#[inline(always)]
pub fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    guarded(work).map_err(|(_, reason)| reason)
}

#[cold]
fn described(payload: Box<dyn std::any::Any + Send>) -> (Trouble, String) {
    match payload.downcast::<GaveUp>() {
        Ok(gave_up) => (Trouble::ERROR, gave_up.0),
        Err(_) => (Trouble::PANIC, PANIC_REPORT.take().unwrap_or_else(|| "no message".into())),
    }
}

/// Runs `work`, and writes why it failed or panicked to the sink.
pub(crate) fn reporting_to<T>(sink: &Sink, work: impl FnOnce() -> Result<T, String>) -> Option<T> {
    let outcome = guarded(work).unwrap_or_else(|(_, message)| Err(message));
    outcome.inspect_err(|message| sink.write(message.as_bytes())).ok()
}

/// Each shared library has a panic hook of its own. Outside a guard, the earlier hook still runs.
fn report_instead_of_printing() {
    // The hook cannot be changed during an unwind, when a world may be dropping its states.
    if std::thread::panicking() {
        return;
    }
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !GUARDED.get() {
            return earlier(info);
        }
        let mut report = info.payload_as_str().unwrap_or("no message").to_owned();
        if let Some(location) = info.location() {
            report += &format!(" ({location})");
        }
        let backtrace = std::backtrace::Backtrace::capture();
        if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
            report += &format!("\n{backtrace}");
        }
        PANIC_REPORT.set(Some(report));
    }));
}
