//! The soup family.

use rulespace_particles::{CrowdingParameters, Particle, Physics, World};
use rulespace_render::Palette;
use rulespace_rules::{BigUint, SoupRule};

use super::family::ParticleFamily;
use super::model::Particles;
use super::parameters::Parameters;
use super::space::{check_equal_shares, find_share_classes};
use crate::description::{RuleDescription, format_colour};
use crate::error::{Error, Result};
use crate::family::Family;
use crate::model::CountSpecies;
use crate::query::{Query, Sample};
use crate::rule::Rule;
use crate::space::{RuleRow, RuleSpace, RuleTable, RuleTexts, to_texts};

pub(crate) struct Soup;

impl CountSpecies for Particles<Soup> {}

impl ParticleFamily for Soup {
    type Rule = SoupRule;

    const FAMILY: Family = Family::Soup;

    fn get_defaults() -> Parameters {
        Parameters::new(Physics::soup(), 400, None)
    }

    fn convert_rule(rule: &Rule) -> Option<SoupRule> {
        if let Rule::Soup(rule) = rule { Some(rule.clone()) } else { None }
    }

    fn count_colours(rule: &SoupRule) -> usize {
        rule.colours()
    }

    fn create_world(rule: &SoupRule, parameters: &Parameters, particles: &[Particle]) -> World {
        let colours = rule.thresholds().iter().zip(rule.weights());
        let colours: Vec<_> =
            colours.map(|(&threshold, &weight)| CrowdingParameters { threshold, weight }).collect();
        World::soup(&parameters.physics, &colours, particles)
    }

    fn create_space(query: &Query, grid: &[Parameters]) -> Result<Box<dyn RuleSpace>> {
        query.check_flags(&["colours"], "soup rules")?;
        check_equal_shares(grid, "a space of soup rules")?;
        let colour_count = query.colours.unwrap_or(2);
        // A sample is not drawn from the grid, and may have more colours than a grid can.
        let rules =
            if query.sample.is_some() { Ok(Vec::new()) } else { SoupRule::list_grid(colour_count) };
        Ok(Box::new(SoupSpace { colour_count, rules: rules.map_err(Error::invalid)? }))
    }

    fn create_rule_table(grid: &[Parameters]) -> Result<RuleTable> {
        let has_equal_shares = find_share_classes(grid)?.is_empty();
        let columns = ["lowest_threshold", "highest_threshold", "lowest_weight", "highest_weight"];
        Ok(RuleTable::new(columns, move |text| {
            let rule: SoupRule = text.parse().map_err(Error::invalid)?;
            let class = has_equal_shares.then(|| rule.find_class());
            let extremes = [rule.thresholds(), rule.weights()].map(|values| {
                [f32::min, f32::max].map(|select| values.iter().copied().fold(values[0], select))
            });
            Ok(RuleRow {
                colour_count: rule.colours(),
                number: None,
                // Whether a particle attracts depends on its own crowding, never on the pair.
                is_symmetric: false,
                class: class.map(|class| (class.canonical.to_string(), class.size)),
                family_cells: extremes.as_flattened().iter().map(f32::to_string).collect(),
            })
        }))
    }

    fn describe_rule(rule: &SoupRule, palette: Palette) -> RuleDescription {
        let colours = rule.thresholds().iter().zip(rule.weights()).enumerate();
        let lines = colours.map(|(colour, (threshold, weight))| {
            let name = format_colour(palette, colour);
            format!("{name} is attracted until its crowding reaches {threshold}, and crowds others by {weight}\n")
        });
        let description =
            RuleDescription { paragraphs: vec![lines.collect()], ..Default::default() };
        description.with_identity((rule, rule.find_name()), Ok(rule.find_class()), None)
    }
}

/// A grid of soup rules for listing, and the continuous space for sampling.
struct SoupSpace {
    colour_count: usize,
    rules: Vec<SoupRule>,
}

impl RuleSpace for SoupSpace {
    fn get_colour_count(&self) -> usize {
        self.colour_count
    }

    fn count_rules(&self) -> BigUint {
        self.rules.iter().map(|rule| rule.find_class().size).sum()
    }

    fn count_classes(&self) -> BigUint {
        self.rules.len().into()
    }

    fn list_classes(&self) -> Result<RuleTexts> {
        Ok(to_texts(self.rules.clone()))
    }

    fn sample_classes(&self, Sample { size, seed }: Sample) -> Result<RuleTexts> {
        SoupRule::sample_rules(self.colour_count, size, seed).map(to_texts).map_err(Error::invalid)
    }

    fn format_population_size(&self) -> String {
        "all".into()
    }
}
