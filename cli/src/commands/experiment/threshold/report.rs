//! A threshold's report.

use simcore::internal::{Criterion, Measure, Threshold};

use super::probing::Point;
use super::{Found, batch, tables};
use crate::commands::experiment::report::plot::{Axis, Chart, Form, MOST_PANELS, Panel, Series};
use crate::commands::experiment::report::{Block, Names, Table, TableCell, percent, repeating};
use crate::commands::experiment::search::Results;
use crate::commands::experiment::statistics::{Estimate, rate};
use crate::failure::Failure;
use crate::output::counted;

const CAPTION: &str = "Markers with bars are the values that were tested, and grey dots are the pilot's. The curve is the \
    monotone fit to both. The dashed line is the level, and where a threshold is found, an upright line marks it within its shaded interval.";

const METHODS: [&str; 5] = [
    "A pilot spends a third of the runs on finding which way is worse, and about where the threshold lies. Up to nine values, the ends of the range among them, are then run on fresh seeds.",
    "From each end inward, these get exact one-sided binomial tests at 2.5%, until one does not pass. The last to pass on each side bounds the interval. It assumes only that success is monotone.",
    "The estimate is where an isotonic fit to all runs crosses the level. Among whole numbers it is the last good one.",
    "Success is called not monotone if one value does better than another against the trend, by Fisher's exact test at 1% for all pairs together.",
    "The share at each value has Wilson's score interval. No interval is widened for the number of variants.",
];

pub fn write(
    threshold: &Threshold,
    found: &[Found],
    sentences: &[String],
    names: &Names,
    results: &mut Results,
) -> Result<(), Failure> {
    let mut page = results.page("Threshold");
    page.answer = sentences.into();
    if results.failed > 0 {
        page.warnings.push(format!(
            "{} failed. Shares and estimates count them as not succeeding, and the intervals hold however they would have gone.",
            counted(results.failed, "run")
        ));
    }
    let mut examples = Vec::new();
    for found in found {
        for point in tested(found) {
            let label = tables::label(threshold, found.variant, point, names);
            examples.extend(results.example(label, &batch(threshold, found.variant, point))?);
        }
    }
    let examples_count = examples.len();
    let success = match &threshold.criterion {
        Criterion::Success(_) if threshold.expect.is_empty() => {
            "A run succeeds if it meets the objective.".into()
        }
        Criterion::Success(_) => "A run succeeds if all that is expected holds in it.".into(),
        Criterion::Beats { goal, .. } => {
            let better = if goal.is_maximised { "higher" } else { "lower" };
            format!(
                "Both variants run on each seed, and the one whose {} is {better} wins. A tie is no win.",
                goal.measure
            )
        }
    };
    let title = format!("{} against {}", share_title(threshold, names), names.short(&threshold.range.path));
    page.blocks = vec![
        Block::figure(title, CAPTION, &chart(threshold, found, names))?,
        thresholds_table(threshold, found, names),
        Block::fold("The values that were tested", [tested_table(threshold, found, names)]),
        results.failed_runs(),
        repeating(examples, examples_count, &results.study.copies),
        Block::methods([success.as_str()].into_iter().chain(METHODS)),
    ];
    page.save(&results.study.folder)
}

fn tested(found: &Found) -> impl Iterator<Item = &Point> {
    found.points.iter().filter(|point| !point.is_pilot)
}

fn share_title(threshold: &Threshold, names: &Names) -> String {
    match threshold.criterion {
        _ if names.has_title(&Measure::Success) => names.measure(&Measure::Success),
        Criterion::Success(_) => "share of runs that succeed".into(),
        Criterion::Beats { rival, .. } => {
            format!("share of seeds won from {}", threshold.variants[rival].name)
        }
    }
}

fn chart(threshold: &Threshold, found: &[Found], names: &Names) -> Chart {
    let range = &threshold.range;
    let share = |point: &Point| (point.number, rate(point.successes, point.runs()));
    let panel = |found: &Found| {
        let pilot = found.points.iter().filter(|point| point.is_pilot).map(share).collect();
        let curve = found.curve.iter().map(|&(number, share)| (number, Estimate::exactly(share))).collect();
        let series =
            [(Form::Scatter, pilot), (Form::Line, curve), (Form::Points, tested(found).map(share).collect())];
        let is_trusted = found.finding.reversal.is_none();
        Panel {
            title: found.name.clone().unwrap_or_default(),
            series: series.map(|(form, points)| Series::new(0, form, points)).into(),
            level: Some(threshold.share()),
            place: if is_trusted {
                open_to_the_ends(found.finding.as_estimate(), range.ends())
            } else {
                Estimate::default()
            },
        }
    };
    let places =
        Axis::between(names.title(&range.path, range.is_time), range.ends(), range.is_log, range.is_whole);
    let panels = found.iter().take(MOST_PANELS).map(panel).collect();
    Chart {
        all_panels: found.len(),
        ..Chart::new(places, Axis::of_shares(share_title(threshold, names)), panels)
    }
}

/// An interval that has one bound reaches to the other end of the range.
fn open_to_the_ends(estimate: Estimate, [from, to]: [f64; 2]) -> Estimate {
    if estimate.low.is_none() && estimate.high.is_none() {
        return Estimate::default();
    }
    Estimate { low: estimate.low.or(Some(from)), high: estimate.high.or(Some(to)), ..estimate }
}

/// A table whose first column names the variant, if there are any.
fn table_by_variant(threshold: &Threshold, headings: &[&str]) -> Table {
    Table::new(threshold.variants.first().map(|_| "Variant").into_iter().chain(headings.iter().copied()))
}

fn thresholds_table(threshold: &Threshold, found: &[Found], names: &Names) -> Block {
    let title = format!("Threshold of {}", names.title(&threshold.range.path, threshold.range.is_time));
    let mut table = table_by_variant(threshold, &[&title, "Interval from", "to", "It holds"]);
    for found in found {
        let cell = |part: Option<f64>| {
            TableCell::number(part.map_or("none in the range".into(), |number| number.to_string()))
        };
        let holds = match found.holds() {
            _ if found.finding.reversal.is_some() => "not monotone".into(),
            Some(side @ ("below" | "above")) => format!("{side} the threshold"),
            Some(extent) => format!("{extent} in the range"),
            None => "not shown".into(),
        };
        let parts = found.finding.as_estimate().parts().map(cell);
        table.add(found.name.iter().map(TableCell::from).chain(parts).chain([holds.into()]));
    }
    table.whole()
}

fn tested_table(threshold: &Threshold, found: &[Found], names: &Names) -> Block {
    let title = names.title(&threshold.range.path, threshold.range.is_time);
    let counted = if matches!(threshold.criterion, Criterion::Success(_)) { "Succeeded" } else { "Won" };
    let mut table = table_by_variant(threshold, &[&title, counted, "Share (%)", "Failed"]);
    for found in found {
        for point in tested(found) {
            table.add(found.name.iter().map(TableCell::from).chain([
                TableCell::number(point.number),
                TableCell::number(format!("{} of {}", point.successes, point.runs())),
                TableCell::estimate_as(rate(point.successes, point.runs()), percent, "–"),
                TableCell::failures(point.failed, point.runs()),
            ]));
        }
    }
    table.whole()
}
