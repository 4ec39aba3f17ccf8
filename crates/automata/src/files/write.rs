//! Writing RLE that Golly opens and that preserves the whole state of a world.

use super::pattern::{INVERTED_TAG, PREVIOUS_TAG, SECOND_ORDER_TAG};
use crate::elementary::ElementaryWorld;
use crate::grid::{Boundary, Grid};
use crate::life::LifeWorld;
use crate::rules::Rule;

const MAX_LINE_LENGTH: usize = 70;

impl LifeWorld {
    /// Returns RLE from which [`crate::Pattern::create_life_world`] continues the run.
    pub fn to_rle(&self) -> String {
        let (rule, previous) = (Rule::Life(self.rule()), self.to_previous_grid());
        format_world(rule, self.to_grid(), previous, self.get_generation())
    }
}

impl ElementaryWorld {
    /// Returns RLE from which [`crate::Pattern::create_elementary_world`] continues the run.
    pub fn to_rle(&self) -> String {
        format_world(Rule::Elementary(self.rule()), self.to_grid(), None, self.get_generation())
    }
}

fn format_world(rule: Rule, mut cells: Grid, previous: Option<Grid>, generation: u64) -> String {
    let ([x, y], [width, height]) = (cells.shape.get_corner(), cells.shape.get_size());
    let is_torus = cells.shape.boundary == Boundary::Torus;
    let mut text = format!("#CXRLE Pos={x},{y} Gen={generation}\n");
    if let Some(previous) = &previous {
        text += &format!("{SECOND_ORDER_TAG} 1\n");
        text += &format_runs(previous, &format!("{PREVIOUS_TAG} "));
    } else if let Some(is_live) = rule.get_golly_background(generation)
        && (is_live || !is_torus)
    {
        cells = cells.invert_if(is_torus);
        text += &format!("{INVERTED_TAG} {is_torus}\n");
    }
    let topology = if is_torus { 'T' } else { 'P' };
    text += &format!("x = {width}, y = {height}, rule = {rule}:{topology}{width},{height}\n");
    text + &format_runs(&cells, "")
}

/// Run-length encodes a grid, in lines that start with `prefix`.
fn format_runs(grid: &Grid, prefix: &str) -> String {
    let (mut text, mut line_start) = (prefix.to_owned(), 0);
    let mut push_run = |count: usize, symbol: char| {
        let run = match count {
            0 => return,
            1 => symbol.to_string(),
            _ => format!("{count}{symbol}"),
        };
        if text.len() - line_start + run.len() > MAX_LINE_LENGTH {
            text.push('\n');
            line_start = text.len();
            text += prefix;
        }
        text += &run;
    };
    let (mut live_cells, mut x, mut y) = (grid.iter_live_cells().peekable(), 0, 0);
    while let Some([start, row]) = live_cells.next() {
        push_run(row - y, '$');
        push_run(start - if row == y { x } else { 0 }, 'b');
        (x, y) = (start + 1, row);
        while live_cells.next_if_eq(&[x, y]).is_some() {
            x += 1;
        }
        push_run(x - start, 'o');
    }
    push_run(1, '!');
    text + "\n"
}
