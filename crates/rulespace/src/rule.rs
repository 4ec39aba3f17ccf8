//! A rule of any family.

use std::fmt;

use rulespace_rules::{Ancestors, BondedRule, ChaseRule, SoupRule};

use crate::automaton_rule::AutomatonRule;
use crate::error::{Result, bail};
use crate::family::Family;
use crate::hunar_link::HunarLink;
use crate::settings::Options;

/// One rule. It parses from, and prints as, the text that names it in commands and files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Rule {
    /// Such as `n3r105`.
    Chase(ChaseRule),
    /// Such as `floating-life`, or a ParticleAutomataJS link.
    Bonded(BondedRule),
    /// Such as `ring-cells`.
    Soup(SoupRule),
    /// Such as `B3/S23` or `W110`.
    Automaton(AutomatonRule),
    /// Such as `particle_life.html#123`: a chase rule that brings its own force law and world.
    HunarLink(HunarLink),
    /// Such as `eco-n3r0+n3r36`: the ancestors of an ecosystem.
    Ecosystem(Ancestors),
}

impl Rule {
    /// The family that the rule belongs to.
    pub fn family(&self) -> Family {
        match self {
            Self::Chase(_) | Self::HunarLink(_) => Family::Chase,
            Self::Bonded(_) => Family::Bonded,
            Self::Soup(_) => Family::Soup,
            Self::Ecosystem(_) => Family::Ecosystem,
            Self::Automaton(rule) => rule.family(),
        }
    }

    /// Returns an error if the rule is of another family.
    pub fn check_family(&self, family: Family) -> Result<()> {
        if self.family() != family {
            bail!("{self} is not a {family} rule");
        }
        Ok(())
    }

    /// The rule's common name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Self::Chase(_) | Self::HunarLink(_) | Self::Ecosystem(_) => None,
            Self::Bonded(rule) => rule.find_name(),
            Self::Soup(rule) => rule.find_name(),
            Self::Automaton(rule) => rule.name(),
        }
    }

    /// Moves any settings in the rule's text into `options`, which must not contradict them.
    pub(crate) fn split_suffix(&self, options: &mut Options) -> Result<Self> {
        match self {
            Self::Automaton(rule) => rule.split_suffix(options).map(Self::Automaton),
            Self::HunarLink(link) => {
                link.add_settings(options).map(|()| Self::Chase(link.matrix().clone()))
            }
            other => Ok(other.clone()),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chase(rule) => rule.fmt(formatter),
            Self::Bonded(rule) => rule.fmt(formatter),
            Self::Soup(rule) => rule.fmt(formatter),
            Self::Ecosystem(rule) => rule.fmt(formatter),
            Self::HunarLink(link) => link.fmt(formatter),
            Self::Automaton(rule) => rule.fmt(formatter),
        }
    }
}
