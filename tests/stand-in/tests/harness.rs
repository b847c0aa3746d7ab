//! Runs a test again in a process whose `libcuda` is the stand-in.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use symheap_cuda_device::cuda::CudaDevice;
use symheap_cuda_device::{
    Device, DevicePtr, Kernel, LaunchConfig, Module, PinnedBuffer, Priority, Result, Stream,
};
use symheap_tests::{Run, compile, symheap_path};
use tempfile::TempDir;

const INSIDE: &str = "STAND_IN_TEST";

/// What the stand-in's allocations are counted in.
pub const UNIT: u64 = 2 << 20;

/// A directory of libraries, and the variables to run with.
pub struct Machine {
    libraries: TempDir,
    variables: Vec<(String, String)>,
}

pub fn library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("libsymheap_stand_in.so")
}

pub fn machine() -> Machine {
    let libraries = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    // The first is the first name that cudarc tries, so it hides an installed driver. The second is
    // for programs that link it.
    for name in ["libcuda.so", "libsymheap_stand_in.so", "libnvidia-ml.so.1"] {
        std::os::unix::fs::symlink(library(), libraries.path().join(name)).unwrap();
    }
    // This only saves the time that a cubin takes to make.
    Machine { libraries, variables: Vec::new() }.with("CUDA_FORCE_PTX_JIT", "1")
}

impl Machine {
    pub fn with(mut self, variable: &str, value: &str) -> Self {
        self.variables.push((variable.into(), value.into()));
        self
    }

    /// Lets Soft-RoCE register device memory in these ways.
    pub fn with_nic(self, ways: &str) -> Self {
        let front = self.libraries.path().join("libibverbs.so.1");
        std::os::unix::fs::symlink(library(), front).unwrap();
        self.with("STAND_IN_NIC", ways)
    }

    /// Hides NVRTC behind a library that has none of its functions.
    pub fn without_nvrtc(self) -> Self {
        std::os::unix::fs::symlink(library(), self.libraries.path().join("libnvrtc.so")).unwrap();
        self
    }

    /// Uses a copy of the library in which these functions cannot be found.
    pub fn without(self, functions: &[&str]) -> Self {
        if std::env::var_os(INSIDE).is_some() {
            return self;
        }
        let mut bytes = std::fs::read(library()).unwrap();
        for function in functions {
            // The dynamic symbols' names come first in the file.
            let name = format!("\0{function}\0");
            let at = bytes.windows(name.len()).position(|it| it == name.as_bytes()).unwrap();
            bytes[at + 1] = b'_';
        }
        let driver = self.libraries.path().join("libcuda.so");
        std::fs::remove_file(&driver).unwrap();
        std::fs::write(&driver, bytes).unwrap();
        self
    }

    pub fn command(&self, program: &Path) -> Command {
        let mut command = symheap_tests::command(program);
        // NVRTC may be in one of these.
        let inherited = command.get_envs().find(|(name, _)| *name == "LD_LIBRARY_PATH");
        let inherited = std::env::split_paths(inherited.and_then(|it| it.1).unwrap_or_default());
        let folders = [self.libraries.path().into()].into_iter().chain(inherited);
        let folders = std::env::join_paths(folders).unwrap();
        command
            .env("LD_LIBRARY_PATH", folders)
            .env("STAND_IN_GPU_PROGRAM", env!("CARGO_BIN_EXE_stand-in-gpu"))
            .envs(self.variables.iter().cloned());
        command
    }

    /// A program of this folder, which may call the driver itself, succeeds as a job.
    pub fn runs_c_program(&self, name: &str, pes: usize) {
        let driver = library();
        let flags =
            [&format!("-L{}", driver.parent().unwrap().display()), "-l:libsymheap_stand_in.so"];
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/{name}.c"));
        let program = compile(&source, &format!("stand-in-{name}"), &flags);
        let mut job = self.command(symheap_path());
        job.args(["run", "-n", &pes.to_string(), "--device", "cuda"]).arg(program).succeeds();
    }

    /// Runs `body` in a new process and gives its output; or gives `None`, in that process.
    /// A test calls this once.
    pub fn output(&self, body: impl FnOnce()) -> Option<Output> {
        if std::env::var_os(INSIDE).is_some() {
            body();
            return None;
        }
        let test = std::thread::current().name().unwrap().to_owned();
        let mut command = self.command(&std::env::current_exe().unwrap());
        command.args([&test, "--exact", "--nocapture", "--include-ignored"]).env(INSIDE, "1");
        Some(command.output().unwrap())
    }

