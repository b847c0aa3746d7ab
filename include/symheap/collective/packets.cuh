// Small collectives, in one shot: each member stores its data in a lane of its own on every other.
//
// A packet is two words, each of 4 bytes of data and a flag made of the epoch. No route tears a word, so
// a word with the right flag has the right data, and nothing needs a fence.
#pragma once

#include "arithmetic.cuh"
#include "scratch.cuh"

namespace symheap {
namespace detail {

// Past this a lane's doubled bytes cost more than two syncs.
constexpr u64 LONGEST_LANE = 8 << 10;

SYMHEAP_FN u32 packets_for(u64 len) { return static_cast<u32>((len + 7) / 8); }

// The lanes of `buffer` hold `packets` each. In a broadcast there is only the root's.
struct PacketExchange {
  Slot* buffer;
  u32 packets;
  bool is_personal;  // each member gets other data, which waits for the proxy in lanes after the incoming ones

  SYMHEAP_FN Slot* lane(const Collective& call, u32 index) const { return buffer + (call.pattern == Pattern::Broadcast ? 0 : index * packets); }
};

// The same on every member.
SYMHEAP_FN bool fits_packets(const Collective& call) {
  const bool is_on_device = call.is_in_device_heap(call.to) && (!call.reduces() || call.is_in_device_heap(call.from));
  const u32 lanes = call.pattern == Pattern::Broadcast ? 1 : call.scatters() ? 2 * call.size() : call.size();
  return is_on_device && call.element <= 8 && call.len <= LONGEST_LANE && lanes * packets_for(call.len) <= SYMHEAP_PACKETS;
}

// It is never zero, as a new buffer is.
SYMHEAP_FN u32 flag_of(u64 epoch) { return static_cast<u32>(epoch) | 1u << 31; }

SYMHEAP_FN void store_packet(Slot* packet, u64 data, u32 flag) { store_slot<false>(packet, u64{flag} << 32 | static_cast<u32>(data), u64{flag} << 32 | data >> 32); }
SYMHEAP_FN bool has_flag(Piece packet, u32 flag) { return (static_cast<u32>(packet.low >> 32) == flag) & (static_cast<u32>(packet.high >> 32) == flag); }
SYMHEAP_FN u64 data_in(Piece packet) { return packet.high << 32 | static_cast<u32>(packet.low); }

// Sends packets for the next sync. `data(member, index)` is 8 bytes of what a member gets.
template <class Group, class Data> SYMHEAP_FN void send_packets(const Collective& call, PacketExchange exchange, Data data) {
  const u32 flag = flag_of(call.team->epoch + 1), size = call.size(), packets = exchange.packets;
  Slot* own = exchange.lane(call, call.rank());
  // A thread takes one packet to all members, or if packets are few, or differ, to one.
  const u32 rows = exchange.is_personal || packets * size <= Group::size() ? size : 1;
  SYMHEAP_NO_UNROLL
  for (u32 i = Group::rank(); i < rows * packets; i += Group::size()) {
    const u32 first = i / packets, index = i % packets;
    const u64 value = data(first, index);
    SYMHEAP_NO_UNROLL
    for (u32 member = first; member < size; member += rows) {
      Slot* theirs = reinterpret_cast<Slot*>(call.on_member(own, member));
      if (theirs == nullptr && exchange.is_personal) theirs = exchange.lane(call, size + member);
      if (theirs != nullptr) store_packet(theirs + index, value, flag);
    }
  }
  if (call.team->node_size == size) return;
  Group::sync();  // the proxy reads all threads' packets
  SYMHEAP_NO_UNROLL
  for (u32 member = Group::rank(); member < size; member += Group::size()) {
    if (call.on_member(own, member) != nullptr) continue;
    delegate(call.state, Delivery{Kind::Put, pe_of(call.team, member), own, exchange.is_personal ? exchange.lane(call, size + member) : own, 16ull * packets});
  }
}

template <class Group> SYMHEAP_CALLED_FN void send_source(const Collective& call, PacketExchange exchange) {
  SYMHEAP_OWN_REGISTERS(send_source<Group>);
  compiler_barrier();  // the words alias the caller's own types
  send_packets<Group>(call, exchange, [&](u32 member, u32 index) {
    return load_bytes(call.from + (call.scatters() ? member * call.len : 0) + 8 * index, static_cast<u32>(least(call.len - 8 * index, 8)));
  });
}

// Waits for one packet that was not there at the first look.
SYMHEAP_CALLED_FN Status await_packet(const Collective& call, const Slot* packet) {
  SYMHEAP_OWN_REGISTERS(await_packet);
  const u32 flag = flag_of(call.team->epoch);
  return await_member(call, [=] { return has_flag(load_slot<Piece>(packet), flag); });
}

// The packets that make 8 bytes of a result: `count` of them, `step` apart.
struct PacketRun {
  const Slot* next;
  u32 count, step;
};

// Combines them in order into `result`, as the arithmetic's running results. Returns false if the job has failed.
template <class Arithmetic> SYMHEAP_CALLED_FN bool take_packets(const Collective& call, PacketRun run, Arithmetic arithmetic, Piece& result) {
  SYMHEAP_OWN_REGISTERS(take_packets<Arithmetic>);
  constexpr u32 batch = Arithmetic::batch;
  const u32 flag = flag_of(call.team->epoch);
  Piece partial{};
  SYMHEAP_NO_UNROLL
  for (u32 done = 0; done < run.count;) {
    Piece heard[batch] = {};
    for (u32 k = 0; k < batch; ++k) {
      if (done + k < run.count) heard[k] = load_slot<Piece>(run.next + k * run.step);
    }
    SYMHEAP_NO_UNROLL
    for (u32 k = 0; k < batch && done < run.count && has_flag(heard[0], flag); ++k, ++done, run.next += run.step) {
      const Piece operand = arithmetic.widens() ? arithmetic.widen(data_in(heard[0])) : Piece{data_in(heard[0]), 0};
      partial = done == 0 ? operand : combined_by(arithmetic, partial, operand);
      for (u32 later = 1; later < batch; ++later) heard[later - 1] = heard[later];
    }
    if (done < run.count && !has_flag(heard[0], flag) && await_packet(call, run.next) != Status::Ok) return false;
  }
  result = partial;
  return true;
}

// Takes the packets of the last sync. A reduction goes node by node, as a large one does.
template <class Group, class Arithmetic> SYMHEAP_CALLED_FN Status receive_packets(const Collective& call, PacketExchange exchange, Arithmetic arithmetic) {
  SYMHEAP_OWN_REGISTERS(receive_packets<Group, Arithmetic>);
  const u32 packets = exchange.packets, spacing = static_cast<u32>(call.team->node_spacing);
  const u32 per_node = call.reduces() ? static_cast<u32>(call.team->node_size) : 1, nodes = call.reduces() ? call.size() / per_node : 1;
  SYMHEAP_NO_UNROLL
  for (u32 i = Group::rank(); i < (call.gathers() ? call.size() : 1) * packets; i += Group::size()) {
    Piece total{}, partial;
    SYMHEAP_NO_UNROLL
    for (u32 node = 0; node < nodes; ++node) {
      const PacketRun run{exchange.buffer + i + node * (spacing == 1 ? per_node : 1) * packets, per_node, spacing * packets};
      if (!take_packets(call, run, arithmetic, partial)) return Status::Aborted;
      total = node == 0 ? partial : combined_by(arithmetic, total, partial);
    }
    const u32 at = i % packets * 8;
    store_bytes(call.to + i / packets * call.len + at, static_cast<u32>(least(call.len - at, 8)), arithmetic.widens() ? arithmetic.narrow(total) : total.low);
  }
  compiler_barrier();  // the words alias the caller's own types
  return Status::Ok;
}

}  // namespace detail
}  // namespace symheap
