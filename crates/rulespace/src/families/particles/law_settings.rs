//! The settings of each force law.

use rulespace_analysis::MeasurementParameters;
use rulespace_particles::{Law, LawName, Physics, Scales};
use strum::VariantArray;

use crate::description::join_words;
use crate::error::{Result, bail};
use crate::settings::{Options, Resolver};

/// CodeParade's own weights are below this, so a rule whose weights all are needs no scaling.
const MAX_CODEPARADE_WEIGHT: f64 = 0.5;

/// Lists the settings that `law` reads, apart from those that every law does.
fn list_settings(law: LawName) -> Vec<&'static str> {
    const YASHIN: &[&str] =
        &["range", "max_speed", "radius", "softening", "wall_margin", "wall_push", "wall_bounce"];
    match law {
        LawName::Yashin => YASHIN.into(),
        LawName::Mohr => vec!["range", "core_radius", "dt"],
        LawName::CodeParade => vec!["min_radius", "max_radius", "flat_force", "wall_margin"],
        LawName::Hunar => vec!["max_radius", "gravity", "wall_margin", "wall_push"],
        LawName::Wave => [YASHIN, &["wavelength", "phase"]].concat(),
    }
}

/// Returns the law that `options` name, if they name one.
pub(super) fn get_law_name(options: &Options) -> Option<LawName> {
    options.values.get("law")?.to_string().parse().ok()
}

/// Rejects a setting that only other laws read.
pub(super) fn check_law_settings(law: LawName, options: &Options) -> Result<()> {
    let own_names = list_settings(law);
    for name in options.values.keys().filter(|name| !own_names.contains(name)) {
        let owners = LawName::VARIANTS.iter().filter(|&&law| list_settings(law).contains(name));
        let owners: Vec<_> = owners.map(ToString::to_string).collect();
        if !owners.is_empty() {
            bail!(
                "{name} is a setting of --law {}, and {law} ignores it; the settings of {law} are {}",
                join_words(owners, "or"),
                join_words(own_names.iter().map(ToString::to_string), "and")
            );
        }
    }
    Ok(())
}

/// Returns `defaults` with the law's own settings from the resolver, and with the default friction
/// and strength that follow from them. `max_weight` is the largest magnitude among the weights.
pub(super) fn resolve_law(
    resolver: &mut Resolver,
    mut defaults: Physics,
    max_weight: f64,
) -> Physics {
    match &mut defaults.law {
        Law::Yashin => {}
        Law::Mohr { core_radius, dt } => {
            *core_radius = resolver.read_pairs("core_radius", core_radius.clone());
            *dt = resolver.read_number("dt", *dt);
            // The app keeps 0.85 of the velocity in 1/60 s.
            defaults.friction = (libm::pow(0.85, 60.0 * *dt) * 1e10).round().max(1.0) / 1e10;
        }
        Law::CodeParade { min_radius, max_radius, flat_force } => {
            *min_radius = resolver.read_pairs("min_radius", min_radius.clone());
            *max_radius = resolver.read_pairs("max_radius", max_radius.clone());
            *flat_force = resolver.read_keyword("flat_force", "false") == "true";
            if max_weight > 0.0 && max_weight < MAX_CODEPARADE_WEIGHT {
                defaults.strength = 1.0;
            }
        }
        Law::Hunar { max_radius, gravity } => {
            *max_radius = resolver.read_pairs("max_radius", max_radius.clone());
            *gravity = resolver.read_number("gravity", *gravity);
        }
        Law::Wave { wavelength, phase } => {
            *wavelength = resolver.read_number("wavelength", *wavelength);
            *phase = resolver.read_number("phase", *phase);
        }
    }
    defaults
}

/// Returns the default measuring settings of a world under `law`.
pub(super) fn get_measurement_defaults(law: &Law, scales: Scales) -> MeasurementParameters {
    let mut defaults = MeasurementParameters::new(scales);
    if let Law::Hunar { .. } = law {
        // Its length scale is a clump's vibration, at which a gas would be one cluster. With no
        // core, a clump's members are far closer than that.
        defaults.link_distance /= 3.0;
    }
    defaults
}

/// Reads the setting `name` if `law` has it, and otherwise returns `default`.
pub(super) fn read_law_number(
    resolver: &mut Resolver,
    law: LawName,
    name: &'static str,
    default: f64,
) -> f64 {
    if list_settings(law).contains(&name) { resolver.read_number(name, default) } else { default }
}
