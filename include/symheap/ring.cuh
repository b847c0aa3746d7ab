// The kernels' end of the ring and of the bounce pool. cuda-device/src/link/abi.rs has the format.
#pragma once

#include "service.cuh"

namespace symheap {
namespace detail {

struct Place {
  Segment segment;
  u64 offset;
};

SYMHEAP_FN Place operator+(Place place, u64 bytes) { return Place{place.segment, place.offset + bytes}; }

// A slot's content.
struct Entry {
  u64 head, value;
};

SYMHEAP_FN u64 pack(Kind kind, Place place, int pe) {
  const u64 top = static_cast<u64>(kind) << SYMHEAP_SEGMENT_BITS | static_cast<u64>(place.segment);
  return (top << SYMHEAP_PE_BITS | static_cast<u64>(pe)) << SYMHEAP_OFFSET_BITS | place.offset;
}

SYMHEAP_FN u64 pack(Kind kind) { return pack(kind, Place{Segment::Host, 0}, 0); }

// Where this kernel can address `pe`'s device heap, or 0.
SYMHEAP_FN u64 mapped_base(const State* state, int pe) { return reinterpret_cast<const u64*>(state + 1)[pe]; }

SYMHEAP_SLOW_FN Status await_room(State* state, u64 end) {
  SYMHEAP_OWN_REGISTERS(await_room);
  return wait(state, [] { return waiting_for(Awaited::Room); }, [=] {
    // Acquire: pairs with `Ring::release_slots`. The copy passes that on to other threads.
    const u64 consumed = load_acquire(&mailbox(state)->ring_consumed.word);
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
  Slot* slot = &mailbox(state)->ring[position % SYMHEAP_RING_SLOTS];
  const u64 lap = ~(position / SYMHEAP_RING_SLOTS) << 63;
  const u64 first = lap | (entry.value & top_bit) >> 1 | entry.head;
  prepare_to_write(&mailbox(state)->ring[(position + 256) % SYMHEAP_RING_SLOTS].first);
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

SYMHEAP_FN u64* cell_data(const State* state, u32 cell) { return mailbox(state)->cells[cell].data; }

// Waits until the host has finished every request made with `cell`.
SYMHEAP_SLOW_FN Status await_cell(State* state, u32 cell) {
  SYMHEAP_OWN_REGISTERS(await_cell);
  const u64 requests = state->cell_requests[cell];
  // Acquire: pairs with `Ring::reply`, which follows the host's use of the data.
  return wait(state, [] { return waiting_for(Awaited::Reply); },
              [=] { return load_acquire(&mailbox(state)->cells[cell].finished.word) == requests; });
}

// Release: pairs with the claim in `claim_cell`.
SYMHEAP_FN void release_cell(State* state, u32 cell) { gpu_store_release(&state->cell_claims[cell], 0); }

// Returns an idle cell, or NO_CELL if the job has failed. A thread holds one cell at a time, and
// claims it before it reserves a slot: so no slot, and no holder, ever waits for a cell.
SYMHEAP_SLOW_FN u32 claim_cell(State* state) {
  SYMHEAP_OWN_REGISTERS(claim_cell);
  u32 cell = static_cast<u32>(gpu_fetch_add(&state->next_cell.word, 1));
  const Status claimed = wait(state, [] { return waiting_for(Awaited::Room); }, [&] {
    cell = (cell + 1) % SYMHEAP_CELLS;
    return gpu_load(&state->cell_claims[cell]) == 0 && gpu_replace_acquire(&state->cell_claims[cell], 0, 1);
  });
  return claimed == Status::Ok && await_cell(state, cell) == Status::Ok ? cell : static_cast<u32>(SYMHEAP_NO_CELL);
}

// Sends a request that names `cell`, which the caller holds.
template <int Slots> SYMHEAP_FN Status send_with_cell(State* state, int pe, u32 cell, const Entry (&entries)[Slots]) {
  ++state->cell_requests[cell];
  return send<true>(state, pe, entries);
}

// Sends the request that `send_request(cell)` makes, and waits for its reply: the cell's first word.
template <class Send> SYMHEAP_FN Status round_trip(State* state, u64* reply, Send send_request) {
  const u32 cell = claim_cell(state);
  if (cell == SYMHEAP_NO_CELL) return Status::Aborted;
  Status status = send_request(cell);
  if (status == Status::Ok) status = await_cell(state, cell);
  if (status == Status::Ok && reply != nullptr) *reply = load(cell_data(state, cell));
  release_cell(state, cell);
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
  const u32 cell = claim_cell(state);
  if (cell == SYMHEAP_NO_CELL) return Status::Aborted;
  ++state->cell_requests[cell];
  u64 position;
  if (reserve(state, 1, &position) != Status::Ok) return Status::Aborted;
  write_slot<true>(state, position, Entry{pack(Kind::Quiet), cell});
  if (await_cell(state, cell) != Status::Ok) return Status::Aborted;
  gpu_raise_release(&state->ring_completed.word, position + 1);
  release_cell(state, cell);
  return Status::Ok;
}

}  // namespace detail
}  // namespace symheap
