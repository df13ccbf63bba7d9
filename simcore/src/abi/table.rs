//! What a plugin library exports.

use std::ffi::c_void;

use super::call::Call;
use super::slice::{Sink, Slice, Text};

/// Counts additions to version 1 of the ABI. A host loads plugins of its own revision or lower.
pub(crate) const REVISION: u32 = 1;

/// The components of one plugin crate, as [`export_plugin!`](crate::export_plugin) lists them.
///
/// A library exports it as the data symbol `dunlin_plugin_v1_` followed by its crate's name.
#[repr(C)]
pub struct PluginTable {
    pub(crate) size: usize,
    pub(crate) revision: u32,
    pub(crate) components: Slice<'static, &'static ComponentTable>,
}

impl PluginTable {
    #[doc(hidden)]
    pub const fn new(components: &'static [&'static ComponentTable]) -> Self {
        Self { size: size_of::<Self>(), revision: REVISION, components: Slice::new(components) }
    }
}

/// Which trait a component implements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct KindCode(u32);

impl KindCode {
    pub const AGENT: Self = Self(0);
    pub const OBJECTIVE: Self = Self(1);
    pub const COMMUNICATION: Self = Self(2);
    pub const ENVIRONMENT: Self = Self(3);
}

/// One algorithm, objective or model with its type erased.
#[doc(hidden)]
#[repr(C)]
pub struct ComponentTable {
    pub(crate) size: usize,
    pub(crate) kind: KindCode,
    pub(crate) name: Text<'static>,
    pub(crate) doc: Text<'static>,
    /// Writes a JSON object with the parameters' schema and the component's declarations, or
    /// writes the reason and returns false.
    pub(crate) describe: unsafe extern "C" fn(out: &Sink) -> bool,
    /// Makes an instance from parameters in JSON, or writes the reason and returns null.
    pub(crate) create: unsafe extern "C" fn(params: Text, error: &Sink) -> *mut c_void,
    pub(crate) destroy: unsafe extern "C" fn(instance: *mut c_void),
    /// Returns false after reporting to [`Host::fail`](super::Host::fail).
    pub(crate) run: unsafe extern "C" fn(instance: *const c_void, call: &Call) -> bool,
    pub(crate) state: &'static ValueTable,
    pub(crate) message: &'static ValueTable,
    /// Frees an answer of the `PREPARE` or the `PRECOMPUTE` hook.
    pub(crate) release: unsafe extern "C" fn(prepared: *mut c_void),
    /// Since revision 1. Initialises a state from the bytes that a lower `state_version` saved, or
    /// writes the reason and returns false. It may be null.
    pub(crate) migrate: Option<
        unsafe extern "C" fn(
            instance: *const c_void,
            version: u32,
            value: *mut u8,
            bytes: Slice<u8>,
            error: &Sink,
        ) -> bool,
    >,
}

/// A type whose values the host stores, and may move to another address or thread.
#[repr(C)]
pub(crate) struct ValueTable {
    /// The size of one value: a multiple of `align`.
    pub stride: usize,
    pub align: usize,
    /// Null if a value owns nothing.
    pub drop: Option<unsafe extern "C" fn(value: *mut u8)>,
    /// Writes the value's bytes, or writes the reason and returns false.
    pub save: unsafe extern "C" fn(value: *const u8, out: &Sink) -> bool,
    /// Initialises a value from its bytes, or writes the reason and returns false.
    pub load: unsafe extern "C" fn(value: *mut u8, bytes: Slice<u8>, error: &Sink) -> bool,
}
