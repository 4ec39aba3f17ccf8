use crate::sandbox::{Sandbox, get_column};

#[test]
fn spaces_have_their_published_sizes() {
    let sandbox = Sandbox::new();
    for (family, rules, classes) in [("life", 262_144, 131_328), ("elementary", 256, 88)] {
        let count = sandbox.run(&format!("count --family {family} --verify"));
        assert!(count.ends_with(&format!("2,{rules},{classes}\n")));
        assert_eq!(sandbox.run(&format!("list --family {family}")).lines().count(), classes);
    }
}

#[test]
fn classes_are_collapsed_only_on_a_torus_at_density_one_half() {
    let sandbox = Sandbox::new();
    let cases = [("--density=0.5", 88), ("--boundary=dead", 256), ("--vary=density=0.2,0.5", 512)];
    for (out, (flag, rows)) in cases.into_iter().enumerate() {
        sandbox.run(&format!("sweep --family elementary --steps 0 --seeds 1 {flag} --out {out}"));
        let rules = sandbox.read_table(&format!("{out}/rules.csv"));
        let sizes =
            get_column(&rules, "class_size").into_iter().map(|size| size.parse().unwrap_or(0));
        assert_eq!((rules.len(), sizes.sum()), (rows, rows.max(256)), "{flag}");
    }
    sandbox.run("sweep life --second-order --steps 0 --out second");
    assert_eq!(get_column(&sandbox.read_table("second/rules.csv"), "class_size"), ["1"]);
}

#[test]
fn wolfram_classes_are_majorities_and_are_relabelled() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep W0 W4 W30 W54 W110 --out first");
    assert_eq!(
        get_column(&sandbox.read_table("first/rules.csv"), "wolfram_class"),
        ["1", "2", "3", "4", "4"]
    );

    sandbox.run("classify first --threshold ring_unrest=5 --out second");
    sandbox.run("sweep W0 W4 W30 W54 W110 --threshold ring_unrest=5 --out direct");
    assert_eq!(get_column(&sandbox.read_table("second/rules.csv"), "wolfram_class")[2], "4");
    assert_eq!(sandbox.read_text("second/runs.csv"), sandbox.read_text("direct/runs.csv"));
}

#[test]
fn suffixes_in_a_list_become_the_sweeps_settings() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep life seeds --size 30x20 --seeds 1 --out flags");
    let lists =
        ["B3/S23:T30,20\r\nb2s:T30,20\r\n", "n,rule\n1,\"life:T30,20\"\n2,\"B2/S:T30,20\"\n"];
    for (out, list) in lists.into_iter().enumerate() {
        sandbox.write_file("list.txt", list);
        sandbox.run(&format!("sweep --rules list.txt --seeds 1 --out {out}"));
        assert_eq!(
            sandbox.read_text(&format!("{out}/runs.csv")),
            sandbox.read_text("flags/runs.csv")
        );
    }
    sandbox.assert_rejected("sweep life:T30 seeds", "different worlds");
    sandbox.assert_rejected("sweep life:T30 seeds:T40", "different worlds");
    sandbox.assert_rejected("sweep life:T30 --vary size=30,40", "size is set to 40");
}

#[test]
fn merged_shards_equal_the_unsharded_sweep_and_have_an_atlas() {
    let sandbox = Sandbox::new();
    let sweep = "sweep --family life --sample 6 --size 24 --steps 300 --seeds 2";
    for part in ["--out whole", "--shard 1/2 --out a", "--shard 2/2 --out b"] {
        sandbox.run(&format!("{sweep} {part}"));
    }
    sandbox.run("merge b a --out merged");
    assert_eq!(sandbox.read_text("merged/rules.csv"), sandbox.read_text("whole/rules.csv"));
    sandbox.run("atlas merged");
    assert!(sandbox.read_text("merged/atlas/index.html").contains("<html"));
}
