//! Which GPU a PE gets, and that its threads follow.

use cudarc::driver::{result, sys};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use symheap::{Pe, Result, Settings};

use crate::harness::machine;

fn own_cpus() -> Vec<usize> {
    let mask = sched_getaffinity(None).unwrap();
    (0..CpuSet::MAX_CPU).filter(|&cpu| mask.is_set(cpu)).collect()
}

/// Two processors of this machine, described as a node each. GPU 0 lies beside the second.
struct TwoNodes {
    /// The processor beside each GPU.
    near: [usize; 2],
    settings: Settings,
    _file: tempfile::NamedTempFile,
}

impl TwoNodes {
    fn new() -> Self {
        let cpus = own_cpus();
        let near = [cpus[cpus.len() - 1], cpus[0]];
        let mut both = CpuSet::new();
        near.iter().for_each(|&cpu| both.set(cpu));
        sched_setaffinity(None, &both).unwrap();
        let node = |gpu: usize| {
            let mask = format!("{:x}{}", 1u32 << (near[gpu] % 32), ",0".repeat(near[gpu] / 32));
            format!(
                "<cpu numaid='{}' affinity='{mask}'><pci busid='FFFF:A{gpu}:00.0'/></cpu>",
                1 - gpu
            )
        };
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("<system>{}{}</system>", node(0), node(1))).unwrap();
        let mut settings = Settings::default();
        settings.topology_file = Some(file.path().into());
        Self { near, settings, _file: file }
    }

    /// Checks that the PE's device is `gpu`, and that the PE runs beside it.
    #[track_caller]
    fn expect(&self, pe: &Pe, gpu: usize) -> Result<()> {
        assert!(pe.device()?.name().starts_with(&format!("Stand-in {gpu}")));
        assert_eq!(own_cpus(), [self.near[gpu]]);
        Ok(())
    }
}

/// As `cudaSetDevice` does, for as long as `work` runs.
fn on_gpu(gpu: i32, work: impl FnOnce()) {
    // SAFETY: the stand-in checks each call.
    unsafe {
        result::init().unwrap();
        sys::cuCtxPushCurrent_v2(result::primary_ctx::retain(gpu).unwrap()).result().unwrap();
        work();
        sys::cuCtxPopCurrent_v2(&mut std::ptr::null_mut()).result().unwrap();
        result::primary_ctx::release(gpu).unwrap();
    }
}

#[test]
fn pes_move_to_the_cores_of_the_gpus_that_they_are_given() {
    machine().run(|| {
        let mut host = TwoNodes::new();
        host.settings.gpu = Some("1,ffff:a0:00.0".into());
        symheap::run_threads(2, &host.settings, |pe| host.expect(pe, 1 - pe.rank())).unwrap();

        host.settings.gpu = None;
        let pe = Pe::init_with(host.settings.clone()).unwrap();
        host.expect(&pe, 0).unwrap();
        drop(pe);
        symheap::run_threads(2, &host.settings, |pe| host.expect(pe, pe.rank())).unwrap();
    });
}

#[test]
fn a_gpu_that_the_program_chose_is_followed_before_init_and_after() {
    machine().run(|| {
        let host = TwoNodes::new();
        let (all, init) = (own_cpus(), || Pe::init_with(host.settings.clone()).unwrap());
        let pe = init();
        assert!(
            !std::fs::read_to_string("/proc/self/maps").unwrap().contains("libsymheap_stand_in")
        );
        on_gpu(1, || host.expect(&pe, 1).and_then(|()| pe.finalize()).unwrap());
        assert_eq!(own_cpus(), all);
        on_gpu(1, || {
            let pe = init();
            assert_eq!(own_cpus(), [host.near[1]]);
            host.expect(&pe, 1).unwrap();
        });
    });
}

#[test]
fn a_named_gpu_that_does_not_exist_is_refused_with_those_that_do() {
    machine().run(|| {
        let mut settings = Settings::default();
        settings.gpu = Some("0,2".into());
        let why = symheap::run_threads(2, &settings, |pe| pe.device().map(drop)).unwrap_err();
        let parts = ["there is no GPU \"2\"", "has 0 (ffff:a0:00.0), 1 (ffff:a1:00.0)"];
        assert!(parts.iter().all(|part| why.to_string().contains(part)), "{why}");
    });
}
