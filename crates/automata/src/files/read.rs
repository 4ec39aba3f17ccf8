//! Reading RLE and `.cells` files. A line is a comment, a header or cells.

use rulespace_input::{format_excerpt, split_lines};

use super::pattern::{INVERTED_TAG, PREVIOUS_TAG, Pattern, SECOND_ORDER_TAG};
use super::runs::Decoder;
use crate::grid::Shape;
use crate::rules::{Rule, RuleError};

/// Why a text is not a pattern. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PatternError {
    /// The line number, from 1.
    pub line: usize,
    /// What is wrong with the line.
    pub cause: String,
}

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

impl Pattern {
    /// Parses RLE or `.cells` text, told apart by content.
    pub fn parse(text: &str) -> Result<Self, PatternError> {
        let is_rle =
            split_lines(text).map(str::trim).any(|l| is_rle_line(l) || l.starts_with("#CXRLE"));
        let (mut reader, mut line) = (Reader { is_rle, ..Reader::default() }, 1);
        let result =
            (1..).zip(split_lines(text).map(str::trim_end)).try_for_each(|(number, text)| {
                line = if text.is_empty() { line } else { number };
                reader.read_line(text)
            });
        let result = result.and_then(|()| reader.finish());
        result.map_err(|cause| PatternError { line, cause: cause.to_string() })
    }
}

#[derive(Default)]
struct Reader {
    is_rle: bool,
    pattern: Pattern,
    header_size: Option<[u64; 2]>,
    /// A rule that is named where Golly does not look for one.
    comment_rule: Option<String>,
    has_read_line: bool,
    cells: Decoder,
    previous: Option<Decoder>,
}

impl Reader {
    fn read_line(&mut self, line: &str) -> Result<()> {
        let text = &line.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_in_body = self.header_size.is_some() || self.cells.has_started;
        if let Some(version) = strip_tag(text, SECOND_ORDER_TAG) {
            let error =
                || format!("second-order format: expected 1, got {}", format_excerpt(version));
            (version == "1").then(|| self.previous.get_or_insert_default()).ok_or_else(error)?;
        } else if let Some(runs) = strip_tag(text, PREVIOUS_TAG) {
            self.previous.get_or_insert_default().read_runs(runs)?;
        } else if let Some(state) = strip_tag(text, INVERTED_TAG) {
            let error =
                |_| format!("inverted: expected true or false, got {}", format_excerpt(state));
            self.pattern.is_inverted = Some(state.to_lowercase().parse().map_err(error)?);
        } else if self.cells.has_ended && (self.header_size.is_some() || !is_header(text)) {
            if is_rle_line(text) && self.pattern.warnings.is_empty() {
                self.warn("ignored, with the rest after the closing !", text);
            }
        } else if let Some(fields) = strip_tag(text, "#CXRLE") {
            if self.has_read_line {
                self.warn("read, but Golly ignores it unless it is the first line", text);
            }
            return fields.split_whitespace().try_for_each(|field| self.read_extension(field));
        } else if text.starts_with('#') || text.starts_with('!') && !(self.is_rle && is_in_body) {
            self.read_comment(text)?;
        } else if text.starts_with("[M2]") {
            Err("macrocell files are not supported; save the pattern as RLE")?;
        } else if !self.is_rle {
            self.cells.read_row(line)?;
        } else if is_header(text) && is_in_body {
            Err("a header follows cells or another header; keep one pattern in a file")?;
        } else if is_header(text) {
            self.read_header(text.split('#').next().unwrap_or(text))?;
        } else if !text.is_empty() {
            self.cells.read_runs(text)?;
        }
        self.has_read_line |= !text.is_empty();
        Ok(())
    }

    fn read_comment(&mut self, text: &str) -> Result<()> {
        let is_position = |text: &str| text.split_whitespace().all(|w| w.parse::<i64>().is_ok());
        let is_block = strip_tag(text, "#P").is_some_and(is_position) && self.cells.has_started;
        let body = strip_tag(text, "#C").unwrap_or(text[1..].trim_start());
        let (key, value) = body.split_once([' ', ':', '=']).unwrap_or_default();
        if is_block || text.starts_with("#Life 1.0") || text.starts_with("#MCell") {
            Err("Life 1.05 (#P blocks), Life 1.06 and MCell files are not supported; use RLE")?;
        } else if !self.is_rle && text.chars().all(|symbol| "#.".contains(symbol)) {
            Err("expected a cell (. or O), got '#'")?;
        } else if key.eq_ignore_ascii_case("rule") || text.starts_with("#R ") {
            let rule = value.trim_start_matches([':', '=', ' ']);
            let is_rule = |text| !matches!(Rule::parse(text), Err(RuleError::Unknown(_)));
            if is_rule(rule) || rule.split([' ', ',']).take(1).any(is_rule) {
                self.comment_rule = Some(rule.to_owned());
            }
        // `#r` names the rule, except in lower-cased files, where it is XLife's `#R` position.
        } else if let Some(rule) = text.strip_prefix("#r").filter(|rest| !is_position(rest)) {
            self.read_rule(rule)?;
        }
        Ok(())
    }

