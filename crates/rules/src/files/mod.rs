//! Parsers for users' matrix files and rule lists.

mod cells;
mod error;
mod labels;
mod literal;
mod matrix;
mod rule_list;
mod table;

pub use error::FileError;
pub use matrix::{parse_attractions, parse_matrix};
pub use rule_list::{Column, RuleList, parse_rule_list};
