//! Messages, tables, progress bars and Ctrl-C.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use comfy_table::CellAlignment;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::description::create_table;

/// Writes one line to standard error, ignoring a closed pipe.
pub(super) fn print_message(message: impl Display) {
    let line = message.to_string().replace(char::is_control, " ");
    let _ = writeln!(io::stderr(), "{line}");
}

pub(super) fn is_stdout_terminal() -> bool {
    io::stdout().is_terminal()
}

/// Prints aligned columns: the first `left_count` flush left, and the rest flush right.
pub(super) fn print_table(rows: Vec<Vec<String>>, left_count: usize) -> io::Result<()> {
    let mut table = create_table(rows);
    table
        .column_iter_mut()
        .skip(left_count)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    writeln!(io::stdout(), "{}", table.trim_fmt())
}

pub(super) fn print_csv(rows: &[Vec<String>]) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row))?;
    io::stdout().write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

/// Creates a bar that shows only on a terminal, and clears itself when dropped.
pub(super) fn create_progress_bar(unit: &str, total: u64) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left{{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is well formed");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Returns a flag that is set by Ctrl-C or SIGTERM. A second signal ends the process at once.
pub(super) fn install_stop_handler() -> &'static AtomicBool {
    static STOP: AtomicBool = AtomicBool::new(false);
    // Without a handler the signal just ends the process, which loses about a second of work.
    let _ = ctrlc::set_handler(|| {
        if STOP.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    &STOP
}
