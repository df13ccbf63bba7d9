//! Turns safe trait implementations into the tables of the ABI.
#![allow(unsafe_code)]

mod agent;
mod singleton;
mod values;
#[cfg(feature = "host")]
mod whole_group;

use std::ffi::c_void;

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::abi::{Call, ComponentTable, KindCode, Sink, Slice, Text, Trouble, ValueTable};
use crate::api::SavedState;
use crate::guest::{PreparedAnswer, guarded, reporting_to};
use crate::values::{Message, Parameters, Refusal, State};
#[cfg(feature = "check")]
pub use whole_group::Members;
#[cfg(feature = "host")]
pub use whole_group::WholeGroup;

/// Lists the components of a plugin crate, under the names that scenarios use.
///
/// Each entry is `agent`, `objective`, `environment` or `communication`, a name and a type. A doc comment on an
/// entry is what `dunlin list` prints. The macro defines `pub static PLUGIN`, which a shared
/// library exports and a Rust program can link directly.
///
/// ```
/// # use simcore::prelude::*;
/// # #[derive(serde::Serialize, serde::Deserialize)]
/// # struct Idle;
/// # impl Agent for Idle {
/// #     type Params = ();
/// #     type Message = ();
/// #     fn new(_: &mut Context<Self>) -> Self { Idle }
/// # }
/// simcore::export_plugin! {
///     /// Does nothing at all.
///     agent "idle" => Idle,
/// }
/// ```
#[macro_export]
macro_rules! export_plugin {
    ($($(#[doc = $doc:literal])* $kind:ident $name:literal => $type:ty),+ $(,)?) => {
        /// The components of this plugin.
        // The crate's name keeps the symbols apart when a program links several plugins.
        #[unsafe(export_name = concat!("dunlin_plugin_v1_", env!("CARGO_CRATE_NAME")))]
        pub static PLUGIN: $crate::PluginTable = $crate::PluginTable::new(&[
            $(&$crate::ComponentTable::$kind::<$type>($name, concat!($($doc, "\n"),*))),+
        ]);
    };
}

/// One of the component traits, as its table needs it.
trait Exported {
    const KIND: KindCode;
    type Params: Parameters;
    type State: State;
    type Message: Message;

    /// The members that it adds to its description.
    fn declarations() -> Value;

    fn migrate(params: &Self::Params, saved: SavedState) -> Result<Self::State, Refusal>;

    /// # Safety
    /// The call's states and message contents are of this component's types, as the ABI lays down.
    unsafe fn run<'w>(params: &'w Self::Params, call: &'w Call<'w>) -> Result<(), Refusal>;
}

impl ComponentTable {
    const fn of<C: Exported>(name: &'static str, doc: &'static str) -> Self {
        Self {
            size: size_of::<Self>(),
            kind: C::KIND,
            name: Text::of(name),
            doc: Text::of(doc),
            describe: describe::<C>,
            create: create::<C::Params>,
            destroy: destroy::<C::Params>,
            run: run::<C>,
            state: &const { ValueTable::of_state::<C::State>() },
            message: &const { ValueTable::of_message::<C::Message>() },
            release: destroy::<PreparedAnswer>,
            migrate: Some(migrate::<C>),
        }
    }
}

/// The JSON Schema of a type, with no references except where it is recursive.
pub(crate) fn schema_of<T: schemars::JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

unsafe extern "C" fn describe<C: Exported>(out: &Sink) -> bool {
    let described = reporting_to(out, || {
        let mut description = C::declarations();
        description["params"] = schema_of::<C::Params>();
        description["message"] = json!(C::Message::NAME);
        out.write(description.to_string().as_bytes());
        Ok(())
    });
    described.is_some()
}

unsafe extern "C" fn create<P: Parameters>(params: Text, error: &Sink) -> *mut c_void {
    let read = || serde_json::from_slice::<P>(params.get()).map_err(|error| error.to_string());
    reporting_to(error, read).map_or(std::ptr::null_mut(), into_instance)
}

/// The instance that a table made from these parameters' component expects.
pub(crate) fn into_instance<P: Parameters>(params: P) -> *mut c_void {
    Box::into_raw(Box::new(params)).cast()
}

unsafe extern "C" fn destroy<P>(instance: *mut c_void) {
    // SAFETY: the host passes a box that this side made, once. A panic here has no one to go to.
    let _ = guarded(|| drop(unsafe { Box::from_raw(instance.cast::<P>()) }));
}

unsafe extern "C" fn migrate<C: Exported>(
    instance: *const c_void,
    version: u32,
    value: *mut u8,
    bytes: Slice<u8>,
    error: &Sink,
) -> bool {
    // SAFETY: the host passes what this table's `create` returned.
    let params = unsafe { &*instance.cast::<C::Params>() };
    let saved = SavedState::new(version, bytes.get());
    let Some(state) = reporting_to(error, || C::migrate(params, saved).map_err(|refusal| refusal.reason))
    else {
        return false;
    };
    // SAFETY: the host passes room for one state.
    unsafe { value.cast::<C::State>().write(state) };
    true
}

unsafe extern "C" fn run<C: Exported>(instance: *const c_void, call: &Call) -> bool {
    // SAFETY: the host passes what this table's `create` returned, with this table's values.
    let run = || unsafe { C::run(&*instance.cast(), call) };
    let outcome = guarded(|| run().map_err(|refusal| report_refusal(call, refusal)).is_ok());
    outcome.unwrap_or_else(|(trouble, message)| {
        report(call, trouble, "", &message);
        false
    })
}

#[cold]
fn report_refusal(call: &Call, refusal: Refusal) {
    report(call, Trouble::REFUSAL, &refusal.parameter, &refusal.reason);
}

#[cold]
fn report(call: &Call, trouble: Trouble, parameter: &str, message: &str) {
    // SAFETY: the session came with this call.
    unsafe { (call.host.fail)(call.session, trouble, Text::of(parameter), Text::of(message)) };
}
