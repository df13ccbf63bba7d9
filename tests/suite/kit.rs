//! What a newcomer's own plugin is made and described with.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use dunlin_tests::root;
use serde_json::{Value, json};

use crate::harness::{Finished, Folder, assert_says, blocks};

/// A crate from `dunlin new`, which shares this workspace's versions.
struct Kit(Folder, &'static str);

impl Kit {
    fn new(name: &'static str) -> Self {
        let folder = Folder::with("");
        assert_eq!(folder.json(&["new", name])["algorithm"], name);
        fs::copy(root().join("Cargo.lock"), folder.path(name).join("Cargo.lock")).unwrap();
        // The kits differ in name, so one build folder serves them all and simcore is compiled once.
        let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).join("kits");
        let target = folder.path(name).join("target");
        fs::create_dir_all(&shared).unwrap();
        fs::create_dir(&target).unwrap();
        symlink(shared, target.join("dunlin-plugins")).unwrap();
        Self(folder, name)
    }

    fn dunlin(&self, arguments: &[&str]) -> Finished {
        self.0
            .command(arguments)
            .current_dir(self.0.path(self.1))
            .env_remove("CARGO_TARGET_DIR")
            .output()
            .unwrap()
            .into()
    }

    fn edit(&self, file: &str, change: impl Fn(String) -> String) {
        let path = self.0.path(self.1).join(file);
        fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
    }
}

#[test]
fn the_plain_binary_makes_a_plugin_in_python_and_says_that_it_cannot_run_it() {
    let folder = Folder::with("");
    assert_eq!(folder.dunlin(&["new", "--python", "mine"]).status, Some(0));
    let advice = ["scenario.yaml:2", "rule.py is a plugin in Python", "`python -m dunlin`"];
    folder.dunlin(&["run", "mine/scenario.yaml"]).assert_fails(2, &advice);
}

#[test]
fn a_new_crate_runs_is_rebuilt_after_an_edit_and_passes_compiler_errors_on() {
    let kit = Kit::new("My-2nd");
    let run = ["run", "scenario.yaml", "--json"];
    let first = kit.dunlin(&run).json();
    assert_eq!(first["objective"]["met"], true);
    assert_says(
        &kit.dunlin(&["list", "My-2nd", "--plugin", "."]).stdout,
        &["shyness: a number; default 0.3", "How sharply"],
    );
    assert_eq!(
        kit.dunlin(&["schema", "scenario.yaml"]).json()["$defs"]["My-2nd"]["properties"]["speed"]["minimum"],
        0
    );
    kit.edit("src/lib.rs", |rule| rule.replace("self.heading - crowd", "self.heading + crowd"));
    assert_ne!(kit.dunlin(&run).json()["digest"], first["digest"]);
    kit.edit("src/lib.rs", |rule| rule.replace("was_stopped", "was_halted"));
    kit.dunlin(&run).assert_fails(2, &["error[E0599]", "was_halted", "src/lib.rs", "scenario.yaml:2"]);
}

#[test]
fn the_tutorial_works_as_it_is_written() {
    let kit = Kit::new("meet");
    kit.edit("src/lib.rs", |_| blocks("docs/tutorial.md", "rust").remove(0));
    kit.edit("scenario.yaml", |_| blocks("docs/tutorial.md", "yaml").remove(0));
    let commands = blocks("docs/tutorial.md", "sh").concat();
    let runs = commands.lines().filter_map(|line| line.strip_prefix("dunlin run ")).map(|line| {
        let arguments: Vec<&str> = ["run", "--json"].into_iter().chain(line.split(' ')).collect();
        kit.dunlin(&arguments).json()["objective"]["tick"].as_u64()
    });
    let [clear, lossy, short] = runs.collect::<Vec<_>>()[..] else { panic!("the tutorial has three runs") };
    assert!(clear.is_some() && lossy > clear && short.is_none(), "{clear:?} {lossy:?} {short:?}");
}

