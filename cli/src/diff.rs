//! `dunlin diff`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use parquet::file::reader::SerializedFileReader;
use parquet::record::Field;
use serde_json::json;
use simcore::check::{Difference, Row};

use crate::failure::Failure;
use crate::output::Output;
use crate::tables::Format;

type Values = Vec<(String, String)>;
type Rows = Box<dyn Iterator<Item = Result<Values, Box<dyn std::error::Error>>>>;

pub fn diff(folders: [&Path; 2], output: Output) -> Result<(), Failure> {
    let mut found = Vec::new();
    for table in ["agents", "metrics", "events"] {
        let trouble = RefCell::new(None);
        let rows = |folder: &'_ Path| {
            let (path, trouble) = (folder.to_owned(), &trouble);
            let unreadable = move |why| {
                Failure::input(format!("cannot read the `{table}` table of {}: {why}", path.display()))
            };
            let rows = read(folder, table).map_err(&unreadable)?;
            Ok::<_, Failure>(rows.map_while(move |values| {
                values.map(as_row).map_err(|why| trouble.replace(Some(unreadable(why)))).ok()
            }))
        };
        found.extend(
            Difference::between(rows(folders[0])?, rows(folders[1])?).map(|difference| (table, difference)),
        );
        trouble.into_inner().map_or(Ok(()), Err)?;
    }
    let Some((table, difference)) = found.into_iter().min_by_key(|(_, difference)| difference.tick) else {
        return Ok(output.result(&json!({ "same": true }), || "The two runs' tables are the same.".into())?);
    };
    let mut facts = json!(difference);
    (facts["same"], facts["table"]) = (false.into(), table.into());
    output.result(&facts, || format!("The runs first differ in the `{table}` table: {difference}."))?;
    Err(Failure::Reported)
}

fn as_row(values: Values) -> Row {
    let (mut row, value) = (Row::default(), |column: &str| {
        values.iter().find(|(name, _)| name == column).map(|(_, value)| value.clone())
    });
    row.tick = value("tick").and_then(|tick| tick.parse().ok()).unwrap_or_default();
    row.agent = value("name").or(value("agent")).filter(|name| !name.is_empty());
    row.values = values;
    row
}

/// Each row with its values spelled as in a CSV file, whichever format it is in.
fn read(folder: &Path, table: &str) -> Result<Rows, Box<dyn std::error::Error>> {
    let parts = Format::Parquet.path(folder, table);
    if !parts.is_dir() {
        let mut reader = csv::Reader::from_path(Format::Csv.path(folder, table))?;
        let header = reader.headers()?.clone();
        let named = move |record: csv::StringRecord| {
            header.iter().zip(&record).map(|(name, value)| (name.into(), value.into())).collect()
        };
        return Ok(Box::new(reader.into_records().map(move |record| Ok(named(record?)))));
    }
    let mut files: Vec<PathBuf> =
        parts.read_dir()?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<_, _>>()?;
    files.retain(|file| file.extension() == Some("parquet".as_ref()));
    files.sort();
    let spelled = |field: &Field| match field {
        Field::Null => String::new(),
        Field::Double(number) => zmij::Buffer::new().format(*number).into(),
        Field::Str(text) => crate::tables::as_inert(text).into_owned(),
        other => other.to_string(),
    };
    let rows = files.into_iter().flat_map(move |file| -> Rows {
        match SerializedFileReader::try_from(file.as_path()) {
            Ok(reader) => Box::new(reader.into_iter().map(move |row| {
                Ok(row?.get_column_iter().map(|(name, field)| (name.clone(), spelled(field))).collect())
            })),
            Err(error) => Box::new(std::iter::once(Err(error.into()))),
        }
    });
    Ok(Box::new(rows))
}
