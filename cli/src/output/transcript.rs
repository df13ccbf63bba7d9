//! What a command would have printed, kept for a program that calls it as a function.

use std::cell::RefCell;

use serde::Serialize;
use serde_json::Value;

#[derive(Default, Serialize)]
pub struct Transcript {
    /// As `--json` prints it.
    pub result: Value,
    /// The same in words.
    pub text: String,
    pub warnings: Vec<String>,
}

thread_local! {
    static KEPT: RefCell<Option<Transcript>> = const { RefCell::new(None) };
}

impl Transcript {
    /// Does some work, during which this thread prints no result and no warning.
    pub fn of<T>(work: impl FnOnce() -> T) -> (Self, T) {
        let outer = KEPT.replace(Some(Self::default()));
        let outcome = work();
        (KEPT.replace(outer).unwrap_or_default(), outcome)
    }

    pub(super) fn is_kept() -> bool {
        KEPT.with_borrow(Option::is_some)
    }

    pub(super) fn add(entry: impl FnOnce(&mut Self)) {
        KEPT.with_borrow_mut(|kept| kept.as_mut().map(entry));
    }
}
