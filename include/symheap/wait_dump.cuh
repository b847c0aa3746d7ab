// What a long wait tells its host when asked: what it waits for.
// cuda-device/src/link/wait_dump.rs is the other end.
#pragma once

#include "group.cuh"

namespace symheap {
namespace detail {

SYMHEAP_FN PinnedState* pinned_state(const State* state) { return reinterpret_cast<PinnedState*>(state->info.pinned); }

// The first fields are those of `WaitReport`.
struct WaitInfo {
  u64 what;
  const void* address;
  u64 held, wanted;
  bool is_for_proxy = false;
};

SYMHEAP_FN WaitInfo waiting_for_proxy(Awaited awaited) { return WaitInfo{static_cast<u64>(awaited), nullptr, 0, 0, true}; }
SYMHEAP_FN WaitInfo waiting_in_sync(const TeamState* team, u64 epoch) { return WaitInfo{static_cast<u64>(Awaited::Sync), team, 0, epoch}; }

SYMHEAP_FN u64 waiting_on_words(Awaited awaited, u64 count, Compare compare, u64 size, bool is_signed, bool is_float) {
  const u64 format = size | u64{is_signed} << 8 | u64{is_float} << 9;
  return least(count, ~0u) << 32 | format << 16 | static_cast<u64>(compare) << 8 | static_cast<u64>(awaited);
}

constexpr u64 ID_BITS = 40, ID_MASK = (1ull << ID_BITS) - 1;

SYMHEAP_FN u64 thread_id() {
  const Index index = block_index(), shape = grid_shape();
  const u64 block = index.x + u64{shape.x} * (index.y + shape.y * index.z);
  return least(block << 10 | Block::rank(), ID_MASK);
}

// Finds the report of the threads that wait alike in this dump, or WAIT_REPORTS if none is free.
SYMHEAP_FN u32 find_report(State* state, u32 number, WaitInfo waiting) {
  // The two waits for the proxy name no word, and have the last two reports to themselves.
  constexpr u32 shared_out = SYMHEAP_WAIT_REPORTS - 2;
  static_assert((shared_out & (shared_out - 1)) == 0 && (static_cast<u32>(Awaited::Room) ^ static_cast<u32>(Awaited::Reply)) == 1, "slots");
  if (waiting.is_for_proxy) return shared_out + waiting.what % 2;
  constexpr u64 mix = 0x9e3779b97f4a7c15;
  const u64 key = (((here(waiting.what) * mix + reinterpret_cast<u64>(here(waiting.address))) * mix + here(waiting.wanted)) * mix) >> 32;
  const u64 claim = u64{number} << 32 | key;
  SYMHEAP_NO_UNROLL
  for (u32 probe = 0; probe < 16; ++probe) {
    const u32 slot = (static_cast<u32>(key >> 16) + probe) % shared_out;
    u64 owner = gpu_load(&state->wait_claims[slot]);
    if (owner >> 32 < number) owner = gpu_compare_swap(&state->wait_claims[slot], owner, claim);
    if (owner == claim || owner >> 32 < number) return slot;
  }
  return SYMHEAP_WAIT_REPORTS;
}

// The lowest thread so far writes the report. All come here again and again while the dump is open,
// so in the end it names the lowest, and the others have marked it as shared.
SYMHEAP_COLD_FN void answer_dump(State* state, u32 number, WaitInfo waiting) {
  const u32 slot = find_report(state, number, waiting);
  if (slot == SYMHEAP_WAIT_REPORTS) return store(&pinned_state(state)->waits_overflowed.word, u64{number});
  const u64 id = thread_id(), bid = u64{number} << ID_BITS | (ID_MASK - id);
  const bool is_lowest = gpu_fetch_max(&state->wait_firsts[slot], bid) <= bid;
  WaitReport* report = &pinned_state(state)->waits[slot];
  if (!is_lowest) return store(&report->shared, u64{number});
  store(&report->what, waiting.what);
  store(&report->address, reinterpret_cast<u64>(waiting.address));
  store(&report->held, waiting.held);
  store(&report->wanted, waiting.wanted);
  store(&report->first, id);
  store_release(&report->wait_dump, number);  // pairs with the load in `KernelWait::read`
}

}  // namespace detail
}  // namespace symheap
