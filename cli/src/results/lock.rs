//! Keeps two commands from writing to one folder at once. The system lifts a lock when its process ends.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::layout::PRIVATE;
use crate::failure::Failure;
use crate::output::Output;

#[derive(Clone, Copy)]
pub enum Access {
    /// Refused while anyone else holds the lock.
    Exclusive,
    /// Refused while someone holds it exclusively.
    Shared,
    /// Exclusive, once no one else holds it.
    Blocking,
}

#[must_use = "it is lifted when it is dropped"]
pub struct Lock {
    _file: File,
}

impl Lock {
    /// The lock on the whole folder.
    pub fn on_folder(folder: &Path, access: Access, output: Output) -> Result<Self, Failure> {
        Self::named(folder, "folder", access, output)
    }

    /// The lock on one kind of work in the folder.
    pub fn named(folder: &Path, name: &str, access: Access, output: Output) -> Result<Self, Failure> {
        let (file, path) = open(folder, name)?;
        let locked = match access {
            Access::Exclusive => file.try_lock(),
            Access::Shared => file.try_lock_shared(),
            Access::Blocking => file.lock().map_err(TryLockError::Error),
        };
        match locked {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                return Err(Failure::input(format!(
                    "{} is in use by another dunlin command; wait for that to end, or choose another folder",
                    folder.display()
                )));
            }
            // Some clusters' file systems have no locks.
            Err(TryLockError::Error(error)) => output.warn(&[format!(
                "cannot lock {} ({error}), so nothing keeps another command from writing there too",
                path.display()
            )]),
        }
        Ok(Self { _file: file })
    }

    /// The lock on work that does no harm if it is done twice, unless someone else is known to hold it.
    pub fn if_free(folder: &Path, name: &str) -> Result<Option<Self>, Failure> {
        let (file, _) = open(folder, name)?;
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then_some(Self { _file: file }))
    }
}

fn open(folder: &Path, name: &str) -> Result<(File, PathBuf), Failure> {
    let private = folder.join(PRIVATE);
    let path = private.join(format!("{name}.lock"));
    fs::create_dir_all(&private).map_err(Failure::writing(&path))?;
    // On NFS, a shared lock needs the right to read and any other the right to write.
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
    let file = opened.map_err(Failure::writing(&path))?;
    Ok((file, path))
}
