//! `run --series`.

use crate::sandbox::{Sandbox, get_column, get_number};

const RUN: &str = "run n2r5 --particles 60 --steps 3000";

#[test]
fn series_does_not_change_the_run_and_averages_to_its_row() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&format!("{RUN} --series series.csv")), sandbox.run(RUN));
    let (rows, run) = (sandbox.read_table("series.csv"), sandbox.run_world(&RUN[4..]));
    assert_eq!((rows.len(), &*rows[30]["step"]), (31, "3000"));
    // Only the last window is watched.
    for name in ["speed", "kinetic_energy", "cluster_count", "swarm_share", "mixed_share"] {
        let sum: f64 = rows[22..].iter().step_by(2).map(|row| get_number(row, name)).sum();
        assert!((sum / 5.0 / get_number(&run, name) - 1.0).abs() < 1e-5, "{name}");
    }
}

#[test]
fn a_row_does_not_depend_on_the_interval() {
    let sandbox = Sandbox::new();
    let [dense, sparse] = [7, 245].map(|every| {
        sandbox.run(&format!("{RUN} --series {every}.csv --every {every}"));
        sandbox.read_table(&format!("{every}.csv"))
    });
    assert_eq!(get_column(&sparse, "step")[11..], ["2695", "2940", "3000"]);
    assert!(sparse.iter().all(|row| dense.contains(row)));
}

#[test]
fn other_files_are_not_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write_file("notes.csv", "step,note\n1,keep\n");
    sandbox.assert_rejected(&format!("{RUN} --series notes.csv"), "holds a different result");
    for output in ["--series series.csv", "--trajectory run.gsd"] {
        for _ in 0..2 {
            sandbox.run(&format!("{RUN} {output}"));
        }
    }
    sandbox.assert_rejected(&format!("{RUN} --seed 1 --trajectory run.gsd"), "a different result");
    let stored = sandbox.read_text("series.csv");
    let mut command = sandbox.create_command(&format!("{RUN} --seed 1 --series series.csv"));
    crate::sandbox::assert_failure(&mut command, "which is in series.csv.new");
    assert_eq!(sandbox.read_text("series.csv"), stored);
}
