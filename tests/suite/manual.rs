//! The manual's commands run, its scenarios are valid and its links lead somewhere. Its Rust runs as
//! doc tests, the tutorials in `kit`, the commands of cargo in `.ci/manual`, and its Python in `.ci/python`.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use dunlin_tests::{binary, bundled, root};
use regex::Regex;
use serde_json::Value;
use simcore::internal::{CheckPlan, SECTIONS};
use simcore::scenario::Scenario;

use crate::harness::{Finished, Folder, assert_current, assert_says, blocks, svg_figures};

fn pages() -> Vec<String> {
    let names = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let pages = names.map(|name| format!("docs/{}", name.display())).filter(|page| page.ends_with(".md"));
    pages.chain(["README.md".into()]).collect()
}

fn is_tutorial(page: &str) -> bool {
    page.starts_with("docs/tutorial")
}

fn shell(folder: &Folder, line: &str) -> Command {
    let mut shell = Command::new("bash");
    let path = format!("{}:{}", binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
    shell.args(["-c", line]).current_dir(folder.path("")).env("PATH", path);
    shell
}

fn assert_shows_its_answer_and_figure(folder: &Folder, printed: &str) {
    let readme = std::fs::read_to_string(root().join("README.md")).unwrap();
    assert_says(&readme, &[&format!("> {}\n", printed.lines().next().unwrap())]);
    assert_current("docs/threshold.svg", &svg_figures(&folder.read("breaks/report.html"))[0]);
}

#[test]
fn every_command_in_the_manual_runs() {
    let mut count = 0;
    for page in pages().iter().filter(|page| !is_tutorial(page)) {
        let folder = Folder::with("");
        ["scenarios", "examples", "simcore/include"].into_iter().for_each(|part| folder.copy_in(part, part));
        let builds = |line: &str| line.starts_with("cargo ") || line.starts_with("pip ");
        for line in blocks(page, "sh").concat().lines().filter(|line| !builds(line)) {
            let line = line.split(" # ").next().unwrap();
            if line.starts_with("dunlin view") && !line.contains("--export") {
                let mut viewer =
                    shell(&folder, &format!("exec {line} --no-open")).stdout(Stdio::piped()).spawn().unwrap();
                let greeting = BufReader::new(viewer.stdout.take().unwrap()).lines().next();
                viewer.kill().and_then(|()| viewer.wait()).unwrap();
                assert_says(&greeting.unwrap().unwrap(), &["Watch at"]);
            } else {
                let Finished { status, stdout, stderr } = shell(&folder, line).output().unwrap().into();
                assert_eq!(status, Some(stdout.contains(" breaks `").into()), "{line}: {stderr}");
                if page == "README.md" {
                    assert_shows_its_answer_and_figure(&folder, &stdout);
                }
            }
            count += 1;
        }
    }
    assert!(count >= 15);
}

#[test]
fn every_piece_of_yaml_in_the_manual_is_valid_in_a_scenario() {
    let base = "{ stop: { ticks: 5 }, space: { type: continuous, size: [500, 500] }, agents: {
        drone: { count: 9, algorithm: static }, base: { count: 1, algorithm: static },
        node: { count: 2, algorithm: { type: gossip, source: node-0 } } } }";
    let registry = bundled();
    let pages = pages();
    let pieces: Vec<_> =
        pages.iter().filter(|page| !is_tutorial(page)).flat_map(|page| blocks(page, "yaml")).collect();
    assert!(pieces.len() >= 4);
    for piece in pieces {
        let mut scenario = Scenario::parse(base, root().join("scenarios/base.yaml")).unwrap();
        let piece = serde_yaml::from_str::<Value>(&piece).unwrap();
        piece
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| _ = scenario.set(key, &value.to_string()).unwrap());
        for section in SECTIONS.into_iter().filter(|&section| piece.get(section).is_some()) {
            for changes in scenario.experiment(section).unwrap().settings_to_try() {
                scenario.changed(&changes).unwrap().start(&registry).unwrap();
            }
        }
        let plan = CheckPlan::new(&scenario).unwrap();
        plan.scenario(&mut plan.case(0), &registry).unwrap();
    }
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^)#:]*)#?([^):]*)\)").unwrap();
    for page in pages().iter().map(|page| root().join(page)) {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_heading = || {
                let text = std::fs::read_to_string(&target)
                    .unwrap()
                    .to_lowercase()
                    .replace('`', "")
                    .replace(' ', "-");
                text.contains(&format!("#-{}\n", &found[2]))
            };
            assert!(target.exists() && (found[2].is_empty() || has_heading()), "{page:?}: {}", &found[0]);
        }
    }
}

#[test]
fn bash_completes_the_commands_and_their_flags_but_offers_no_hidden_one() {
    let offers = |words: &str| {
        let script = format!(
            r#"eval "$(dunlin completions bash)"; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _dunlin dunlin "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"; echo "${{COMPREPLY[@]}}""#
        );
        Finished::from(shell(&Folder::with(""), &script).output().unwrap()).stdout
    };
    assert_eq!([offers("dunlin sw"), offers("dunlin run --fo")], ["sweep\n", "--force --format\n"]);
}
