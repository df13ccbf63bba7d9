//! The keys of a scenario that name maps and other input files.

use serde_json::Value;

/// Visits each such key that a scenario's values have, as a dotted path, with the file's path as written.
pub fn for_each_path(values: &mut Value, mut visit: impl FnMut(&str, &mut String)) {
    for key in ["map", "file"] {
        if let Some(Value::String(path)) = values.get_mut("space").and_then(|space| space.get_mut(key)) {
            visit(&format!("space.{key}"), path);
        }
    }
    for section in ["agents", "items"] {
        for (name, group) in values.get_mut(section).and_then(Value::as_object_mut).into_iter().flatten() {
            if let Some(Value::String(path)) = group.pointer_mut("/start/file") {
                visit(&format!("{section}.{name}.start.file"), path);
            }
        }
    }
}
