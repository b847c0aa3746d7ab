//! Compiling at run time with NVIDIA's compilers, and the kernel cache.
#![allow(clippy::undocumented_unsafe_blocks)] // The sources hold only device code.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use symheap_cuda_device::{BuiltIn, Error, LaunchConfig, Priority, Source};

use crate::failures::{fail, failed};
use crate::harness::*;

const FILL: &str = "ns::fill<unsigned long long>";

/// A machine on which sources are compiled to cubins, as they are by default.
fn assembling() -> Machine {
    machine().with("CUDA_FORCE_PTX_JIT", "0")
}

/// Compiles a kernel that stores `VALUE`, which `preamble` defines, and gives what it stored.
fn value_after(preamble: &str) -> u64 {
    let text = format!(
        "{preamble}\nnamespace ns {{ template <class T> __global__ void fill(T* to) {{ *to = VALUE; }} }}"
    );
    let device = open();
    let module =
        unsafe { device.compile(Source { name: "fill.cu", text: &text, kernels: &[FILL] }) };
    let (word, stream) = (device.alloc(8).unwrap(), device.stream(Priority::Normal).unwrap());
    let fill = module.unwrap().kernel(FILL).unwrap();
    launch(&*stream, &fill, LaunchConfig::new(1, 1), &[word.ptr().0]).unwrap();
    finish(&*stream).unwrap();
    read(&*device, word.ptr())
}

#[test]
#[ignore = "needs NVRTC"]
fn a_driver_that_refuses_the_cubin_gets_nvrtcs_ptx() {
    assembling().run(|| {
        // The cubin and its PTX take a load each, so the third is the one after them.
        fail("cuModuleLoadDataEx:3");
        assert_eq!((value_after("#define VALUE 7"), failed()), (7, None));
        assert!(refusal(module(&*open(), "nothing")).starts_with("cuModuleLoadDataEx"));
    });
}

#[test]
#[ignore = "needs nvcc"]
fn nvcc_is_used_where_there_is_no_nvrtc() {
    assembling().without_nvrtc().run(|| assert_eq!(value_after("#define VALUE __NVCC__ + 7"), 8));
}

#[test]
#[ignore = "needs NVRTC"]
fn bad_sources_are_refused_with_the_reason() {
    machine().run(|| {
        let device = open();
        let broken = Source { name: "broken.cu", text: "int x = undeclared;", kernels: &[] };
        let error = unsafe { device.compile(broken) }.err().unwrap();
        assert!(
            matches!(&error, Error::Compile { log, .. } if log.contains("undeclared")),
            "{error}"
        );
        let compile = |text| unsafe { device.compile(Source { text, ..broken }) };
        assert!(refusal(compile("\0")).contains("NUL"));
        assert!(refusal(compile("").unwrap().kernel("other")).contains("`other`"));
    });
}

#[test]
fn no_compiler_is_explained_and_the_service_kernel_needs_none() {
    let bare = machine().with("PATH", "/nonexistent").with("CUDA_HOME", "/nonexistent");
    bare.without_nvrtc().run(|| {
        let why = refusal(unsafe { open().compile(Source { name: "", text: "", kernels: &[] }) });
        assert!(why.contains("too old to have nvrtc") && why.contains("CUDA_HOME"), "{why}");
        assert_eq!(open().built_in(BuiltIn::Service).unwrap().parameter_sizes(), Some(&[8, 8][..]));
    });
}

/// Only the refusal of machine code is a reason to try the PTX, which would load here.
#[test]
#[ignore = "needs NVRTC"]
fn an_image_that_the_driver_cannot_read_is_explained() {
    assembling().with("STAND_IN_FAIL", "cuModuleLoadDataEx:1:200").run(|| {
        let why =
            refusal(unsafe { open().compile(Source { name: "empty.cu", text: "", kernels: &[] }) });
        assert!(why.contains("later release than the driver"), "{why}");
    });
}

/// Runs `body` with an empty cache, and a toolkit that has no headers but those that it writes.
fn with_own_toolkit(body: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("include")).unwrap();
    let path = folder.path().to_str().unwrap();
    let machine =
        machine().with("CUDA_HOME", path).with("SYMHEAP_CACHE_DIR", &format!("{path}/cache"));
    machine.run(|| body(&PathBuf::from(std::env::var_os("CUDA_HOME").unwrap())));
}

#[test]
#[ignore = "needs NVRTC on the library path"]
fn a_source_is_compiled_once() {
    with_own_toolkit(|folder| {
        // An entry that is written again is a new file.
        let entries = || -> Vec<_> {
            let files = std::fs::read_dir(folder.join("cache")).unwrap();
            files.map(|file| file.unwrap().metadata().unwrap().ino()).collect()
        };
        assert_eq!(value_after("#include <stdint.h>\n#define VALUE 1"), 1);
        let first = entries();
        assert_eq!(value_after("#include <stdint.h>\n#define VALUE 1"), 1);
        assert_eq!((first.len(), entries()), (1, first));
        assert_eq!(value_after("#include <stdint.h>\n#define VALUE 2"), 2);
    });
}

#[test]
#[ignore = "needs NVRTC on the library path"]
fn an_edited_header_is_never_stale() {
    with_own_toolkit(|folder| {
        let (own, toolkits) = (folder.join("own.h"), folder.join("include/toolkit.h"));
        for (header, preamble) in [
            (&own, format!("#include {own:?}")),
            (&own, format!("#define HEADER {own:?}\n#include HEADER")),
            (&toolkits, "#include <toolkit.h>".into()),
        ] {
            for value in [1, 2] {
                std::fs::write(header, format!("#define VALUE {value}")).unwrap();
                assert_eq!(value_after(&preamble), value, "{preamble}");
            }
        }
    });
}
