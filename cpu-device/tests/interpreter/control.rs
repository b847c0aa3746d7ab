//! Divergence, calls, barriers and warp operations.

use crate::{each, results};

#[test]
fn lanes_reconverge_after_a_branch_whose_cold_side_is_placed_last() {
    let body = "and.b32 %r1, %me, 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra cold;
        activemask.b32 %r2;
      join: activemask.b32 %r3; bra end;
      cold: activemask.b32 %r2; bra join;
      end: xor.b32 %r0, %r2, %r3;";
    assert_eq!(results(32, "", body), each(32, |me| [0xaaaa_aaaa, 0x5555_5555][me as usize % 2]));
}

#[test]
fn lanes_reconverge_in_each_iteration_and_after_the_loop() {
    // Odd lanes skip the rest of the body, and lane n leaves after n + 1 iterations.
    let body = "mov.b32 %r0, 0; mov.b32 %r1, 0; and.b32 %r4, %me, 1; setp.ne.u32 %p1, %r4, 0;
      top: setp.gt.u32 %p0, %r1, %me; @%p0 bra out;
        activemask.b32 %r2; popc.b32 %r2, %r2; add.u32 %r0, %r0, %r2; add.u32 %r1, %r1, 1;
        @%p1 bra top;
        add.u32 %r5, %r5, 1; bra top;
      out: activemask.b32 %r2; and.b32 %r0, %r0, %r2;";
    assert_eq!(results(32, "", body), each(32, |me| (0..=me).map(|turn| 32 - turn).sum()));
}

#[test]
fn one_function_called_from_two_branches_keeps_them_apart() {
    let helper = ".func (.reg .b32 mask) active() { activemask.b32 mask; ret; }";
    let body = "setp.lt.u32 %p0, %me, 8; @%p0 call (%r1), active; @!%p0 call (%r1), active;
        call (%r2), active; and.b32 %r0, %r1, %r2;";
    assert_eq!(results(32, helper, body), each(32, |me| if me < 8 { 0xff } else { !0xff }));
}

#[test]
fn recursion_and_indirect_calls_diverge() {
    let functions = "
      .func (.param .b32 out) sum(.param .b32 n) {
        .reg .b32 %r<3>; .reg .pred %p;
        ld.param.u32 %r0, [n]; setp.eq.u32 %p, %r0, 0; @%p bra done;
        { .param .b32 a, b; sub.u32 %r1, %r0, 1; st.param.b32 [a], %r1;
          call (b), sum, (a); ld.param.b32 %r2, [b]; }
        add.u32 %r0, %r0, %r2;
        done: st.param.b32 [out], %r0; ret; }
      .func (.reg .b32 out) twice(.reg .b32 n) { add.u32 out, n, n; }
      .global .u64 table[] = {sum, twice};";
    let body = "and.b32 %r1, %me, 1; mad.wide.u32 %d0, %r1, 8, table; ld.global.u64 %d1, [%d0];
        shape: .callprototype (.param .b32 _) _ (.param .b32 _);
        call (%r0), %d1, (%me), shape;";
    assert_eq!(
        results(40, functions, body),
        each(40, |n| [n * (n + 1) / 2, 2 * n][n as usize % 2])
    );
}

#[test]
fn a_switch_sends_each_lane_its_way() {
    let body = "rem.u32 %r1, %me, 3; cases: .branchtargets a, b, c; brx.idx %r1, cases;
        a: mov.b32 %r0, 10; bra end; b: mov.b32 %r0, 20; bra end; c: mov.b32 %r0, 30; end:";
    assert_eq!(results(7, "", body), [10, 20, 30, 10, 20, 30, 10]);
}

#[test]
fn a_spin_on_any_other_thread_ends() {
    // Each thread waits for the one after it, with a load that says so or one that does not.
    for load in ["ld.volatile.shared.u32", "ld.shared.u32"] {
        let body = format!(
            "st.shared.u32 [turn], 35; bar.sync 0;
             spin: {load} %r0, [turn]; setp.ne.u32 %p0, %r0, %me; @%p0 bra spin;
             sub.u32 %r1, %me, 1; st.volatile.shared.u32 [turn], %r1;"
        );
        assert_eq!(results(36, ".shared .u32 turn;", &body), each(36, |me| me));
    }
}

#[test]
fn the_lanes_of_a_warp_share_a_lock() {
    let body =
        "take: atom.cas.acquire.gpu.b32 %r1, [lock], 0, 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra take;
        ld.u32 %r1, [count]; add.u32 %r1, %r1, 1; st.u32 [count], %r1; st.release.gpu.u32 [lock], 0;
        bar.sync 0; ld.u32 %r0, [count];";
    assert_eq!(results(70, ".global .u32 lock, count;", body), [70; 70]);
}

