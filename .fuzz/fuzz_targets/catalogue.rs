//! Species codes round-trip, both those of a catalogue's molecules and any text that parses as one.

#![no_main]

use rulespace_molecules::{Species, create_interactions, parse_catalogue};
use rulespace_particles::Scales;
use rulespace_rules::BondedRule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let interactions = create_interactions(&BondedRule::floating_life(), Default::default());
    let molecules = parse_catalogue(text, &interactions, Scales::UNIT).unwrap_or_default();
    for species in
        molecules.into_iter().map(|molecule| molecule.species).chain(text.parse::<Species>())
    {
        assert_eq!(species.to_string().parse(), Ok(species));
    }
});
