//! The shell command that repeats a live world, with its edits.

use sha2::{Digest, Sha256};

use crate::error::{Result, bail};

/// A slider makes an edit for each frame, and a longer command would be of no use.
const MAX_EDITS: usize = 200;

/// One `run` for each span of steps between edits, which continues from the state of the last.
#[derive(Clone)]
pub(super) struct Replay {
    /// The first step of each span, and its command without `--steps` and the state file.
    spans: Vec<(u64, String)>,
    /// That of the state file.
    pub extension: &'static str,
}

impl Replay {
    pub fn new(command: String, extension: &'static str) -> Self {
        Self { spans: vec![(0, command)], extension }
    }

    pub fn add_edit(&mut self, step: u64, command: String) {
        if self.spans.len() <= MAX_EDITS + 1 {
            self.spans.push((step, command));
        }
    }

    pub fn format_command(&self, last_step: u64) -> Result<String> {
        if self.spans.len() > MAX_EDITS + 1 {
            bail!("a command repeats at most {MAX_EDITS} edits; save the state, or restart");
        }
        // The name is particular to these edits, so the file that it replaces is their own.
        let hash = hex::encode(&Sha256::digest(format!("{:?}", self.spans))[..4]);
        let file = format!("replay-{hash}.{}", self.extension);
        let commands = self.spans.iter().enumerate().map(|(index, (first_step, command))| {
            let start = if index > 0 { format!(" --start={file}") } else { String::new() };
            match self.spans.get(index + 1) {
                Some((step, _)) => format!(
                    "{command}{start} --steps={} --save={file} --overwrite > /dev/null &&\n",
                    step - first_step
                ),
                None => format!("{command}{start} --steps={}", last_step - first_step),
            }
        });
        Ok(commands.collect())
    }
}
