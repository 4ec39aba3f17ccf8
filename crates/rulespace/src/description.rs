//! A rule laid out for people to read.

use std::fmt::{self, Display};

use anstyle::RgbColor;
use comfy_table::{Table, presets};
use rulespace_render::Palette;
use rulespace_rules::{Class, SpaceError};

/// What `show` prints. Its text has terminal colours, which the output stream may strip.
#[derive(Default)]
pub struct RuleDescription {
    pub(crate) paragraphs: Vec<String>,
    /// Names and values, which follow the paragraphs.
    pub(crate) facts: Vec<(&'static str, String)>,
    /// The chase graph for Graphviz, if the rule has one.
    pub dot: Option<String>,
}

impl RuleDescription {
    /// Puts the rule's text, name and class before the other facts, and its link after them.
    pub(crate) fn with_identity(
        mut self,
        (rule, name): (&dyn Display, Option<&str>),
        class: Result<Class<impl Display>, SpaceError>,
        link: Option<String>,
    ) -> Self {
        let mut identity = vec![("rule", rule.to_string())];
        identity.extend(name.map(|name| ("name", name.into())));
        match class {
            Ok(class) => identity.extend([
                ("canonical", class.canonical.to_string()),
                ("class size", class.size.to_string()),
            ]),
            Err(cause) => identity.push(("canonical", format!("unknown: {cause}"))),
        }
        self.facts.splice(0..0, identity);
        self.facts.extend(link.map(|link| ("link", link)));
        self
    }
}

impl Display for RuleDescription {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for paragraph in &self.paragraphs {
            writeln!(formatter, "{}\n", paragraph.trim_end())?;
        }
        let rows = self.facts.iter().map(|(name, value)| vec![(*name).into(), value.clone()]);
        writeln!(formatter, "{}", create_table(rows).trim_fmt())
    }
}

/// Creates a table with no borders, and two spaces between columns.
pub(crate) fn create_table(rows: impl IntoIterator<Item = Vec<String>>) -> Table {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table
}

/// Returns a colour's name, in that colour.
pub(crate) fn format_colour(palette: Palette, colour: usize) -> String {
    let ([red, green, blue], [r, g, b]) = (palette.get_colour(colour), palette.get_background());
    let style = RgbColor(red, green, blue).on(RgbColor(r, g, b)).bold();
    format!("{style}{}{style:#}", palette.get_colour_name(colour))
}

/// Returns a square table with the colours' names as row and column headers.
pub(crate) fn format_matrix(
    palette: Palette,
    colour_count: usize,
    format_cell: impl Fn(usize, usize) -> String,
) -> String {
    let names: Vec<_> = (0..colour_count).map(|colour| format_colour(palette, colour)).collect();
    let rows = names.iter().enumerate().map(|(row, name)| {
        let cells = (0..colour_count).map(|column| format_cell(row, column));
        [name.clone()].into_iter().chain(cells).collect()
    });
    create_table([[&[String::new()], &names[..]].concat()].into_iter().chain(rows)).trim_fmt()
}

/// Returns "a", "a and b" or "a, b and c", with `conjunction` for "and"; "none" for no items.
pub(crate) fn join_words(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    match &items.into_iter().collect::<Vec<_>>()[..] {
        [] => "none".into(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}
