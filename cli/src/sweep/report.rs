//! A sweep's results as one page that needs nothing else.

use std::path::{Path, PathBuf};

use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::figures::{curves, label, success_over_time};
use super::merge::{Tallies, Tally};
use super::paired::Difference;
use super::plan::{Plan, spelled};
use super::statistics::Estimate;
use crate::arguments::ScenarioArguments;
use crate::failure::Failure;
use crate::files::save;
use crate::output::{command_line, rounded};

pub const REPORT: &str = "report.html";
/// The page shows no more combinations than this.
const MOST_ROWS: usize = 500;

/// How the sweep was asked for.
pub struct Source<'a> {
    pub arguments: &'a ScenarioArguments,
    pub plugins: &'a [PathBuf],
    pub title: Option<&'a str>,
    pub plan: &'a Plan,
}

impl Source<'_> {
    /// The command that repeats a run, from the folder in which the sweep was started.
    fn command(&self, combination: usize, seed: u64) -> String {
        let mut words = vec!["run".into(), self.arguments.scenario.display().to_string()];
        words.extend(self.plugins.iter().flat_map(|path| ["--plugin".into(), path.display().to_string()]));
        let given = self
            .arguments
            .changes
            .set
            .iter()
            .filter(|(path, _)| !path.starts_with("sweep"))
            .map(|(path, yaml)| format!("{path}={yaml}"));
        let varied = self
            .plan
            .sweep
            .changes(combination)
            .into_iter()
            .map(|(path, value)| format!("{path}={}", as_yaml(value)));
        words.extend(
            given
                .chain(varied)
                .flat_map(|change| ["--set".into(), change])
                .chain(["--seed".into(), seed.to_string()]),
        );
        command_line(words.iter().map(String::as_str))
    }
}

/// JSON is YAML, but a plain name reads better without its quotes.
fn as_yaml(value: &Value) -> String {
    let is_plain = |text: &&str| {
        text.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_')
            && !["", "true", "false", "null"].contains(text)
    };
    value.as_str().filter(is_plain).map_or_else(|| value.to_string(), String::from)
}

/// An estimate in words. `beyond` stands for a part that the runs do not determine.
fn shown(estimate: Estimate, number: impl Fn(f64) -> String, beyond: &str) -> Value {
    let [value, low, high] = estimate.parts().map(|part| part.map_or(beyond.into(), &number));
    let excludes_zero = estimate.low.zip(estimate.high).is_some_and(|(low, high)| low > 0.0 || high < 0.0);
    json!({ "value": value, "interval": if estimate.low == estimate.high { String::new() } else { format!("{low} to {high}") }, "excludes_zero": excludes_zero })
}

fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

pub fn write(
    folder: &Path,
    source: &Source,
    tallies: &Tallies,
    differences: &[Difference],
) -> Result<(), Failure> {
    let (plan, sweep, plain) = (source.plan, &source.plan.sweep, |estimate| shown(estimate, rounded, "–"));
    let value = |combination, axis: usize| spelled(&sweep.axes[axis].1[sweep.choices(combination)[axis]]);
    let row = |(combination, tally): (usize, &Tally)| {
        let search = tally.search.as_ref().map(|search| {
            let median = shown(search.median, rounded, &format!("over {}", rounded(search.horizon)));
            json!({ "met": search.met, "horizon": rounded(search.horizon), "estimates": [shown(search.success, percent, "–"), median, plain(search.restricted_mean)] })
        });
        let failures = tally
            .failures
            .iter()
            .map(|(seed, error)| json!({ "error": error, "command": source.command(combination, *seed) }));
        json!({
            "label": label(plan, combination, None), "settings": (0..sweep.axes.len()).map(|axis| value(combination, axis)).collect::<Vec<_>>(),
            "ok": tally.ok, "failed": tally.failed, "failures": failures.collect::<Vec<_>>(), "search": search,
            "means": tally.means.iter().copied().map(plain).collect::<Vec<_>>(), "command": source.command(combination, sweep.seeds.start),
        })
    };
    let difference = |&Difference { combination, baseline, axis, pairs, search, ref means }| {
        json!({
            "own": value(combination, axis), "baseline": value(baseline, axis), "rest": label(plan, combination, Some(axis)), "pairs": pairs,
            "search": search.map(|[success, time]| [shown(success, percent, "–"), plain(time)]),
            "means": means.iter().map(|mean| plain(mean.estimate())).collect::<Vec<_>>(),
        })
    };
    let page = json!({
        "title": source.title.unwrap_or("Sweep"), "version": env!("CARGO_PKG_VERSION"), "runs": plan.runs(), "combinations": sweep.combinations(),
        "seeds": [sweep.seeds.start, sweep.seeds.end - 1], "failed": tallies.combinations.iter().map(|tally| tally.failed).sum::<u64>(),
        "has_objective": tallies.combinations.iter().any(|tally| tally.search.is_some()),
        "paths": sweep.axes.iter().map(|(path, _)| path).collect::<Vec<_>>(), "measures": tallies.measures,
        "rows": tallies.combinations.iter().enumerate().take(MOST_ROWS).map(row).collect::<Vec<_>>(),
        "differences": differences.iter().map(difference).collect::<Vec<_>>(),
        "over_time": success_over_time(plan, tallies)?, "curves": curves(plan, tallies)?,
    });
    // The name's extension turns escaping on.
    let html = Environment::new().render_named_str(REPORT, include_str!("report.html"), Serde(page));
    save(
        &folder.join(REPORT),
        html.map_err(|error| Failure::Elsewhere(format!("cannot make the report: {error}")))?,
    )
}
