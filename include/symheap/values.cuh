// Puts of single values. Lanes that make them together share a reservation in the ring, and those
// with adjacent targets a request.
#pragma once

#include "operations.cuh"

namespace symheap {
namespace detail {

SYMHEAP_FN Kind store_of(u32 width) { return width == 8 ? Kind::Store8 : static_cast<Kind>(width / 2); }

SYMHEAP_FN int highest(u32 lanes) { return 31 - __clz(static_cast<int>(lanes)); }

// `lanes` are all here, for one PE's ring. Each writes one slot.
SYMHEAP_FN Status send_together(State* state, u32 lanes, int pe, SymAddr at, u32 width, u64 value) {
  const u32 me = 1u << Warp::rank(), below = lanes & (me - 1);
  u64 head = pack(store_of(width), at, pe);
  const u64 previous = __shfl_sync(lanes, head, highest(below != 0 ? below : me));
  const u32 starts = __ballot_sync(lanes, head != previous + width || at.offset == 0);
  const u32 later = starts & ~(me | (me - 1));
  const u32 start = 1u << highest(starts & (me | (me - 1))), next_start = later & (0 - later);
  const u64 run = __popc(lanes & (next_start - start));
  if (run > 1) head = me == start ? pack(Kind::StoreRun, at, pe) : run << 8 | width;

  // The barriers put the reservation after each lane's earlier requests, and before its later ones.
  constexpr u64 ABORTED = ~0ull;
  u64 position = 0;
  __syncwarp(lanes);
  if (Warp::rank() == static_cast<u32>(highest(lanes)) && reserve(state, __popc(lanes), &position) != Status::Ok) {
    position = ABORTED;
  }
  __syncwarp(lanes);
  position = __shfl_sync(lanes, position, highest(lanes));
  if (position == ABORTED) return Status::Aborted;
  position += __popc(below);
  note_route(state, pe, position + 1);
  write_slot<false>(state, position, Entry{head, value});
  return Status::Ok;
}

SYMHEAP_SLOW_FN Status send_value(State* state, const void* remote, u32 width, u64 value, int pe, bool has_asked) {
  SYMHEAP_OWN_REGISTERS(send_value);
  const Target target = resolve(state, Call::Put, remote, width, width, pe);
  if (target.status != Status::Ok) return target.status;
  const Status allowed = has_asked ? Status::Ok : ask<Thread>(state, Topic::Put, pe, remote, width);
  if (allowed != Status::Ok) return allowed;
  const SymAddr at = target.at;
  const u32 lanes = __activemask();
  if ((lanes & (lanes - 1)) != 0) {
    // A kernel may hold the handles of several PEs.
    const u64 ring = reinterpret_cast<u64>(state);
    const bool is_other = __shfl_sync(lanes, ring, highest(lanes)) != ring;
    if (__ballot_sync(lanes, is_other) == 0) return send_together(state, lanes, pe, at, width, value);
  }
  return send<false>(state, pe, {Entry{pack(store_of(width), at, pe), value}});
}

template <class W> SYMHEAP_FN Status put_word(State* state, void* remote, W value, int pe) {
  char* mapped = mapped_address(state, remote, sizeof(W), sizeof(W), pe);
  if (mapped == nullptr) return send_value(state, remote, sizeof(W), value, pe, false);
  store(reinterpret_cast<W*>(mapped), value);
  return Status::Ok;
}

}  // namespace detail
}  // namespace symheap
