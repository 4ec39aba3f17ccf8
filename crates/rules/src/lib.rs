//! Particle rules and their spaces: parsing, canonical forms, counting, listing and sampling.
//!
//! ```
//! use rulespace_rules::{ChaseRule, Filters, Kind, Space};
//!
//! let space = Space::new(3, Kind::Binary, Filters::default())?;
//! assert_eq!(space.count_classes(), 104u8.into());
//! assert_eq!(space.list_rules()?.count(), 104);
//!
//! let rule: ChaseRule = "n3r201".parse()?;
//! assert_eq!(rule.find_class()?.canonical.to_string(), "n3r105");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ancestors;
mod bonded;
mod canonical;
mod count;
mod error;
mod files;
mod graph;
mod group;
mod kind;
mod limits;
mod list;
mod mutation;
mod orderly;
mod real_sample;
mod rule;
mod sample;
mod soup;
mod space;
mod text;

pub use ancestors::Ancestors;
pub use bonded::{BondedRule, BondedSpace};
pub use canonical::Class;
pub use error::{RuleError, SpaceError};
pub use files::{Column, FileError, RuleList, parse_attractions, parse_matrix, parse_rule_list};
pub use graph::{ChaseGraph, Cycles};
pub use group::PermutationGroup;
pub use kind::Kind;
pub use limits::{
    MAX_BONDED_COLOURS, MAX_COLOURS, MAX_ECOSYSTEM_COLOURS, MAX_GRID_COLOURS, MAX_LISTED_COLOURS,
    MAX_RESTRICTED_COLOURS, MAX_SAMPLE_SIZE,
};
pub use list::{Listing, MAX_VERIFIED_CLASSES, Verification};
pub use num_bigint::BigUint;
pub use rule::ChaseRule;
pub use soup::SoupRule;
pub use space::{Filters, Space};
