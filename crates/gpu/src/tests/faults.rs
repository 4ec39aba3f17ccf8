//! Missing, inexact and failing devices, and the stop flag.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rulespace_core::{CpuStepper, Stopped};

use super::support::{
    advance_worlds, assert_same_state, create_default_world, create_stepper, get_gpu, report_skip,
};
use crate::arithmetic_check::check_arithmetic;
use crate::shaders::{Rounding, create_arithmetic_source, create_step_source};
use crate::{AdapterKind, Gpu, GpuError, GpuStepper, OpenError, StepError};
use rulespace_particles::LawName;

fn replace_once(source: &str, from: &str, to: &str) -> String {
    assert_eq!(source.matches(from).count(), 1, "occurrences of {from}");
    source.replace(from, to)
}

/// Breaks a new device after its first batch. Returns the error of the second, having checked that
/// the world is unchanged and that the error persists.
fn find_error_after(break_device: impl FnOnce(&mut Gpu)) -> GpuError {
    let mut gpu = Gpu::open(true).unwrap();
    let mut worlds = [create_default_world(50, 0)];
    advance_worlds(&mut create_stepper(&gpu), &mut worlds, |_| 5).unwrap();
    let expected = worlds[0].clone();
    break_device(&mut gpu);
    let [first, second] =
        [0; 2].map(|_| advance_worlds(&mut create_stepper(&gpu), &mut worlds, |_| 5));
    assert_eq!(first, second);
    assert_same_state(&worlds[0], &expected, 0);
    let Err(StepError::Gpu(error)) = first else { panic!("expected a GpuError, got {first:?}") };
    error
}

#[test]
fn a_lost_device_is_an_error() {
    let Some(_) = get_gpu() else { return };
    let error = find_error_after(|gpu| gpu.device.handle.destroy());
    assert!(matches!(error, GpuError::DeviceLost(_)), "{error}");
}

#[test]
fn a_wrong_result_is_an_error() {
    let Some(_) = get_gpu() else { return };
    let error = find_error_after(|gpu| {
        let source = create_step_source(Rounding::Corrected, LawName::Yashin, 256);
        let source = replace_once(&source, "(world.friction)", "(0.999 * world.friction)");
        gpu.pipelines[0] = gpu.device.create_pipeline(&source).into();
    });
    let expected = "the GPU is not exact: step 10, particle 0: expected";
    assert!(error.to_string().starts_with(expected), "{error}");
}

#[test]
fn exhausted_memory_has_its_own_error() {
    let error = wgpu::Error::OutOfMemory { source: Box::new(std::fmt::Error) };
    assert_eq!(GpuError::from(error), GpuError::OutOfMemory);
}

#[test]
fn the_stop_flag_ends_a_long_batch_at_a_valid_state() {
    let Some(gpu) = get_gpu() else { return };
    let stop = AtomicBool::new(false);
    let mut worlds = [create_default_world(50, 0)];
    let mut expected = worlds.clone();
    let result = std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(200));
            stop.store(true, Ordering::Relaxed);
        });
        advance_worlds(&mut GpuStepper::new(gpu, &stop), &mut worlds, |_| 1 << 50)
    });
    assert_eq!(result, Err(StepError::Stopped(Stopped)));
    advance_worlds(&mut CpuStepper::default(), &mut expected, |_| worlds[0].steps()).unwrap();
    assert_same_state(&worlds[0], &expected[0], 0);
}

#[test]
fn coarse_estimates_are_rejected_unless_they_are_corrected() {
    let Some(gpu) = get_gpu() else { return };
    let check_with_error = |rounding, estimate: &str| {
        // An error of up to two units in the last place, which varies with the value.
        let error = "(bitcast<u32>(value) / 3u) % 5u - 2u";
        let coarse = format!("bitcast<f32>(bitcast<u32>({estimate}) + {error})");
        let source = replace_once(&create_arithmetic_source(rounding), estimate, &coarse);
        check_arithmetic(&gpu.device, &source)
    };
    for (estimate, name) in [("inverseSqrt(value)", "square root"), ("1.0 / value", "reciprocal")] {
        let expected = GpuError::Inexact(format!("a {name} is not correctly rounded"));
        assert_eq!(check_with_error(Rounding::Newton, estimate), Err(expected));
        assert_eq!(check_with_error(Rounding::Corrected, estimate), Ok(()));
    }
}

#[test]
fn the_open_adapter_is_listed_as_exact() {
    let Some(gpu) = get_gpu() else { return };
    let first_exact = Gpu::list_adapters().into_iter().find(|report| report.rejection.is_none());
    assert_eq!(&first_exact.unwrap().info, gpu.info());
    if gpu.info().kind == AdapterKind::Software {
        let error = Gpu::open(false).err().unwrap();
        assert!(
            matches!(error, OpenError::SoftwareOnly(_) | OpenError::Rejected { .. }),
            "{error}"
        );
    }
}

/// Returns what opening a device prints in a process that has only the Vulkan driver `manifest`.
fn open_with_driver(manifest: &str) -> String {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["print_open_error", "--ignored", "--nocapture"])
        .envs([("VK_DRIVER_FILES", manifest), ("VK_ICD_FILENAMES", manifest)])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "the child process of other tests"]
fn print_open_error() {
    if let Err(error) = Gpu::open(true) {
        println!("{error}");
    }
}

#[test]
#[cfg_attr(target_vendor = "apple", ignore = "Metal is always present")]
fn a_missing_driver_is_an_error() {
    let output = open_with_driver("missing-driver.json");
    assert!(output.contains("no Vulkan or Metal adapter was found"), "{output}");
}

#[test]
fn a_driver_that_does_not_fuse_fma_is_rejected() {
    let Ok(manifest) = std::env::var("RULESPACE_INEXACT_DRIVER") else {
        return report_skip("RULESPACE_INEXACT_DRIVER does not name the manifest of lavapipe 22");
    };
    let output = open_with_driver(&manifest);
    assert!(output.contains("the GPU is not exact: fma is not fused"), "{output}");
}