    /// `body` ends well, breaking no rule and leaking nothing.
    pub fn run(&self, body: impl FnOnce()) {
        let Some(output) = self.output(body) else { return };
        let text = text(&output);
        assert!(output.status.success() && text.contains(" 1 passed"), "{}\n{text}", output.status);
    }

    /// The stand-in ends `body` with this complaint.
    pub fn rejects(&self, complaint: &str, body: impl FnOnce()) {
        let Some(output) = self.output(body) else { return };
        let text = text(&output);
        assert_eq!(output.status.code(), Some(86), "{text}");
        assert!(text.contains("stand-in: ") && text.contains(complaint), "{text}");
    }
}

pub fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

pub fn open() -> Arc<dyn Device> {
    CudaDevice::open(0).unwrap()
}

/// The message of an error, for results that have no `Debug`.
#[track_caller]
pub fn refusal<T>(result: Result<T>) -> String {
    result.err().expect("it should have been refused").to_string()
}

pub fn wait_until(mut done: impl FnMut() -> Result<bool>) -> Result<()> {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !done()? {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_micros(200));
    }
    Ok(())
}

pub fn finish(stream: &dyn Stream) -> Result<()> {
    wait_until(|| stream.is_idle())
}

/// The first word of pinned memory.
pub fn word(pinned: &dyn PinnedBuffer) -> &AtomicU64 {
    // SAFETY: the buffer is page-aligned, and every test allocates at least a word.
    unsafe { pinned.host().cast().as_ref() }
}

pub fn write(device: &dyn Device, to: DevicePtr, value: u64) {
    let (stream, staging) = (device.stream(Priority::Normal).unwrap(), pinned_word(device));
    word(&*staging).store(value, SeqCst);
    // SAFETY: both ranges outlive the copy.
    unsafe { stream.copy_to_device(to, staging.host().as_ptr(), 8) }.unwrap();
    finish(&*stream).unwrap();
}

pub fn read(device: &dyn Device, from: DevicePtr) -> u64 {
    let (stream, staging) = (device.stream(Priority::Normal).unwrap(), pinned_word(device));
    // SAFETY: both ranges outlive the copy.
    unsafe { stream.copy_to_host(staging.host().as_ptr(), from, 8) }.unwrap();
    finish(&*stream).unwrap();
    word(&*staging).load(SeqCst)
}

pub fn pinned_word(device: &dyn Device) -> Box<dyn PinnedBuffer> {
    device.alloc_pinned(8).unwrap()
}

pub const KERNELS: &str = include_str!("kernels.ptx");

pub fn module(device: &dyn Device, kernel: &str) -> Result<Box<dyn Module>> {
    device.load_ptx(KERNELS, &[kernel])
}

pub fn kernel(device: &dyn Device, name: &str) -> Arc<dyn Kernel> {
    module(device, name).unwrap().kernel(name).unwrap()
}

/// Launches a kernel whose parameters are all words, at an odd address.
pub fn launch(
    stream: &dyn Stream,
    kernel: &Arc<dyn Kernel>,
    config: LaunchConfig,
    words: &[u64],
) -> Result<()> {
    let bytes: Vec<_> = [0].into_iter().chain(words.iter().flat_map(|w| w.to_ne_bytes())).collect();
    // SAFETY: the stand-in checks each of a kernel's accesses.
    unsafe { stream.launch(kernel, config, &bytes[1..].chunks(8).collect::<Vec<_>>()) }
}

/// A kernel that runs until told to end.
pub struct Spinner {
    pub stream: Box<dyn Stream>,
    flag: Box<dyn PinnedBuffer>,
}

impl Spinner {
    /// Returns once `blocks` blocks are running. Nothing else keeps their code loaded.
    pub fn start(device: &dyn Device, blocks: u32) -> Self {
        let (stream, flag) = (device.stream(Priority::Normal).unwrap(), pinned_word(device));
        let config = LaunchConfig::new(blocks, 1).cooperative();
        launch(&*stream, &kernel(device, "spin"), config, &[flag.device().0]).unwrap();
        wait_until(|| Ok(word(&*flag).load(SeqCst) == u64::from(blocks))).unwrap();
        Self { stream, flag }
    }

    pub fn end(&self) {
        word(&*self.flag).store(0, SeqCst);
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.end();
    }
}