#[test]
fn the_auction_tutorial_works_as_it_is_written() {
    const PAGE: &str = "docs/tutorial-auction.md";
    let kit = Kit::new("rescue");
    kit.edit("src/lib.rs", |_| blocks(PAGE, "rust").remove(0));
    kit.edit("scenario.yaml", |_| blocks(PAGE, "yaml").remove(0));
    let lines = blocks(PAGE, "sh").concat();
    let mut answers = Vec::new();
    for line in lines.lines().skip(2) {
        let mut arguments: Vec<&str> = line.split(' ').skip(1).collect();
        if arguments[0] == "view" {
            arguments.extend(["--export", "page.html"]);
        }
        arguments.push("--json");
        answers.push(serde_json::from_str::<Value>(&kit.dunlin(&arguments).stdout).unwrap());
    }
    assert!(answers.iter().all(|answer| answer["error"].is_null()), "{answers:?}");
    let [run, _, _, broken, _, mended] = &answers[..] else { panic!("the tutorial has six commands") };
    assert_eq!(run["objective"]["met"], true);
    assert_eq!([&broken["passed"], &mended["passed"]], [false, true]);

    let runs = kit.0.table("rescue/loss/runs.csv");
    let mean_time = |loss: f64| {
        let own = runs.iter().filter(|run| run["communication.loss"].parse() == Ok(loss));
        own.map(|run| run["time_s"].parse::<f64>().unwrap()).sum::<f64>() / 30.0
    };
    assert!(0.0 < mean_time(0.0) && mean_time(0.0) < 0.9 * mean_time(1.0));
    let found: Value = serde_yaml::from_str(&kit.0.read("rescue/found/counterexample.yaml")).unwrap();
    assert_eq!([&found["agents"]["robot"]["count"], &found["items"]["victim"]["count"]], [2, 1]);
}

#[test]
fn two_crates_of_one_name_in_a_shared_target_folder_are_built_apart() {
    // Each is known by the version of the ABI for which it is refused.
    let folder = Folder::with("");
    let manifest = "[package]\nname = 'twin'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n[workspace]";
    for version in ["7", "8"] {
        folder.write(&format!("{version}/Cargo.toml"), manifest);
        let source =
            format!("#[unsafe(export_name = \"dunlin_plugin_v{version}_twin\")] pub static TABLE: u8 = 0;");
        folder.write(&format!("{version}/src/lib.rs"), source);
    }
    for version in ["7", "8", "7"] {
        let listed = folder
            .command(&["list", "--plugin", version])
            .env("CARGO_TARGET_DIR", folder.path("shared"))
            .output();
        Finished::from(listed.unwrap()).assert_fails(2, &[&format!("uses version {version} of")]);
    }
}

#[test]
fn new_overwrites_nothing_and_can_point_at_another_simcore() {
    let folder = Folder::with("");
    folder.dunlin(&["new", "s.yaml"]).assert_fails(2, &["cannot name a plugin"]);
    folder.dunlin(&["new", "a", "--simcore", "."]).assert_fails(2, &["no checkout"]);
    folder.json(&["new", "a", "--simcore", "file:///some/\"place#abc"]);
    assert_says(
        &fs::read_to_string(folder.path("a/Cargo.toml")).unwrap(),
        &[r#"{ git = "file:///some/\"place", rev = "abc" }"#],
    );
    folder.dunlin(&["new", "a"]).assert_fails(2, &["not an empty folder"]);
}

#[test]
fn another_validator_finds_the_shipped_scenarios_valid_by_the_schema_and_mistakes_invalid() {
    let mut compiler = boon::Compiler::new();
    let mut schemas = boon::Schemas::new();
    compiler.add_resource("urn:scenario", Folder::with("").json(&["schema"])).unwrap();
    let schema = compiler.compile("urn:scenario", &mut schemas).unwrap();
    let read = |path| serde_yaml::from_str::<Value>(&fs::read_to_string(path).unwrap()).unwrap();
    for path in fs::read_dir(root().join("scenarios"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
    {
        let scenario = read(path.clone());
        assert_eq!(
            schemas.validate(&scenario, schema).map_err(|error| format!("{path:?}: {error:#}")),
            Ok(())
        );
    }
    let mistakes = [
        ("/agents/drone/algorithm", json!("ant_colonie")),
        ("/agents/drone/algorithm", json!([{ "type": "ant_colony", "evaporation": 2 }])),
        ("/agents/drone/algorithm", json!("waypoints")),
        ("/objective", json!({ "type": "find_target", "radios": 2 })),
        ("/space/type", json!("grid")),
        ("/stop", json!({ "tick": 5 })),
    ];
    for (place, mistake) in mistakes {
        let mut city = read(root().join("scenarios/city.yaml"));
        *city.pointer_mut(place).unwrap() = mistake;
        assert!(schemas.validate(&city, schema).is_err(), "{city}");
    }
}
