// Collectives in which each byte goes straight from its source to its destination.
//
// The blocks for all members are laid end to end, and each crew copies one stretch of that. So all links
// are busy at once, and blocks of unequal length are shared out evenly.
#pragma once

#include "packets.cuh"

namespace symheap {
namespace detail {

// A crew's stretch of `total` bytes.
struct Stretch {
  u64 start, end;

  // Its part of the `len` bytes from `position` on, counted from there.
  SYMHEAP_FN Stretch within(u64 position, u64 len) const { return Stretch{least(start > position ? start - position : 0, len), least(end > position ? end - position : 0, len)}; }
};

template <class Group> SYMHEAP_FN Stretch stretch_of(u64 total, Share share) {
  const u32 crews = (Group::size() - 1) / Group::Crew::width + 1;
  const u64 each = rounded_up(total / (crews * share.count) + 1, 512), start = each * (share.index * crews + Group::rank() / Group::Crew::width);
  return Stretch{start, start + each};
}

template <class Crew> SYMHEAP_CALLED_FN void copy_by_call(char* to, const char* from, u64 len) {
  SYMHEAP_OWN_REGISTERS(copy_by_call<Crew>);
  copy<Crew>(to, from, len, Whole::To);
}

// A put from memory that the proxy cannot reach. If it fails, so does the next sync.
template <class Crew> SYMHEAP_CALLED_FN void bounce(State* state, char* to, const char* from, u64 len, int pe) {
  SYMHEAP_OWN_REGISTERS(bounce<Crew>);
  request_transfer<Crew, Step::Move>(state, Step::Move, Transfer{Direction::Put, to, from, len, pe, false}, Signal{});
}

// Writes this member's source, or its block of it, to each member.
template <class Group> SYMHEAP_CALLED_FN void write_to_members(const Collective& call, Share share) {
  SYMHEAP_OWN_REGISTERS(write_to_members<Group>);
  if (!call.has_source() || call.refusal != Status::Ok) return;
  char* to = call.to + (call.gathers() ? call.rank() * call.len : 0);
  const u32 receivers = call.size() - (!call.scatters() && to == call.from);
  const bool is_addressable = !call.is_in_host_heap(call.from), is_symmetric = !is_addressable || call.is_in_device_heap(call.from);
  const auto source = [&](u32 member) { return call.from + (call.scatters() ? member * call.len : 0); };
  SYMHEAP_NO_UNROLL
  for (u32 i = Group::rank(); share.index == 0 && is_symmetric && i < receivers; i += Group::size()) {
    const u32 member = ahead(call.team, i + 1);
    if (!is_addressable || call.on_member(to, member) == nullptr) delegate(call.state, Delivery{Kind::Put, pe_of(call.team, member), to, source(member), call.len});
  }
  const Stretch own = stretch_of<Group>(receivers * call.len, share);
  SYMHEAP_NO_UNROLL
  for (u64 i = own.start / call.len; is_addressable && i < receivers && i * call.len < own.end; ++i) {
    const Stretch part = own.within(i * call.len, call.len);
    const u32 member = ahead(call.team, static_cast<u32>(i) + 1);
    char* theirs = call.on_member(to, member);
    if (theirs != nullptr) copy_by_call<typename Group::Crew>(theirs + part.start, source(member) + part.start, part.end - part.start);
    else if (!is_symmetric) bounce<typename Group::Crew>(call.state, to + part.start, source(member) + part.start, part.end - part.start, pe_of(call.team, member));
  }
}

// In an all-to-all with counts, each member tells each other in two packets how many bytes it has for it, and where.
constexpr u32 COUNT_PACKETS = 2;

SYMHEAP_FN u64 sum_or_most(u64 a, u64 b) { return a + b < a ? ~0ull : a + b; }

// The bytes that this member has for the members before `end`.
SYMHEAP_FN u64 bytes_before(const Collective& call, u32 end) {
  u64 count = 0;
  SYMHEAP_NO_UNROLL
  for (u32 member = 0; member < end; ++member) count = sum_or_most(count, call.from_counts[member]);
  return product(count, call.element);
}

template <class Group> SYMHEAP_CALLED_FN void send_counts(const Collective& call, Slot* buffer) {
  SYMHEAP_OWN_REGISTERS(send_counts<Group>);
  send_packets<Group>(call, PacketExchange{buffer, COUNT_PACKETS, true}, [&](u32 member, u32 index) -> u64 {
    if (call.refusal != Status::Ok) return 0;
    return index == 0 ? call.from_counts[member] * call.element : head_for(call.state, Kind{}, call.from, 0) + bytes_before(call, member);
  });
}

// A sync that completes has delivered the packets, so a plain load will do.
SYMHEAP_FN u64 heard_from(const Collective& call, u32 member, u32 index) { return data_in(reinterpret_cast<const Piece*>(call.counts_heard)[member * COUNT_PACKETS + index]); }

SYMHEAP_FN u64 bytes_heard(const Collective& call) {
  u64 total = 0;
  SYMHEAP_NO_UNROLL
  for (u32 member = 0; member < call.size(); ++member) total += heard_from(call, member, 0);
  return total;
}

// Takes a crew's `part` of what a member has for this one, which goes to `position`. One thread `reports` its count.
template <class Crew> SYMHEAP_CALLED_FN void read_from_member(const Collective& call, u32 member, u64 position, Stretch part, bool reports) {
  SYMHEAP_OWN_REGISTERS(read_from_member<Crew>);
  const u64 len = heard_from(call, member, 0), head = heard_from(call, member, 1);
  const char* from = own_address(call.state, SymAddr{static_cast<Segment>(head >> (SYMHEAP_OFFSET_BITS + SYMHEAP_PE_BITS)), head % (1ull << SYMHEAP_OFFSET_BITS)});
  const char* theirs = call.is_in_device_heap(call.to) ? call.on_member(from, member) : nullptr;
  if (reports && call.to_counts != nullptr) call.to_counts[member] = len / call.element;
  if (theirs != nullptr && part.start < part.end) copy_by_call<Crew>(call.to + position + part.start, theirs + part.start, part.end - part.start);
  else if (theirs == nullptr && reports && len != 0) delegate(call.state, Delivery{Kind::Get, pe_of(call.team, member), from, call.to + position, len});
}

// Packs what each member has for this one into `to`.
template <class Group> SYMHEAP_CALLED_FN void read_from_members(const Collective& call, Share share) {
  SYMHEAP_OWN_REGISTERS(read_from_members<Group>);
  using Crew = typename Group::Crew;
  if (call.refusal != Status::Ok) {
    SYMHEAP_NO_UNROLL
    for (u32 member = Group::rank(); share.index == 0 && call.to_counts != nullptr && member < call.size(); member += Group::size()) call.to_counts[member] = 0;
    return;
  }
  const Stretch own = stretch_of<Group>(bytes_heard(call), share);
  u64 position = 0;
  SYMHEAP_NO_UNROLL
  for (u32 member = 0; member < call.size(); position += heard_from(call, member++, 0)) {
    const Stretch part = own.within(position, heard_from(call, member, 0));
    const bool reports = share.index == 0 && member % Group::size() == Group::rank();
    if (reports || part.start < part.end) read_from_member<Crew>(call, member, position, part, reports);
  }
}

}  // namespace detail
}  // namespace symheap
