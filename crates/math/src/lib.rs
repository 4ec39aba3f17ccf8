//! Vector arithmetic and seeded random numbers that are the same on every platform.

pub mod random;
pub mod vector;
