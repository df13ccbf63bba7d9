//! `dunlin new`.

mod source;

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::arguments::NewArguments;
use crate::failure::Failure;
use crate::output::Output;

/// The files of a new plugin, and what to do with them.
struct Template {
    /// Each one's path and text, in which `NAME`, `PACKAGE`, `PLUGIN` and `SIMCORE` stand between `@` signs.
    files: &'static [(&'static str, &'static str)],
    /// What the scenario's `plugins` names.
    plugin: &'static str,
    rule: &'static str,
    advice: [&'static str; 3],
}

const SCENARIO: (&str, &str) = ("scenario.yaml", include_str!("../../../template/scenario.yaml.in"));

const RUST: Template = Template {
    files: &[
        ("Cargo.toml", include_str!("../../../template/Cargo.toml.in")),
        (".gitignore", "/target\n"),
        ("src/lib.rs", include_str!("../../../template/lib.rs.in")),
        SCENARIO,
        ("tests/properties.rs", include_str!("../../../template/properties.rs.in")),
    ],
    plugin: ".",
    rule: "src/lib.rs",
    advice: [
        "dunlin run scenario.yaml   builds it when it has changed, and runs it",
        "dunlin view scenario.yaml  shows it in a browser",
        "cargo test                 checks its properties",
    ],
};

const PYTHON: Template = Template {
    files: &[
        (".gitignore", "__pycache__\n"),
        ("rule.py", include_str!("../../../template/rule.py.in")),
        SCENARIO,
        ("test_rule.py", include_str!("../../../template/test_rule.py.in")),
    ],
    plugin: "rule.py",
    rule: "rule.py",
    advice: [
        "python -m dunlin run scenario.yaml   runs it",
        "python -m dunlin view scenario.yaml  shows it in a browser",
        "python -m pytest                     tests it",
    ],
};

pub fn new(NewArguments { folder, simcore, python }: &NewArguments, output: Output) -> Result<(), Failure> {
    let name = algorithm_name(folder)?;
    let has_entries = folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    if folder.is_file() || has_entries {
        return Err(Failure::input(format!(
            "{} already exists and is not an empty folder",
            folder.display()
        )));
    }
    let (template, source) = if *python {
        (PYTHON, String::new())
    } else {
        (RUST, source::dependency(simcore.as_deref()).map_err(Failure::input)?)
    };
    // The prefix keeps any name apart from Rust's keywords and from the crates that it depends on.
    let package = format!("plugin_{}", name.to_lowercase().replace('-', "_"));
    let blanks =
        [("@NAME@", &*name), ("@PACKAGE@", &package), ("@PLUGIN@", template.plugin), ("@SIMCORE@", &source)];
    for (file, text) in template.files {
        let path = folder.join(file);
        let text = blanks.iter().fold(text.to_string(), |text, (blank, value)| text.replace(blank, value));
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(Failure::writing(&path))?;
        fs::write(&path, text).map_err(Failure::writing(&path))?;
    }
    let made = json!({ "folder": folder.to_string_lossy(), "algorithm": name });
    Ok(output.result(&made, || {
        format!(
            "Made the algorithm `{name}` in {}. Its rule is in {}. From that folder:\n  {}",
            folder.display(),
            template.rule,
            template.advice.join("\n  ")
        )
    })?)
}

fn algorithm_name(folder: &Path) -> Result<String, Failure> {
    let path = folder.canonicalize().unwrap_or(folder.into());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    if name.is_empty() || !name.chars().all(is_allowed) {
        return Err(Failure::input(format!(
            "{name:?} cannot name a plugin; name the folder with letters from a to z, digits, `-` and `_`"
        )));
    }
    Ok(name.into())
}
