//! What the sections of a scenario share while they are read.

use std::collections::BTreeMap;

use super::document::Document;
use super::error::Mistake;
use super::maps::{Findings, StartFile};
use crate::diagnostics::InputError;
use crate::plugin::Registry;
use crate::world::BuildError;

pub(super) struct Reader<'d> {
    pub document: &'d Document,
    pub registry: Registry,
    pub findings: Findings,
    /// By the keys of the group or kind of item.
    pub start_files: BTreeMap<[String; 2], StartFile>,
}

impl<'d> Reader<'d> {
    pub fn new(document: &'d Document, registry: &Registry) -> Self {
        Self {
            document,
            registry: registry.clone(),
            findings: Findings::default(),
            start_files: BTreeMap::new(),
        }
    }

    pub fn load_plugins(&mut self) -> Result<(), InputError> {
        let paths = crate::schema::read::<Vec<String>>(&mut self.document.tree["plugins"].clone());
        // A run's folder names its copy of a library, and the caller may bring the original or a newer build.
        let callers = self.registry.clone();
        let load = |(index, path): (usize, &String)| {
            self.registry
                .load_unless_in(&self.document.beside(path), &callers)
                .map_err(|error| InputError::new(error).under(index))
        };
        paths
            .and_then(|paths| paths.iter().enumerate().try_for_each(load))
            .map_err(|error| error.under("plugins"))
    }

    /// A place or a name that came from a start file is shown in that file.
    pub fn trace(&self, error: BuildError) -> Mistake {
        if let BuildError::Input(mistake) = &error
            && let [section, owner, key, .., index] = &mistake.path[..]
            && let (Some(file), Ok(index), "start" | "names") =
                (self.start_files.get(&[section.clone(), owner.clone()]), index.parse(), key.as_str())
        {
            return Mistake::Traced(file.mistake(index, mistake.problem()).into());
        }
        error.into()
    }
}
