//! The goals of a start file.

use super::doubtful_comma;
use super::layout::Layout;
use crate::scenario::document::FileError;
use crate::scenario::maps::delimited::Row;
use crate::scenario::maps::numbers::{DOUBTFUL_COMMA, Numbers};
use crate::scenario::maps::{Findings, Source};
use crate::scenario::places::Units;
use crate::space::Space;
use crate::values::Vec3;

/// A file whose goals no algorithm reads must run whatever they are, so a bad one is only left out, with a warning.
#[derive(Default)]
pub(super) struct Goals {
    /// With the offset of each one's row.
    read: Vec<(usize, Result<Option<Vec3>, String>)>,
    numbers: Numbers,
}

impl Goals {
    pub fn add(&mut self, row: &Row, layout: &Layout, start: Vec3) {
        let fields = layout.goal_axes.map(|column| column.map_or("", |column| row.field(column)));
        let mut read = || {
            let mut goal = start;
            for axis in (0..3).filter(|&axis| axis < 2 || layout.goal_axes[axis].is_some()) {
                let number = self.numbers.read(fields[axis], row.offset);
                goal[axis] =
                    number.map_err(|problem| format!("`goal_{}`: {problem}", layout.words[axis][0]))?;
            }
            Ok(Some(goal))
        };
        let goal = if fields.iter().all(|field| field.is_empty()) { Ok(None) } else { read() };
        self.read.push((row.offset, goal));
    }

    /// They have the units of the starts. Only the first doubt about them gets a warning.
    pub fn finish(
        mut self,
        units: Option<Units>,
        source: &Source,
        space: &dyn Space,
        findings: &mut Findings,
    ) -> Result<Vec<Option<Vec3>>, FileError> {
        if let Some(offset) = doubtful_comma(&self.numbers, units, source) {
            let doubt = format!("{DOUBTFUL_COMMA}; no goal is taken from this file");
            findings.warnings.push(source.warning_at(offset, doubt));
            return Ok(Vec::new());
        }
        let given =
            self.read.iter_mut().filter_map(|(offset, goal)| Some((*offset, goal.as_mut().ok()?.as_mut()?)));
        let (offsets, goals): (Vec<usize>, Vec<&mut Vec3>) = given.unzip();
        let mut places: Vec<Vec3> = goals.iter().map(|goal| **goal).collect();
        let located = findings.locate_goals(&mut places, units, space);
        located.map_err(|bad| source.mistake_at(offsets[bad.index], format!("its goal: {}", bad.problem)))?;
        goals.into_iter().zip(places).for_each(|(goal, place)| *goal = place);

        let doubt = self.read.iter().find_map(|(offset, goal)| match goal {
            Err(problem) => Some(source.warning_at(*offset, format!("{problem}; this start has no goal"))),
            Ok(Some(goal)) if !space.is_free(*goal) => {
                Some(source.warning_at(*offset, "this goal is inside a wall or outside the space"))
            }
            Ok(_) => None,
        });
        findings.warnings.extend(doubt);
        Ok(self.read.into_iter().map(|(_, goal)| goal.ok().flatten()).collect())
    }
}
