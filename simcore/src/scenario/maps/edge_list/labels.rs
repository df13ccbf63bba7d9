//! Labels that may not be meant as nodes of their own.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::diagnostics::quoted;
use crate::space::Graph;

/// What tools write for a value that is missing.
const MISSING: [&str; 6] = ["nan", "na", "n/a", "null", "none", "inf"];

pub(super) fn doubts(graph: &Graph) -> impl Iterator<Item = String> {
    let twins = look_alikes(graph).map(|labels| labels.map(quoted));
    let twins = twins.map(|[first, second]| {
        format!("{first} and {second} are two nodes; if they are one, spell them alike")
    });
    let missing = missing_number(graph)
        .map(|label| format!("{} is a node, among others that are numbers", quoted(label)));
    twins.into_iter().chain(missing)
}

/// Two labels that differ only in letter case, a final full stop, how their letters are encoded, or how a
/// whole number is spelled.
fn look_alikes(graph: &Graph) -> Option<[&str; 2]> {
    let mut seen = FxHashMap::default();
    graph.labels().find_map(|label| {
        let plain: String = label.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
        let whole =
            plain.parse::<f64>().ok().filter(|number| plain.contains(['.', 'e']) && number.fract() == 0.0);
        seen.insert(whole.map_or(plain, |number| number.to_string()), label).map(|earlier| [earlier, label])
    })
}

fn missing_number(graph: &Graph) -> Option<&str> {
    let is_missing = |label: &&str| MISSING.iter().any(|word| label.eq_ignore_ascii_case(word));
    let are_numbers = graph.labels().all(|label| is_missing(&label) || label.parse::<f64>().is_ok());
    graph.labels().find(is_missing).filter(|_| are_numbers)
}
