//! Describing how two jobs differ, for the message that refuses to resume or merge them.

use serde_json::{Value, json};

use crate::spec::{JobKind, JobSpec, StoppingRule, UserColumns};

/// Describes the first few manifest keys in which `actual` differs from `expected`.
pub fn describe_difference(mut actual: JobSpec, expected: &JobSpec) -> Option<String> {
    if actual.get_search().is_some() != expected.get_search().is_some() {
        return Some(format!(
            "it is a {}, not a {}",
            actual.get_kind_name(),
            expected.get_kind_name()
        ));
    }
    if let JobKind::Census(_) = expected.kind {
        // Version 0.1.0 recorded measuring settings in a census, where they have no effect.
        actual.settings.retain(|name, _| expected.settings.contains_key(name));
    }
    let (mut differences, mut function_difference) = (Vec::new(), None);
    if let (JobKind::Sweep(actual), Some(expected)) = (&mut actual.kind, expected.as_sweep()) {
        if let Some(difference) = describe_stopping(&actual.stopping, &expected.stopping) {
            differences.push(difference.into());
            actual.stopping.clone_from(&expected.stopping);
        }
        if let Some(difference) = describe_columns(&actual.user_columns, &expected.user_columns) {
            differences.push(difference);
            actual.user_columns.clone_from(&expected.user_columns);
            actual.measurements.clone_from(&expected.measurements);
        }
        if let (Some(actual), Some(expected)) = (&mut actual.user_columns, &expected.user_columns) {
            function_difference = describe_functions(actual, expected);
            actual.fingerprints.clone_from(&expected.fingerprints);
        }
    }
    differences.extend(diff_json("", &json!(actual), &json!(expected)));
    // Other rules or settings change the fingerprints too, so those count only by themselves.
    let summary = differences[..differences.len().min(4)].join("; ");
    if differences.is_empty() { function_difference } else { Some(summary) }
}

/// Describes the differences of stopping rules that their JSON would not make clear.
fn describe_stopping(
    actual: &Option<StoppingRule>,
    expected: &Option<StoppingRule>,
) -> Option<&'static str> {
    let is_relabelled = |rule: &StoppingRule| rule.thresholds.is_some();
    match (actual.as_ref().map(is_relabelled), expected.as_ref().map(is_relabelled)) {
        (Some(_), None) => Some("its seeds are adaptive (--max-seeds), not fixed (--seeds)"),
        (None, Some(_)) => Some("its seeds are fixed (--seeds), not adaptive (--max-seeds)"),
        (Some(true), Some(false)) => Some(
            "it was relabelled, so its seeds were chosen under other thresholds; \
             extend or merge the original sweep, and relabel the result",
        ),
        (Some(false), Some(true)) => Some("its seeds were chosen under its own thresholds"),
        _ => None,
    }
}

/// Describes a difference in the names of the user columns.
fn describe_columns(
    actual: &Option<UserColumns>,
    expected: &Option<UserColumns>,
) -> Option<String> {
    let format_names = |columns: &UserColumns| {
        Vec::from_iter(columns.fingerprints.keys().map(|name| format!("{name:?}"))).join(", ")
    };
    match (actual.as_ref().map(format_names), expected.as_ref().map(format_names)) {
        (Some(actual), None) => Some(format!(
            "it has the user columns {actual}, which need their functions, \
             as in Python's sweep(columns=...)"
        )),
        (None, Some(expected)) => Some(format!("it lacks the user columns {expected}")),
        (Some(actual), Some(expected)) if actual != expected => {
            Some(format!("its user columns are {actual}, not {expected}"))
        }
        _ => None,
    }
}

/// Names a user column whose function gave other values, in two jobs that are otherwise equal.
fn describe_functions(actual: &UserColumns, expected: &UserColumns) -> Option<String> {
    let mut fingerprints = actual.fingerprints.iter().zip(expected.fingerprints.values());
    let ((name, _), _) = fingerprints.find(|((_, actual), expected)| actual != expected)?;
    Some(format!("its column {name:?} was computed by a function that gives other values"))
}

/// Describes each key below `path` in which `actual` differs from `expected`.
pub fn diff_json(path: &str, actual: &Value, expected: &Value) -> Vec<String> {
    if let (Value::Object(actual_fields), Value::Object(expected_fields)) = (actual, expected) {
        let absent = expected_fields.keys().filter(|key| !actual_fields.contains_key(*key));
        let diff_key = |key| diff_json(&format!("{path}.{key}"), &actual[key], &expected[key]);
        return actual_fields.keys().chain(absent).flat_map(diff_key).collect();
    }
    let show = |value: &Value| if value.is_null() { "unset".into() } else { value.to_string() };
    let name = path.trim_start_matches('.').escape_debug();
    let describe = || format!("{name} is {}, not {}", show(actual), show(expected));
    Vec::from_iter((actual != expected).then(describe))
}
