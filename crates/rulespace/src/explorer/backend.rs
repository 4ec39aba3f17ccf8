//! Opening a directory, or the built-in results, for the server.

use std::path::Path;
use std::sync::Arc;

use rulespace_explorer::{Backend, Collection, Edit, LiveWorld, WorldOpener, WorldSpec};
use rulespace_render::Palette;
use rulespace_sweep::{JobKind, Results};

use super::census::CensusEntries;
use super::collection::TableCollection;
use super::spec::{ParsedSpec, WorldFactory};
use super::sweep::SweepEntries;
use super::world::EditableWorld;
use crate::atlas::catalog::get_title;
use crate::error::Result;
use crate::find::{MAX_PUBLISHED_COLOURS, RuleIndex};

/// Loads the tables. Nothing is written, so a missing one is an error and is not restored.
pub(crate) fn create_backend(
    directory: Option<&Path>,
    palette: Palette,
    thread_count: usize,
) -> Result<Backend> {
    let mut factory = WorldFactory { palette, census: None };
    let mut collections = Vec::<(String, Arc<dyn Collection>)>::new();
    match directory.map(Results::open).transpose()? {
        None => {
            for colours in (1..=MAX_PUBLISHED_COLOURS).rev() {
                let title = format!(
                    "Binary rules of {colours} colour{}",
                    if colours > 1 { "s" } else { "" }
                );
                let entries = SweepEntries::new(RuleIndex::from_published(colours)?, None)?;
                let collection = TableCollection::new(entries.into(), title, palette)?;
                collections.push((format!("binary-{colours}"), Arc::new(collection)));
            }
        }
        Some(results) => {
            let title = get_title(results.directory());
            let collection = if matches!(results.manifest().spec.kind, JobKind::Census(_)) {
                let entries = factory.census.insert(CensusEntries::new(results)?.into());
                Arc::new(TableCollection::new(Arc::clone(entries), title, palette)?) as _
            } else {
                let entries = SweepEntries::new(RuleIndex::from_results(&results)?, Some(results))?;
                Arc::new(TableCollection::new(entries.into(), title, palette)?) as _
            };
            collections.push(("results".into(), collection));
        }
    }
    Ok(Backend { collections, worlds: Arc::new(Opener(factory)), thread_count })
}

struct Opener(WorldFactory);

impl WorldOpener for Opener {
    fn open_world(&self, edit: &Edit) -> rulespace_explorer::Result<Box<dyn LiveWorld>> {
        let spec = ParsedSpec::from_edit(&WorldSpec::default(), edit)?;
        Ok(Box::new(EditableWorld::new(self.0.clone(), spec)?))
    }
}
