//! Runs one case, and finds what does not hold in it.

use super::CheckPlan;
use super::case::Case;
use crate::check::finding::Finding;
use crate::check::laws::check_determinism;
use crate::plugin::Registry;
use crate::scenario::ScenarioError;
use crate::scenario::document::FileError;

impl CheckPlan {
    /// What does not hold in a case, if anything does not. An error means that it is no valid world.
    pub fn judge(&self, case: &mut Case, registry: &Registry) -> Result<Option<Finding>, FileError> {
        match self.run_case(case, registry) {
            Ok(finding) => Ok(finding),
            Err(ScenarioError::Input(error)) => Err(error),
            Err(error) => Ok(Some(as_finding(error))),
        }
    }

    fn run_case(&self, case: &mut Case, registry: &Registry) -> Result<Option<Finding>, ScenarioError> {
        let (scenario, expectations) = self.prepare(case, registry)?;
        let mut run = scenario.start(registry)?;
        let broken_property = expectations.first_broken(&mut run)?;

        // A global that is set only once shows only between the first run and the second.
        let registry = &registry.with_scripts_run_afresh().map_err(FileError::new)?;
        let make = |execution| {
            let run = scenario.clone().execution(execution).start(registry).map_err(as_finding)?;
            Ok(run.into_world())
        };
        let broken_law = check_determinism(&make, run.world().clock().now()).err();
        // Where a law is broken, a property's failure might not come again.
        Ok(broken_law.or(broken_property))
    }
}

fn as_finding(error: ScenarioError) -> Finding {
    match error {
        ScenarioError::Run(error) => error.into(),
        other => Finding::new("no error", other),
    }
}
