//! Linking, variables, launches and what they count.

use symheap_cpu_device::{CpuDevice, Options, ptx};
use symheap_cuda_device::stream_operation::StreamKernel;
use symheap_cuda_device::{LaunchConfig, Module, Priority};

use crate::cpu_support::{self, Words, finish, launch, plain};
use crate::{HEADER, load, module, results};

#[test]
fn every_shipped_kernel_decodes() {
    let for_streams: Vec<_> = StreamKernel::ALL.iter().map(|kernel| kernel.name()).collect();
    for (names, text) in [
        (vec!["symheap_service"], include_str!("../../kernels/service.ptx")),
        (vec!["symheap_collective"], include_str!("../../kernels/collective.ptx")),
        (
            for_streams.iter().map(|name| &**name).collect(),
            include_str!("../../kernels/stream.ptx"),
        ),
    ] {
        let module = plain().load_ptx(text, &names).unwrap();
        for name in names {
            assert!(ptx::attributes(&*module.kernel(name).unwrap()).is_some(), "{name}");
        }
    }
}

#[test]
fn ptx_saved_on_windows_reads_the_same() {
    let device = plain();
    let text = format!("\u{feff}/* é\n*/{}\0", module("", "st.u32 [%mine], 7; // done"))
        .replace('\n', "\r\n");
    let words = cpu_support::run(&*device, &load(&*device, &text), LaunchConfig::new(1, 2), 2);
    assert_eq!(words.unwrap(), [7, 7]);
}

#[test]
fn variables_have_their_initial_values() {
    let variables =
        ".const .s16 rows[3][2] = {{1}, {-2, 3}}; .global .u64 second = generic(rows)+4;
        .global .f32 half = 0.5; .global .u8 packed[2] = {0xff(generic(rows)+5), 0xff00(7)};";
    let read = |body| results(1, variables, body)[0];
    assert_eq!(read("ld.const.u32 %r0, [rows];"), 1);
    assert_eq!(read("ld.global.u64 %d0, [second]; ld.u32 %r0, [%d0];"), 0x0003_fffe);
    assert_eq!(read("ld.global.u32 %r0, [half];"), 0x3f00_0000);
    assert_eq!(read("ld.global.u16 %r0, [packed];"), 5);
}

#[test]
fn units_link_by_their_visible_names() {
    let device = CpuDevice::new(Options::default()).unwrap();
    let main = module(
        ".extern .func (.reg .b32 r) get(); .global .u32 own = 1; .weak .global .u32 both = 10;",
        "call (%r0), get; ld.u32 %r1, [own]; ld.u32 %r2, [both]; st.v2.u32 [%words], {%r0, %r1}; st.u32 [%words+8], %r2;",
    );
    let other = format!(
        "{HEADER}.global .u32 own = 2; .visible .global .u32 both = 20;
         .visible .func (.reg .b32 r) get() {{ ld.u32 r, [own]; }}"
    );
    let linked = device.link_ptx(&[&main, &other]).unwrap();
    let words = cpu_support::run(&device, &linked.kernel("k").unwrap(), LaunchConfig::new(1, 1), 3);
    assert_eq!(words.unwrap(), [2, 1, 20]);
    assert_eq!(linked.variable("both").map(Iterator::count), Some(4));
    let twice = device.link_ptx(&[&other, &other]).err().unwrap().to_string();
    assert!(twice.contains("both is defined twice"), "{twice}");
}

#[test]
fn a_launch_keeps_to_the_kernels_bounds() {
    let device = plain();
    let text = module(".shared .b8 big[200000];", "st.shared.u8 [big], 0;")
        .replace(") {", ") .maxntid 8, 8 {");
    let kernel = load(&*device, &text);
    let attributes = ptx::attributes(&*kernel).unwrap();
    assert_eq!((attributes.max_threads, attributes.static_shared_bytes), (64, 200_000));
    let run = |config| cpu_support::run(&*device, &kernel, config, 1).map_err(|it| it.to_string());
    run(LaunchConfig::new(1, 64).shared_bytes(32_000)).unwrap();
    assert!(run(LaunchConfig::new(1, 65)).unwrap_err().contains("launch bounds allow 64"));
    assert!(run(LaunchConfig::new(1, 64).shared_bytes(33_000)).unwrap_err().contains("not 233000"));
}

