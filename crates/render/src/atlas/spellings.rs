//! The table that stands in for the rule parser in a page on disk.

use serde::Serialize;

/// A text that the parser resolves to the rule of an entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spelling {
    /// The text, as [`normalize_spelling`] returns it.
    pub text: String,
    /// Whether it is another rule of the entry's class.
    pub is_equivalent: bool,
    /// The index of the first entry of that rule.
    pub entry_index: usize,
}

/// A way to write a rule's number without the prefix that names its kind: `rule 201` for `n3r201`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Abbreviation {
    /// The normalised text before the number.
    pub before: String,
    /// The normalised text after the number.
    pub after: String,
    /// What precedes the number in the rule's full text.
    pub prefix: String,
}

impl Abbreviation {
    /// Returns the rule's full text, if the normalised `text` has this form.
    pub fn expand_text(&self, text: &str) -> Option<String> {
        let number = text.strip_prefix(&self.before)?.strip_suffix(&self.after)?;
        let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| format!("{}{number}", self.prefix))
    }
}

/// Removes the differences that no rule depends on: letter case, spaces, apostrophes and `&`.
pub fn normalize_spelling(text: &str) -> String {
    text.to_lowercase().replace(|c: char| c.is_whitespace() || "'’&".contains(c), "")
}
