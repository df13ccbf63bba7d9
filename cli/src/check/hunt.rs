//! Looks for the first case that fails, and shrinks it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use simcore::check::Finding;
use simcore::internal::{Case, Plan};

use super::examiner::{Brief, Examiner, Verdict};
use crate::failure::Failure;
use crate::output::Output;
use crate::progress::Progress;

/// It gives up once this many cases have been no valid world for each one that is wanted.
const DRAWS_PER_CASE: u64 = 10;

#[derive(Default)]
pub struct Search {
    pub judged: u64,
    pub invalid: u64,
    pub failure: Option<(Case, Finding)>,
}

/// The outcome is that of judging the cases one after another, however many workers there are.
pub fn search(plan: &Plan, brief: &Brief, jobs: usize, output: Output) -> Result<Search, Failure> {
    let (wanted, mut search) = (u64::from(plan.cases()), Search::default());
    let progress = Progress::counting(wanted, "cases", output);
    while search.judged < wanted {
        let first = search.judged + search.invalid;
        let (next, end) = (AtomicU64::new(first), AtomicU64::new(wanted + search.invalid));
        let work = || {
            let (mut examiner, mut unusual) = (Examiner::new(brief)?, Vec::new());
            while let number = next.fetch_add(1, Relaxed)
                && number < end.load(Relaxed)
            {
                match examiner.judge(&plan.case(number))? {
                    Verdict::Holds => progress.count_one(),
                    verdict => {
                        end.fetch_min(
                            if matches!(verdict, Verdict::Fails(..)) { number + 1 } else { u64::MAX },
                            Relaxed,
                        );
                        unusual.push((number, verdict));
                    }
                }
            }
            Ok::<_, Failure>(unusual)
        };
        let mut unusual: Vec<_> = crate::worker::in_parallel(jobs, work)?.into_iter().flatten().collect();
        let end = end.into_inner();
        unusual.sort_by_key(|(number, _)| *number);
        for (_, verdict) in unusual.into_iter().filter(|(number, _)| *number < end) {
            match verdict {
                Verdict::Fails(case, finding) => search.failure = Some((case, finding)),
                Verdict::Invalid(why) if search.invalid > DRAWS_PER_CASE * wanted => {
                    return Err(Failure::input(format!(
                        "hardly any combination of `check.vary` is a valid world; one is not because {why}"
                    )));
                }
                _ => search.invalid += 1,
            }
        }
        search.judged = end - search.invalid;
        if search.failure.is_some() {
            break;
        }
    }
    Ok(search)
}

pub struct Shrunk {
    pub case: Case,
    pub finding: Finding,
    pub steps: u64,
    /// Whether a fresh process found the same property failing.
    pub is_confirmed: bool,
}

pub fn shrink(
    plan: &Plan,
    brief: &Brief,
    (first, finding): (Case, Finding),
    output: Output,
) -> Result<Shrunk, Failure> {
    let fails = |examiner: &mut Examiner, case: &Case| {
        Ok::<_, Failure>(match examiner.judge(case)? {
            Verdict::Fails(case, found) if found.property == finding.property => Some((case, found)),
            _ => None,
        })
    };
    let (mut examiner, progress) =
        (Examiner::new(brief)?, Progress::open_ended("simpler cases tried", output));
    let mut trail = vec![(first, finding.clone())];
    'smaller: while let Some((case, _)) = trail.last() {
        for candidate in plan.simpler(case) {
            progress.count_one();
            if let Some(simpler) = fails(&mut examiner, &candidate)? {
                trail.push(simpler);
                continue 'smaller;
            }
        }
        break;
    }
    // A worker that has run other cases may have found what none of them shows alone.
    for (steps, (case, found)) in trail.iter().enumerate().rev() {
        for case in [plan.cut_short(case, found), case.clone()] {
            if let Some((case, finding)) = fails(&mut Examiner::new(brief)?, &case)? {
                return Ok(Shrunk { case, finding, steps: steps as u64, is_confirmed: true });
            }
        }
    }
    Ok(Shrunk { case: trail.swap_remove(0).0, finding, steps: 0, is_confirmed: false })
}
