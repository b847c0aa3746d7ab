// What a long wait tells its host: that it has run out of time, and when asked, what it waits for.
// cuda-device/src/link/wait_dump.rs is the other end.
#pragma once

#include "group.cuh"

namespace symheap {
namespace detail {

SYMHEAP_FN PinnedState* pinned_state(const State* state) { return reinterpret_cast<PinnedState*>(state->info.pinned); }

// The fields are those of `WaitReport`.
struct WaitInfo {
  u64 what;
  const void* address;
  u64 held, wanted;
};

SYMHEAP_FN WaitInfo waiting_for(Awaited awaited, const void* address = nullptr, u64 wanted = 0) {
  return WaitInfo{static_cast<u64>(awaited), address, 0, wanted};
}

SYMHEAP_FN u64 waiting_on_words(Awaited awaited, u64 count, Compare compare, u64 size, bool is_signed, bool is_float) {
  const u64 format = size | u64{is_signed} << 8 | u64{is_float} << 9;
  return least(count, ~0u) << 32 | format << 16 | static_cast<u64>(compare) << 8 | static_cast<u64>(awaited);
}

constexpr u64 ID_BITS = 40, ID_MASK = (1ull << ID_BITS) - 1;

// Apart from `report_long_wait`, which would need over 64 registers under -rdc.
SYMHEAP_SLOW_FN u64 thread_id() {
  SYMHEAP_OWN_REGISTERS(thread_id);
  const u64 block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * static_cast<u64>(blockIdx.z));
  return least(block << 10 | Block::rank(), ID_MASK);
}

// Notes that the caller waits as `slot` says.
SYMHEAP_SLOW_FN void join_report(State* state, u64 number, u32 slot) {
  SYMHEAP_OWN_REGISTERS(join_report);
  const u64 id = thread_id(), bid = number << ID_BITS | (ID_MASK - id);
  WaitReport* report = &pinned_state(state)->waits[slot];
  gpu_raise_release(&state->wait_firsts[slot], bid);
  gpu_load(&state->wait_firsts[slot]) == bid ? store(&report->first, id) : store(&report->shared, number);
}

// Threads that wait alike share a report, which the first of them writes. They come here again and
// again while the wait dump is open, so in the end the report names the lowest.
SYMHEAP_FN void answer(State* state, u64 number, WaitInfo waiting) {
  constexpr u64 mix = 0x9e3779b97f4a7c15;
  const u64 key = (((waiting.what * mix + reinterpret_cast<u64>(waiting.address)) * mix + waiting.wanted) * mix) >> 32;
  const u64 claim = number << 32 | key;
  SYMHEAP_NO_UNROLL
  for (u32 probe = 0; probe < 16; ++probe) {
    const u32 slot = (static_cast<u32>(key >> 16) + probe) % SYMHEAP_WAIT_REPORTS;
    WaitReport* report = &pinned_state(state)->waits[slot];
    const u64 before = gpu_load(&state->wait_claims[slot]);
    if (before >> 32 < number && gpu_replace_acquire(&state->wait_claims[slot], before, claim)) {
      store(&report->what, waiting.what);
      store(&report->address, reinterpret_cast<u64>(waiting.address));
      store(&report->held, waiting.held);
      store(&report->wanted, waiting.wanted);
      store(&report->first, thread_id());
      store_release(&report->wait_dump, number);  // pairs with the load in `KernelWait::read`
    }
    if (gpu_load(&state->wait_claims[slot]) == claim) return join_report(state, number, slot);
  }
  store(&pinned_state(state)->waits_overflowed.word, number);
}

// `since` is the host's clock when the wait first came here, or 0. Returns it for the next time.
SYMHEAP_SLOW_FN u32 report_long_wait(State* state, u32 since, u64 what, const void* address, u64 held, u64 wanted) {
  SYMHEAP_OWN_REGISTERS(report_long_wait);
  PinnedState* pinned = pinned_state(state);
  const u64 number = load(&pinned->wait_dump.word);
  if (number != 0) answer(state, number, WaitInfo{what, address, held, wanted});
  const u32 now = static_cast<u32>(load(&pinned->clock.word));
  if (since == 0) return now;
  if (now - since > SYMHEAP_PATIENCE_TICKS) store(&pinned->overdue.word, 1ull);
  return since;
}

}  // namespace detail
}  // namespace symheap
