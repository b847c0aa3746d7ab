// What a kernel does for its host while it waits: carry out queued atomics and copies, and heed its notices.
//
// The host's memory is across the bus. So a wait leaves it alone at first, and then checks in every
// CHECK_IN_NANOSECONDS. Of all the threads that do, one visits the host, and the rest read its copy.
#pragma once

#include "copy.cuh"
#include "wait_dump.cuh"

namespace symheap {
namespace detail {

// The slot of the first command that is not done. Only the thread with the claim may ask.
SYMHEAP_FN u32 front(const State* state) { return static_cast<u32>(state->queue_done.word) % SYMHEAP_QUEUE_SLOTS; }
SYMHEAP_FN u64* front_result(const State* state) { return &pinned_state(state)->queue_results[front(state)]; }

// Both take 1, 2, 4 or 8 bytes: in one access if they are aligned, and else singly.
SYMHEAP_FN u64 load_unaligned(const char* from, u32 width) {
  if ((past_boundary(from) & (width - 1)) == 0) return load_element(from, width);
  u64 value = 0;
  SYMHEAP_NO_UNROLL
  for (from += width; width != 0; --width) value = value << 8 | static_cast<unsigned char>(*--from);
  return value;
}
SYMHEAP_FN void store_unaligned(char* to, u32 width, u64 value) {
  // A whole word may be a signal, so its store is a strong one.
  if ((past_boundary(to) & (width - 1)) == 0) return width == 8 ? store(reinterpret_cast<u64*>(to), value) : store_element(to, width, value);
  SYMHEAP_NO_UNROLL
  for (; width != 0; --width, value >>= 8) *to++ = static_cast<char>(value);
}

// A lone thread's copy, for when no service kernel comes. Each word may take a trip over the bus, so the
// thread leaves a long copy after a share that doubles with each visit. Its cursor stays in memory,
// and the compiler's barriers keep it out of registers.
struct CopyAlone {
  static constexpr u32 FIRST_SHARE = 128;

  // Returns whether the copy is done.
  static SYMHEAP_FN bool advance(State* state) {
    ServiceState& copy = state->service;
    const auto copied = [&] { return static_cast<u32>(copy.copied); };
    copy.share_end = 2 * copied() + FIRST_SHARE;
    SYMHEAP_NO_UNROLL
    for (u32 left; (left = static_cast<u32>(copy.len) - copied()) != 0;) {
      if (copied() >= static_cast<u32>(copy.share_end)) return store(front_result(state), copy.copied), false;
      const u32 bits = (static_cast<u32>(copy.whole) + copied()) | 8 | 1u << (31 - __clz(static_cast<int>(left))), width = bits & (0 - bits);
      compiler_barrier();
      const u64 value = load_unaligned(reinterpret_cast<const char*>(copy.from + copied()), width);
      compiler_barrier();
      char* to = reinterpret_cast<char*>(copy.to + copied());
      copy.copied = copied() + width;
      store_unaligned(to, width, value);
      compiler_barrier();
    }
    return true;
  }
};

// Carries out the commands queued so far, or those up to a copy that `Copier` leaves unfinished.
// Returns false if another thread is at it.
template <class Copier = CopyAlone> SYMHEAP_COLD_FN bool serve(State* state) {
  if (load(&pinned_state(state)->queue_head.word) == gpu_load(&state->queue_done.word)) return true;
  // Acquire: pairs with the release of the claim below.
  if (!gpu_replace_acquire(&state->queue_claim.word, 0, 1)) return false;
  store(&pinned_state(state)->queue_done.word, state->queue_done.word | 1ull << SYMHEAP_SERVING_BIT);
  fence_full();  // pairs with that in `ServiceQueue::serve_copies`: the host sees the bit, or this sees its head
  // Acquire: pairs with the store in `ServiceQueue::publish`, which follows the slots.
  state->queue_end = load_acquire(&pinned_state(state)->queue_head.word);
  SYMHEAP_NO_UNROLL
  for (; state->queue_done.word < state->queue_end; gpu_raise(&state->queue_done.word, state->queue_done.word + 1)) {
    fence_ordering();  // any of them may be a signal, or follow a fence
    const QueuedCommand* slot = &pinned_state(state)->queue[front(state)];
    const u64 address = load(&slot->address), what = load(&slot->what), operand = load(&slot->operand), expected = load(&slot->expected);
    if (static_cast<u32>(what) >> 8 != 0) {
      const u64 old = apply_queued(reinterpret_cast<void*>(address), static_cast<u32>(what), operand, expected);
      store(front_result(state), old);
      continue;
    }
    ServiceState& copy = state->service;
    copy.to = address, copy.from = operand, copy.len = expected, copy.whole = what;
    compiler_barrier();
    if (!Copier::advance(state)) break;
    copy.copied = 0;
  }
  // Release: pairs with the load in `ServiceQueue::collect`, which then reads the results.
  store_release(&pinned_state(state)->queue_done.word, state->queue_done.word);
  gpu_store_release(&state->queue_claim.word, 0);
  return true;
}

// The host's word of news. It only ever rises, so a copy is kept by raising it.
struct Notice {
  u64 bits;

