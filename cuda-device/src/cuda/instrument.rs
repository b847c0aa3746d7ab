//! Puts a call before each load and store of global memory in a compiler's PTX, to the hook of
//! `symheap/grid/watch.h`.

use crate::{Error, Result};

/// Takes a generic address, the bytes there, and 1 for a store or 0 for a load.
const HOOK: &str = "symheap_watch";
/// How the names in the hook's own namespace begin. Their accesses are not watched.
const OWN_NAMES: &str = "_ZN12symheap_grid";

/// An `ld`, `ldu` or `st` that may touch global memory.
struct Access<'a> {
    /// The predicate with its `@`, or nothing.
    guard: &'a str,
    base: &'a str,
    offset: &'a str,
    is_generic: bool,
    bytes: u32,
    stores: bool,
}

impl<'a> Access<'a> {
    fn parse(instruction: &'a str) -> Option<Self> {
        let mut words = instruction.split_whitespace().peekable();
        let guard = words.next_if(|word| word.starts_with('@')).unwrap_or("");
        let parts: Vec<_> = words.next()?.split(['[', '{', '%']).next()?.split('.').collect();
        let is_elsewhere = |part: &&str| {
            ["param", "shared", "local", "const"].iter().any(|it| part.starts_with(it))
        };
        if !matches!(parts[0], "ld" | "ldu" | "st") || parts.iter().any(is_elsewhere) {
            return None;
        }
        let number_after = |letters: &[char]| {
            parts.iter().find_map(|part| part.strip_prefix(letters)?.parse::<u32>().ok())
        };
        let address = instruction.split_once('[')?.1.split_once(']')?.0;
        let (base, offset) = address.split_once('+').unwrap_or((address, "0"));
        Some(Self {
            guard,
            base: base.trim(),
            offset,
            is_generic: !parts.contains(&"global"),
            bytes: number_after(&['v']).unwrap_or(1) * number_after(&['b', 'u', 's', 'f'])? / 8,
            stores: parts[0] == "st",
        })
    }

    fn call(&self) -> String {
        let Self { guard, base, offset, bytes, .. } = self;
        let convert = if self.is_generic { "" } else { "cvta.global.u64 %watched, %watched;" };
        format!(
            "{{ .reg .b64 %watched; .param .b64 watched0; .param .b64 watched1; .param .b64 watched2;
             mov.u64 %watched, {base}; add.s64 %watched, %watched, {offset}; {convert}
             st.param.b64 [watched0], %watched; st.param.b64 [watched1], {bytes};
             st.param.b64 [watched2], {};
             {guard} call {HOOK}, (watched0, watched1, watched2); }}\n",
            u8::from(self.stores)
        )
    }
}

/// The name of the function or kernel that a line begins to declare.
fn declared(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once(".entry").or_else(|| line.split_once(".func"))?;
    let rest = rest.trim_start();
    let rest = if rest.starts_with('(') { rest.split_once(')')?.1 } else { rest };
    line.starts_with('.').then(|| rest.split('(').next().unwrap_or(rest).trim())
}

/// Where the instruction begins, after any braces and labels.
fn instruction_in(statement: &str) -> &str {
    let rest = statement.trim_start_matches(|it: char| it.is_whitespace() || "{}".contains(it));
    match rest.split_once(':') {
        Some((label, after)) if !label.contains(['.', ' ', '\t']) => instruction_in(after),
        _ => rest,
    }
}

