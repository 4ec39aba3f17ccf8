//! The rules of both families, their equivalence classes and their notation.

mod elementary;
mod life;
mod text;

pub use elementary::ElementaryRule;
pub use life::LifeRule;
pub use text::{Rule, RuleError};
