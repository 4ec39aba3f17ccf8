//! The page, its assets, and the tables as scripts.
//!
//! Browsers forbid a page on disk to fetch files or import modules, but let it load scripts. So
//! each piece of data is a script that passes its JSON to `receive`, and the page holds the modules
//! as `data:` URLs in its import map. The page itself never holds any of the user's text.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::directory::write_file;
use super::{Atlas, MODULES, STYLE_SHEETS, Spelling, format_page};
use crate::Error;

/// Entries whose details share a file, since each file takes at least one disk block.
const DETAILS_PER_FILE: usize = 50;
/// A search loads only the file whose range of spellings holds the text.
const SPELLINGS_PER_FILE: usize = 8192;

/// Whether an entry has a thumbnail and a clip.
#[derive(Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ClipStatus {
    Shown,
    Failed,
    LeftOut,
}

pub(super) fn write_page(
    directory: &Path,
    atlas: &Atlas,
    statuses: &[ClipStatus],
) -> Result<(), Error> {
    let write_data = |name: &str, data: Value| {
        write_file(directory, &format!("data/{name}.js"), format_script(name, &data).as_bytes())
    };
    for (index, entries) in atlas.entries.chunks(DETAILS_PER_FILE).enumerate() {
        let details = entries.iter().map(|entry| json!(entry.details));
        write_data(&format!("details-{index}"), details.collect())?;
    }
    let mut spellings: Vec<&Spelling> = atlas.spellings.iter().collect();
    spellings.sort_unstable();
    let groups: Vec<_> = spellings.chunk_by(|a, b| a.text == b.text).collect();
    let mut first_spellings = Vec::new();
    for (index, groups) in groups.chunks(SPELLINGS_PER_FILE).enumerate() {
        first_spellings.push(&groups[0][0].text);
        let rows = groups.iter().copied().flatten();
        let rows = rows.map(|it| json!([it.text, it.entry_index, u8::from(it.is_equivalent)]));
        write_data(&format!("spellings-{index}"), rows.collect())?;
    }
    let index = json!({
        "catalog": atlas.catalog.to_json(),
        "entries": Vec::from_iter(atlas.entries.iter().map(|entry| &entry.summary)),
        "pictures": statuses,
        "detailsPerFile": DETAILS_PER_FILE,
        "firstSpellings": first_spellings,
        "abbreviations": atlas.abbreviations,
        "omitsEquivalentRules": atlas.omits_equivalent_rules,
    });
    write_data("index", index)?;
    for (name, text) in STYLE_SHEETS {
        write_file(directory, &format!("assets/{name}"), text.as_bytes())?;
    }
    write_file(directory, "index.html", format_page(&format_scripts(), "").as_bytes())
}

/// Formats the import map, and the script that starts the page.
fn format_scripts() -> String {
    let imports = MODULES.iter().map(|(name, text)| {
        let code = BASE64_STANDARD.encode(format!("{text}//# sourceURL={name}"));
        (format!("#atlas/{name}"), format!("data:text/javascript;base64,{code}").into())
    });
    format!(
        "<script type=\"importmap\">{}</script>\n\
         <script type=\"module\">import \"#atlas/main.js\";</script>\n",
        json!({ "imports": Map::from_iter(imports) })
    )
}

/// Formats the script that delivers `data` under `name`.
pub(super) fn format_script(name: &str, data: &Value) -> String {
    // Plain ASCII with no `<` reads the same in any encoding, and even when pasted into a page.
    let mut script = format!("receive(\"{name}\",");
    for unit in data.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() && byte != b'<' => script.push(byte.into()),
            _ => script += &format!("\\u{unit:04x}"),
        }
    }
    script + ");\n"
}
