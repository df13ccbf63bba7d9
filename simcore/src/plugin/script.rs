//! Components that an interpreter defines while the program runs, such as classes of Python.

use std::borrow::Cow;
use std::ffi::c_void;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use super::tables::Tables;
use crate::abi::ComponentTable;
use crate::api::{Agent, Environment, Objective};
use crate::export::{WholeGroup, into_instance};
use crate::values::Refusal;

/// What reads the plugins whose files end in `.py`.
pub struct Interpreter {
    /// Runs a file, and returns the components that it defines.
    pub load: fn(&Path) -> Result<Vec<Script>, String>,
    /// The files beside one that it imports, directly or not.
    pub imports: fn(&Path) -> Result<Vec<PathBuf>, String>,
}

static INTERPRETER: OnceLock<Interpreter> = OnceLock::new();

impl Interpreter {
    /// A process has one, so a second is ignored.
    pub fn install(self) {
        INTERPRETER.get_or_init(|| self);
    }

    pub(super) fn installed() -> Option<&'static Self> {
        INTERPRETER.get()
    }
}

/// Whether a plugin's file is one for the interpreter.
pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"))
}

/// The parameters of a script, which [`ScriptFacts::configure`] makes and serde does not.
pub struct Configured<T>(pub T);

impl<'de, T> Deserialize<'de> for Configured<T> {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom("a script reads its own parameters"))
    }
}

impl<T> JsonSchema for Configured<T> {
    fn schema_name() -> Cow<'static, str> {
        "Configured".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        true.into()
    }
}

/// What a compiled component would have in its table.
pub struct ScriptFacts<P> {
    /// Its name in scenarios.
    pub name: String,
    /// What it does.
    pub doc: String,
    /// The JSON that `describe` would write.
    pub description: String,
    /// Makes parameters from a value that fits the description's schema.
    pub configure: Configure<P>,
}

type Configure<P> = Box<dyn Fn(&Value) -> Result<P, Refusal> + Send + Sync>;

/// One Rust type serves all scripts of a kind, and its parameters say which script it runs.
///
/// Every saved state goes through the type's `migrate`, since reading one needs those parameters.
#[derive(Clone)]
pub struct Script {
    table: &'static ComponentTable,
    /// They never change, so no unwind leaves them half done.
    pub(super) facts: Arc<AssertUnwindSafe<ScriptFacts<*mut c_void>>>,
    /// Whether it steps all of a group's agents in one call.
    pub(super) takes_whole_group: bool,
}

impl Script {
    /// An algorithm.
    pub fn agent<A: Agent>(facts: ScriptFacts<A::Params>) -> Self {
        Self::new(&const { ComponentTable::agent::<A>("", "") }, facts)
    }

    /// An algorithm that steps its whole group at once.
    pub fn whole_group<G: WholeGroup>(facts: ScriptFacts<<G::Each as Agent>::Params>) -> Self {
        Self { takes_whole_group: true, ..Self::new(&const { ComponentTable::whole_group::<G>() }, facts) }
    }

    /// An objective.
    pub fn objective<O: Objective>(facts: ScriptFacts<O::Params>) -> Self {
        Self::new(&const { ComponentTable::objective::<O>("", "") }, facts)
    }

    /// An environment.
    pub fn environment<E: Environment>(facts: ScriptFacts<E::Params>) -> Self {
        Self::new(&const { ComponentTable::environment::<E>("", "") }, facts)
    }

    fn new<P: crate::values::Parameters>(table: &'static ComponentTable, facts: ScriptFacts<P>) -> Self {
        let ScriptFacts { name, doc, description, configure } = facts;
        let configure = Box::new(move |params: &Value| configure(params).map(into_instance));
        let facts = Arc::new(AssertUnwindSafe(ScriptFacts { name, doc, description, configure }));
        Self { table, facts, takes_whole_group: false }
    }

    pub(super) fn table(&self) -> ComponentTable {
        Tables::of_type(self.table)
    }
}
