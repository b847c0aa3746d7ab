//! What a wrong kernel or wrong text is told.

use symheap_cuda_device::LaunchConfig;

use crate::{HEADER, cpu_support, load, module, try_block};

#[track_caller]
fn says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message}\nlacks one of {parts:?}");
}

#[track_caller]
fn fails(declarations: &str, body: &str, parts: &[&str]) {
    says(&try_block(40, declarations, body).expect_err(body).to_string(), parts);
}

#[test]
fn an_overrun_names_the_thread_and_the_source_line() {
    fails(
        ".file 1 \"app.cu\"\n.file 2 \"helper.cuh\"",
        ".loc 1 30 2\n .loc 2 7 1, function_name .debug_str+16, inlined_at 1 30 2\n st.global.u32 [%mine+380], 1;",
        &[
            "in k, thread (33, 0, 0) of block (0, 0, 0) wrote 4 bytes at the illegal address",
            "offset 512 of an allocation of 512 bytes",
            "helper.cuh:7 (inlined at app.cu:30; line 13 of the PTX)",
        ],
    );
}

#[test]
fn each_state_space_is_checked() {
    let two = ".shared .u32 a[4], b[4]; .global .u32 c[4], d[4]; .extern .shared .b8 e[];";
    fails(two, "ld.shared.u32 %r0, [a+16];", &["offset 16 of a shared variable of 16 bytes"]);
    fails(
        two,
        "mad.lo.u32 %r1, %me, 4, a; ld.shared.u32 %r0, [%r1];",
        &["thread (4, 0, 0)", "offset 16"],
    );
    fails(two, "ld.shared.u32 %r0, [a+2];", &["misaligned address"]);
    fails(two, "st.shared.u32 [b+-4], 0;", &["offset -4 of a shared variable of 16 bytes"]);
    fails(two, "st.shared.u32 [e+64], 0;", &["offset 64 of 64 bytes of dynamic shared memory"]);
    fails(two, "red.global.add.u32 [c+16], 1;", &["offset 16 of an allocation of 16 bytes"]);
    fails(".shared .u8 a[3];", "ld.shared.u32 %r0, [a];", &["a shared variable of 3 bytes"]);
    fails(two, "cvta.shared.u64 %d0, a; ld.global.u32 %r0, [%d0];", &["illegal address"]);
    fails("", ".local .u32 a[4]; st.local.u32 [a+16], 0;", &["outside the thread's"]);
    fails("", "add.u64 %d0, %words, 14 << 56; ld.local.u32 %r0, [%d0];", &["outside the thread's"]);
    fails("", "ld.param.u32 %r0, [words+8];", &["outside the kernel's parameters"]);
    fails("", "st.param.u32 [words], 0;", &["outside the kernel's parameters"]);
    fails("", "ld.global.v2.u32 {%r0, %r1}, [%mine];", &["thread (1, 0, 0)", "misaligned address"]);
    fails("", "mov.u64 %d0, 0; ld.u32 %r0, [%d0];", &["illegal address 0x0"]);
    fails("", "mov.u64 %d0, -16; ld.v2.u64 {%d1, %d2}, [%d0];", &["illegal address"]);
}

#[test]
fn host_memory_is_within_reach_only_while_it_is_pinned() {
    let (device, mut word) = (cpu_support::plain(), Box::new(0u32));
    let at = &raw mut *word;
    let kernel = load(&*device, &module("", &format!("st.u32 [{}], 7;", at as u64)));
    let run = || cpu_support::run(&*device, &kernel, LaunchConfig::new(1, 1), 1);
    // SAFETY: the word outlives the pinning.
    let pinning = unsafe { device.pin(at.cast(), 4) }.unwrap();
    run().unwrap();
    drop(pinning);
    says(&run().unwrap_err().to_string(), &["illegal address", "pinned or registered"]);
    assert_eq!(*word, 7);
}

