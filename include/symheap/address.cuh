// Turns a kernel's pointer and PE into a checked target, and reports wrong ones to the host.
#pragma once

#include "ring.cuh"

namespace symheap {
namespace detail {

// Keeps the first fault until the host has read it. `describe` fills in the rest of the report.
template <class Describe> SYMHEAP_FN Status report_with(State* state, Status status, Call call, int pe, Describe describe) {
  Mailbox* box = mailbox(state);
  // Acquire: pairs with the store in `Link::take_fault`, which follows its reads of the report.
  const u64 read = load_acquire(&box->faults_read.word);
  if (gpu_replace_acquire(&state->faults.word, read, read + 1)) {
    store(&box->fault.status, static_cast<u64>(status));
    store(&box->fault.call, static_cast<u64>(call));
    store(&box->fault.pe, static_cast<u64>(static_cast<long long>(pe)));
    describe(box->fault);
    store_release(&box->fault.count, read + 1);  // pairs with the load in `Link::take_fault`
  }
  return status;
}

SYMHEAP_SLOW_FN Status report(State* state, Status status, Call call, int pe, const void* address, u64 len) {
  SYMHEAP_OWN_REGISTERS(report);
  return report_with(state, status, call, pe, [=](FaultReport& fault) {
    store(&fault.address, reinterpret_cast<u64>(address));
    store(&fault.len, len);
  });
}

// A caller's address never lies in the reserved bytes; the library's own buffers start from 0.
SYMHEAP_FN Status locate(const State* state, const void* pointer, u64 len, Place* place, u64 first = SYMHEAP_RESERVED_BYTES) {
  const Facts& facts = state->facts;
  const u64 address = reinterpret_cast<u64>(pointer);
  u64 end = facts.device_len;
  *place = Place{Segment::Device, address - facts.device_base};
  if (place->offset < first || place->offset >= end) {
    end = facts.host_len;
    *place = Place{Segment::Host, address - facts.host_base};
    if (place->offset >= end) return Status::NotSymmetric;
  }
  return len <= end - place->offset ? Status::Ok : Status::OutOfRange;
}

struct Target {
  Status status;
  Place place;
  int pe;
  char* mapped;  // null when it is reached through the ring
};

SYMHEAP_FN Target target_at(const State* state, Place place, int pe) {
  const u64 base = place.segment == Segment::Device ? mapped_base(state, pe) : 0;
  return Target{Status::Ok, place, pe, base != 0 ? reinterpret_cast<char*>(base + place.offset) : nullptr};
}

// The whole of a call's check, if it is right and its target mapped. Otherwise null: the call then
// leaves the caller's code, and starts again with `resolve`.
SYMHEAP_FN char* mapped_address(const State* state, const void* pointer, u64 len, u64 alignment, int pe) {
  const Facts& facts = state->facts;
  const u64 offset = reinterpret_cast<u64>(pointer) - facts.device_base;
  const bool is_right = (static_cast<u64>(pe) < facts.size) & (offset >= SYMHEAP_RESERVED_BYTES) & (offset < facts.device_len) &
                        (len <= facts.device_len - offset) & ((offset & (alignment - 1)) == 0);
  return is_right ? target_at(state, Place{Segment::Device, offset}, pe).mapped : nullptr;
}

// `alignment` is a power of two. An empty range may have any address.
SYMHEAP_FN Target resolve(State* state, Call call, const void* pointer, u64 len, u64 alignment, int pe) {
  Place place{Segment::Host, 0};
  Status status = Status::Ok;
  if (static_cast<u64>(pe) >= state->facts.size) {
    status = Status::NoSuchPe;
  } else if (len != 0) {
    status = locate(state, pointer, len, &place);
    if (status == Status::Ok && (place.offset & (alignment - 1)) != 0) status = Status::Misaligned;
  }
  if (status == Status::Ok) return target_at(state, place, pe);
  return Target{report(state, status, call, pe, pointer, len), place, pe, nullptr};
}

// Where this kernel can address a place on `pe`, or null. Its own heap it always can.
SYMHEAP_FN char* address_on(const State* state, Place place, int pe) {
  if (place.segment == Segment::Device && static_cast<u64>(pe) == state->facts.rank) {
    return reinterpret_cast<char*>(state->facts.device_base + place.offset);
  }
  return target_at(state, place, pe).mapped;
}

// In a watched job, requests go through the ring to peers that stores reach too. From the first
// pointer to one on, a fence completes them, so that no store overtakes it.
SYMHEAP_SLOW_FN void lend_pointer(State* state) {
  SYMHEAP_OWN_REGISTERS(lend_pointer);
  gpu_raise_release(&state->ring_mixed.word, ~0ull);
  if (outstanding(state, &state->ring_tail)) complete_requests(state);
}

SYMHEAP_FN void* peer_address(State* state, const void* pointer, int pe) {
  Place place;
  const bool exists = static_cast<u64>(pe) < state->facts.size && locate(state, pointer, 0, &place) == Status::Ok;
  char* address = exists ? address_on(state, place, pe) : nullptr;
  if (address != nullptr || !exists || place.segment != Segment::Device) return address;
  const u64 base = mapped_base(state, static_cast<int>(state->facts.size) + pe);  // the second table
  if (base == 0) return nullptr;
  lend_pointer(state);
  return reinterpret_cast<char*>(base + place.offset);
}

// A product too large for any heap stays too large.
template <class T> SYMHEAP_FN u64 bytes_of(u64 count) { return count > ~0ull / sizeof(T) ? ~0ull : count * sizeof(T); }
SYMHEAP_FN u64 product(u64 a, u64 b) { return __umul64hi(a, b) != 0 ? ~0ull : a * b; }

}  // namespace detail
}  // namespace symheap