pub(super) fn instrument(ptx: &str) -> Result<String> {
    let lacks_hook = || Error::Invalid(format!("a watched source does not define {HOOK}"));
    let hook = ptx.lines().find(|line| declared(line) == Some(HOOK)).ok_or_else(lacks_hook)?;
    let linkage = hook.split(".func").next().unwrap_or("");
    let mut prototype =
        Some(format!("{linkage}.func {HOOK}(.param .b64 a, .param .b64 b, .param .b64 c);\n"));
    let (mut out, mut is_watched, mut is_unbounded) = (String::new(), false, false);
    for line in ptx.lines() {
        if let Some(name) = declared(line) {
            // The hook may be defined after a function that now calls it.
            out.extend(prototype.take());
            is_watched = name != HOOK && !name.starts_with(OWN_NAMES);
            is_unbounded = line.contains(".entry");
        }
        // The hook's registers must not keep a kernel from a block size that it fits unwatched.
        is_unbounded &= ![".maxntid", ".reqntid", ".maxnreg"].iter().any(|it| line.starts_with(it));
        if line == "{" && std::mem::take(&mut is_unbounded) {
            out += ".maxnreg 64\n";
        }
        let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
        // Inline assembly may have several statements on a line.
        for statement in code.split_inclusive(';') {
            let instruction = instruction_in(statement);
            out += &statement[..statement.len() - instruction.len()];
            out.extend(Access::parse(instruction).filter(|_| is_watched).map(|it| it.call()));
            out += instruction;
        }
        out.extend([comment, "\n"]);
    }
    Ok(out)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::super::{Compiler, ComputeCapability};
    use super::*;
    use crate::Source;

    #[test]
    fn an_access_has_its_address_size_and_guard() {
        for (statement, expected) in [
            ("\tld.global.nc.v4.f32 \t{%f1, %f2, %f3, %f4}, [%rd1+-16];", Some(("", "-16", 16))),
            ("{ again: @!%p1 st.volatile.u8 [%rd1], %rs1;", Some(("@!%p1", "0", 1))),
            ("ld.relaxed.sys.global.L2::128B.b64 %rd2, [%rd1+8];", Some(("", "8", 8))),
            ("ld.shared::cta.u32 %r1, [%r2];", None),
            ("st.param.b64 [param0+0], %rd1;", None),
            ("atom.global.add.u32 %r1, [%rd1], 1;", None),
        ] {
            let access = Access::parse(instruction_in(statement));
            assert!(access.iter().all(|it| it.base == "%rd1"), "{statement}");
            assert_eq!(access.map(|it| (it.guard, it.offset, it.bytes)), expected, "{statement}");
        }
    }

    #[test]
    #[ignore = "needs nvcc, NVRTC and ptxas"]
    fn ptxas_takes_a_watched_kernel_that_fits_a_full_block() {
        let text = r#"
            #define SYMHEAP_GRID_WATCHED
            #include <symheap/grid/indices.cuh>
            #include <symheap/grid/watch.h>
            #include <symheap/grid/atomics.cuh>
            __device__ __noinline__ float first(const float4* all) { return all[threadIdx.x].x; }
            __global__ void __launch_bounds__(1024) bounded(int* out) { *out = 1; }
            __global__ void k(const float4* in, float* out, int* sum) {
                out[threadIdx.x] = first(in);
                symheap_grid_atomicAdd(sum, 1);
                asm volatile("{ .reg .pred p; setp.eq.u32 p, %1, 0; @p st.u8 [%0], 1; }" :: "l"(out), "r"(threadIdx.x));
            }"#;
        for compiler in [Compiler::Nvrtc, Compiler::Nvcc] {
            let source = Source { name: "k.cu", text, kernels: &["k"] };
            let binary =
                compiler.compile(source, ComputeCapability { major: 9, minor: 0 }).unwrap();
            let ptx = instrument(binary.ptx.trim_end_matches('\0')).unwrap();
            assert_eq!(ptx.matches(&format!("call {HOOK},")).count(), 4, "{ptx}");
            let folder = crate::scratch_folder().unwrap();
            std::fs::write(folder.path().join("k.ptx"), &ptx).unwrap();
            let mut ptxas = Command::new("ptxas");
            let output = ptxas.args(["-v", "-arch=sm_90", "k.ptx"]).current_dir(&folder).output();
            let output = output.unwrap();
            let log = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "{log}\n{ptx}");
            let counts = log.split("Used ").skip(1).map(|it| it.split(' ').next().unwrap());
            assert!(counts.map(|it| it.parse::<u32>().unwrap()).max().unwrap() <= 64, "{log}");
        }
    }
}
