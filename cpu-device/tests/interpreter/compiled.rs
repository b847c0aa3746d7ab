//! What nvcc makes of CUDA's own libraries.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use symheap_cpu_device::{CpuDevice, Options};
use symheap_cuda_device::{LaunchConfig, Result};

use crate::cpu_support::{plain, run};
use crate::load;

/// Compiles `source`, and returns the folder that has the result as `out`.
fn nvcc(source: &str, flags: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    std::fs::write(folder.path().join("test.cu"), source).unwrap();
    let mut command = Command::new("nvcc");
    command.current_dir(&folder).args([
        "test.cu",
        "-o",
        "out",
        "-std=c++17",
        "-Werror=all-warnings",
    ]);
    let output = command.args(flags).output().expect("nvcc runs");
    assert!(output.status.success(), "{}\n{source}", String::from_utf8_lossy(&output.stderr));
    folder
}

pub fn ptx(source: &str, flags: &[&str]) -> String {
    std::fs::read_to_string(nvcc(source, &[flags, &["-ptx"]].concat()).path().join("out")).unwrap()
}

const LIBRARIES: &str = include_str!("libraries.cu");
static FOR_HOPPER: LazyLock<String> =
    LazyLock::new(|| ptx(LIBRARIES, &["-arch=sm_90", "-lineinfo"]));

fn launch(ptx: &str, name: &str, config: LaunchConfig) -> Result<u32> {
    let device = plain();
    Ok(run(&*device, &device.load_ptx(ptx, &[])?.kernel(name)?, config, 1)?[0])
}

fn libraries_pass(ptx: &str) {
    for name in ["cub_blocks", "groups", "standard_library", "language"] {
        let ended = launch(ptx, name, LaunchConfig::new(3, 96).cooperative());
        assert_eq!(ended.map_err(|error| error.to_string()), Ok(3 * 96), "{name}");
        // The weak mode must not fail code that orders its memory as it should.
        let weak = CpuDevice::open(Options { weak_seed: Some(1), ..Options::default() }).unwrap();
        let kernel = weak.load_ptx(ptx, &[]).unwrap().kernel(name).unwrap();
        let ended = run(&*weak, &kernel, LaunchConfig::new(3, 96).cooperative(), 1);
        assert_eq!(ended.map_err(|error| error.to_string()), Ok(vec![3 * 96]), "weak {name}");
    }
    assert_eq!(launch(ptx, "wide_tiles", LaunchConfig::new(40, 128)).unwrap(), 40 * 128);
}

#[test]
#[ignore = "needs nvcc"]
fn libraries_for_hopper() {
    libraries_pass(&FOR_HOPPER);
}

#[test]
#[ignore = "needs nvcc"]
fn libraries_for_ampere() {
    libraries_pass(&ptx(LIBRARIES, &["-arch=sm_80"]));
}

#[test]
#[ignore = "needs nvcc"]
fn libraries_built_for_a_debugger() {
    libraries_pass(&ptx(LIBRARIES, &["-arch=sm_90", "-G"]));
}

#[test]
#[ignore = "needs nvcc"]
fn a_failed_assertion_and_a_grid_that_is_not_cooperative_fail_the_kernel() {
    let why = |name| launch(&FOR_HOPPER, name, LaunchConfig::new(1, 96)).unwrap_err().to_string();
    let line = LIBRARIES.lines().position(|line| line.contains("< Limit")).unwrap() + 1;
    let expected = format!(
        "in app::asserts<95>, thread (95, 0, 0) of block (0, 0, 0) failed assert(threadIdx.x < Limit) of test.cu:{line}"
    );
    let message = why("_ZN3app7assertsILi95EEEvPj");
    assert!(message.contains(&expected), "{message}");
    assert!(why("groups").contains("trapped"));
}

#[test]
#[ignore = "needs nvcc"]
fn printf_formats_as_c_does() {
    const INSIDE: &str = "PTX_THAT_PRINTS";
    if let Some(path) = std::env::var_os(INSIDE) {
        let ptx = std::fs::read_to_string(Path::new(&path)).unwrap();
        assert_eq!(launch(&ptx, "prints", LaunchConfig::new(1, 1)).unwrap(), 10);
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &*FOR_HOPPER).unwrap();
    let mut again = Command::new(std::env::current_exe().unwrap());
    let output =
        again.args(["printf_formats", "--ignored"]).env(INSIDE, file.path()).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{text}");
    assert!(text.contains("<-7  3.14 hi  | 1099511627776 z 0xff   1 abc 1 100%>\n"), "{text}");
}

#[test]
#[ignore = "needs nvcc"]
fn narrow_floats_agree_with_nvidias_host_code() {
    let (source, device) = (include_str!("narrow.cu"), plain());
    let built = nvcc(source, &["-arch=sm_90", "--keep"]);
    let output = Command::new(built.path().join("out")).output().unwrap();
    let expected: Vec<u32> = output.stdout.chunks(4).map(bytemuck::pod_read_unaligned).collect();
    assert_eq!(expected.len(), 32 << 13);
    let kernel = load(&*device, &std::fs::read_to_string(built.path().join("test.ptx")).unwrap());
    let got = run(&*device, &kernel, LaunchConfig::new(64, 128), expected.len()).unwrap();
    for (at, (got, expected)) in got.into_iter().zip(expected).enumerate() {
        assert_eq!(got, expected, "result {} of case {}", at % 32, at / 32);
    }
}

/// CUDA's functions are built on the approximate instructions, directed rounding and bit tricks.
#[test]
#[ignore = "needs nvcc"]
fn the_maths_library_keeps_its_accuracy() {
    type Exact = fn(f64) -> f64;
    let functions: [(&str, Exact); 12] = [
        ("sin(x)", f64::sin),
        ("cos(x * 0x1p70f)", |x| (x * 2f64.powi(70)).cos()),
        ("tan(x)", f64::tan),
        ("exp(x)", f64::exp),
        ("log(x)", f64::ln),
        ("log1p(x)", f64::ln_1p),
        ("cbrt(x)", f64::cbrt),
        ("rsqrt(x)", |x| x.sqrt().recip()),
        ("tanh(x)", f64::tanh),
        ("atan2(x, x * x)", |x| x.atan2(x * x)),
        ("pow(x, x / 4)", |x| x.powf(x / 4.0)),
        ("fmod(x, x * x)", |x| x % (x * x)),
    ];
    let calls = functions.map(|it| format!("*out++ = {};", it.0)).concat();
    let source = format!(
        "template <class T> __device__ void all(T x, double* out) {{ {calls} }}
         extern \"C\" __global__ void k(double* out) {{
           const float x = (threadIdx.x + 1) * 0.171875f;
           all<float>(x, out + threadIdx.x * 24);
           all<double>(x, out + threadIdx.x * 24 + 12);
         }}"
    );
    let device = plain();
    let kernel = load(&*device, &ptx(&source, &["-arch=sm_80"]));
    let words = run(&*device, &kernel, LaunchConfig::new(1, 200), 200 * 48).unwrap();
    for (at, pair) in words.chunks(2).enumerate() {
        let got: f64 = bytemuck::pod_read_unaligned(bytemuck::cast_slice(pair));
        let ((name, function), x) = (functions[at % 12], (at / 24 + 1) as f64 * 0.171875);
        let unit = if at % 24 < 12 { f32::EPSILON.into() } else { f64::EPSILON };
        assert!(
            (got - function(x)).abs() <= 4.0 * unit * function(x).abs(),
            "{name} of {x} is {got}"
        );
    }
}
