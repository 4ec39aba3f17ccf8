//! `World::from_particles`, `World::set_parameters` and each family's thresholds.

use rulespace::{Content, Options, Particle, Rule, World};

use crate::sandbox::Sandbox;

fn parse_options(config: &str) -> Options {
    Options::from_toml(config, "config").unwrap()
}

fn parse_rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn create_particle(colour: u8, x: f64) -> Particle {
    Particle { colour, position: [x, 50.0], velocity: [0.0; 2] }
}

fn get_x_velocities(world: &World) -> Vec<f32> {
    let Content::Discs { discs, .. } = world.state().content else { panic!("expected discs") };
    discs.iter().map(|disc| disc.velocity[0]).collect()
}

#[test]
fn from_particles_equals_a_state_file() {
    let (rule, options) = (parse_rule("floating-life"), parse_options("size = 300"));
    let particles = [create_particle(0, 100.0), create_particle(2, 120.0)];
    let mut world = World::from_particles(&rule, &options, &particles, &[[0, 1]]).unwrap();
    let text = r#"{"size": 300, "particles": [[0, 100, 50], [2, 120, 50]], "bonds": [[0, 1]]}"#;
    let mut expected = World::parse(text, "a".as_ref(), Some(&rule), &Options::default()).unwrap();
    assert_eq!(world.scene(), expected.scene());
    world.advance(50).unwrap();
    expected.advance(50).unwrap();
    assert_eq!((world.scene(), world.settings()), (expected.scene(), expected.settings()));
}

#[test]
fn set_parameters_reverses_the_force_between_given_particles() {
    let (particles, options) = ([100.0, 150.0].map(|x| create_particle(0, x)), Options::default());
    let mut world = World::from_particles(&parse_rule("n1r0"), &options, &particles, &[]).unwrap();
    world.advance(1).unwrap();
    let velocities = get_x_velocities(&world);
    assert!(velocities[0] > 0.0 && velocities[1] == -velocities[0], "{velocities:?}");
    world.set_parameters(Some(&parse_rule("n1r1")), &options).unwrap();
    world.advance(3).unwrap();
    assert!(get_x_velocities(&world)[0] < 0.0);
    assert_eq!((world.steps(), world.scene().step, world.state().step), (4, 4, 4));
}

#[test]
fn from_particles_rejects_invalid_input() {
    let pair = [create_particle(0, 1.0), create_particle(0, 9.0)];
    let infinite = Particle { velocity: [f32::INFINITY, 0.0], ..pair[0] };
    for (rule, particles, bonds, expected) in [
        ("n2r2", &[][..], &[][..], "particles, not 0"),
        ("n2r2", &[create_particle(2, 1.0)], &[], "particle 0 has colour 2"),
        ("n2r2", &[create_particle(0, 401.0)], &[], "outside the world's size of 400x400"),
        ("n2r2", &[create_particle(0, f64::NAN)], &[], "not at NaN"),
        ("n2r2", &[infinite], &[], "finite velocity"),
        ("n2r2", &pair, &[[0, 1]], "not a bonded rule"),
        ("floating-life", &pair, &[[0, 7]], "7"),
        ("life", &pair, &[], "rule for cells"),
    ] {
        let result =
            World::from_particles(&parse_rule(rule), &Options::default(), particles, bonds);
        let message = result.err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn set_parameters_equals_saving_and_loading() {
    for (rule, config, change) in [
        ("n3r105", "particles = 40\ntemperature = 0.1", "friction = 0.9"),
        ("floating-life", "particles = 40", "bond_pull = 0.02"),
        ("ring-cells", "particles = 40", "size = 900"),
        ("life:T30", "density = 0.3", "boundary = 'walls'"),
        ("W110", "size = 40", "boundary = 'walls'"),
    ] {
        let (sandbox, change) = (Sandbox::new(), parse_options(change));
        let create_world = || World::new(&parse_rule(rule), &parse_options(config), 1).unwrap();
        let [mut changed, mut unchanged, mut original] = [(); 3].map(|()| create_world());
        for world in [&mut changed, &mut unchanged, &mut original] {
            world.advance(137).unwrap();
        }
        original.save(&sandbox.get_path("state"), false).unwrap();
        let mut loaded = World::load(&sandbox.get_path("state"), None, &change).unwrap();
        changed.set_parameters(None, &change).unwrap();
        unchanged.set_parameters(None, &Options::default()).unwrap();
        for world in [&mut changed, &mut unchanged, &mut original, &mut loaded] {
            world.advance(100).unwrap();
        }
        assert_eq!(changed.steps(), 237);
        assert_eq!(changed.state().content, loaded.state().content, "{rule}");
        assert_ne!(changed.state().content, original.state().content, "{rule}");
        assert_eq!(unchanged.state(), original.state(), "{rule}");
    }
}

#[test]
fn rejected_parameters_leave_the_world_unchanged() {
    let mut world = World::new(&parse_rule("n3r105"), &Options::default(), 0).unwrap();
    world.advance(10).unwrap();
    let before = (world.scene(), world.settings(), world.command());
    for (rule, config, expected) in [
        ("n3r105", "size = 200", "outside the world's size"),
        ("n3r105", "particles = 5", "cannot change a stored one"),
        ("n3r105", "bond_length = 5", "not a setting of chase rules"),
        ("n2r2", "", "has colour 2"),
        ("life", "", "rule for cells"),
    ] {
        let result = world.set_parameters(Some(&parse_rule(rule)), &parse_options(config));
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
        assert_eq!((world.scene(), world.settings(), world.command()), before);
    }
}

#[test]
fn each_threshold_is_accepted_by_exactly_its_families() {
    let particles = "cell_share chain_share comet_share comet_turnover crystal_share droplet_share \
        frozen_share frozen_speed gas_share glider_weight lattice_share mixed_share pursuit_limit \
        pursuit_share pushed_limit sorted_share swarm_share turbulent_share turbulent_speed \
        turbulent_turnover";
    let families = [
        ("n2r2", particles),
        ("floating-life", particles),
        ("ring-cells", particles),
        ("life", "boiling_damage boiling_unrest frozen_activity short_period"),
        ("W110", "frozen_activity ring_damage ring_unrest short_period sliding_unrest"),
    ];
    // The error for an unknown name lists the whole table.
    let message = Options::default().set_threshold("?", "1").unwrap_err().to_string();
    let names: Vec<_> = message.split_once("expected one of ").unwrap().1.split(", ").collect();
    let mut expected: Vec<_> = families.iter().flat_map(|(_, names)| names.split(' ')).collect();
    expected.sort_unstable();
    expected.dedup();
    assert_eq!(names, expected);

    for (rule, expected) in families {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("sweep {rule} --steps 0 --seeds 1 --out out"));
        let manifest = sandbox.read_json("out/manifest.json");
        let mut stored =
            Vec::from_iter(manifest["thresholds"].as_object().unwrap().keys().cloned());
        stored.sort();
        assert_eq!(stored.join(" "), expected);
        for name in &names {
            let options = parse_options(&format!("{name} = 0.5"));
            let error = World::new(&parse_rule(rule), &options, 0).err();
            let family = parse_rule(rule).family();
            let expected = (!expected.contains(name))
                .then(|| format!("{name} is not a threshold of {family} rules"));
            assert_eq!(error.map(|error| error.to_string()), expected);
        }
    }
}
