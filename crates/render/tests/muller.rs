//! The layout and the text of Muller plots.

use rulespace_render::{MullerBand, MullerPlot, Palette};

/// Two founders. The first has two children, of which the first has one.
fn create_plot() -> MullerPlot {
    let bands =
        [(None, [8, 6]), (None, [2, 1]), (Some(0), [0, 2]), (Some(0), [0, 5]), (Some(2), [0, 3])];
    let create_band = |(parent, counts): (_, [u64; 2])| MullerBand {
        label: "<a&b>".into(),
        colour: 0,
        parent,
        counts: counts.into(),
    };
    MullerPlot {
        title: "</svg>".into(),
        steps: vec![0, 100],
        capacity: 20,
        bands: bands.map(create_band).into(),
    }
}

#[test]
fn children_lie_inside_their_parents_with_equal_gaps() {
    let expected = [[0.0, 16.0], [16.0, 17.0], [2.0, 7.0], [9.0, 14.0], [3.0, 6.0]];
    assert_eq!(create_plot().compute_bounds(1), expected);
}

#[test]
fn labels_stay_text() {
    let svg = create_plot().format_svg(Palette::default()).unwrap();
    assert_eq!((svg.matches("<polygon").count(), svg.matches("</svg>").count()), (5, 1));
    assert!(svg.contains("<title>&lt;a&amp;b&gt;</title>") && !svg.contains("<a&"));
}

#[test]
fn a_parent_after_its_child_is_rejected() {
    let mut plot = create_plot();
    plot.bands[2].parent = Some(4);
    let message = plot.format_svg(Palette::default()).unwrap_err().to_string();
    assert_eq!(message, "bands[2]: expected an earlier parent, got Some(4)");
}
