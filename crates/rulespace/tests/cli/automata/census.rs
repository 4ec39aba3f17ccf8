use crate::sandbox::{Sandbox, get_column, parse_rows};

#[test]
fn default_life_census_matches_published_shares() {
    let species = parse_rows(&Sandbox::new().run("census B3/S23 --worlds 4"));
    for (name, percent) in [("blinker", 32.8), ("block", 32.4), ("beehive", 19.1), ("loaf", 6.0)] {
        let row = species.iter().find(|row| row["name"] == name).unwrap();
        assert!((100.0 * row["share"].parse::<f64>().unwrap() - percent).abs() < 1.0, "{name}");
    }
    assert!(!get_column(&species, "species").contains(&"unsettled"));
}

#[test]
fn shards_merge_and_specimens_are_identified() {
    let sandbox = Sandbox::new();
    for part in ["--out whole", "--shard 1/2 --out a", "--shard 2/2 --out b"] {
        sandbox.run(&format!("census life:T80 --worlds 4 {part}"));
    }
    assert_eq!(sandbox.run("merge a b --out merged"), sandbox.read_text("whole/species.csv"));
    let species = sandbox.read_table("merged/species.csv");
    assert!(species.len() > 4);
    for row in species {
        let found = parse_rows(&sandbox.run(&format!("identify merged/{}", row["specimen"])));
        assert_eq!(get_column(&found, "species"), [&row["species"]]);
    }
    sandbox.run("atlas merged");
}

#[test]
fn unsettled_worlds_are_reported() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .create_command("census seeds --size 40 --steps 200 --worlds 3 --out seeds")
        .output()
        .unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("had not settled"));
    let species = sandbox.read_table("seeds/species.csv");
    assert_eq!(
        [get_column(&species, "species"), get_column(&species, "count")],
        [["unsettled"], ["3"]]
    );
    sandbox.run("atlas seeds");
}
