//! Which plots a sweep's report has.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;

use super::merge::{Search, Tallies, Tally};
use super::paired::families;
use super::plan::{Plan, spelled};
use super::plot::{self, Line, MOST_LINES};
use super::statistics::Estimate;
use crate::failure::Failure;

/// The most plots of one measure against one path. The tables have the rest.
const MOST_PLOTS: usize = 6;

#[derive(Serialize)]
pub struct Figure {
    title: String,
    /// The SVG file, in Base64.
    svg: String,
    is_main: bool,
}

/// A combination's values, but for that of one path. A number comes with its path's last key.
pub fn label(plan: &Plan, combination: usize, except: Option<usize>) -> String {
    let chosen = plan
        .sweep
        .axes
        .iter()
        .zip(plan.sweep.choices(combination))
        .enumerate()
        .filter(|&(axis, _)| Some(axis) != except);
    let part = |(_, ((path, values), choice)): (usize, (&(String, Vec<serde_json::Value>), usize))| {
        let is_name = values[choice].is_object()
            || (values[choice].is_string() && simcore::internal::Sweep::numbers(values).is_none());
        let key =
            if is_name { String::new() } else { format!("{} ", path.rsplit('.').next().unwrap_or_default()) };
        key + &spelled(&values[choice])
    };
    chosen.map(part).collect::<Vec<_>>().join(", ")
}

fn figures(
    title: &str,
    axes: [&str; 2],
    is_main: bool,
    lines: impl Iterator<Item = Line>,
) -> Result<Vec<Figure>, Failure> {
    let lines: Vec<Line> = lines
        .filter(|line| line.points.iter().any(|point| point.1.value.is_some()))
        .take(MOST_PLOTS * MOST_LINES)
        .collect();
    let figure = |lines: &[Line]| {
        let svg = plot::lines(axes, lines)
            .map_err(|error| Failure::Elsewhere(format!("cannot draw a plot: {error}")))?;
        Ok(Figure { title: title.into(), svg: BASE64_STANDARD.encode(svg), is_main })
    };
    lines.chunks(lines.len().div_ceil(lines.len().div_ceil(MOST_LINES).max(1)).max(1)).map(figure).collect()
}

pub fn success_over_time(plan: &Plan, tallies: &Tallies) -> Result<Vec<Figure>, Failure> {
    let line = |(combination, tally): (usize, &Tally)| {
        let (Search { curve, horizon, .. }, mut corners) = (tally.search.as_ref()?, vec![(0.0, 0.0)]);
        for &(time, share) in curve.iter().chain([&(*horizon, curve.last().map_or(0.0, |last| last.1))]) {
            corners.extend([(time, corners[corners.len() - 1].1), (time, share)]);
        }
        let points = corners
            .into_iter()
            .map(|(time, share)| (time, Estimate { value: Some(share), ..Estimate::default() }));
        Some(Line { label: label(plan, combination, None), points: points.collect() })
    };
    let lines = tallies.combinations.iter().enumerate().filter_map(line);
    figures("Share of runs that have met the objective", ["simulated time (s)", "share of runs"], true, lines)
}

/// Each measure against each path whose values are numbers.
pub fn curves(plan: &Plan, tallies: &Tallies) -> Result<Vec<Figure>, Failure> {
    let (mut all, has_objective) =
        (Vec::new(), tallies.combinations.iter().any(|tally| tally.search.is_some()));
    let names = ["success rate", "restricted mean time (s)"]
        .into_iter()
        .chain(tallies.measures.iter().map(String::as_str));
    let estimate = |tally: &Tally, measure: usize| match measure.checked_sub(2) {
        Some(mean) => tally.means[mean],
        None => tally
            .search
            .as_ref()
            .map(|search| [search.success, search.restricted_mean][measure])
            .unwrap_or_default(),
    };
    for (axis, (path, values)) in plan.sweep.axes.iter().enumerate() {
        let Some(numbers) = simcore::internal::Sweep::numbers(values).filter(|numbers| numbers.len() > 1)
        else {
            continue;
        };
        let across =
            if values.iter().all(|value| value.is_number()) { path.clone() } else { format!("{path} (s)") };
        for (measure, name) in names.clone().enumerate() {
            let line = |family: Vec<usize>| {
                let estimates =
                    family.iter().map(|&combination| estimate(&tallies.combinations[combination], measure));
                let mut points: Vec<_> = numbers.iter().copied().zip(estimates).collect();
                points.sort_by(|a, b| a.0.total_cmp(&b.0));
                Line { label: label(plan, family[0], Some(axis)), points }
            };
            all.extend(figures(
                &format!("{name} against {path}"),
                [&across, name],
                measure < 2 || !has_objective,
                families(plan, axis).map(line),
            )?);
        }
    }
    Ok(all)
}
