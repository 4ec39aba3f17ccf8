//! Round trips of setting values, configs and state files.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rulespace::{Options, Outputs, RunOptions, World};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, parse_particles};

fn create_config() -> Config {
    Config {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A setting of each type, with values that suit a two-colour rule.
fn generate_settings() -> impl Strategy<Value = Value> {
    let counts = (0..1_000_000_000_000u64, 10..100u64);
    let numbers = (1e-9..1.0, -30..30, -1.0..1.0, [200.0..5000.0, 200.0..5000.0]);
    (counts, numbers, [1.0..9.0, 1.0..9.0], prop::sample::select(&["torus", "walls"][..])).prop_map(
        |((steps, particles), (friction, power, aligned, size), shares, boundary)| {
            json!({
                "steps": steps, "particles": particles, "friction": friction,
                "strength": 10f64.powi(power), "aligned_above": aligned, "size": size,
                "shares": shares, "boundary": boundary,
            })
        },
    )
}

fn to_options(settings: &Value) -> Options {
    let mut options = Options::default();
    for (name, value) in settings.as_object().unwrap() {
        let separator = if name == "size" { "x" } else { ":" };
        let argument = value.to_string().replace(['[', ']', '"'], "").replace(',', separator);
        options.set(name, &argument).unwrap();
    }
    options
}

fn save_world(mut world: World, sandbox: &Sandbox, name: &str) {
    let outputs = Outputs { save: Some(sandbox.get_path(name)), ..Outputs::default() };
    world.run(RunOptions { outputs, ..RunOptions::default() }).unwrap();
}

proptest! {
    #![proptest_config(create_config())]

    #[test]
    fn settings_round_trip_through_the_command(settings in generate_settings()) {
        let options = to_options(&settings);
        let command = World::new(&"n2r2".parse().unwrap(), &options, 0).unwrap().command();
        // A command leaves out what equals the default.
        let mut read = Options::default().with("boundary", "torus").unwrap();
        read.set("strength", "1").unwrap();
        for flag in command.split(" --").skip(2) {
            let (name, value) = flag.split_once('=').unwrap();
            read.set(name, value).unwrap();
        }
        prop_assert_eq!(read, options);
    }

    #[test]
    fn settings_round_trip_through_a_config_file(settings in generate_settings(), share in 0.0..1.0) {
        let lines = settings.as_object().unwrap().iter();
        let lines: String = lines.map(|(name, value)| format!("{name} = {value}\n")).collect();
        let config = format!("{lines}[thresholds]\nfrozen_share = {share:e}\n");
        let mut expected = to_options(&settings);
        expected.set_threshold("frozen_share", &format!("{share}")).unwrap();
        prop_assert_eq!(Options::from_toml(&config, "config").unwrap(), expected);
    }

    #[test]
    fn state_file_round_trip_is_bit_exact(settings in generate_settings(), seed: u64, temperature_exponent in -60..0) {
        let sandbox = Sandbox::new();
        let no_steps = Options::default().with("steps", "0").unwrap();
        let options = to_options(&settings).with("temperature", &format!("1e{temperature_exponent}")).unwrap();
        let world = World::new(&"n2t7".parse().unwrap(), &options.overridden_by(&no_steps), seed);
        let world = world.unwrap();
        let scene = format!("{:?}", world.scene());
        save_world(world, &sandbox, "first");

        let loaded = World::load(&sandbox.get_path("first"), None, &no_steps).unwrap();
        prop_assert_eq!(format!("{:?}", loaded.scene()), scene);
        save_world(loaded, &sandbox, "second");
        prop_assert_eq!(sandbox.read_text("second"), sandbox.read_text("first"));
        let saved = sandbox.read_json("second");
        prop_assert_eq!(&saved["friction"], &settings["friction"]);
        prop_assert_eq!(json!([saved["width"], saved["height"]]), settings["size"].clone());
        prop_assert_eq!(json!(parse_particles(&saved).len()), settings["particles"].clone());
    }
}