  SYMHEAP_FN bool is_aborted() const { return bits >> SYMHEAP_ABORT_BIT != 0; }
  SYMHEAP_FN bool has_open_dump() const { return (bits >> SYMHEAP_DUMP_SHIFT & 1) != 0; }
  SYMHEAP_FN u32 dump() const { return static_cast<u32>(bits << 1 >> (SYMHEAP_DUMP_SHIFT + 2)); }
  SYMHEAP_FN u32 ticks() const { return static_cast<u32>(bits); }
};

SYMHEAP_FN Notice hosts_notice(const State* state) { return Notice{load(&pinned_state(state)->notice.word)}; }

// Whether the last visit to the host lies within `span` of now. Another thread may have read the clock later.
SYMHEAP_FN bool is_recent(u64 visited, u64 now, u64 span) { return now - visited + span < 2 * span; }

// Visits the host, unless another thread has just done so.
SYMHEAP_COLD_FN void visit_host(State* state) {
  const u64 visited = gpu_load(&state->visited.word), now = nanoseconds();
  if (is_recent(visited, now, SYMHEAP_CHECK_IN_NANOSECONDS)) return;
  if (gpu_compare_swap(&state->visited.word, visited, now) != visited) return;
  gpu_raise(&state->notice.word, hosts_notice(state).bits);
  serve(state);
}

SYMHEAP_FN Notice known_notice(const State* state) { return Notice{gpu_load(&state->notice.word)}; }

// The copy serves while polls keep it fresh.
SYMHEAP_FN bool aborted(const State* state) {
  const bool is_fresh = is_recent(gpu_load(&state->visited.word), nanoseconds(), 4 * SYMHEAP_CHECK_IN_NANOSECONDS);
  return (is_fresh ? known_notice(state) : hosts_notice(state)).is_aborted();
}

// For a poll that found nothing, in a loop of the caller's own. False means that the job has failed.
SYMHEAP_FN bool give_way(State* state) {
  pause(false);
  if (!SYMHEAP_RARELY(is_turn_to_check_in())) return true;
  visit_host(state);
  return !known_notice(state).is_aborted();
}

// What a wait does between two polls. Every wait in the kernel API has one.
class Waiter {
 public:
  // Returns false once a poll has followed the job's failure. `about()` gives a `WaitInfo`.
  template <class About> SYMHEAP_FN bool idle(State* state, About about) {
    if (stage() == Aborted) return false;
    const u32 now = static_cast<u32>(nanoseconds()) & Time;
    if (SYMHEAP_RARELY(stage() == New || now - (bits_ & Time) >= SYMHEAP_CHECK_IN_NANOSECONDS)) {
      bits_ = now | (bits_ & (Timed | FirstTick)) | (stage() == New ? Short : Long);
      state = here(state);
      if (stage() == Long) visit_host(state);
      const Notice notice = known_notice(state);
      if (notice.is_aborted()) bits_ = Aborted;
      if (stage() == Long && notice.ticks() != 0) keep_time(state, notice.ticks());
      if (stage() == Long && notice.has_open_dump()) answer_dump(state, notice.dump(), about());
    }
    pause(stage() == Long);
    return true;
  }

  SYMHEAP_FN void end() const {
    if (stage() != New) wait_ended();
  }

 private:
  // The fields of `bits_`, which share a register: the last check-in's time; the low bits of the
  // host's tick at which the wait began, if it is timed; and the stage.
  static constexpr u32 Time = ~0u << 11, Timed = 1 << 10, FirstTick = 0xff << 2, Stage = 3;
  static constexpr u32 New = 0, Short = 1, Long = 2, Aborted = 3;

  SYMHEAP_FN u32 stage() const { return bits_ & Stage; }

  SYMHEAP_FN void keep_time(State* state, u32 ticks) {
    if ((bits_ & Timed) == 0) {
      // An old copy would make the wait run out early.
      const Notice notice = hosts_notice(state);
      gpu_raise(&state->notice.word, notice.bits);
      bits_ |= Timed | (notice.ticks() << 2 & FirstTick);
    } else if (((ticks - (bits_ >> 2)) & 0xff) > SYMHEAP_PATIENCE_TICKS) {
      store(&pinned_state(state)->overdue.word, 1ull);
    }
  }

  u32 bits_ = New;
};

// Polls until `done()`, or until the job fails.
template <class About, class Done> SYMHEAP_FN Status wait(State* state, About about, Done done) {
  Waiter waiter;
  SYMHEAP_NO_UNROLL
  while (SYMHEAP_RARELY(!done())) {
    if (!waiter.idle(state, about)) return Status::Aborted;
  }
  waiter.end();
  return Status::Ok;
}

}  // namespace detail
}  // namespace symheap
