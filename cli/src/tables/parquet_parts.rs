//! A folder of Parquet files that readers take as one table. A file has its footer only once it is
//! closed, so a part stays hidden until then, and a kill loses no earlier one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::parquet_table::ParquetTable;
use super::{Cell, Column};

const BYTES_PER_PART: usize = 256 << 20;
const UNFINISHED: &str = ".unfinished";

pub struct ParquetParts {
    folder: PathBuf,
    columns: Vec<Column>,
    finished: u64,
    open: Option<Box<ParquetTable>>,
}

pub fn part_path(folder: &Path, part: u64) -> PathBuf {
    folder.join(format!("part-{part:08}.parquet"))
}

impl ParquetParts {
    /// A mark is a number of parts.
    pub fn reopen(folder: &Path, columns: Vec<Column>, mark: u64) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let later: Vec<_> =
            (mark..).map(|part| part_path(folder, part)).take_while(|path| path.exists()).collect();
        later.iter().rev().try_for_each(fs::remove_file)?;
        Ok(Self { folder: folder.into(), columns, finished: mark, open: None })
    }

    fn part(&mut self) -> io::Result<&mut ParquetTable> {
        let begin =
            || ParquetTable::new(File::create(self.folder.join(UNFINISHED))?, &self.columns).map(Box::new);
        let part = self.open.take().map_or_else(begin, Ok)?;
        Ok(self.open.insert(part))
    }

    pub fn add<'a>(&mut self, rows: usize, cell: impl Fn(usize, usize) -> Cell<'a>) -> io::Result<()> {
        let part = self.part()?;
        part.add(rows, cell)?;
        if part.bytes_written() >= BYTES_PER_PART { self.mark().map(drop) } else { Ok(()) }
    }

    pub fn mark(&mut self) -> io::Result<u64> {
        if let Some(part) = self.open.take() {
            let path = self.folder.join(UNFINISHED);
            part.close().and_then(|()| File::options().write(true).open(&path)?.sync_data())?;
            fs::rename(path, part_path(&self.folder, self.finished))?;
            self.finished += 1;
        }
        Ok(self.finished)
    }

    /// Even a table with no rows has a part, which gives its columns.
    pub fn close(mut self) -> io::Result<()> {
        if self.finished == 0 {
            self.part()?;
        }
        self.mark().map(drop)
    }
}
