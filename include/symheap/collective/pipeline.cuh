// Large collectives across nodes. The members at the same place in each node form a rail, and only they
// exchange data, so every PE's NIC carries its own share. Each chunk of a member's shard passes three stages:
//
//   0. The rail's member in each node combines its node's sources, and sends that to the shard's owner.
//   1. The owner combines the nodes' parts, writes the result in its own node, and sends it along the rail.
//   2. The rail's other members write it in theirs.
//
// The stages work on three chunks at once, so the network is busy while the kernel computes. Each sends a flag after its
// data, even if there is none: stage 2 has then heard that a chunk's slot is free. A channel is one such pipeline, with
// flags and slots of its own, and a block runs one at a time.
#pragma once

#include "combine.cuh"
#include "scratch.cuh"

namespace symheap {
namespace detail {

constexpr u32 STAGES = 3;

// Kernels cannot address the host heap, so with a buffer there the proxy moves all data, even a member's own.
SYMHEAP_FN bool uses_host_heap(const Collective& call) { return call.is_in_host_heap(call.to) || (call.reduces() && call.is_in_host_heap(call.from)); }
SYMHEAP_FN u32 node_size_of(const Collective& call) { return uses_host_heap(call) ? 1 : static_cast<u32>(call.team->node_size); }

// More channels bring more blocks to bear, and shorten each message.
SYMHEAP_FN u32 channels_for(const Collective& call) {
  const u32 nodes = call.size() / node_size_of(call);
  return static_cast<u32>(least(nodes <= 2 ? 16 : nodes <= 8 ? 8 : nodes <= 1024 ? 4 : 1, shard_len(call, call.size()) / (64 << 10) + 1));
}

// The staging buffer starts with two flags for each channel, slot and node, and then has two parts for each.
SYMHEAP_FN u64 flag_bytes(const Collective& call) { return rounded_up(16ull * call.channels * STAGES * (call.size() / node_size_of(call)), 128); }

struct Pipeline {
  const Collective& call;
  u32 channel;
  u32 nodes, node_size;
  u32 spacing;      // of a node's members
  u32 node, place;  // this member's
  u32 part;         // bytes of staging for each message
  u32 chunk;        // bytes of a shard that a part carries
  u64 shard, range;  // the bytes of a shard, and those of it that a channel has
  bool has_floats;
  bool through_proxy;

  SYMHEAP_FN u32 member(u32 in_node) const { return spacing == 1 ? in_node * node_size + place : in_node + place * nodes; }
  SYMHEAP_FN u32 node_of(u32 member) const { return spacing == 1 ? member / node_size : member % nodes; }
  SYMHEAP_FN Buffers in_this_node(const void* buffer) const { return on_members(call, buffer, member(node) - place * spacing, node_size, spacing); }

  // Side 0 has what stage 0 sends, where it arrives. Side 1 has stage 1's flags, and data that waits to be sent.
  SYMHEAP_FN u32 index(u64 round, u32 side, u32 of_node) const { return ((channel * STAGES + static_cast<u32>(round % STAGES)) * 2 + side) * nodes + of_node; }
  SYMHEAP_FN u64* flag(u64 round, u32 side, u32 of_node) const { return reinterpret_cast<u64*>(staging_of(call)) + index(round, side, of_node); }
  SYMHEAP_FN char* staged(u64 round, u32 side, u32 of_node) const { return staging_of(call) + flag_bytes(call) + u64{index(round, side, of_node)} * part; }

  // A round's chunk of the shard that a node's member on this rail owns: where it lies in a shard, and in the whole.
  SYMHEAP_FN u64 within(u64 round) const { return channel * range + round * chunk; }
  SYMHEAP_FN u64 start(u64 round, u32 of_node) const { return member(of_node) * shard + within(round); }
  SYMHEAP_FN u64 len(u64 round, u32 of_node) const {
    const u64 own = call.pattern == Pattern::Reduce || call.pattern == Pattern::Broadcast ? part_of(call.len, member(of_node) * shard, shard) : shard;
    return part_of(own, within(round), least(chunk, range - round * chunk));
  }

