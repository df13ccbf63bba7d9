//! The files that a plugin finds in its own folder, and so needs beside a copy of itself.

use std::env::consts::DLL_SUFFIX;
use std::io;
use std::path::{Component, Path, PathBuf};

use object::read::elf::{Dyn, ElfFile64};
use object::{Endianness, Object, ObjectSymbol, elf};

use super::script::{Interpreter, is_script};
use crate::files::SetMember;

/// What an ELF file says of the libraries that it needs.
#[derive(Default)]
struct Needs {
    names: Vec<String>,
    search_path: Vec<String>,
    /// Whether it can open more of them while it runs.
    opens_libraries: bool,
}

/// A plugin's file, and then all that it needs beside itself, laid out as they are now.
pub fn library_set(library: &Path) -> io::Result<Vec<SetMember>> {
    let files = match Interpreter::installed().filter(|_| is_script(library)) {
        Some(python) => [vec![library.into()], (python.imports)(library).map_err(io::Error::other)?].concat(),
        None => linked_through_origin(library)?,
    };
    let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
    let root = library.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    let member = |file: &PathBuf| SetMember {
        name: file.strip_prefix(root).unwrap_or(file).into(),
        ..SetMember::plain(file)
    };
    Ok(files.iter().map(member).collect())
}

/// A library, and then all that it needs through `$ORIGIN`.
fn linked_through_origin(library: &Path) -> io::Result<Vec<PathBuf>> {
    // Each comes with the folders that those who need it search, which an `RPATH` passes on.
    let mut found: Vec<(PathBuf, Vec<PathBuf>)> = vec![(library.into(), Vec::new())];
    let mut examined = 0;
    while let Some((path, mut folders)) = found.get(examined).cloned() {
        let needs = Needs::of(&std::fs::read(&path)?).unwrap_or_default();
        folders.splice(..0, needs.search_path.iter().filter_map(|entry| from_origin(entry, &path)));
        let locate = |name: &String| {
            let in_folders = folders.iter().map(|folder| folder.join(name)).filter(|_| !name.contains('/'));
            from_origin(name, &path).into_iter().chain(in_folders).find(|file| file.is_file())
        };
        let mut needed: Vec<PathBuf> = needs.names.iter().filter_map(locate).collect();
        if needs.opens_libraries {
            needed.extend(folders.iter().flat_map(|folder| libraries_in(folder)));
        }
        for file in needed {
            if !found.iter().any(|(known, _)| *known == file) {
                found.push((file, folders.clone()));
            }
        }
        examined += 1;
    }
    Ok(found.into_iter().map(|(file, _)| file).collect())
}

impl Needs {
    fn of(bytes: &[u8]) -> Option<Self> {
        let file = ElfFile64::<Endianness>::parse(bytes).ok()?;
        let endian = file.endian();
        let sections = file.elf_section_table();
        let (entries, link) = sections.dynamic(endian, bytes).ok()??;
        let strings = sections.strings(endian, bytes, link).ok()?;
        let mut needs = Self {
            opens_libraries: file.dynamic_symbols().any(|symbol| symbol.name() == Ok("dlopen")),
            ..Self::default()
        };
        for entry in entries {
            let text = || entry.string(endian, strings).ok().map(String::from_utf8_lossy);
            match entry.tag(endian) {
                elf::DT_NEEDED => needs.names.push(text()?.into()),
                elf::DT_RPATH | elf::DT_RUNPATH => {
                    needs.search_path.extend(text()?.split(':').map(String::from))
                }
                _ => {}
            }
        }
        Some(needs)
    }
}

/// Where a path in a library leads, if it begins with `$ORIGIN`.
fn from_origin(written: &str, library: &Path) -> Option<PathBuf> {
    let rest = written.strip_prefix("$ORIGIN").or_else(|| written.strip_prefix("${ORIGIN}"))?;
    let mut path = library.parent()?.to_owned();
    for part in Path::new(rest).components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            Component::Normal(name) => path.push(name),
            _ => {}
        }
    }
    Some(path)
}

fn libraries_in(folder: &Path) -> Vec<PathBuf> {
    let is_library = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_named_so = name.ends_with(DLL_SUFFIX) || name.contains(&format!("{DLL_SUFFIX}."));
        is_named_so && !name.starts_with('.') && file.is_file()
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut libraries: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_library).collect();
    libraries.sort();
    libraries
}