#[test]
fn what_is_lacking_is_refused_at_the_launch_by_name_and_line() {
    let mma = "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64";
    let body = format!("{mma} {{%d0, %d1}}, {{%d2}}, {{%d3}}, {{%d4, %d5}};");
    fails("", &body, &["cannot launch k", &format!("unsupported instruction {mma} at line 10")]);
    let texture =
        ".global .texref t; .func f() { .reg .b32 r; tex.1d.v4.u32.s32 {r, r, r, r}, [t, {r}]; }";
    fails(texture, "call f;", &["cannot launch k", "unsupported instruction tex.1d"]);
    fails(
        texture,
        "mov.u64 %d0, f; call %d0;",
        &["thread (0, 0, 0)", "unsupported instruction tex.1d"],
    );
    fails("", "mapa.u64 %d0, %d0, 1;", &["unsupported instruction mapa.u64"]);
    fails("", "add.novel.u32 %r0, 1, 2;", &["unsupported instruction add.novel.u32"]);
    fails(".extern .func elsewhere();", "call elsewhere;", &["elsewhere is not defined"]);
    // Only the kernel that needs it is refused.
    try_block(1, texture, "").unwrap();
}

#[test]
fn a_block_that_cannot_go_on_says_where_its_threads_wait() {
    let body = "setp.eq.u32 %p0, %me, 3;\n @%p0 bar.warp.sync -1;\n bar.sync 0;";
    fails(
        "",
        body,
        &[
            "deadlocked",
            "1 from thread 3 on wait in a warp operation at line 11",
            "39 from thread 0 on wait in a barrier at line 12",
        ],
    );
    fails("", "bar.warp.sync 0xffff;", &["thread (16, 0, 0)", "a mask without its lane"]);
    fails("", "bar.sync 16;", &["barrier 16"]);
}

#[test]
fn wild_control_flow_fails_the_kernel() {
    fails("", "setp.eq.u32 %p0, %me, 37; @%p0 trap;", &["thread (37, 0, 0)", "trapped"]);
    fails(".func f() { call f; }", "call f;", &["overflowed its stack", "in a call from line 10"]);
    fails("", "call %words;", &["which is no function's"]);
    fails("", "cases: .branchtargets a; brx.idx %me, cases; a:", &["thread (1, 0, 0)", "index 1"]);
}

#[test]
fn text_that_is_not_ptx_is_refused_with_its_line() {
    let device = cpu_support::plain();
    let why = |text: &str| device.load_ptx(text, &["k"]).err().unwrap().to_string();
    says(&why(""), &["line 1", ".version"]);
    says(&why("\u{7f}ELF"), &["line 1", ".version"]);
    says(&why(&format!("{HEADER}.global .u32 a[1][] = {{{{1, 2}}}};")), &["first extent"]);
    says(&why(HEADER), &["no kernel named k"]);
    says(
        &why(&format!("{HEADER}.global .u32 a[1] = {{1, 2}};")),
        &["line 4", "longer than its array"],
    );
    says(&why(&format!("{HEADER}.global .u32 a = {}", "(".repeat(100_000))), &["nest"]);
    says(&why(&format!("{HEADER}.global .u64 a[0x7fffffffffffffff];")), &["cannot provide"]);
    says(&why(&format!("{HEADER}.entry k() {{")), &["found the end"]);
    fails("", "add.u32 %r0, %r9, 1;", &["invalid PTX at line 10", "%r9 is not defined"]);
    fails("", "add.u32 %r0 %r1;", &["invalid PTX at line 10", "expected"]);
}

/// Whatever is cut from real PTX, it is loaded and decoded or refused, and nothing panics.
#[test]
fn damaged_text_never_panics() {
    let (device, text) = (cpu_support::plain(), include_str!("../../kernels/service.ptx"));
    let mut refused = 0;
    for (start, len) in (0..text.len() - 40).step_by(3).zip([1, 2, 7, 19, 40].into_iter().cycle()) {
        let module = device.load_ptx(&[&text[..start], &text[start + len..]].concat(), &[]);
        let kernel = module.and_then(|module| module.kernel("symheap_service"));
        refused += usize::from(
            !kernel.is_ok_and(|it| symheap_cpu_device::ptx::attributes(&*it).is_some()),
        );
    }
    assert!(refused > 100, "{refused}");
}
