//! From an RLE or `.cells` file to a world.

use std::path::Path;

use rulespace_automata::{Boundary, LifeRule, LifeWorld, Pattern, Rule as CellRule, Shape};
use rulespace_input::split_lines;
use rulespace_particles::InstructionSet;

use super::elementary::Elementary;
use super::life::Life;
use super::model::{Automata, CellFamily, ORIGIN_TAG};
use super::parameters::Parameters;
use crate::automaton_rule::convert_shape;
use crate::configuration::Configuration;
use crate::error::{Error, Result, bail};
use crate::instance::{LoadedWorld, create_instance};
use crate::model::Metadata;
use crate::rule::Rule;
use crate::settings::{Options, Value};

/// Cells added to each side of a pattern that outgrows the default world: the first that fits.
const MARGINS: [usize; 3] = [32, 1, 0];

/// Whether a file is to be read as cells, and not as JSON.
pub(crate) fn is_pattern(text: &str, path: &Path) -> bool {
    let is_named_json = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
    match text.trim_start().as_bytes() {
        [b'{' | b'[', ..] if !text.trim_start().starts_with("[M2]") => false,
        _ => !is_named_json || Pattern::parse(text).is_ok_and(|pattern| pattern.rule.is_some()),
    }
}

/// A pattern, with the rule and options that it runs under.
pub(super) struct PatternFile {
    pattern: Pattern,
    pub rule: CellRule,
    options: Options,
}

impl PatternFile {
    /// `rule` and `options` override what the file says. A file that names no rule runs under Life.
    pub fn parse(text: &str, rule: Option<&Rule>, options: &Options) -> Result<Self> {
        let (pattern, mut options) =
            (Pattern::parse(text).map_err(Error::invalid)?, options.clone());
        let rule = match (rule, pattern.rule) {
            (Some(Rule::Automaton(rule)), _) => rule.split_suffix(&mut options)?.rule,
            (Some(rule), _) => {
                bail!("it is a pattern of cells, but {rule} is a rule for particles")
            }
            (None, Some(rule)) => rule,
            (None, None) => CellRule::Life("B3/S23".parse().map_err(Error::invalid)?),
        };
        if options.values.contains_key("start_density") {
            bail!("density shapes a random start, and cannot change a stored one");
        }
        let enabled = Value::Keyword("true");
        if pattern.is_second_order()
            && *options.values.entry("second_order").or_insert(enabled.clone()) != enabled
        {
            bail!("it holds two generations, so it runs only second-order");
        }
        Ok(Self { pattern, rule, options })
    }

    fn resolve<F: CellFamily>(&self) -> Result<Configuration<Automata<F>>> {
        let (pattern_shape, default_size) =
            (self.pattern.cells.shape(), F::DEFAULT_SHAPE.get_size());
        let add_margin = |margin: usize| {
            let [width, height] = [0, 1]
                .map(|axis| default_size[axis].max(pattern_shape.get_size()[axis] + 2 * margin));
            Shape::new(
                width as u64,
                if default_size[1] == 1 { 1 } else { height as u64 },
                Boundary::Torus,
            )
            .ok()
        };
        let shape = self.pattern.shape.or_else(|| MARGINS.into_iter().find_map(add_margin));
        let stored = Options::from_values(convert_shape(shape.unwrap_or(pattern_shape)));
        Configuration::resolve(None, &stored.overridden_by(&self.options))
    }

    pub fn create_life_world(
        &self,
        rule: LifeRule,
    ) -> Result<(Configuration<Automata<Life>>, LifeWorld)> {
        let configuration = self.resolve::<Life>()?;
        let Parameters { shape, is_second_order, .. } = configuration.parameters;
        let world = self.pattern.create_life_world(
            rule,
            shape,
            is_second_order,
            InstructionSet::get_active_level(),
        );
        Ok((configuration, world.map_err(Error::invalid)?))
    }
}

/// Creates the world in a pattern file.
pub(crate) fn load_pattern(
    text: &str,
    rule: Option<&Rule>,
    options: &Options,
) -> Result<LoadedWorld> {
    let file = PatternFile::parse(text, rule, options)?;
    let (shape, instance) = match file.rule {
        CellRule::Life(rule) => {
            let (configuration, world) = file.create_life_world(rule)?;
            (world.shape(), create_instance(rule, configuration, world))
        }
        CellRule::Elementary(rule) => {
            let configuration = file.resolve::<Elementary>()?;
            let world = file.pattern.create_elementary_world(rule, configuration.parameters.shape);
            (
                configuration.parameters.shape,
                create_instance(rule, configuration, world.map_err(Error::invalid)?),
            )
        }
    };
    let (mut remarks, [width, height]) = (file.pattern.warnings, shape.get_size());
    if file.pattern.shape.is_none() && !file.options.values.contains_key("size") {
        remarks.push(format!(
            "the pattern is in a world of {width}x{height}; choose another with --size"
        ));
    }
    let remark = (!remarks.is_empty()).then(|| remarks.join("; "));
    Ok(LoadedWorld {
        rule: Rule::Automaton(file.rule.into()),
        instance,
        metadata: read_metadata(text),
        remark,
    })
}

/// Collects the origin, and the name, author and comments as lines of RLE.
fn read_metadata(text: &str) -> Metadata {
    let mut metadata = Metadata::default();
    for line in split_lines(text).map(str::trim) {
        match (line.strip_prefix(ORIGIN_TAG), line.as_bytes()) {
            (Some(origin), _) => metadata.origin = Some(origin.into()),
            _ if line.to_ascii_lowercase().starts_with("#c rulespace") => {}
            (_, [b'#', b'C' | b'c' | b'D' | b'N' | b'O', b' ' | b'\t', ..]) => {
                metadata.annotations.push(line.into())
            }
            (_, [b'!', _, ..]) => {
                metadata.annotations.push(format!("#C  {}", line[1..].trim_start()))
            }
            _ => {}
        }
    }
    metadata
}
