//! A report as one page that needs nothing else: the answer first, and then blocks.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use super::plot::Chart;
use crate::commands::experiment::plan::Plan;
use crate::commands::experiment::statistics::Estimate;
use crate::failure::Failure;
use crate::files::save;
use crate::output::{counted, rounded};
use crate::results::{Manifest, REPORT};

#[derive(Serialize)]
pub struct Page {
    title: String,
    /// What was run.
    extent: String,
    version: &'static str,
    pub answer: Vec<String>,
    pub warnings: Vec<String>,
    pub blocks: Vec<Block>,
}

impl Page {
    pub fn new(plan: &Plan, manifest: &Manifest, untitled: &str, extent: String) -> Self {
        let of_changed_code = |rows| {
            let rows = counted(rows, "earlier run");
            format!(
                "The runs come from more than one build of the code. {rows} came out the same on a later build; the others were not checked."
            )
        };
        Self {
            title: plan.name.clone().unwrap_or(untitled.into()),
            extent,
            version: env!("CARGO_PKG_VERSION"),
            answer: Vec::new(),
            warnings: manifest.rechecked.map(of_changed_code).into_iter().collect(),
            blocks: Vec::new(),
        }
    }

    pub fn save(&self, folder: &Path) -> Result<(), Failure> {
        // The name's extension turns escaping on.
        let html = Environment::new().render_named_str(REPORT, include_str!("page.html"), Serde(self));
        let html = html.map_err(|error| Failure::External(format!("cannot make the report: {error}")))?;
        save(&folder.join(REPORT), html)
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Block {
    Note {
        text: String,
    },
    List {
        items: Vec<String>,
    },
    /// `svg` is the file in Base64.
    Figure {
        title: String,
        caption: String,
        svg: String,
    },
    Table {
        table: Table,
        note: String,
    },
    /// One with no blocks is not shown.
    Fold {
        title: String,
        blocks: Vec<Block>,
    },
}

impl Block {
    pub fn note(text: impl Into<String>) -> Self {
        Self::Note { text: text.into() }
    }

    pub fn fold(title: impl Into<String>, blocks: impl IntoIterator<Item = Self>) -> Self {
        Self::Fold { title: title.into(), blocks: blocks.into_iter().collect() }
    }

    pub fn methods<T: ToString>(items: impl IntoIterator<Item = T>) -> Self {
        Self::fold(
            "Methods",
            [Self::List { items: items.into_iter().map(|item| item.to_string()).collect() }],
        )
    }

    /// The chart adds to the caption what its marks mean, and what it leaves out.
    pub fn figure(title: impl Into<String>, caption: &str, chart: &Chart) -> Result<Self, Failure> {
        let svg =
            chart.to_svg().map_err(|error| Failure::External(format!("cannot draw a plot: {error}")))?;
        let caption = [caption.into()].into_iter().chain(chart.remarks()).collect::<Vec<_>>().join(" ");
        Ok(Self::Figure { title: title.into(), caption, svg: BASE64_STANDARD.encode(svg) })
    }
}

#[derive(Serialize)]
pub struct Table {
    headings: Vec<String>,
    rows: Vec<Vec<TableCell>>,
}

impl Table {
    pub fn new<H: Into<String>>(headings: impl IntoIterator<Item = H>) -> Self {
        Self { headings: headings.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn add(&mut self, row: impl IntoIterator<Item = TableCell>) {
        self.rows.push(row.into_iter().collect());
    }

    pub fn whole(self) -> Block {
        Block::Table { table: self, note: String::new() }
    }

    /// It says so if it has fewer than `all` rows, and names the table that has the rest.
    pub fn of_all(self, all: usize, file: &str) -> Block {
        let shown = self.rows.len();
        if shown == all {
            return self.whole();
        }
        Block::Table {
            table: self,
            note: format!("These are {shown} of {all} rows. The {file} table beside this page has more."),
        }
    }
}

#[derive(Clone, Default, Serialize)]
pub struct TableCell {
    text: String,
    /// Under the text, in small letters.
    detail: String,
    classes: Vec<&'static str>,
}

impl<T: Into<String>> From<T> for TableCell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl TableCell {
    pub fn number(text: impl ToString) -> Self {
        Self::from(text.to_string()).with_class("number", true)
    }

    pub fn code(text: String) -> Self {
        Self::from(text).with_class("code", true)
    }

    pub fn estimate(estimate: Estimate) -> Self {
        Self::estimate_as(estimate, rounded, "–")
    }

    /// `beyond` stands for a part that the runs do not determine.
    pub fn estimate_as(estimate: Estimate, number: impl Fn(f64) -> String, beyond: &str) -> Self {
        let [value, low, high] = estimate.parts().map(|part| part.map_or(beyond.into(), &number));
        let interval = if estimate.low == estimate.high { String::new() } else { format!("{low} to {high}") };
        Self::number(value).with_detail(interval)
    }

    /// "3 of 10", which stands out unless it is none.
    pub fn failures(failed: u64, runs: u64) -> Self {
        Self::number(format!("{failed} of {runs}")).with_class("failed", failed > 0)
    }

    pub fn with_text(self, text: String) -> Self {
        Self { text, ..self }
    }

    pub fn with_detail(mut self, detail: impl AsRef<str>) -> Self {
        if !self.detail.is_empty() {
            self.detail += ", ";
        }
        self.detail += detail.as_ref();
        self
    }

    pub fn bold_if(self, is_bold: bool) -> Self {
        self.with_class("bold", is_bold)
    }

    pub fn unbroken(self) -> Self {
        self.with_class("unbroken", true)
    }

    fn with_class(mut self, class: &'static str, has_it: bool) -> Self {
        self.classes.extend(has_it.then_some(class));
        self
    }
}