#[test]
fn every_thread_of_a_grid_runs_once() {
    let body = "mad.lo.u32 %r0, %ctaid.z, %nctaid.y, %ctaid.y; mad.lo.u32 %r0, %r0, %nctaid.x, %ctaid.x;
        mad.lo.u32 %r0, %r0, %ntid.z, %tid.z; mad.lo.u32 %r0, %r0, %ntid.y, %tid.y;
        mad.lo.u32 %r0, %r0, %ntid.x, %tid.x; mad.wide.u32 %d0, %r0, 4, %words; red.add.u32 [%d0], 1;";
    let (device, config) = (plain(), LaunchConfig::shaped([7, 5, 9], [5, 4, 3]));
    let words = cpu_support::run(&*device, &load(&*device, &module("", body)), config, 315 * 60);
    assert_eq!(words.unwrap(), [1; 315 * 60]);
}

#[test]
fn a_block_may_wait_for_one_that_has_not_begun() {
    let body = "sub.u32 %r1, 19, %ctaid.x;
        spin: ld.acquire.gpu.u32 %r0, [%words]; setp.ne.u32 %p0, %r0, %r1; @%p0 bra spin;
        red.release.gpu.add.u32 [%words], 1;";
    let device = plain();
    let words =
        cpu_support::run(&*device, &load(&*device, &module("", body)), LaunchConfig::new(20, 1), 1);
    assert_eq!(words.unwrap(), [20]);
}

#[test]
fn a_launch_is_counted() {
    let device = plain();
    let granule = device.info().granularity;
    let range = device.reserve(2 * granule).unwrap();
    let memory = range.commit(0, granule).unwrap();
    range.import(granule, granule, &memory).unwrap();
    let (own, peer) = (range.base().0, range.base().0 + granule);
    let body = format!(
        "ld.u32 %r0, [%words]; ld.u32 %r0, [{own}]; ld.v2.u64 {{%d0, %d1}}, [{peer}];
         setp.eq.u32 %p0, %me, 0; @%p0 st.release.sys.u32 [{peer}], 1;
         red.add.u64 [{peer}], 1; fence.sc.sys; fence.sc.gpu;"
    );
    let kernel = load(&*device, &module("", &body));
    assert_eq!(ptx::last_counts(&*kernel), None);
    cpu_support::run(&*device, &kernel, LaunchConfig::new(3, 40), 1).unwrap();
    let counts = ptx::last_counts(&*kernel).unwrap();
    assert_eq!((counts.instructions, counts.host_reads), (11 * 120, 120));
    assert_eq!((counts.peer_loads, counts.peer_stores), (240, 123));
    assert_eq!((counts.peer_bytes, counts.system_fences), (120 * 24 + 3 * 4, 3 + 6));
}

#[test]
fn the_device_says_where_a_kernel_spins() {
    let body = "st.volatile.u32 [%words+4], 1; setp.lt.u32 %p0, %me, 34; @%p0 bra end;
        .loc 1 12 1\n spin: ld.volatile.u32 %r0, [%words]; setp.eq.u32 %p0, %r0, 0; @%p0 bra spin;
        .loc 1 13 1\n end: bar.sync 0;";
    let device = plain();
    let kernel = load(&*device, &module(".file 1 \"app.cu\"", body));
    let (words, stream) = (Words::new(&*device, 2), device.stream(Priority::Normal).unwrap());
    // SAFETY: the words outlive the launch.
    unsafe { launch(&*stream, &kernel, LaunchConfig::new(1, 64), words.ptr()) }.unwrap();
    let mut threads = Vec::new();
    cpu_support::until(|| {
        threads = device.running_threads();
        threads.len() == 1
    });
    words.set(0, 1);
    finish(&*stream).unwrap();
    assert_eq!((threads[0].block, threads[0].thread, threads[0].is_shared), (0, 34, true));
    assert!(threads[0].location.starts_with("in k, at app.cu:12"), "{}", threads[0].location);
    assert_eq!(device.running_threads(), []);
}
