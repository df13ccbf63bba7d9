//! Files that must survive a crash, and files that must stay together.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// One of a set of files that name each other, such as a ROS map and its image.
#[derive(Debug)]
#[non_exhaustive]
pub struct SetMember {
    /// Where it is.
    pub source: PathBuf,
    /// Where a copy must lie, from a folder that holds the whole set.
    pub name: PathBuf,
    /// The text that a copy must have, if the file's own would not find the others there.
    pub rewritten: Option<String>,
}

impl SetMember {
    /// One whose copy keeps its text and its file name.
    pub(crate) fn plain(source: &Path) -> Self {
        Self { source: source.into(), name: source.file_name().unwrap_or_default().into(), rewritten: None }
    }
}

/// In any letter case.
pub(crate) fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|own| known.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

pub(crate) fn is_yaml(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml"])
}

/// Fills a hidden file beside `path`, and once that is on the disk puts it in the place of `path`.
pub fn write_atomically<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    let folder = path.parent().unwrap_or(path);
    let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    fill(draft.as_file_mut())?;
    draft.as_file().sync_data()?;
    draft.persist(path).map_err(io::Error::from)?;
    Ok(sync_folder(folder)?)
}

/// Puts the names in a folder on the disk, where the system has a way to.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(Path::new(".").join(folder)).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
        outcome => outcome,
    }
}
