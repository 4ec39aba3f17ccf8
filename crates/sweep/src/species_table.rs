//! Deriving `species.csv`, `growth.csv` and the specimens in one pass over `worlds.csv`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use serde_json::json;

use crate::error::{Error, IoContext, Result, bail, check_stop};
use crate::journal::{Journal, JournalReader};
use crate::model::{CensusModel, SpeciesReport};
use crate::number::format_number;
use crate::rows::{Row, Rows};
use crate::runner::{OnProgress, Phase, Progress, run_locally};
use crate::shard::Seeds;
use crate::spec::{CensusSpec, GROWTH, SPECIES, WORLDS};
use crate::specimens::SpecimenWriter;
use crate::summary::Z_95;
use crate::table::{TableChecksum, TableWriter};

/// A species code with its totals.
type Species = (String, SpeciesTotals);

/// The totals of one species over all worlds.
#[derive(Default)]
struct SpeciesTotals {
    count: u64,
    sum_of_squares: f64,
    world_count: u64,
    first_seed: u64,
    notes: Vec<Vec<String>>,
}

impl SpeciesTotals {
    /// Returns the 95% Poisson score interval of the count per world, widened by overdispersion.
    fn compute_interval(&self, worlds: f64) -> (f64, f64) {
        let count = self.count as f64;
        let variance = (self.sum_of_squares - count * count / worlds) / (worlds - 1.0).max(1.0);
        let spread = (variance / (count / worlds)).max(1.0) * Z_95 * Z_95;
        let high = count + spread / 2.0 + (spread * (count + spread / 4.0)).sqrt();
        (count * count / high / worlds, high / worlds)
    }
}

/// Derives the tables of a census.
pub struct CensusTables<'a> {
    pub census: &'a CensusSpec,
    pub model: &'a dyn CensusModel,
    pub seeds: Seeds,
    /// The directory to write into.
    pub directory: &'a Path,
    pub stop: &'a AtomicBool,
}

impl CensusTables<'_> {
    /// `journal` receives the probe report of each species, in the order of `species.csv`.
    pub fn derive(
        &self,
        worlds: Rows,
        journal: &Journal,
        on_progress: OnProgress,
    ) -> Result<[TableChecksum; 2]> {
        let mut growth = TableWriter::create(self.directory, GROWTH)?;
        let species = self.sum_worlds(worlds, &mut growth)?;
        let (resumed, total) = (journal.record_count(), species.len() as u64);
        let probe = |(code, totals): &Species| match self.model.probe_species(
            code,
            &totals.notes,
            self.stop,
        ) {
            Err(Error::Invalid(cause)) => bail!("{WORLDS}, {code}: {cause}"),
            result => Ok(vec![json!(result?).to_string()]),
        };
        journal.autosave_during(
            |done| on_progress(Progress::new(Phase::Probes, done, total, resumed)),
            || run_locally(journal, species.iter().skip(resumed as usize), probe, self.stop),
        )?;
        Ok([self.write_species(&species, journal.path())?, growth.finish()?])
    }

    /// Returns the species, most frequent first. `growth` gets a row for every world at first,
    /// then a row each time the number of worlds has grown by a twentieth.
    fn sum_worlds(&self, rows: Rows, growth: &mut TableWriter) -> Result<Vec<Species>> {
        growth.write_row(["worlds", "species", "in_one_world", "in_two_worlds"])?;
        let (mut rows, mut species) = (rows.peekable(), BTreeMap::<String, SpeciesTotals>::new());
        // The numbers of species found in at least one, two and three worlds.
        let (mut at_least, mut next_growth_row) = ([0u64; 3], 1);
        for world_count in 1..=self.seeds.count {
            check_stop(self.stop)?;
            let first_seed = self.seeds.get(world_count - 1);
            let is_later = |row: &Row| row.parse_integer("seed").is_ok_and(|s| s != first_seed);
            while let Some(row) = rows.next_if(|row| !row.as_ref().is_ok_and(is_later)) {
                let row = row?;
                let count = row.parse_integer("count")?;
                let totals = species.entry(row.text("species")?.into());
                let totals = totals.or_insert(SpeciesTotals { first_seed, ..Default::default() });
                if let Some(species_count) = at_least.get_mut(totals.world_count as usize) {
                    *species_count += 1;
                }
                totals.count += count;
                totals.sum_of_squares += (count as f64).powi(2);
                totals.world_count += 1;
                if totals.notes.len() < self.model.max_probed_worlds() {
                    let notes = self.census.note_columns.iter().map(|c| Ok(row.text(c)?.into()));
                    totals.notes.push(notes.collect::<Result<_>>()?);
                }
            }
            if world_count == next_growth_row || world_count == self.seeds.count {
                let [one, two, three] = at_least;
                growth.write_line(format!("{world_count},{one},{},{}", one - two, two - three))?;
                next_growth_row += 1 + world_count / 20;
            }
        }
        let mut species = Vec::from_iter(species);
        species.sort_by_key(|(_, totals)| Reverse(totals.count));
        rows.next().map_or(Ok(species), |_| Err(Error::WrongLength(WORLDS.into())))
    }

    /// Writes `species.csv` and the specimens from the journal of probes.
    fn write_species(&self, species: &[Species], journal_path: &Path) -> Result<TableChecksum> {
        let leading = ["species", "size", "count", "per_world"].map(String::from).into_iter();
        let trailing =
            ["per_world_low", "per_world_high", "share", "worlds", "first_seed", "specimen"];
        let mut table = TableWriter::create(self.directory, SPECIES)?;
        table
            .write_row(leading.chain(self.model.probe_columns()).chain(trailing.map(From::from)))?;
        let mut specimens = SpecimenWriter::create(self.directory)?;
        let mut reports = JournalReader::open(journal_path);
        let total: u64 = species.iter().map(|(_, totals)| totals.count).sum();
        for (code, totals) in species {
            check_stop(self.stop)?;
            let report = serde_json::from_str(reports.read_record()?.unwrap_or_default());
            let report: SpeciesReport = report.read_context(journal_path)?;
            let specimen = report.specimen.map(|specimen| specimens.write_file(code, &specimen));
            let (count, worlds) = (totals.count as f64, self.seeds.count as f64);
            let (low, high) = totals.compute_interval(worlds);
            let size = report.size.map(|size| size.to_string()).unwrap_or_default();
            let mut cells = vec![code.clone(), size, totals.count.to_string()];
            cells.extend([format_number(count / worlds)].into_iter().chain(report.cells));
            cells.extend([low, high, count / total as f64].map(format_number));
            cells.extend([totals.world_count, totals.first_seed].map(|number| number.to_string()));
            cells.push(specimen.transpose()?.unwrap_or_default());
            table.write_row(cells)?;
        }
        specimens.finish().and_then(|()| table.finish())
    }
}
