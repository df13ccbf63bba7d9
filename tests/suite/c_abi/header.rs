//! Generates `dunlin.h` from the Rust source of the ABI.

use dunlin_tests::root;
use regex::Regex;

/// The files that define the ABI's types.
const SOURCES: [&str; 16] = [
    "abi/slice",
    "abi/scene",
    "abi/commons",
    "abi/cues",
    "abi/items",
    "abi/medium",
    "abi/host",
    "abi/call",
    "abi/table",
    "values/geometry",
    "values/id",
    "values/item",
    "values/progress",
    "values/random",
    "values/station",
    "values/time",
];

/// What C needs in place of glam's vector, and of slices of cells.
const STAND_INS: &str = "
#[repr(C)] pub struct Vec3 { x: f64, y: f64, z: f64 }
/// Like a slice, but the component may write the items.
#[repr(C)] pub struct Writable<T> { first: *mut T, len: usize }";

/// Turns Rust's own notions into plain pointers, and rustdoc's links into plain names.
const REWRITES: [(&str, &str); 15] = [
    (r"(?:Seat|Row|CopyIndex)\((u32::MAX[^)]*)\)", "$1"),
    (r"(: |-> |<'a, )(?:Seat|Row|Member|CopyIndex)\b", "${1}u32"),
    (r"cells: FieldCells<'a>", "cells: Writable<f64>"),
    (r"(?m)^(//!|#!\[|pub type Vec3).*$", ""),
    (r"pub\(crate\)", "pub"),
    (r"Slice<'a, Cell<(\w+)>>", "Writable<$1>"),
    (r"Slice<'a, Option<Content<'a>>>", "Slice<Pointer>"),
    (r"Slice<'a, \*mut c_void>", "Slice<Pointer>"),
    (r"Slice<'static, &'static ComponentTable>", "Slice<Component>"),
    (r"Option<&'a Cell<([^>]+)>>|&'a Cell<([^>]+)>", "*mut $1$2"),
    (r": (&|\*const )(Random|Call)\b", ": *mut $2"),
    (r"(?s)/// (A `&\[T\]`|It draws through `&self`|As a parameter it reads).*?\n(#\[)", "$2"),
    (r"(?s)    pub const NONE: Self.*?\};\n", ""),
    (r"\[(`[^`]+`)\](\([^)]*\))?", "$1"),
    (r"`(?:Self|super)::", "`"),
];

const CONFIG: &str = r#"
language = "C"
header = "/* The plugin ABI of Dunlin, version 1. It is generated from simcore/src/abi; see docs/c-plugins.md. */\n/* Times and durations are in nanoseconds. A slice from a plugin may be null if it is empty. */"
include_guard = "DUNLIN_H"
no_includes = true
sys_includes = ["stdbool.h", "stddef.h", "stdint.h"]
usize_is_size_t = true
documentation_style = "c99"
line_length = 110
layout.aligned_n = "DUNLIN_ALIGNED"
after_includes = """

#ifdef _MSC_VER
#define DUNLIN_ALIGNED(bytes) __declspec(align(bytes))
#else
#define DUNLIN_ALIGNED(bytes) __attribute__((aligned(bytes)))
#endif"""
enum.prefix_with_name = true
export = { prefix = "Dunlin", include = ["PluginTable"], mangle = { remove_underscores = true, rename_types = "PascalCase" } }
"#;

pub fn generated() -> String {
    let read = |name: &str| std::fs::read_to_string(root().join(format!("simcore/src/{name}.rs"))).unwrap();
    let rewrite = |text: String, (from, to)| Regex::new(from).unwrap().replace_all(&text, to).into_owned();
    let aliases = "pub type Pointer = *mut c_void; pub type Component = *const ComponentTable;";
    let source = REWRITES.into_iter().fold(SOURCES.map(read).concat(), rewrite) + STAND_INS + aliases;

    let folder = crate::harness::Folder::with("");
    folder.write("abi.rs", source);
    folder.write("cbindgen.toml", CONFIG);
    let config = cbindgen::Config::from_file(folder.path("cbindgen.toml")).unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.path("abi.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    let header = String::from_utf8(header).unwrap();
    let (declarations, end) = header.split_at(header.rfind("#endif").unwrap());
    format!("{declarations}{}\n{end}", include_str!("helpers.h"))
}
