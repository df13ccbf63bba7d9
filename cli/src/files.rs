//! Hashes and saves files.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use serde::Serialize;
use sha2::{Digest, Sha256};
use simcore::internal::write_atomically;

use crate::failure::Failure;

pub fn hash_of(path: &Path) -> Result<String, Failure> {
    let unreadable = |error: io::Error| Failure::input(format!("cannot read {}: {error}", path.display()));
    let (mut file, mut hasher, mut buffer) =
        (fs::File::open(path).map_err(unreadable)?, Sha256::new(), vec![0; 1 << 16]);
    while let length @ 1.. = file.read(&mut buffer).map_err(unreadable)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Writes a file whole or not at all.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    write_atomically(path, |file| file.write_all(contents.as_ref())).map_err(Failure::writing(path))
}

pub fn save_json(path: &Path, value: &impl Serialize) -> Result<(), Failure> {
    save(path, serde_json::to_string_pretty(value).map_err(Failure::writing(path))? + "\n")
}
