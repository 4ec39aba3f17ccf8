//! The controls of a live world: its rule as a table, and its settings.

use rulespace_explorer::{MatrixEditor, SettingField};
use rulespace_particles::LawName;

use crate::atlas::resolved_rule::ResolvedRule;
use crate::family::Family;
use crate::find::list_neighbours;
use crate::rule::Rule;
use crate::settings::{Domain, Options, Role, SETTINGS, Setting, Settings, Value};

/// The settings of motion that are shown at once, besides those of the command's short help.
const BASIC_SETTINGS: &[&str] =
    &["core_radius", "max_radius", "wavelength", "bond_length", "mutation_rate", "lifespan"];

pub(super) fn create_matrix_editor(rule: &Rule) -> Option<MatrixEditor> {
    let (caption, columns) = match rule.family() {
        Family::Life => ("live neighbours", Vec::from_iter((0..9).map(|count| count.to_string()))),
        Family::Elementary => {
            ("left and right cells", ["00", "01", "10", "11"].map(String::from).into())
        }
        family => {
            let matrix = ResolvedRule::new(rule, &Options::default()).ok()?.matrix?;
            let (weights, arcs, allows_real) =
                (matrix.weights, matrix.arcs, family == Family::Chase);
            return Some(MatrixEditor::Weights { weights, arcs, allows_real });
        }
    };
    // A neighbour has the lower rule number if it clears a bit that is set.
    let states = list_neighbours(rule).ok()?.iter().map(|other| other.rule < *rule).collect();
    Some(MatrixEditor::Transitions { columns, caption: caption.into(), states })
}

/// Lists a field for each of `settings`. Sliders surround the `defaults`.
pub(super) fn list_fields(
    settings: &Settings,
    defaults: &Settings,
    has_laws: bool,
) -> Vec<SettingField> {
    let create_field = |setting: &Setting| {
        let omitted = match setting.name {
            "steps" => return None,
            "law" if has_laws => Some(Value::Keyword(LawName::Yashin.into())),
            "dimensions" if has_laws => Some(Value::Count(2)),
            _ => None,
        };
        let choices = match setting.domain {
            Domain::Choice(words) => words.iter().map(|word| word.to_string()).collect(),
            Domain::Count(2, 3) => vec!["2".into(), "3".into()],
            _ => Vec::new(),
        };
        Some(SettingField {
            name: setting.name.into(),
            value: settings.get(setting.name).or(omitted.as_ref())?.to_string(),
            help: setting.help.into(),
            choices,
            slider: defaults.get(setting.name).and_then(|default| choose_slider(setting, default)),
            is_basic: setting.is_in_short_help
                && !["temperature", "shares"].contains(&setting.name)
                || BASIC_SETTINGS.contains(&setting.name),
        })
    };
    SETTINGS.iter().filter_map(create_field).collect()
}

/// Only settings that a running world can take have a slider.
fn choose_slider(setting: &Setting, default: &Value) -> Option<[f64; 2]> {
    let max = match setting.domain {
        Domain::Between(_, max)
        | Domain::NonNegative(max)
        | Domain::Positive(max)
        | Domain::Pairs(_, max) => max,
        _ => return None,
    };
    let default = default.to_string().parse().ok().filter(|&default: &f64| default > 0.0)?;
    Role::Motion.includes(setting.name).then(|| match setting.name {
        "friction" => [(1.0 - 10.0 * (1.0 - default)).max(0.01), 1.0],
        _ => [default / 10.0, max.min(2.5 * default)],
    })
}
