// Turns a kernel's pointer and PE into a checked target, and reports wrong ones to the host.
#pragma once

#include "ring.cuh"

namespace symheap {
namespace detail {

// Keeps the first fault until the host has read it. `describe` fills in the rest of the report.
template <class Describe> SYMHEAP_FN Status report_with(State* state, Status status, Call call, int pe, Describe describe) {
  PinnedState* pinned = pinned_state(state);
  // Acquire: pairs with the store in `KernelLink::take_fault`, which follows its reads of the report.
  const u64 read = load_acquire(&pinned->faults_read.word);
  if (gpu_replace_acquire(&state->faults.word, read, read + 1)) {
    store(&pinned->fault.status, static_cast<u64>(status));
    store(&pinned->fault.call, static_cast<u64>(call));
    store(&pinned->fault.pe, static_cast<u64>(static_cast<long long>(pe)));
    describe(pinned->fault);
    store_release(&pinned->fault.count, read + 1);  // pairs with the load in `KernelLink::take_fault`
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
SYMHEAP_FN Status locate(const State* state, const void* pointer, u64 len, SymAddr* at, u64 first = SYMHEAP_RESERVED_BYTES) {
  const PeInfo& info = state->info;
  const u64 address = reinterpret_cast<u64>(pointer);
  u64 end = info.device_len;
  *at = SymAddr{Segment::Device, address - info.device_base};
  if (at->offset < first || at->offset >= end) {
    end = info.host_len;
    *at = SymAddr{Segment::Host, address - info.host_base};
    if (at->offset >= end) return Status::NotSymmetric;
  }
  return len <= end - at->offset ? Status::Ok : Status::OutOfRange;
}

struct Target {
  Status status;
  SymAddr at;
  int pe;
  char* mapped;  // null when it is reached through the ring
};

SYMHEAP_FN Target target_at(const State* state, SymAddr at, int pe) {
  const u64 base = at.segment == Segment::Device ? mapped_base(state, pe) : 0;
  return Target{Status::Ok, at, pe, base != 0 ? reinterpret_cast<char*>(base + at.offset) : nullptr};
}

// The whole of a call's check, if it is right and its target mapped. Otherwise null: the call then
// leaves the caller's code, and starts again with `resolve`.
SYMHEAP_FN char* mapped_address(const State* state, const void* pointer, u64 len, u64 alignment, int pe) {
  const PeInfo& info = state->info;
  const u64 offset = reinterpret_cast<u64>(pointer) - info.device_base;
  const bool is_right = (static_cast<u64>(pe) < info.size) & (offset >= SYMHEAP_RESERVED_BYTES) & (offset < info.device_len) &
                        (len <= info.device_len - offset) & ((offset & (alignment - 1)) == 0);
  return is_right ? target_at(state, SymAddr{Segment::Device, offset}, pe).mapped : nullptr;
}

// `alignment` is a power of two. An empty range may have any address.
SYMHEAP_FN Target resolve(State* state, Call call, const void* pointer, u64 len, u64 alignment, int pe) {
  SymAddr at{Segment::Host, 0};
  Status status = Status::Ok;
  if (static_cast<u64>(pe) >= state->info.size) {
    status = Status::NoSuchPe;
  } else if (len != 0) {
    status = locate(state, pointer, len, &at);
    if (status == Status::Ok && (at.offset & (alignment - 1)) != 0) status = Status::Misaligned;
  }
  if (status == Status::Ok) return target_at(state, at, pe);
  return Target{report(state, status, call, pe, pointer, len), at, pe, nullptr};
}

// Where this kernel can reach a symmetric address on `pe`, or null. Its own heap it always can.
SYMHEAP_FN char* address_on(const State* state, SymAddr at, int pe) {
  if (at.segment == Segment::Device && static_cast<u64>(pe) == state->info.rank) {
    return reinterpret_cast<char*>(state->info.device_base + at.offset);
  }
  return target_at(state, at, pe).mapped;
}

// In a watched job, requests go through the ring to peers that stores reach too. From the first
// pointer to one on, a fence completes them, so that no store overtakes it.
SYMHEAP_SLOW_FN void lend_pointer(State* state) {
  SYMHEAP_OWN_REGISTERS(lend_pointer);
  gpu_raise_release(&state->ring_mixed.word, ~0ull);
  if (outstanding(state, &state->ring_tail)) complete_requests(state);
}

SYMHEAP_FN void* peer_address(State* state, const void* pointer, int pe) {
  SymAddr at;
  const bool exists = static_cast<u64>(pe) < state->info.size && locate(state, pointer, 0, &at) == Status::Ok;
  char* address = exists ? address_on(state, at, pe) : nullptr;
  if (address != nullptr || !exists || at.segment != Segment::Device) return address;
  const u64 base = mapped_base(state, static_cast<int>(state->info.size) + pe);  // the second table
  if (base == 0) return nullptr;
  lend_pointer(state);
  return reinterpret_cast<char*>(base + at.offset);
}

// A product too large for any heap stays too large.
template <class T> SYMHEAP_FN u64 bytes_of(u64 count) { return count > ~0ull / sizeof(T) ? ~0ull : count * sizeof(T); }
SYMHEAP_FN u64 product(u64 a, u64 b) { return __umul64hi(a, b) != 0 ? ~0ull : a * b; }

}  // namespace detail
}  // namespace symheap
