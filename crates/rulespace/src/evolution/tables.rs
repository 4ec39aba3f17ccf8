//! The rows of an evolution's tables. Their cells are numbers, rules and labels, so none is quoted.

use rulespace_ecosystem::{Ecosystem, Lineage};

use super::labels::GenomeLabels;
use crate::configuration::format_measurement;
use crate::families::ecosystem::{SERIES_COLUMNS, get_outcome, measure_population};
use crate::rule::Rule;
use crate::space::to_cell;

pub(super) const POPULATION: &str = "population.csv";
pub(super) const HISTORY: &str = "history.csv";
pub(super) const ABUNDANCE: &str = "abundance.csv";
pub(super) const LINEAGES: &str = "lineages.csv";
pub(crate) const GENOMES: &str = "genomes.csv";
pub(crate) const WORLDS: &str = "worlds.csv";

/// The tables that grow during a run. [`format_sample`] fills the first three.
pub(super) const RECORDED_TABLES: [&str; 4] = [POPULATION, HISTORY, ABUNDANCE, LINEAGES];
/// The tables that [`format_result`] fills.
pub(super) const RESULT_TABLES: [&str; 2] = [GENOMES, WORLDS];

/// Returns the headers of [`RECORDED_TABLES`], and then of [`RESULT_TABLES`].
pub(super) fn format_headers() -> [String; 6] {
    let (series, genome) =
        (SERIES_COLUMNS.join(","), "rule,count,canonical,rule_outcome,behaviours");
    [
        "seed,step,rule,count\n".into(),
        format!("seed,step,{series}\n"),
        "seed,step,lineage,count\n".into(),
        "seed,step,lineage,parent,rule\n".into(),
        format!("seed,{genome}\n"),
        format!("seed,outcome,extinction_step,{series},{genome}\n"),
    ]
}

/// Returns the rows of the current step in [`POPULATION`], [`HISTORY`] and [`ABUNDANCE`].
pub(super) fn format_sample(ecosystem: &Ecosystem) -> [String; 3] {
    let (census, key) =
        (ecosystem.take_census(), format!("{},{}", ecosystem.get_seed(), ecosystem.get_step()));
    [
        census.genomes.iter().map(|(genome, count)| format!("{key},{genome},{count}\n")).collect(),
        format!("{key},{}\n", format_cells(measure_population(ecosystem, &census))),
        census.lineages.iter().map(|(id, count)| format!("{key},{id},{count}\n")).collect(),
    ]
}

/// Returns a row of [`LINEAGES`].
pub(super) fn format_lineage(seed: u64, lineage: &Lineage) -> String {
    let Lineage { id, parent, origin_step, genome, .. } = lineage;
    format!("{seed},{origin_step},{id},{},{genome}\n", to_cell(*parent))
}

/// Returns the rows of [`RESULT_TABLES`], given the final `population` with its commonest genome first.
pub(super) fn format_result(ecosystem: &Ecosystem, population: &[(Rule, usize)]) -> [String; 2] {
    let genomes = Vec::from_iter(population.iter().map(|(genome, count)| {
        let GenomeLabels { canonical, outcome, behaviours } = GenomeLabels::find(genome);
        format!("{genome},{count},{canonical},{outcome},{behaviours}")
    }));
    let (seed, outcome) = (ecosystem.get_seed(), get_outcome(population.is_empty()));
    let extinction_step = to_cell(ecosystem.get_totals().extinction_step);
    let series = format_cells(measure_population(ecosystem, &ecosystem.take_census()));
    let leader = genomes.first().map_or(",,,,", String::as_str);
    [
        genomes.iter().map(|cells| format!("{seed},{cells}\n")).collect(),
        format!("{seed},{outcome},{extinction_step},{series},{leader}\n"),
    ]
}

fn format_cells(values: Vec<Option<f64>>) -> String {
    Vec::from_iter(values.into_iter().map(|value| to_cell(value.map(format_measurement)))).join(",")
}
