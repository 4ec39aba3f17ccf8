//! Sweeps on a GPU that fails after some runs are stored.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::{env, fs};

use rulespace_gpu::GpuError;
use rulespace_sweep::{JobModel, Progress, run_job};

use super::gpu_sweep::GpuSweep;
use super::plan::Plan;
use super::rules::Rules;
use super::sweep::Sweep;
use crate::device::Device;
use crate::query::Query;
use crate::settings::Options;

static STOP: AtomicBool = AtomicBool::new(false);

fn plan_sweep(config: &str, seeds: u64) -> Plan {
    let options = Options::from_toml(config, "config").unwrap();
    Sweep { options, seeds, ..Sweep::new(Rules::Space(Query::colours(3))) }.plan().unwrap()
}

#[test]
fn a_fault_stops_gpu_and_moves_auto_to_the_cpu() {
    let plan = plan_sweep("particles = 32\nsteps = 120\nwindow = 40", 4);
    let root = tempfile::tempdir().unwrap();
    let read_runs = |directory: &Path| fs::read_to_string(directory.join("runs.csv")).unwrap();
    plan.run_on_device(Device::Cpu, root.path(), &STOP, |_| ()).unwrap();
    for (is_auto, fault) in [
        (true, GpuError::Inexact("a test".into())),
        (false, GpuError::DeviceLost("a test".into())),
        (false, GpuError::OutOfMemory),
    ] {
        let mut sweep = match GpuSweep::new(&plan.job, Device::Gpu) {
            Ok(sweep) => sweep.unwrap(),
            Err(cause) => {
                assert!(env::var_os("RULESPACE_REQUIRE_GPU").is_none(), "{cause}");
                return writeln!(io::stderr(), "skipped the test of GPU faults: {cause}").unwrap();
            }
        };
        // `auto` itself never opens a software adapter.
        sweep.is_auto = is_auto;
        let directory = tempfile::tempdir().unwrap();
        let inject_fault = |Progress { done, total, .. }| {
            if (1..total).contains(&done) {
                sweep.get_gpu().unwrap().disable(fault.clone());
            }
        };
        let model = JobModel::Sweep(&sweep);
        let run = || run_job(directory.path(), &plan.spec, model, None, &STOP, inject_fault);
        let result = crate::threads::thread_pool(Some(1)).unwrap().install(run);
        assert_eq!(sweep.fallback_warning.is_completed(), is_auto);
        if is_auto {
            result.unwrap();
        } else {
            let message = result.err().unwrap().to_string();
            assert!(message.starts_with(&format!("{fault}; the finished runs")), "{message}");
            let check_resumed = |progress: Progress| assert!(progress.resumed > 0);
            plan.run_on_device(Device::Cpu, directory.path(), &STOP, check_resumed).unwrap();
        }
        assert_eq!(read_runs(directory.path()), read_runs(root.path()));
    }
}

#[test]
fn auto_loads_a_driver_only_for_a_large_job() {
    for (config, trial_count, core_count, expected) in [
        ("", 10_000, 16, true),
        ("", 832, 16, true),
        ("", 80, 16, false),
        ("", 40, 1, false),
        ("steps = 100", 4000, 1, false),
        ("steps = 1000000000", 8, 1, false),
        ("particles = 10", 1_000_000, 1, false),
    ] {
        let sweep = GpuSweep::new(&plan_sweep(config, 1).job, Device::Auto).unwrap().unwrap();
        sweep.open_if_faster(trial_count, core_count);
        assert_eq!(sweep.gpu.get().is_some(), expected, "{config}, {trial_count} trials");
    }
    for (config, device) in [("", Device::Cpu), ("particles = 1025", Device::Auto)] {
        assert!(GpuSweep::new(&plan_sweep(config, 1).job, device).unwrap().is_none());
    }
}
