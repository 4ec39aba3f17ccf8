//! Reading rules from text and files.

use std::path::Path;
use std::str::FromStr;

use rulespace_input::{read_text, read_text_from};
use rulespace_rules::{
    Ancestors, BondedRule, ChaseRule, SoupRule, parse_attractions, parse_matrix, parse_rule_list,
};

use crate::automaton_rule::AutomatonRule;
use crate::error::{Error, Result};
use crate::family::Family;
use crate::hunar_link::HunarLink;
use crate::query::Query;
use crate::rule::Rule;
use crate::settings::Setting;

const MAX_MATRIX_BYTES: u64 = 1 << 20;
const MAX_LIST_BYTES: u64 = 1 << 30;

/// The header and distinct values of a column that names a setting, in a table of rules.
pub type SettingColumn = (String, Vec<String>);

/// Whether a column of a table of rules names a setting. `density` is a measurement.
pub fn is_setting_column(header: &str) -> bool {
    Setting::find(header).is_ok() && !header.trim().eq_ignore_ascii_case("density")
}

impl Rule {
    /// Parses rule text. A bare number is a rule of the query's colours and kind. If the query's
    /// family is the ecosystem, chase rules are ancestors, with or without their prefix.
    pub fn parse(text: &str, query: &Query) -> Result<Self> {
        if let Some(link) = HunarLink::parse(text) {
            return link.map(Self::HunarLink);
        } else if Ancestors::has_family_syntax(text) {
            text.parse().map(Self::Ecosystem)
        } else if query.family == Family::Ecosystem {
            Ancestors::parse(text, query.colours, query.get_kind()).map(Self::Ecosystem)
        } else if BondedRule::has_family_syntax(text) {
            text.parse().map(Self::Bonded)
        } else if SoupRule::has_family_syntax(text) {
            text.parse().map(Self::Soup)
        } else if let Some(rule) = AutomatonRule::parse(text, query.family) {
            return rule.map(Self::Automaton);
        } else {
            ChaseRule::parse(text, query.colours, query.get_kind()).map(Self::Chase)
        }
        .map_err(Error::invalid)
    }

    /// Reads a square table of 0 and 1 or, with `weights`, of real numbers.
    pub fn read_matrix(path: &Path, weights: bool) -> Result<Self> {
        let (text, name) = (read_text(path, MAX_MATRIX_BYTES)?, path.display().to_string());
        parse_matrix(&text, &name, weights).map(Self::Chase).map_err(Error::invalid)
    }

    /// Reads a square table of real numbers in which positive attracts, as in Particle Life.
    pub fn read_attractions(path: &Path) -> Result<Self> {
        let (text, name) = (read_text(path, MAX_MATRIX_BYTES)?, path.display().to_string());
        parse_attractions(&text, &name).map(Self::Chase).map_err(Error::invalid)
    }

    /// Reads a plain list, or any table with a `rule` column. The path `-` is standard input.
    /// Pass the table's setting columns to [`Sweep::apply_columns`](crate::Sweep::apply_columns).
    pub fn read_list(path: &Path, query: &Query) -> Result<(Vec<Self>, Vec<SettingColumn>)> {
        let (name, text) = if path == Path::new("-") {
            let name = "standard input";
            (name.into(), read_text_from(std::io::stdin().lock(), name, MAX_LIST_BYTES)?)
        } else {
            (path.display().to_string(), read_text(path, MAX_LIST_BYTES)?)
        };
        let list =
            parse_rule_list(&text, &name, |entry| Self::parse(entry, query), is_setting_column);
        let list = list.map_err(Error::invalid)?;
        let columns =
            list.columns.into_iter().map(|column| (column.header, Vec::from_iter(column.values)));
        Ok((list.rules, columns.collect()))
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Query::default())
    }
}
