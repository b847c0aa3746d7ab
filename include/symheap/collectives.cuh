// The collectives that only move data.
//
// A collective syncs before it writes to another member, and again when its writes are complete.
// So calls may follow each other at once, and nothing is on its way to a member that has returned.
#pragma once

#include "teams.cuh"
#include "transfers.cuh"

namespace symheap {
namespace detail {

// Collectives use these several times each, so they are calls.

SYMHEAP_CALLED_FN Status sync_by_call(State* state, TeamState* team, bool completing, u64 call) {
  SYMHEAP_OWN_REGISTERS(sync_by_call);
  return sync_members(state, team, completing, call);
}

template <class Group> SYMHEAP_FN Status sync_team(State* state, TeamState* team, bool completing, u64 call) {
  return by_leader<Group>([=] { return sync_by_call(state, team, completing, call); });
}

// Starts a transfer that has been checked. If it fails, so does the next quiet.
template <class Group> SYMHEAP_CALLED_FN void start_put(State* state, SymAddr to, const void* from, u64 len, int pe) {
  SYMHEAP_OWN_REGISTERS(start_put<Group>);
  const Route route{Status::Ok, examine_buffer(state, from, 0).is_addressable ? mapped_address(state, to, pe) : nullptr, nullptr};
  follow_route<Group, Payload::Data>(state, route, Transfer{Direction::Put, own_address(state, to), from, len, pe, false}, Signal{}, false);
}

struct QuestionPlan : Plan {
  Question about;

  SYMHEAP_FN Question question() const { return about; }
};

SYMHEAP_CALLED_FN Status ask_host(State* state, const void* to, u64 to_len, const void* from, u64 from_len) {
  SYMHEAP_OWN_REGISTERS(ask_host);
  QuestionPlan plan{{}, Question{Topic::Collective, 0, to, to_len, from, from_len}};
  return run_steps<Step::Ask>(state, Step::Ask, plan);
}

// Whether a collective, whose addresses are in their heaps, may go ahead.
template <class Group> SYMHEAP_FN Status ask(State* state, const void* to, u64 to_len, const void* from, u64 from_len) {
  return is_checked(state) ? by_leader<Group>([=] { return ask_host(state, to, to_len, from, from_len); }) : Status::Ok;
}

// Checks a collective's symmetric buffer.
SYMHEAP_FN Status find_operand(State* state, int team, const void* pointer, u64 len, u64 alignment, SymAddr* at) {
  Status status = locate(state, pointer, len, at);
  if (status == Status::Ok && (at->offset & (alignment - 1)) != 0) status = Status::Misaligned;
  return status == Status::Ok ? status : report(state, status, Call::Collective, team, pointer, len);
}

SYMHEAP_FN bool overlap(const void* a, u64 a_len, const void* b, u64 b_len) {
  const u64 distance = reinterpret_cast<u64>(b) - reinterpret_cast<u64>(a);
  return distance < a_len || 0 - distance < b_len;
}

// Puts to the `receivers` members after this one, of which the team's last is this one itself.
// Member `i` is sent the `len` bytes at `from + i * step`.
struct Scatter {
  State* state;
  TeamState* team;
  u32 receivers;
  SymAddr to;
  const char* from;
  u64 step, len;
};

template <class Group> SYMHEAP_FN void start_puts(Scatter& scatter) {
  SYMHEAP_NO_UNROLL
  while (scatter.receivers != 0) {
    const u32 member = ahead(scatter.team, scatter.receivers--);
    start_put<Group>(scatter.state, scatter.to, scatter.from + member * scatter.step, scatter.len, pe_of(scatter.team, member));
  }
}

// Checks the arguments, of which `scatter` has `from` and `len`. Leaves `scatter.team` null if no member has
// anything to do. The source may be wrong on one member only, so that one still syncs with the others.
SYMHEAP_CALLED_FN Status plan_spread(Scatter& scatter, int number, Pattern pattern, char* to, int root) {
  SYMHEAP_OWN_REGISTERS(plan_spread);
  TeamState* team = find_team(scatter.state, number);
  if (team == nullptr) return report(scatter.state, Status::NoSuchTeam, Call::Collective, number, to, scatter.len);
  if (static_cast<u32>(root) >= size_of(team)) return report(scatter.state, Status::NoSuchPe, Call::Collective, root, to, scatter.len);
  if (scatter.len == 0) return Status::Ok;
  const u64 to_len = pattern == Pattern::Broadcast ? scatter.len : product(scatter.len, team->size);
  Status status = find_operand(scatter.state, number, to, to_len, 1, &scatter.to);
  if (status != Status::Ok) return status;
  scatter.team = team;
  if (pattern == Pattern::Broadcast && static_cast<u32>(root) != rank_in(team)) return Status::Ok;

  const u64 offset = pattern == Pattern::Broadcast ? 0 : scatter.len * team->rank;
  const u64 from_len = pattern == Pattern::Exchange ? to_len : scatter.len;
  const bool in_place = pattern != Pattern::Exchange && scatter.from == to + offset;
  if (!in_place && overlap(to, to_len, scatter.from, from_len)) return report(scatter.state, Status::Overlap, Call::Collective, number, to, to_len);
  scatter.to.offset += offset;
  scatter.step = pattern == Pattern::Exchange ? scatter.len : 0;
  status = examine_buffer(scatter.state, scatter.from, from_len).status;
  if (status != Status::Ok) return report(scatter.state, status, Call::Collective, number, scatter.from, from_len);
  scatter.receivers = size_of(scatter.team) - in_place;
  return status;
}

// A member whose buffers are refused sends nothing, and still syncs with the others.
template <class Group> SYMHEAP_FN Status ask_about_spread(Scatter& scatter, Pattern pattern, const void* to) {
  if (!is_checked(scatter.state)) return Status::Ok;
  const u64 to_len = pattern == Pattern::Broadcast ? scatter.len : scatter.len * scatter.team->size;
  const u64 from_len = scatter.receivers == 0 ? 0 : pattern == Pattern::Exchange ? to_len : scatter.len;
  const Status status = ask<Group>(scatter.state, to, to_len, scatter.from, from_len);
  if (status != Status::Ok) scatter.receivers = 0;
  return status;
}

template <class Group> SYMHEAP_CALLED_FN Status put_between_syncs(Scatter& scatter, u64 call) {
  SYMHEAP_OWN_REGISTERS(put_between_syncs<Group>);
  const Status status = sync_team<Group>(scatter.state, scatter.team, false, call);
  if (status != Status::Ok) return status;
  start_puts<Group>(scatter);
  return sync_team<Group>(scatter.state, scatter.team, true, PLAIN_SYNC);
}

// `len` is what one member has for another.
template <class Group> SYMHEAP_FN Status spread(State* state, int team, Pattern pattern, void* to, const void* from, u64 len, int root) {
  Scatter scatter{state, nullptr, 0, SymAddr{}, static_cast<const char*>(from), 0, len};
  Status status = plan_spread(scatter, team, pattern, static_cast<char*>(to), root);
  if (status == Status::Ok && scatter.team != nullptr) status = ask_about_spread<Group>(scatter, pattern, to);
  if (scatter.team == nullptr) return status;
  SymAddr dest;
  locate(state, to, len, &dest);  // `scatter.to` is this member's block of it
  const Status sent = put_between_syncs<Group>(scatter, note_call<Group>(scatter.team, pattern, root, len, dest, SymAddr{}));
  return sent == Status::Ok ? status : sent;
}

}  // namespace detail
}  // namespace symheap
