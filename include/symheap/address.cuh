// Turns a kernel's pointer and PE into a checked target, and reports wrong ones to the host.
//
// A call first tries the quick checks, which know only the device heap and its mapped peers. Any
// doubt, right or wrong, sends it to `resolve`, which reads the PE's `State`.
#pragma once

#include "requests.cuh"

namespace symheap {
namespace detail {

// How a call knows its PE. The compiler sees through it.
struct Link {
  State* state;
  const PeInfo* info;  // it may be an old copy, which only makes the quick checks doubt more
  bool is_nvshmem;     // `info` is in constant memory, and NVSHMEM's rules hold

  SYMHEAP_FN u64 read(const u64& field) const { return is_nvshmem ? field : load_invariant(&field); }
};

SYMHEAP_FN Link link_of(State* state) { return Link{state, &state->info, false}; }

// Whether `len` bytes at `pointer` are surely aligned and in this PE's device heap.
SYMHEAP_FN bool is_quickly_own(Link link, const void* pointer, u64 len, u64 alignment) {
  const u64 offset = reinterpret_cast<u64>(pointer) - link.read(link.info->quick_start), end = link.read(link.info->quick_len);
  // The heap's length is a multiple of any word's.
  return (offset < end) & ((alignment > 1 && len == alignment) || len <= end - offset) & ((offset & (alignment - 1)) == 0);
}

struct QuickTarget {
  bool is_mapped;
  char* address;
};

SYMHEAP_FN QuickTarget find_quickly(Link link, const void* pointer, u64 len, u64 alignment, int pe) {
  constexpr u64 tag = (1 << SYMHEAP_PE_BITS) - 1;
  const u64 entry = link.read(link.info->quick_peers[static_cast<u32>(pe) % SYMHEAP_QUICK_PEERS]);
  const u64 offset = reinterpret_cast<u64>(pointer) - link.read(link.info->quick_start);
  const bool is_own = is_quickly_own(link, pointer, len, alignment), is_peer = static_cast<int>(entry & tag) == pe;
  return QuickTarget{static_cast<bool>(is_own & is_peer), reinterpret_cast<char*>((entry & ~tag) + offset) + (SYMHEAP_RESERVED_BYTES & tag)};
}

// Whether the kernel's own atomics on `pe`'s heap, if that is mapped, are atomic with the owner's.
SYMHEAP_FN bool has_atomics_on(Link link, int pe) { return (link.read(link.info->ring_atomics) >> (static_cast<u32>(pe) % 64) & 1) == 0; }

// Whether the kernel can surely load and store `len` bytes at `local`.
SYMHEAP_FN bool is_quickly_addressable(Link link, const void* local, u64 len) {
  const u64 address = reinterpret_cast<u64>(local);
  const bool is_apart_from_device = address - link.read(link.info->device_base) >= link.read(link.info->device_span);
  const bool is_apart_from_host = address - link.read(link.info->host_base) >= link.read(link.info->host_span);
  return is_quickly_own(link, local, len, 1) | (is_apart_from_device & is_apart_from_host);
}

// Keeps the first fault until the host has read it. `describe` fills in the rest of the report.
template <class Describe> SYMHEAP_FN Status report_with(State* state, Status status, Call call, int pe, Describe describe) {
  PinnedState* pinned = pinned_state(state);
  // Acquire: pairs with the store in `KernelLink::take_fault`, which follows its reads of the report.
  const u64 read = load_acquire(&pinned->faults_read.word);
  if (gpu_compare_swap(&state->faults.word, read, read + 1) == read) {
    store(&pinned->fault.what, u64{static_cast<u32>(pe)} << 32 | static_cast<u32>(call) << 8 | static_cast<u32>(status));
    describe(pinned->fault);
    store_release(&pinned->fault.count, read + 1);  // pairs with the load in `KernelLink::take_fault`
  }
  return status;
}

SYMHEAP_COLD_FN Status report(State* state, Status status, Call call, int pe, const void* address, u64 len) {
  return report_with(state, status, call, pe, [=](FaultReport& fault) {
    store(&fault.address, reinterpret_cast<u64>(address));
    store(&fault.len, len);
  });
}

// A caller's address never lies in the reserved bytes; the library's own buffers start from 0.
SYMHEAP_FN Status locate(const State* state, const void* pointer, u64 len, SymAddr* at, u64 first = SYMHEAP_RESERVED_BYTES) {
  const PeInfo& info = state->info;
  const u64 address = reinterpret_cast<u64>(pointer), offset = address - info.device_base;
  const bool on_device = (offset >= first) & (offset < info.device_len);
  *at = on_device ? SymAddr{Segment::Device, offset} : SymAddr{Segment::Host, address - info.host_base};
  const u64 end = on_device ? info.device_len : info.host_len;
  return at->offset >= end ? Status::NotSymmetric : len > end - at->offset ? Status::OutOfRange : Status::Ok;
}

// The head of a request for a pointer that has been checked. Finding it again spares registers.
SYMHEAP_FN u64 head_for(const State* state, Kind kind, const void* pointer, int pe) {
  SymAddr at;
  locate(here(state), here(pointer), 0, &at, 0);
  return pack(kind, at, here(pe));
}

SYMHEAP_FN SymAddr symmetric_address_of(const State* state, const void* in_device_heap) {
  return SymAddr{Segment::Device, reinterpret_cast<u64>(in_device_heap) - state->info.device_base};
}

SYMHEAP_FN char* own_address(const State* state, SymAddr at) {
  return reinterpret_cast<char*>((at.segment == Segment::Device ? state->info.device_base : state->info.host_base) + at.offset);
}

struct Target {
  Status status;
  char* mapped;  // null when it is reached through the ring
};

SYMHEAP_FN char* mapped_address(const State* state, SymAddr at, int pe) {
  const u64 base = at.segment == Segment::Device ? mapped_base(state, pe) : 0;
  return base != 0 ? reinterpret_cast<char*>(base + at.offset) : nullptr;
}

// `alignment` is a power of two. An empty range may have any address.
SYMHEAP_FN Target examine(const State* state, const void* pointer, u64 len, u64 alignment, int pe) {
  if (static_cast<u32>(pe) >= state->info.size) return Target{Status::NoSuchPe, nullptr};
  if (len == 0) return Target{Status::Ok, nullptr};
  SymAddr at;
  const Status status = locate(state, pointer, len, &at);
  if (status != Status::Ok) return Target{status, nullptr};
  if ((at.offset & (alignment - 1)) != 0) return Target{Status::Misaligned, nullptr};
  return Target{Status::Ok, mapped_address(state, at, pe)};
}

// A unit that includes nvshmem.h has no state until the device is open.
SYMHEAP_FN bool lacks_state(Link link) { return link.is_nvshmem && link.state == nullptr; }

// NVSHMEM's programs run one kernel with and without peers, and so name their own PE with ordinary memory.
SYMHEAP_FN bool is_private(Link link, Status status, const void* pointer, int pe) {
  const PeInfo& info = link.state->info;
  const bool is_reserved = reinterpret_cast<u64>(pointer) - info.device_base < SYMHEAP_RESERVED_BYTES;
  return link.is_nvshmem && status == Status::NotSymmetric && static_cast<u32>(pe) == info.rank && pointer != nullptr && !is_reserved;
}

// Where this kernel can reach a symmetric address on `pe`, or null. Its own heap it always can.
SYMHEAP_FN char* address_on(const State* state, SymAddr at, int pe) {
  const bool is_own = at.segment == Segment::Device && static_cast<u64>(pe) == state->info.rank;
  return is_own ? own_address(state, at) : mapped_address(state, at, pe);
}

// In a watched job, requests go through the ring to peers that stores reach too. From the first
// pointer to one on, a fence completes them, so that no store overtakes it.
SYMHEAP_COLD_FN void* find_peer_address(State* state, const void* pointer, int pe) {
  SymAddr at;
  const bool exists = static_cast<u32>(pe) < state->info.size && locate(state, pointer, 0, &at) == Status::Ok;
  char* address = exists ? address_on(state, at, pe) : nullptr;
  if (address != nullptr || !exists || at.segment != Segment::Device) return address;
  const u64 base = mapped_base(state, static_cast<int>(state->info.size) + pe);  // the second table
  if (base == 0) return nullptr;
  gpu_raise(&state->ring_mixed.word, ~0ull);
  if (outstanding(state, &state->ring_tail)) request<Step::Complete>(state);
  return reinterpret_cast<char*>(base + at.offset);
}

SYMHEAP_FN void* peer_address(Link link, const void* pointer, int pe) {
  const QuickTarget quick = find_quickly(link, pointer, 0, 1, pe);
  return SYMHEAP_RARELY(!quick.is_mapped) ? find_peer_address(link.state, pointer, pe) : quick.address;
}

// A product too large for any heap stays too large.
template <class T> SYMHEAP_FN u64 bytes_of(u64 count) { return count > ~0ull / sizeof(T) ? ~0ull : count * sizeof(T); }
SYMHEAP_FN u64 product(u64 a, u64 b) { return __umul64hi(a, b) != 0 ? ~0ull : a * b; }

}  // namespace detail
}  // namespace symheap