  SYMHEAP_FN bool contributes() const { return call.reduces() || (call.pattern == Pattern::Broadcast && node_of(call.detail) == node); }
  SYMHEAP_FN bool is_peer(u32 of_node) const { return of_node != node || through_proxy; }
};

SYMHEAP_FN Pipeline plan_pipeline(const Collective& call, u32 channel, bool widens) {
  const u32 node_size = node_size_of(call), nodes = call.size() / node_size, spacing = node_size == 1 ? 1 : static_cast<u32>(call.team->node_spacing);
  const u32 node = spacing == 1 ? call.rank() / node_size : call.rank() % nodes, place = spacing == 1 ? call.rank() % node_size : call.rank() / nodes;
  const u32 room = static_cast<u32>(SYMHEAP_STAGING_BYTES - flag_bytes(call)) / (call.channels * STAGES * 2 * nodes), part = room & (room < 256 ? ~31u : ~255u);
  const bool has_floats = widens && node_size > 1;
  const u64 shard = shard_len(call, call.size()), range = rounded_up((shard - 1) / call.channels + 1, 128);
  return Pipeline{call, channel, nodes, node_size, spacing, node, place, part, has_floats ? part / 2 : part, shard, range, has_floats, uses_host_heap(call)};
}
static_assert(SYMHEAP_MOST_NODES * STAGES * 2 * (8 + 32) <= SYMHEAP_STAGING_BYTES, "a part holds a piece's floats");

// What a stage computes for the shard of a node's member. Its `len` is 0 if there is nothing.
SYMHEAP_CALLED_FN void plan_stage(Combination& work, const Pipeline& line, u32 stage, u64 round, u32 of_node) {
  SYMHEAP_OWN_REGISTERS(plan_stage);
  const Collective& call = line.call;
  const u64 start = line.start(round, of_node);
  const bool is_own = of_node == line.node, is_broadcast = call.pattern == Pattern::Broadcast;
  work.len = line.len(round, of_node), work.element = static_cast<u32>(call.element), work.floats = Floats::Neither;
  if (stage == 0) {
    // A node of one member sends from its source.
    if (line.node_size == 1 || !line.contributes()) return void(work.len = 0);
    work.inputs = is_broadcast ? on_members(call, call.from + start, call.detail, 1, 1) : line.in_this_node(call.from + start);
    work.outputs = one_buffer(line.staged(round, !is_own, of_node));
    if (line.has_floats) work.floats = Floats::Outputs;
  } else if (stage == 1) {
    if (!is_own) return void(work.len = 0);
    const u32 first = is_broadcast ? line.node_of(call.detail) : 0;
    work.inputs = Buffers{reinterpret_cast<u64>(line.staged(round, 0, first)), line.part, is_broadcast ? 1 : line.nodes};
    if (line.node_size == 1 && !line.through_proxy) work.inputs.odd_one = line.node - first, work.inputs.odd = call.from + start;
    if (call.pattern == Pattern::Concatenate) work.inputs = one_buffer(call.from + line.within(round));
    work.outputs = line.through_proxy ? one_buffer(line.staged(round, 1, of_node))
                   : call.scatters()  ? one_buffer(call.to + line.within(round))
                                      : line.in_this_node(call.to + start);
    if (line.has_floats) work.floats = Floats::Inputs;
  } else {
    if (is_own || line.node_size == 1 || call.scatters()) return void(work.len = 0);
    work.inputs = one_buffer(call.to + start), work.outputs = line.in_this_node(call.to + start);
  }
}

// Sends what stage 0 or 1 has for a node, and its flag.
SYMHEAP_CALLED_FN void send_stage(const Pipeline& line, u32 stage, u64 round, u32 to_node) {
  SYMHEAP_OWN_REGISTERS(send_stage);
  const Collective& call = line.call;
  Delivery put{Kind::Put, pe_of(call.team, line.member(to_node)), nullptr, nullptr, 0, line.flag(round, stage, line.node), round + 1};
  if (stage == 0 && line.contributes()) {
    put.remote = line.staged(round, 0, line.node);
    put.local = line.node_size == 1 ? call.from + line.start(round, to_node) : line.staged(round, 1, to_node);
    put.len = line.len(round, to_node) << line.has_floats;
  } else if (stage == 1 && (!call.scatters() || to_node == line.node)) {
    put.remote = call.to + (call.scatters() ? line.within(round) : line.start(round, line.node));
    put.local = line.through_proxy ? line.staged(round, 1, line.node) : put.remote;
    put.len = line.len(round, line.node);
  }
  delegate(call.state, put);
}

SYMHEAP_CALLED_FN Status await_stage(const Pipeline& line, u32 stage, u64 round, u32 from_node) {
  SYMHEAP_OWN_REGISTERS(await_stage);
  const u64* flag = line.flag(round, stage, from_node);
  // Acquire: pairs with the proxy's signal, which follows its put.
  return await_member(line.call, [=] { return load(flag) == round + 1 && load_acquire(flag) == round + 1; });
}

template <class Group, class Arithmetic> SYMHEAP_CALLED_FN Status run_channel(const Collective& call, Arithmetic arithmetic, u32 channel) {
  SYMHEAP_OWN_REGISTERS(run_channel<Group, Arithmetic>);
  const Pipeline planned = plan_pipeline(call, channel, arithmetic.widens());
  SYMHEAP_NO_UNROLL
  for (u64 step = 0;; ++step) {
    const Pipeline& line = reread(planned);
    if (step / STAGES * line.chunk >= line.range + (STAGES - 1) * line.chunk) return Status::Ok;
    const u32 stage = step % STAGES;
    const u64 round = step / STAGES - stage;
    if (step / STAGES < stage || round * line.chunk >= line.range) continue;
    bool has_failed = false;
    SYMHEAP_NO_UNROLL
    for (u32 node = Group::rank(); stage != 0 && node < line.nodes; node += Group::size()) has_failed |= line.is_peer(node) && await_stage(line, stage - 1, round, node) != Status::Ok;
    if (Group::any(has_failed)) return Status::Aborted;
    SYMHEAP_NO_UNROLL
    for (u32 node = 0; node < line.nodes; ++node) {
      Combination work;
      plan_stage(work, line, stage, round, node);
      if (work.len != 0) combine(work, arithmetic, Group::rank(), Group::size());
    }
    if (stage == STAGES - 1) continue;
    Group::sync();  // the proxy reads all threads' results
    // Each member starts with the next node, so that they do not all send to one.
    SYMHEAP_NO_UNROLL
    for (u32 distance = Group::rank() + 1; distance <= line.nodes; distance += Group::size()) {
      if (line.is_peer((line.node + distance) % line.nodes)) send_stage(line, stage, round, (line.node + distance) % line.nodes);
    }
  }
}

}  // namespace detail
}  // namespace symheap
