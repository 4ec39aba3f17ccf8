//! A small copy of a sweep, for publishing.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use rulespace_sweep::Results;

use crate::error::Result;
use crate::find::find_column_index;

/// The significant digits of a compact table's measurements, unless others are requested.
pub const DEFAULT_DIGITS: usize = 3;

/// Writes into `output_directory` the sweep in `directory` without its runs, and with its
/// `rules.csv` compressed and its measurements rounded to `digit_count` significant digits.
///
/// The copy has the labels and the named `columns`, or with `None`, every column.
pub fn compact(
    directory: &Path,
    columns: Option<&[String]>,
    digit_count: usize,
    output_directory: &Path,
    stop: &AtomicBool,
) -> Result<Results> {
    let source = Results::open(directory)?;
    let find_columns = |names: &[String]| {
        let rows = source.rules()?;
        let find =
            |name: &String| Ok(rows.columns()[find_column_index(rows.columns(), name)?].clone());
        names.iter().map(find).collect::<Result<Vec<_>>>()
    };
    let columns = columns.map(find_columns).transpose()?;
    let is_selected = |name: &str| columns.as_ref().is_none_or(|it| it.iter().any(|c| c == name));
    Ok(rulespace_sweep::compact(&source, output_directory, is_selected, digit_count, stop)?)
}
