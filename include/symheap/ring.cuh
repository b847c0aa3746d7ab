// The kernels' end of the ring and of the bounce pool. cuda-device/src/link/abi.rs has the format.
#pragma once

#include "service.cuh"

namespace symheap {
namespace detail {

struct SymAddr {
  Segment segment;
  u64 offset;
};

SYMHEAP_FN SymAddr operator+(SymAddr at, u64 bytes) { return SymAddr{at.segment, at.offset + bytes}; }

// A slot's content.
struct Entry {
  u64 head, value;
};

SYMHEAP_FN u64 pack(Kind kind, SymAddr at, int pe) {
  const u64 top = static_cast<u64>(kind) << SYMHEAP_SEGMENT_BITS | static_cast<u64>(at.segment);
  return (top << SYMHEAP_PE_BITS | static_cast<u64>(pe)) << SYMHEAP_OFFSET_BITS | at.offset;
}

SYMHEAP_FN u64 pack(Kind kind) { return pack(kind, SymAddr{Segment::Host, 0}, 0); }

// Where this kernel can address `pe`'s device heap, or 0.
SYMHEAP_FN u64 mapped_base(const State* state, int pe) { return reinterpret_cast<const u64*>(state + 1)[pe]; }

SYMHEAP_SLOW_FN Status await_room(State* state, u64 end) {
  SYMHEAP_OWN_REGISTERS(await_room);
  return wait(state, [] { return waiting_for(Awaited::Room); }, [=] {
    // Acquire: pairs with `Ring::release_slots`. The copy passes that on to other threads.
    const u64 consumed = load_acquire(&pinned_state(state)->ring_consumed.word);
    if (end > consumed + SYMHEAP_RING_SLOTS) return false;
    gpu_raise_release(&state->ring_consumed.word, consumed);
    return true;
  });
}

// Takes `slots` slots from `*position` on, and waits while the ring is full.
SYMHEAP_FN Status reserve(State* state, u64 slots, u64* position) {
  *position = gpu_fetch_add(&state->ring_tail.word, slots);
  const u64 end = *position + slots;
  // Acquire: pairs with the raise in `await_room`.
  if (end <= gpu_load_acquire(&state->ring_consumed.word) + SYMHEAP_RING_SLOTS) return Status::Ok;
  return await_room(state, end);
}

template <bool Release> SYMHEAP_FN void write_slot(State* state, u64 position, Entry entry) {
  constexpr u64 top_bit = 1ull << 63;
  Slot* slot = &pinned_state(state)->ring[position % SYMHEAP_RING_SLOTS];
  const u64 lap = ~(position / SYMHEAP_RING_SLOTS) << 63;
  const u64 first = lap | (entry.value & top_bit) >> 1 | entry.head;
  prepare_to_write(&pinned_state(state)->ring[(position + 256) % SYMHEAP_RING_SLOTS].first);
  store(&slot->second, lap | (entry.value & ~top_bit));
  // Release: pairs with the load in `Ring::slot`, for requests that name or follow data.
  Release ? store_release(&slot->first, first) : store(&slot->first, first);
}

// Notes a request to `pe` that ends before position `end`, for `settle_mixed_routes`. Call it before
// writing the slots, or it waits for those writes to arrive.
SYMHEAP_FN void note_route(State* state, int pe, u64 end) {
  if (mapped_base(state, pe) != 0) gpu_raise_release(&state->ring_mixed.word, end);
}

// Sends a request of one or two slots to the proxy. `pe` is its target, or -1 for none.
template <bool Release, int Slots>
SYMHEAP_FN Status send(State* state, int pe, const Entry (&entries)[Slots]) {
  u64 position;
  const Status status = reserve(state, Slots, &position);
  if (status != Status::Ok) return status;
  if (pe >= 0) note_route(state, pe, position + Slots);
  if (Slots == 2) write_slot<false>(state, position + 1, entries[Slots - 1]);
  write_slot<Release>(state, position, entries[0]);
  return Status::Ok;
}

SYMHEAP_FN u64* bounce_data(const State* state, u32 buffer) { return pinned_state(state)->bounce_buffers[buffer].data; }

// Waits until the host has finished every request made with `buffer`.
SYMHEAP_SLOW_FN Status await_bounce(State* state, u32 buffer) {
  SYMHEAP_OWN_REGISTERS(await_bounce);
  const u64 requests = state->bounce_requests[buffer];
  // Acquire: pairs with `Ring::reply`, which follows the host's use of the data.
  return wait(state, [] { return waiting_for(Awaited::Reply); },
              [=] { return load_acquire(&pinned_state(state)->bounce_buffers[buffer].finished.word) == requests; });
}

// Release: pairs with the claim in `claim_bounce`.
SYMHEAP_FN void release_bounce(State* state, u32 buffer) { gpu_store_release(&state->bounce_claims[buffer], 0); }

// Returns an idle bounce buffer, or NO_BOUNCE if the job has failed. A thread holds one bounce buffer at a time, and
// claims it before it reserves a slot: so no slot, and no holder, ever waits for a bounce buffer.
SYMHEAP_SLOW_FN u32 claim_bounce(State* state) {
  SYMHEAP_OWN_REGISTERS(claim_bounce);
  u32 buffer = static_cast<u32>(gpu_fetch_add(&state->next_bounce.word, 1));
  const Status claimed = wait(state, [] { return waiting_for(Awaited::Room); }, [&] {
    buffer = (buffer + 1) % SYMHEAP_BOUNCE_BUFFERS;
    return gpu_load(&state->bounce_claims[buffer]) == 0 && gpu_replace_acquire(&state->bounce_claims[buffer], 0, 1);
  });
  return claimed == Status::Ok && await_bounce(state, buffer) == Status::Ok ? buffer : static_cast<u32>(SYMHEAP_NO_BOUNCE);
}

// Sends a request that names `buffer`, which the caller holds.
template <int Slots> SYMHEAP_FN Status send_with_bounce(State* state, int pe, u32 buffer, const Entry (&entries)[Slots]) {
  ++state->bounce_requests[buffer];
  return send<true>(state, pe, entries);
}

// Sends the request that `send_request(buffer)` makes, and waits for its reply: the bounce buffer's first word.
template <class Send> SYMHEAP_FN Status round_trip(State* state, u64* reply, Send send_request) {
  const u32 buffer = claim_bounce(state);
  if (buffer == SYMHEAP_NO_BOUNCE) return Status::Aborted;
  Status status = send_request(buffer);
  if (status == Status::Ok) status = await_bounce(state, buffer);
  if (status == Status::Ok && reply != nullptr) *reply = load(bounce_data(state, buffer));
  release_bounce(state, buffer);
  return status;
}

// Whether a request before position `*end` may still be under way.
SYMHEAP_FN bool outstanding(const State* state, const Line* end) {
  // Acquire: pairs with the raise in `complete_requests`, so their effects are seen.
  return gpu_load(&end->word) > gpu_load_acquire(&state->ring_completed.word);
}

// Waits until every request so far, of any thread, has completed at its target.
SYMHEAP_SLOW_FN Status complete_requests(State* state) {
  SYMHEAP_OWN_REGISTERS(complete_requests);
  const u32 buffer = claim_bounce(state);
  if (buffer == SYMHEAP_NO_BOUNCE) return Status::Aborted;
  ++state->bounce_requests[buffer];
  u64 position;
  if (reserve(state, 1, &position) != Status::Ok) return Status::Aborted;
  write_slot<true>(state, position, Entry{pack(Kind::Quiet), buffer});
  if (await_bounce(state, buffer) != Status::Ok) return Status::Aborted;
  gpu_raise_release(&state->ring_completed.word, position + 1);
  release_bounce(state, buffer);
  return Status::Ok;
}

}  // namespace detail
}  // namespace symheap
