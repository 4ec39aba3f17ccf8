//! Decoding the cells of an RLE or `.cells` file.

use crate::error::MAX_SIDE;
use crate::grid::{Grid, Shape};

/// One generation, decoded line by line.
#[derive(Default)]
pub struct Decoder {
    /// The header's size, extended as in Golly if cells lie outside it.
    pub size: [u64; 2],
    pub has_started: bool,
    pub has_ended: bool,
    /// The x, y and length of each run of live cells.
    live_runs: Vec<[u32; 3]>,
    x: u64,
    y: u64,
    count: Option<u64>,
    /// Whether `.` or `A` was read, and whether `B`, `O` or `p` to `y` was. Both mean more states.
    alphabets: [bool; 2],
    indent: Option<usize>,
}

impl Decoder {
    /// Decodes a line of RLE. A count may continue on the next line.
    pub fn read_runs(&mut self, text: &str) -> Result<(), String> {
        self.has_started = true;
        for symbol in text.chars() {
            self.alphabets[0] |= matches!(symbol, '.' | 'A');
            self.alphabets[1] |= matches!(symbol, 'B' | 'O' | 'p'..='y');
            match (symbol, self.count.take()) {
                _ if self.alphabets == [true; 2] => Err("the pattern has more than two states")?,
                ('0'..='9', count) => {
                    let count = 10 * count.unwrap_or(0) + u64::from(symbol as u8 - b'0');
                    let error = || format!("run length: expected at most {MAX_SIDE}, got more");
                    self.count =
                        Some((count <= MAX_SIDE as u64).then_some(count).ok_or_else(error)?);
                }
                (_, Some(0)) => Err("run length: expected at least 1, got 0")?,
                ('!', _) => {
                    self.has_ended = true;
                    break;
                }
                ('$', count) => (self.x, self.y) = (0, self.y + count.unwrap_or(1)),
                ('b' | 'B' | '.', count) => self.x += count.unwrap_or(1),
                ('o'..='y' | 'O' | 'A', count) => self.add_live_run(count.unwrap_or(1))?,
                (_, None) if symbol.is_whitespace() => {}
                _ => Err(format!("expected b, o, $ or !, got {symbol:?} (comments start with #)"))?,
            }
        }
        Ok(())
    }

    /// Decodes a line of a `.cells` file. A blank one is a dead row, but only between other rows.
    pub fn read_row(&mut self, line: &str) -> Result<(), String> {
        let row = line.trim_start();
        let indent = line.len() - row.len();
        for symbol in row.chars() {
            match symbol {
                '.' => self.x += 1,
                'O' | 'o' | '*' | 'X' | 'x' => self.add_live_run(1)?,
                _ => Err(format!("expected a cell (. or O) or an RLE header, got {symbol:?}"))?,
            }
        }
        if !row.is_empty() {
            if *self.indent.get_or_insert(indent) != indent {
                Err("rows are indented unevenly; write dead cells as dots")?;
            }
            (self.size, self.has_started) = ([self.size[0].max(self.x), self.y + 1], true);
        }
        (self.x, self.y) = (0, self.y + u64::from(self.has_started));
        Ok(())
    }

    fn add_live_run(&mut self, length: u64) -> Result<(), String> {
        self.size = [self.size[0].max(self.x + length), self.size[1].max(self.y + 1)];
        Shape::from_bounding_box(self.size).map_err(|error| error.to_string())?;
        self.live_runs.push([self.x, self.y, length].map(|number| number as u32));
        self.x += length;
        Ok(())
    }

    pub fn to_grid(&self, shape: Shape) -> Grid {
        let mut grid = Grid::empty(shape);
        for &[left, y, length] in &self.live_runs {
            (left..left + length).for_each(|x| grid.flip([x as usize, y as usize]));
        }
        grid
    }
}