#[test]
fn warp_operations() {
    let check = |body: &str, expected: &dyn Fn(u32) -> u32| {
        assert_eq!(results(32, "", body), each(32, expected), "{body}");
    };
    check("shfl.sync.up.b32 %r0, %me, 3, 0x1800, -1;", &|me| if me % 8 < 3 { me } else { me - 3 });
    check("shfl.sync.down.b32 %r1|%p0, %me, 3, 0x181f, -1; selp.b32 %r0, %r1, 99, %p0;", &|me| {
        if me % 8 < 5 { me + 3 } else { 99 }
    });
    check("shfl.sync.bfly.b32 %r0, %me, 5, 31, -1;", &|me| me ^ 5);
    check("shfl.sync.idx.b32 %r0, %me, 10, 0x181f, -1;", &|me| me / 8 * 8 + 2);
    check("setp.lt.u32 %p0, %me, 3; vote.sync.ballot.b32 %r0, !%p0, -1;", &|_| !7);
    check("div.u32 %r1, %me, 4; match.any.sync.b32 %r0, %r1, -1;", &|me| 15 << (me / 4 * 4));
    check("match.all.sync.b32 %r0|%p0, 4, -1;", &|_| !0);
    check("sub.s32 %r1, 5, %me; redux.sync.min.s32 %r0, %r1, -1;", &|_| -26_i32 as u32);
    check("elect.sync _|%p0, -1; selp.b32 %r0, 1, 0, %p0;", &|me| (me == 0).into());
    // Each tile of 8 has its own mask.
    let tile = "and.b32 %r1, %me, 24; shl.b32 %r1, 0xff, %r1;";
    check(&format!("{tile} redux.sync.add.u32 %r0, %me, %r1;"), &|me| me / 8 * 64 + 28);
    check(
        &format!(
            "{tile} setp.lt.u32 %p0, %me, 12; vote.sync.uni.pred %p1, %p0, %r1; selp.b32 %r0, 1, 0, %p1;"
        ),
        &|me| (me / 8 != 1).into(),
    );
    // Lanes meet from different instructions.
    check(
        "setp.lt.u32 %p0, %me, 16; @%p0 shfl.sync.bfly.b32 %r0, 1, 16, 31, -1;
         @!%p0 shfl.sync.bfly.b32 %r0, 2, 16, 31, -1;",
        &|me| if me < 16 { 2 } else { 1 },
    );
}

#[test]
fn threads_that_have_exited_hold_up_nothing() {
    let body = "setp.ge.u32 %p0, %me, 40; @%p0 bra late; setp.ge.u32 %p1, %me, 4;
        vote.sync.ballot.b32 %r1, %p1, -1; bar.red.popc.u32 %r0, 0, %p1; bra end;
        late: exit; end:";
    assert_eq!(results(100, "", body), each(100, |me| if me < 40 { 36 } else { 0 }));
}

#[test]
fn named_barriers_pair_a_producer_with_a_consumer() {
    let body = "mov.b32 %r0, 0; setp.ge.u32 %p0, %me, 64; @%p0 bra end;
        setp.ge.u32 %p0, %me, 32; @%p0 bra produce;
        bar.sync 3, 64; ld.shared.u32 %r0, [box]; bra end;
        produce: st.shared.u32 [box], 7; bar.arrive 3, 64;
        end: setp.ne.u32 %p1, %r0, 0; bar.red.or.pred %p2, 0, %p1; bar.red.and.pred %p3, 0, %p1;
        @%p2 add.u32 %r0, %r0, 10; @%p3 add.u32 %r0, %r0, 100;";
    assert_eq!(
        results(96, ".shared .u32 box;", body),
        each(96, |me| if me < 32 { 17 } else { 10 })
    );
}

#[test]
fn a_bulk_copy_completes_a_barrier_in_shared_memory() {
    let variables = ".shared .b64 ready; .extern .shared .align 16 .b8 tile[];
        .global .align 16 .u32 source[4] = {5, 6, 7, 8};";
    let body = "setp.eq.u32 %p0, %me, 35; @%p0 mbarrier.init.shared.b64 [ready], 1; bar.sync 0;
        @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [ready], 16;
        @%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [source], 16, [ready];
        wait: mbarrier.try_wait.parity.shared.b64 %p1, [ready], 0; @!%p1 bra wait;
        cp.async.ca.shared.global [tile+16], [source], 16, 4; cp.async.wait_all;
        and.b32 %r1, %me, 7; mad.lo.u32 %r1, %r1, 4, tile; ld.shared.u32 %r0, [%r1];";
    assert_eq!(
        results(36, variables, body),
        each(36, |me| [5, 6, 7, 8, 5, 0, 0, 0][me as usize % 8])
    );
}
