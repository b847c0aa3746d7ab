//! Single instructions, at the corners that the ISA defines.

use crate::results;

/// Each case runs in a whole warp and in one lane, which take different loops.
fn check(cases: &[(&str, u32)]) {
    let wrong = cases.iter().filter_map(|&(body, expected)| {
        let got = results(33, "", &format!("{body};"));
        (got != [expected; 33]).then(|| format!("{body} gave {:#x}, not {expected:#x}\n", got[0]))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn integers() {
    check(&[
        ("add.sat.s32 %r0, 0x7fffffff, 5", 0x7fff_ffff),
        ("sub.sat.s32 %r0, -2147483647, 5", 0x8000_0000),
        ("add.u16x2 %r0, 0x0001ffff, 0x00020003", 0x0003_0002),
        ("max.relu.s16x2 %r0, 0xfff00005, 0xfffe0003", 5),
        ("min.s32 %r0, -1, 1", !0),
        ("min.u32 %r0, -1, 1", 1),
        ("mul.hi.s32 %r0, -2, 0x7fffffff", !0),
        ("mul.hi.u32 %r0, -2, 0x7fffffff", 0x7fff_fffe),
        ("mul.hi.u64 %d0, -1, -1; mov.b64 {%r0, _}, %d0", 0xffff_fffe),
        ("mul.wide.s16 %r0, -300, 300", -90_000_i32 as u32),
        ("mad.hi.sat.s32 %r0, 0x7fffffff, 0x7fffffff, 0x7fffffff", 0x7fff_ffff),
        ("mul24.hi.s32 %r0, 0x01ffffff, 0x10000", !0),
        ("mad24.lo.u32 %r0, 0x01000002, 3, 1", 7),
        ("div.s32 %r0, -7, 2", -3_i32 as u32),
        ("rem.s32 %r0, -7, 2", !0),
        ("div.s32 %r0, 0x80000000, -1", 0x8000_0000),
        ("div.u32 %r0, 7, 0", !0),
        ("sad.s32 %r0, -5, 7, 100", 112),
        ("abs.s32 %r0, -9", 9),
        ("dp4a.s32.u32 %r0, 0x01ff0302, 0x04ff0505, 10", (10 + 10 + 15 - 255 + 4) as u32),
        ("dp2a.hi.s32.s32 %r0, 0xffff0002, 0x03fe0000, 1", (1 - 4 - 3) as u32),
        ("add.cc.u32 %r1, -1, 1; addc.cc.u32 %r1, -1, 0; addc.u32 %r0, 5, 0", 6),
        ("sub.cc.u32 %r1, 0, 1; subc.u32 %r0, 5, 1", 3),
        ("sub.cc.u32 %r1, 1, 1; addc.u32 %r0, 0, 0", 1),
        ("mad.lo.cc.u32 %r1, -1, -1, -1; madc.hi.u32 %r0, -1, -1, 0", !0),
        ("vabsdiff4.u32.u32.u32 %r0, 0x0a0001ff, 0x03050100, 0", 0x0705_00ff),
        ("vabsdiff4.u32.u32.u32.add %r0, 0x0a0001ff, 0x03050100, 1", 268),
        ("vadd.s32.s32.s32.sat %r0, 0x7fffffff, 1", 0x7fff_ffff),
    ]);
}

#[test]
fn bits() {
    check(&[
        ("shl.b32 %r0, 1, 32", 0),
        ("shl.b32 %r0, 1, 200", 0),
        ("shr.s32 %r0, -8, 200", !0),
        ("add.u32 %r1, -1, -1; shr.u32 %r0, %r1, 4", 0x0fff_ffff),
        ("shf.l.wrap.b32 %r0, 0x12345678, 0x9abcdef0, 40", 0xbcde_f012),
        ("shf.r.clamp.b32 %r0, 0x12345678, 0x9abcdef0, 40", 0x9abc_def0),
        ("popc.b32 %r0, -1", 32),
        ("clz.b32 %r0, 0", 32),
        ("clz.b64 %r0, 1", 63),
        ("brev.b32 %r0, 6", 0x6000_0000),
        ("bfind.s32 %r0, -1", !0),
        ("bfind.s32 %r0, -3", 1),
        ("bfind.shiftamt.u32 %r0, 0x100", 23),
        ("fns.b32 %r0, 0xaaaaaaaa, 3, 1", 3),
        ("fns.b32 %r0, 0xaaaaaaaa, 2, -1", 1),
        ("fns.b32 %r0, 0xaaaaaaaa, 2, 0", !0),
        ("bfe.s32 %r0, 0x00000f00, 8, 4", !0),
        ("bfe.s32 %r0, 0x80000000, 40, 4", !0),
        ("bfe.s32 %r0, -1, 3, 0", 0),
        ("bfe.u32 %r0, -1, 28, 8", 15),
        ("bfi.b32 %r0, 0xff, 0x12345678, 28, 8", 0xf234_5678),
        ("szext.wrap.s32 %r0, 0x80, 40", 0xffff_ff80),
        ("szext.clamp.u32 %r0, -1, 40", !0),
        ("bmsk.wrap.b32 %r0, 1, 2", 6),
        ("bmsk.clamp.b32 %r0, 4, 32", 0xffff_fff0),
        ("bmsk.clamp.b32 %r0, 32, 4", 0),
        ("prmt.b32 %r0, 0x03820100, 0x07060504, 0x70a4", 0x0700_ff04),
        ("prmt.b32.b4e %r0, 0x03020100, 0x07060504, 1", 0x0607_0001),
        ("lop3.b32 %r0, 0xc, 0xa, 0x6, (0xf0 & 0xcc | 0xaa) ^ 0xf0", 0x2),
        ("cnot.b32 %r0, 0", 1),
        ("mov.b16 %h0, -1; mov.b16 %h1, 010; mov.b32 %r0, {%h0, %h1}", 0x0008_ffff),
        ("{ .reg .b128 q; mov.b128 q, {1, 2}; mov.b128 {%d0, %d1}, q; } cvt.u32.u64 %r0, %d1", 2),
        ("{ .reg .v2 .b32 v; mov.v2.b32 v, {3, 4}; mov.b32 %r0, v.y; }", 4),
    ]);
}

#[test]
fn floats() {
    check(&[
        ("add.rn.f32 %r0, 0f3f800000, 0f33800000", 0x3f80_0000),
        ("add.rp.f32 %r0, 0f3f800000, 0f00000001", 0x3f80_0001),
        ("sub.rm.f32 %r0, 1.0, 1.0", 0x8000_0000),
        ("mul.rz.f32 %r0, 0f7f7fffff, 2.0", 0x7f7f_ffff),
        ("mul.ftz.f32 %r0, 0f80800000, 5e-1", 0x8000_0000),
        ("add.sat.f32 %r0, 0f7fc00000, 1.0", 0),
        ("add.sat.f32 %r0, 0.75, 0.75", 0x3f80_0000),
        ("fma.rn.f32 %r0, 0f3f800001, 0f3f800001, 0fbf800002", 0x2880_0000),
        ("div.rz.f32 %r0, 1.0, 3.0", 0x3eaa_aaaa),
        ("div.approx.f32 %r0, 0f7f000000, 0f7f000000", 0),
        ("div.full.f32 %r0, 0f7f000000, 0f7f000000", 0x3f80_0000),
        ("rcp.rm.f32 %r0, 3.0", 0x3eaa_aaaa),
        ("sqrt.rp.f32 %r0, 2.0", 0x3fb5_04f4),
        ("sqrt.rz.f64 %d0, 2.0; mov.b64 {%r0, _}, %d0", 0x667f_3bcc),
        ("sqrt.rp.f64 %d0, 2.0; mov.b64 {%r0, _}, %d0", 0x667f_3bcd),
        (
            "rcp.approx.ftz.f64 %d0, 3.0; mov.b64 {%r1, %r2}, %d0; xor.b32 %r0, %r1, %r2",
            0x3fd5_5555,
        ),
        ("ex2.approx.ftz.f32 %r0, -130.0", 0),
        ("min.f32 %r0, 0f7fc00000, 2.0", 0x4000_0000),
        ("min.NaN.f32 %r0, 0f7fc00000, 2.0", 0x7fff_ffff),
        ("min.f32 %r0, 0f00000000, 0f80000000", 0x8000_0000),
        ("max.xorsign.abs.f32 %r0, -3.0, 2.0", 0xc040_0000),
        ("copysign.f32 %r0, -1.0, 2.0", 0xc000_0000),
        ("mov.b32 %r1, 0x3c00c000; add.f16x2 %r0, %r1, %r1", 0x4000_c400),
        ("mov.b32 %r1, 0x3f80c000; fma.rn.relu.bf16x2 %r0, %r1, %r1, %r1", 0x4000_4000),
        ("mov.b32 %r1, 0x3c00c000; neg.f16x2 %r0, %r1", 0xbc00_4000),
    ]);
}

#[test]
fn conversions() {
    check(&[
        ("cvt.s32.s8 %r0, 0x180", 0xffff_ff80),
        ("cvt.u8.s32 %r0, -1", 0xff),
        ("cvt.sat.u8.s32 %r0, -1", 0),
        ("cvt.sat.s8.u32 %r0, -1", 127),
        ("cvt.rni.s32.f32 %r0, 2.5", 2),
        ("cvt.rmi.s32.f32 %r0, -2.5", -3_i32 as u32),
        ("cvt.rzi.u32.f32 %r0, -2.5", 0),
        ("cvt.rzi.s32.f32 %r0, 1e20", 0x7fff_ffff),
        ("cvt.rzi.s32.f32 %r0, 0f7fc00000", 0),
        ("cvt.rzi.s32.f64 %r0, 0d7ff8000000000000", 0x8000_0000),
        ("cvt.rpi.ftz.s32.f32 %r0, 0f00000001", 0),
        ("cvt.rz.f32.u64 %r0, -1", 0x5f7f_ffff),
        ("cvt.rp.f32.s32 %r0, 16777217", 0x4b80_0001),
        ("cvt.rpi.f32.f32 %r0, -0.5", 0x8000_0000),
        ("cvt.rn.f16x2.f32 %r0, 1.0, 65520.0", 0x3c00_7c00),
        ("cvt.rn.satfinite.relu.f16x2.f32 %r0, -1.0, 65520.0", 0x0000_7bff),
        // Rounding to a single first would make this a tie.
        ("cvt.rn.f16.f64 %h0, 0d3ff0020000000001; cvt.u32.u16 %r0, %h0", 0x3c01),
        ("cvt.rn.satfinite.e4m3x2.f32 %h0, 1000.0, -1.0; cvt.u32.u16 %r0, %h0", 0x7eb8),
        ("cvt.rn.satfinite.e5m2x2.f32 %h0, 0f7f800000, 0f7fc00000; cvt.u32.u16 %r0, %h0", 0x7b7f),
        ("mov.b16 %h0, 0x7e01; cvt.rn.f16x2.e4m3x2 %r0, %h0", 0x5f00_1800),
        ("cvt.rna.tf32.f32 %r0, 0f3f801000", 0x3f80_2000),
        ("cvt.rn.tf32.f32 %r0, 0f3f801000", 0x3f80_0000),
        ("cvt.pack.sat.s16.s32 %r0, 70000, -2", 0x7fff_fffe),
        ("cvt.pack.sat.u8.s32.b32 %r0, 300, -2, 0xabcd1234", 0x1234_ff00),
    ]);
}

#[test]
fn comparisons() {
    check(&[
        ("setp.lt.s16 %p0, -1, 1; selp.b32 %r0, 7, 9, %p0", 7),
        ("setp.lo.u16 %p0, -1, 1; selp.b32 %r0, 7, 9, %p0", 9),
        ("setp.ne.f32 %p0, 0f7fc00000, 1.0; selp.b32 %r0, 7, 9, %p0", 9),
        ("setp.neu.f32 %p0, 0f7fc00000, 1.0; selp.b32 %r0, 7, 9, %p0", 7),
        ("setp.eq.ftz.f32 %p0, 0f00000001, 0f80000000; selp.b32 %r0, 7, 9, %p0", 7),
        ("mov.pred %p2, 0; setp.gt.and.u32 %p0|%p1, 1, 2, !%p2; selp.b32 %r0, 7, 9, %p1", 7),
        ("mov.b32 %r1, 0x3c000000; setp.gt.f16x2 %p0|%p1, %r1, 0; selp.b32 %r0, 7, 9, %p1", 7),
        ("mov.b32 %r1, 0x3c000000; set.gt.f16x2.f16x2 %r0, %r1, 0", 0x3c00_0000),
        ("mov.b32 %r1, 0x00003c00; set.gt.u32.f16x2 %r0, %r1, 0", 0xffff),
        ("set.le.f32.s32 %r0, -1, 0", 0x3f80_0000),
        ("slct.u32.f32 %r0, 7, 9, 0f80000000", 7),
        ("slct.u32.s32 %r0, 7, 9, -1", 9),
        ("testp.normal.f32 %p0, 0f00000000; selp.b32 %r0, 7, 9, %p0", 7),
        ("testp.subnormal.f32 %p0, 0f80000001; selp.b32 %r0, 7, 9, %p0", 7),
        ("mov.b32 %r0, 1; setp.eq.u32 %p0, 0, 0; not.pred %p1, %p0; @%p1 mov.b32 %r0, 2", 1),
    ]);
}

#[test]
fn memory() {
    let local = ".local .align 16 .b8 a[16]; st.local.v4.u32 [a], {0x8281, 2, 3, 4}";
    check(&[
        (&format!("{local}; ld.local.s8 %r0, [a+1]"), 0xffff_ff82),
        (&format!("{local}; ld.local.v2.u64 {{%d0, %d1}}, [a]; mov.b64 {{_, %r0}}, %d1"), 4),
        (&format!("{local}; cvta.local.u64 %d0, a; add.u64 %d0, %d0, 12; ld.u32 %r0, [%d0+-4]"), 3),
        (
            &format!(
                "{local}; cvta.local.u64 %d0, a; isspacep.local %p0, %d0; selp.b32 %r0, 7, 9, %p0"
            ),
            7,
        ),
        ("isspacep.shared %p0, %words; selp.b32 %r0, 7, 9, %p0", 9),
        (
            "mov.b64 %d0, words; cvta.param.u64 %d0, %d0; ld.u64 %d1, [%d0]; set.eq.u32.u64 %r0, %d1, %words",
            !0,
        ),
        (
            "st.u32 [%mine], 5; atom.inc.u32 %r1, [%mine], 5; atom.dec.u32 %r0, [%mine], 9; ld.u32 %r0, [%mine]",
            9,
        ),
        (
            "st.u32 [%mine], 5; red.min.s32 [%mine], -3; atom.cas.b32 %r1, [%mine], -3, 8; ld.u32 %r0, [%mine]",
            8,
        ),
        ("mad.wide.u32 %d0, %me, 8, %words; st.u64 [%d0+200], 0; mov.f32 %r1, 1.0; mov.f32 %r2, 2.0;
          atom.add.v2.f32 {%r1, %r2}, [%d0+200], {%r2, %r1}; ld.u32 %r0, [%d0+204]", 0x3f80_0000),
        ("red.global.add.f32 [%mine], 0f00000001; ld.u32 %r0, [%mine]", 0),
        (
            "mov.b32 %r1, 0x3c000001; red.add.noftz.f16x2 [%mine], %r1; ld.u32 %r0, [%mine]",
            0x3c00_0001,
        ),
    ]);
}