    /// Reads `x = WIDTH, y = HEIGHT`, then optionally `rule = RULE`.
    fn read_header(&mut self, text: &str) -> Result<()> {
        let error = || {
            format!("header: expected x = 3, y = 3, rule = B3/S23, got {}", format_excerpt(text))
        };
        let rule_index = text.to_ascii_lowercase().find("rule").unwrap_or(text.len());
        let words = text[..rule_index].split([' ', ',', ';', '=']);
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let [_, x, "y" | "Y", y, rest @ ..] = &words[..] else { Err(error())? };
        self.cells.size = x.parse().ok().zip(y.parse().ok()).ok_or_else(error)?.into();
        self.header_size = Some(self.cells.size);
        Shape::from_bounding_box(self.cells.size)?;
        if !rest.is_empty() {
            self.warn("ignored in the header", &rest.join(" "));
        }
        let rule = strip_tag(&text[rule_index..], "rule");
        rule.map_or(Ok(()), |rule| self.read_rule(rule.trim_start_matches('=')))
    }

    /// Reads all of `text` as a rule or else, as Golly does, its first word.
    fn read_rule(&mut self, text: &str) -> Result<()> {
        let parse = |text: &str| Rule::parse(text.trim_end_matches([',', ';', ' ']));
        let (rule, shape) = parse(text).or_else(|error| {
            let (word, rest) = text.trim().split_once(' ').ok_or(error.clone())?;
            self.warn("ignored after the rule", rest);
            parse(word).map_err(|_| error)
        })?;
        (self.pattern.rule, self.pattern.shape) = (Some(rule), shape);
        Ok(())
    }

    fn read_extension(&mut self, field: &str) -> Result<()> {
        let error = || format!("#CXRLE: expected Pos=X,Y or Gen=N, got {}", format_excerpt(field));
        if let Some(position) = strip_tag(field, "Pos=") {
            let parse = |(x, y): (&str, &str)| Some([x.parse().ok()?, y.parse().ok()?]);
            self.pattern.position =
                Some(position.split_once(',').and_then(parse).ok_or_else(error)?);
        } else {
            let generation = strip_tag(field, "Gen=").and_then(|number| number.parse().ok());
            self.pattern.generation = Some(generation.ok_or_else(error)?);
        }
        Ok(())
    }

    fn warn(&mut self, message: &str, text: &str) {
        self.pattern.warnings.push(format!("{} was {message}", format_excerpt(text)));
    }

    fn finish(mut self) -> Result<Pattern> {
        let is_open = |decoder: &Decoder| self.is_rle && !decoder.has_ended;
        if !self.cells.has_started && self.header_size.is_none() {
            Err("the file holds no pattern")?;
        } else if is_open(&self.cells) || self.previous.as_ref().is_some_and(is_open) {
            Err("the pattern has no closing !, so the file may be truncated")?;
        }
        if let Some(rule) = self.comment_rule.take().filter(|_| self.pattern.rule.is_none()) {
            self.read_rule(&rule)?;
            self.warn("read as the rule from a comment, which Golly ignores", &rule);
        }
        let previous_size = self.previous.as_ref().map_or([0; 2], |previous| previous.size);
        let size = [0, 1].map(|axis| self.cells.size[axis].max(previous_size[axis]));
        let shape = Shape::from_bounding_box(size)?;
        let previous = self.previous.map(|previous| previous.to_grid(shape));
        let pattern = Pattern { cells: self.cells.to_grid(shape), previous, ..self.pattern };
        Ok(pattern.apply_golly_conventions(self.header_size)?)
    }
}

fn is_header(text: &str) -> bool {
    strip_tag(text, "x").is_some_and(|rest| rest.starts_with('='))
}

/// Whether a line is a header, or runs that may have been pasted without one.
fn is_rle_line(text: &str) -> bool {
    let runs = text.strip_suffix('!').or(text.contains('$').then_some(text)).unwrap_or_default();
    is_header(text) || !runs.is_empty() && runs.chars().all(|c| "0123456789boBO$".contains(c))
}

/// Returns the trimmed text after a case-insensitive prefix.
fn strip_tag<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(tag.len())?;
    start.eq_ignore_ascii_case(tag).then(|| rest.trim())
}
