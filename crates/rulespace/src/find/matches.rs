//! The result of a query, as a table.

/// The number of rows that `top` and `similar` return unless a limit is given.
pub const DEFAULT_LIMIT: usize = 20;

/// The table that [`top`](crate::RuleIndex::top), [`similar`](crate::RuleIndex::similar) or
/// [`neighbours`](crate::neighbours) returns.
pub struct Matches<'a> {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// The indices of the columns to show where there is no room for all.
    pub key_columns: Vec<usize>,
    /// The rows, which are formatted on demand.
    pub rows: Box<dyn Iterator<Item = Vec<String>> + Send + 'a>,
    /// A message for the user, if rows or labels are absent.
    pub note: Option<String>,
}

impl<'a> Matches<'a> {
    pub(super) fn new<'b>(
        columns: impl IntoIterator<Item = &'b str>,
        rows: impl Iterator<Item = Vec<String>> + Send + 'a,
        note: Option<String>,
    ) -> Self {
        let columns: Vec<String> = columns.into_iter().map(String::from).collect();
        Self { key_columns: (0..columns.len()).collect(), columns, rows: Box::new(rows), note }
    }
}
