// One member's part in a collective that moves data, and the steps that all algorithms share.
// Collectives take these steps several times each, so they are functions.
#pragma once

#include "../teams.cuh"
#include "../transfers.cuh"

namespace symheap {
namespace detail {

enum class Algorithm : unsigned char {
  Done,      // nothing is left to do
  Direct,    // each member writes its source to the others: direct.cuh
  Pull,      // each member reads what the others have for it: direct.cuh
  Shards,    // in one node, each member combines a shard for all: combine.cuh
  Pipeline,  // the same across nodes: pipeline.cuh
};

// It lives on the stack, which spares registers.
struct Collective {
  State* state;
  TeamState* team;
  char* to;
  const char* from;
  u64 len;      // bytes that one member has for another; with counts, the room in `to`
  u64 element;  // an element's bytes, in a reduction or with counts
  Pattern pattern;
  u32 detail;  // the root, or `number << 8 | reduction`
  const u64* from_counts = nullptr;
  u64* to_counts = nullptr;

  const Slot* counts_heard = nullptr;
  Status refusal = Status::Ok;  // of this member's own buffers, which then sends nothing
  u32 channels = 1;
  Algorithm algorithm = Algorithm::Done;
  bool holds_staging = false;

  SYMHEAP_FN u32 size() const { return size_of(team); }
  SYMHEAP_FN u32 rank() const { return rank_in(team); }
  SYMHEAP_FN bool reduces() const { return pattern == Pattern::Reduce || pattern == Pattern::ReduceScatter; }
  SYMHEAP_FN bool has_vote(u64 vote) const { return (team->announcement & vote) != 0; }

  // Whether the source has a block for each member.
  SYMHEAP_FN bool scatters() const { return pattern == Pattern::Exchange || pattern == Pattern::ReduceScatter; }
  SYMHEAP_FN bool gathers() const { return pattern == Pattern::Exchange || pattern == Pattern::Concatenate; }
  SYMHEAP_FN bool has_source() const { return pattern != Pattern::Broadcast || detail == rank(); }
  SYMHEAP_FN u64 to_len() const { return gathers() ? product(len, team->size) : len; }
  SYMHEAP_FN u64 from_len() const { return !has_source() ? 0 : scatters() ? product(len, team->size) : len; }

  SYMHEAP_FN bool is_in_device_heap(const void* buffer) const { return reinterpret_cast<u64>(buffer) - state->info.device_base < state->info.device_len; }
  SYMHEAP_FN bool is_in_host_heap(const void* buffer) const { return reinterpret_cast<u64>(buffer) - state->info.host_base < state->info.host_len; }

  // Where this kernel can address a member's copy of a symmetric buffer, or null.
  SYMHEAP_FN char* on_member(const void* buffer, u32 member) const {
    return is_in_device_heap(buffer) ? address_on(state, symmetric_address_of(state, buffer), pe_of(team, member)) : nullptr;
  }
};

// For the arguments of a loop in a kernel that lacks registers: they are read from the stack anew at each use.
template <class T> SYMHEAP_FN const T& reread(const T& arguments) { return has_registers ? arguments : *here(&arguments); }

// Which of several groups this is. They share a member's work, and none waits for another.
struct Share {
  u32 index, count;
};

SYMHEAP_FN u64 rounded_up(u64 len, u64 unit) { return (len + unit - 1) / unit * unit; }

// The length of the part of `len` bytes that begins at `start`, and has `most` at most.
SYMHEAP_FN u64 part_of(u64 len, u64 start, u64 most) { return start < len ? least(len - start, most) : 0; }

template <class Group> SYMHEAP_CALLED_FN Status sync_team(const Collective& call, Ordering ordering, u64 announcement) {
  SYMHEAP_OWN_REGISTERS(sync_team<Group>);
  return by_crew<Group>([&] { return sync_members<typename Group::Crew>(call.state, call.team, ordering, announcement); });
}

// A put or get between two symmetric buffers, and then perhaps a signal.
struct Delivery {
  Kind kind;
  int pe;
  const void *remote, *local;
  u64 len;
  const u64* flag = nullptr;
  u64 value = 0;
};

struct DeliveryPlan : Plan {
  const State* state;
  const Delivery& delivery;

  SYMHEAP_FN RequestShape shape() const { return RequestShape{2, Needs::Nothing, true, -1}; }
  SYMHEAP_FN Entry compose(u64, u32 slot, u32 buffer) const {
    return Entry{head_for(state, delivery.kind, slot == 0 ? delivery.remote : delivery.local, delivery.pe), slot == 0 ? delivery.len : buffer};
  }
  SYMHEAP_FN RequestShape signal_shape() const { return RequestShape{1, Needs::Nothing, true, -1}; }
  SYMHEAP_FN Entry signal(u32) const { return Entry{head_for(state, Kind::SignalSet, delivery.flag, delivery.pe), delivery.value}; }
};

// One thread has the proxy start it. If that fails, so does the next wait.
SYMHEAP_CALLED_FN void delegate(State* state, const Delivery& delivery) {
  SYMHEAP_OWN_REGISTERS(delegate);
  DeliveryPlan plan{{}, state, delivery};
  run_steps<Step::Move | Step::Signal>(state, step_if(delivery.len != 0, Step::Move) | step_if(delivery.flag != nullptr, Step::Signal), plan);
}

// Polls for what a member sends in the current collective.
template <class Done> SYMHEAP_FN Status await_member(const Collective& call, Done done) {
  return wait(call.state, [&] { return waiting_in_sync(call.team, call.team->epoch); }, done);
}

struct QuestionPlan : Plan {
  Question about;

  SYMHEAP_FN Question question() const { return about; }
};

SYMHEAP_CALLED_FN Status ask_host(const Collective& call, u64 from_len) {
  SYMHEAP_OWN_REGISTERS(ask_host);
  QuestionPlan plan{{}, Question{Topic::Collective, 0, call.to, call.to_len(), call.from, from_len}};
  return run_steps<Step::Ask>(call.state, Step::Ask, plan);
}

// Whether a collective, whose buffers are in their heaps, may go ahead.
template <class Group> SYMHEAP_FN Status ask(const Collective& call, u64 from_len) {
  return is_checked(call.state) ? by_leader<Group>([&] { return ask_host(call, from_len); }) : Status::Ok;
}

}  // namespace detail
}  // namespace symheap
