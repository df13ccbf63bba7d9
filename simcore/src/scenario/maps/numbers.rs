//! The numbers of a table, with a decimal point or a decimal comma.

use crate::diagnostics::quoted;

pub(super) const DOUBTFUL_COMMA: &str =
    "a comma before three digits may mark decimals or thousands; write numbers with a decimal point";

/// Reads one file's numbers, which keep to a decimal point or to a decimal comma.
#[derive(Default)]
pub(super) struct Numbers {
    mark: Option<char>,
    first_comma: Option<usize>,
    has_sure_comma: bool,
}

impl Numbers {
    pub fn read(&mut self, field: &str, offset: usize) -> Result<f64, String> {
        // Typeset text has a minus sign of its own.
        let number = field
            .replace(',', ".")
            .replace('\u{2212}', "-")
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite());
        let found = if field.is_empty() { "nothing".into() } else { quoted(field) };
        let number = number
            .ok_or_else(|| format!("expected a number with no unit or thousands mark, found {found}"))?;
        if let Some(mark) = field.chars().find(|letter| ['.', ','].contains(letter))
            && *self.mark.get_or_insert(mark) != mark
        {
            return Err(format!(
                "{found} and an earlier number have different decimal marks; keep to a point or a comma"
            ));
        }
        if let Some((whole, fraction)) = field.split_once(',') {
            self.first_comma.get_or_insert(offset);
            self.has_sure_comma |= fraction.len() != 3 || whole.trim_start_matches('-') == "0";
        }
        Ok(number)
    }

    /// The first comma, if every comma could as well mark thousands. Among semicolons, none does.
    pub fn doubtful_comma(&self, separator: u8) -> Option<usize> {
        self.first_comma.filter(|_| !self.has_sure_comma && separator != b';')
    }
}
