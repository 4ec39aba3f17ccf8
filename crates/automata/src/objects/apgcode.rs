//! Apgcodes, the names under which Catagolue lists objects.
//!
//! After the prefix come strips five cells high, separated by `z`. Each column of a strip is a
//! base-32 digit with its top cell lowest; `w`, `x` and `y` shorten runs of empty columns.

use super::bitmap::Bitmap;
use super::plane::Motion;
use crate::grid::{Grid, Shape, iter_set_bits};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// Returns the shortest code of any phase in any orientation; of those, the first in ASCII order.
pub(super) fn encode_apgcode(phases: &[Bitmap], motion: Motion) -> String {
    let codes =
        phases.iter().flat_map(Bitmap::iter_orientations).map(|bitmap| encode_strips(&bitmap));
    let code = codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default();
    match motion {
        Motion { period: 1, displacement: [0, 0] } => {
            format!("xs{}_{code}", phases[0].count_live_cells())
        }
        Motion { period, displacement: [0, 0] } => format!("xp{period}_{code}"),
        Motion { period, .. } => format!("xq{period}_{code}"),
    }
}

fn encode_strips(bitmap: &Bitmap) -> String {
    let strip = |rows: &[u64]| {
        let (mut code, mut gap) = (String::new(), 0);
        for x in 0..bitmap.get_size()[0] {
            let column = rows.iter().rev().fold(0, |column, row| column << 1 | row >> x & 1);
            if column == 0 {
                gap += 1;
                continue;
            }
            while gap >= 4 {
                let run = gap.min(39);
                code.extend(['y', char::from(DIGITS[run - 4])]);
                gap -= run;
            }
            code += ["", "0", "w", "x"][std::mem::take(&mut gap)];
            code.push(char::from(DIGITS[column as usize]));
        }
        code
    };
    bitmap.0.chunks(5).map(strip).collect::<Vec<_>>().join("z")
}

/// Returns the cells of an apgcode such as `xq4_153`, if the text is one.
pub(super) fn decode_apgcode(apgcode: &str) -> Option<Grid> {
    let (prefix, code) = apgcode.split_once('_')?;
    let (kind, number) = prefix.split_at_checked(2)?;
    number.parse::<u32>().ok().filter(|_| ["xs", "xp", "xq"].contains(&kind))?;
    let (mut cells, mut x, mut top) = (Vec::new(), 0, 0);
    let mut symbols = code.chars();
    while let Some(symbol) = symbols.next() {
        match symbol {
            'w' => x += 2,
            'x' => x += 3,
            'y' => x += 4 + symbols.next()?.to_digit(36)? as usize,
            'z' => (x, top) = (0, top + 5),
            _ => {
                cells.extend(iter_set_bits(symbol.to_digit(32)?.into()).map(|y| [x, top + y]));
                x += 1;
            }
        }
    }
    let side = |axis: usize| cells.iter().map(|cell| cell[axis] as u64 + 1).max();
    let mut grid = Grid::empty(Shape::from_bounding_box([side(0)?, side(1)?]).ok()?);
    cells.into_iter().for_each(|cell| grid.flip(cell));
    Some(grid)
}
