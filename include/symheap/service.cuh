// What a kernel does for its host while it waits: apply queued atomics, and heed an abort.
#pragma once

#include "wait_dump.cuh"

namespace symheap {
namespace detail {

template <bool Acquire, class W> SYMHEAP_FN W apply(W* word, AtomicOp op, W operand, W expected) {
  switch (op) {
    case AtomicOp::Swap: return swap<Acquire>(word, operand);
    case AtomicOp::CompareSwap: return compare_swap<Acquire>(word, expected, operand);
    case AtomicOp::Add: return fetch_add<Acquire>(word, operand);
    case AtomicOp::And: return fetch_and<Acquire>(word, operand);
    case AtomicOp::Or: return fetch_or<Acquire>(word, operand);
    case AtomicOp::Xor: return fetch_xor<Acquire>(word, operand);
    default: return Acquire ? load_acquire(word) : load(word);
  }
}

// Applies the atomics queued so far. Returns false if another thread is at it.
SYMHEAP_FN bool serve(State* state) {
  PinnedState* pinned = pinned_state(state);
  if (load(&pinned->queue_head.word) == gpu_load(&state->queue_done.word)) return true;
  // Acquire: pairs with the release of the claim below.
  if (!gpu_replace_acquire(&state->queue_claim.word, 0, 1)) return false;
  // Acquire: pairs with the store in `AtomicQueue::submit`, which follows the slots.
  const u64 head = load_acquire(&pinned->queue_head.word);
  SYMHEAP_NO_UNROLL
  for (u64 next = gpu_load(&state->queue_done.word); next != head; ++next) {
    const QueuedAtomic* slot = &pinned->queue[next % SYMHEAP_QUEUE_SLOTS];
    const u64 address = load(&slot->address), what = load(&slot->what);
    const u64 operand = load(&slot->operand), expected = load(&slot->expected);
    const AtomicOp op = static_cast<AtomicOp>(what & 0xff);
    fence_ordering();  // any of them may be a signal, or follow a fence
    const u64 old = what >> 8 == 4
        ? apply<false>(reinterpret_cast<u32*>(address), op, static_cast<u32>(operand), static_cast<u32>(expected))
        : apply<false>(reinterpret_cast<u64*>(address), op, operand, expected);
    store(&pinned->queue_results[next % SYMHEAP_QUEUE_SLOTS], old);
  }
  store(&state->queue_done.word, head);
  // Release: pairs with the load in `AtomicQueue::collect`, which then reads the results.
  store_release(&pinned->queue_done.word, head);
  gpu_store_release(&state->queue_claim.word, 0);
  return true;
}

SYMHEAP_FN bool aborted(const State* state) { return load(&pinned_state(state)->aborted.word) != 0; }

// Returns whether the job goes on.
SYMHEAP_SLOW_FN bool poll_host(State* state) {
  SYMHEAP_OWN_REGISTERS(poll_host);
  serve(state);
  return !aborted(state);
}

// For a poll that found nothing, in a loop of the caller's own.
SYMHEAP_FN void give_way(State* state) {
  poll_host(state);
  pause(0);
}

// Polls until `done()`, or until the job fails. Every wait in the kernel API is this one.
// `about()` gives a `WaitInfo`, and is called only in a long wait.
template <class About, class Done> SYMHEAP_FN Status wait(State* state, About about, Done done) {
  u32 polls = 0, since = 0;
  bool goes_on = true;
  SYMHEAP_NO_UNROLL
  while (!done()) {
    if (!goes_on) return Status::Aborted;
    // The pinned state is across the bus, so most polls leave it alone.
    if (++polls % 16 == 0) goes_on = poll_host(state);
    if (polls % POLLS_BETWEEN_REPORTS == 0) {
      const WaitInfo waiting = about();
      since = report_long_wait(state, since, waiting.what, waiting.address, waiting.held, waiting.wanted);
    }
    pause(polls);
  }
  if (polls != 0) wait_ended();
  return Status::Ok;
}

}  // namespace detail
}  // namespace symheap
