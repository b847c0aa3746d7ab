//! The instructions that each call comes down to. That the headers need their orderings and scopes
//! is shown by running them, in `cpu-device/tests/fences`.

use std::collections::BTreeSet;

use symheap_cuda_device::Source;

use crate::{COMPILERS, SM_80, SM_90, compile};

const PROBES: Source<'static> =
    Source { name: "probes.cu", text: include_str!("probes.cu"), kernels: &[] };

/// The only accesses below system scope: those to the counters and claims in `State`.
const DEVICE_SCOPE: &[&str] = &[
    "atom.acquire.gpu.cas.b64",
    "atom.relaxed.gpu.add.u64",
    "atom.relaxed.gpu.cas.b64",
    "atom.relaxed.gpu.max.u64",
    "ld.acquire.gpu.u64",
    "ld.relaxed.gpu.u64",
    "red.relaxed.gpu.max.u64",
    "red.release.gpu.add.u64",
    "red.release.gpu.max.u64",
    "st.release.gpu.u64",
];

const RELAXED: &str = "st.relaxed.sys.u64";
const RELEASE: &str = "st.release.sys.u64";
const ACQUIRE: &str = "ld.acquire.sys.u64";

/// Each probe's own accesses at system scope, with how many there are at least, and no others.
const KERNELS: &[(&str, &[(&str, usize)])] = &[
    ("put_value", &[(RELAXED, 1)]),
    ("put_half", &[("st.relaxed.sys.u32", 1)]),
    ("get_value", &[("ld.relaxed.sys.u64", 1)]),
    ("signal_set", &[(RELEASE, 1)]),
    ("signal_add", &[("red.release.sys.add.u64", 1)]),
    ("signal_fetch", &[(ACQUIRE, 1)]),
    // A wait that is timed reads the host's clock, and says when it has run out.
    (
        "wait_until",
        &[
            ("ld.relaxed.sys.u32", 1),
            ("ld.acquire.sys.u32", 1),
            ("ld.relaxed.sys.u64", 1),
            (RELAXED, 1),
        ],
    ),
    ("test", &[("ld.relaxed.sys.u32", 1), ("ld.acquire.sys.u32", 1)]),
    ("fence", &[("fence.acq_rel.sys", 1)]),
    ("quiet", &[("fence.sc.sys", 1)]),
    ("fetch", &[("ld.acquire.sys.u32", 1)]),
    ("set", &[("atom.relaxed.sys.exch.b64", 1)]),
    ("swap", &[("atom.acquire.sys.exch.b32", 1)]),
    ("compare_swap", &[("atom.acquire.sys.cas.b64", 1)]),
    ("add", &[("atom.relaxed.sys.add.u32", 1)]),
    ("fetch_add", &[("atom.acquire.sys.add.u64", 1)]),
    ("fetch_and", &[("atom.acquire.sys.and.b64", 1)]),
    ("fetch_or", &[("atom.acquire.sys.or.b64", 1)]),
    ("fetch_xor", &[("atom.acquire.sys.xor.b64", 1)]),
];

/// Functions that move data, and how many 16-byte loads and stores each has at least.
const WIDE: &[(&str, usize, usize)] = &[("copy", 7, 6), ("combine", 2, 1)];

/// Without the state space of ordered accesses, all of which name global memory.
fn plain(ptx: &str) -> String {
    ptx.replace(".sys.global.", ".sys.").replace(".gpu.global.", ".gpu.")
}

fn opcodes(ptx: &str) -> Vec<&str> {
    let words =
        ptx.lines().filter_map(|line| line.split_whitespace().find(|it| !it.starts_with('@')));
    words.map(|word| word.trim_end_matches(';')).collect()
}

/// The opcodes of each function whose heading contains `name`.
fn bodies<'a>(ptx: &'a str, name: &str) -> Vec<Vec<&'a str>> {
    let definitions = ptx.split("\n}\n").filter_map(|text| text.split_once("\n{\n"));
    let named = definitions.filter(|(heading, _)| {
        let last = heading.lines().rfind(|line| line.contains(".entry") || line.contains(".func"));
        last.is_some_and(|line| line.contains(name))
    });
    let bodies: Vec<_> = named.map(|(_, body)| opcodes(body)).collect();
    assert!(!bodies.is_empty(), "the PTX has no {name}");
    bodies
}

fn has_in_order(body: &[&str], wanted: &[&str]) -> bool {
    let mut rest = body.iter();
    wanted.iter().all(|wanted| rest.any(|opcode| opcode == wanted))
}

/// No atomic, fence or ordered access has a narrower scope than it needs.
pub fn check_whole(ptx: &str) {
    for opcode in opcodes(&plain(ptx)) {
        let kind = opcode.split('.').next().unwrap();
        let ordered = ["atom", "red", "fence", "membar"].contains(&kind)
            || [".relaxed", ".acquire", ".release", ".volatile"]
                .iter()
                .any(|it| opcode.contains(it));
        assert!(!ordered || opcode.contains(".sys") || DEVICE_SCOPE.contains(&opcode), "{opcode}");
    }
}

fn check_probes(ptx: &str) {
    check_whole(ptx);
    let ptx = &plain(ptx);
    for &(kernel, wanted) in KERNELS {
        let body = &bodies(ptx, &format!(".entry {kernel}("))[0];
        let found: BTreeSet<_> = body.iter().copied().filter(|it| it.contains(".sys")).collect();
        assert_eq!(found, wanted.iter().map(|it| it.0).collect(), "{kernel}");
        for &(opcode, least) in wanted {
            let count = body.iter().filter(|it| **it == opcode).count();
            assert!(count >= least, "{kernel} has {count} of {opcode}");
        }
        // Only an NVSHMEM program's put to its own ordinary memory is a plain store.
        let private = ["st.param", "st.local", "st.relaxed", "st.release"];
        let weak = body
            .iter()
            .filter(|it| it.starts_with("st.") && !private.iter().any(|ok| it.starts_with(ok)));
        assert!(
            weak.count() <= usize::from(kernel.starts_with("put_")),
            "{kernel} has a plain store"
        );
    }
    for &(function, loads, stores) in WIDE {
        for body in bodies(ptx, &format!("6detail{}{function}I", function.len())) {
            let is_wide = |it: &str| {
                let shape = |lanes, bits| it.contains(lanes) && it.ends_with(bits);
                !it.contains(".local") && (shape(".v2.", "64") || shape(".v4.", "32"))
            };
            let wide = |kind| body.iter().filter(|it| it.starts_with(kind) && is_wide(it)).count();
            assert!(wide("ld.") >= loads && wide("st.") >= stores, "{function}: {body:?}");
        }
    }
}

#[test]
#[ignore = "needs nvcc and NVRTC"]
fn each_call_has_its_scope_and_ordering() {
    for compiler in COMPILERS {
        for architecture in [SM_80, SM_90] {
            check_probes(&compile(compiler, PROBES, architecture).ptx);
        }
    }
}

#[test]
fn the_service_kernel_has_its_scope_and_ordering() {
    let ptx = include_str!("../../../cuda-device/kernels/service.ptx");
    check_whole(ptx);
    let wanted = [RELAXED, "fence.sc.sys", ACQUIRE, "fence.acq_rel.sys", RELEASE];
    assert!(has_in_order(&bodies(&plain(ptx), "symheap_service")[0], &wanted));
}
