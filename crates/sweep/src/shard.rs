//! Splitting a job into parts that need no coordination.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::{Error, bail};

/// The maximum number of shards of a job.
pub const MAX_SHARDS: u32 = 100_000;

/// Part `I/N` of a job: rule k of a sweep or world k of a census is in shard `k mod N + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The unsplit job, `1/1`.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// I, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// N.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Returns how many of the first `total` items are in this shard.
    pub(crate) fn count_items(self, total: u64) -> u64 {
        total.saturating_sub(u64::from(self.index) - 1).div_ceil(self.count.into())
    }

    /// Returns this shard's seeds among `offsets`, which are relative to `first_seed`.
    pub(crate) fn select_seeds(self, first_seed: u64, offsets: Range<u64>) -> Seeds {
        let (skipped, step) = (self.count_items(offsets.start), u64::from(self.count));
        let first = first_seed.wrapping_add(skipped * step + u64::from(self.index) - 1);
        Seeds { first, step, count: self.count_items(offsets.end) - skipped }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some((index, count)) = text.split_once('/')
            && let (Ok(index), Ok(count)) = (index.trim().parse(), count.trim().parse())
            && (1..=count).contains(&index)
            && count <= MAX_SHARDS
        {
            return Ok(Self { index, count });
        }
        bail!("{text:?} is not a shard: write I/N, with I from 1 to N and N at most {MAX_SHARDS}")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl Serialize for Shard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Shard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// Evenly spaced seeds.
#[derive(Clone, Copy, Debug)]
pub struct Seeds {
    first: u64,
    step: u64,
    pub count: u64,
}

impl Seeds {
    pub fn get(self, index: u64) -> u64 {
        self.first + index * self.step
    }
}
