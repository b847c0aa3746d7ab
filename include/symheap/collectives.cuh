// Teams, their syncs, and the collectives that only move data.
//
// A collective syncs before it writes to another member, and again when its writes are complete.
// So calls may follow each other at once, and nothing is on its way to a member that has returned.
#pragma once

#include "operations.cuh"

namespace symheap {
namespace detail {

SYMHEAP_FN Reserved* reserved(const State* state) { return reinterpret_cast<Reserved*>(state->info.device_base); }

SYMHEAP_FN SymAddr symmetric_address_of(const State* state, const void* in_device_heap) {
  return SymAddr{Segment::Device, reinterpret_cast<u64>(in_device_heap) - state->info.device_base};
}

// Null unless this PE is in a team of that number.
SYMHEAP_FN TeamState* find_team(const State* state, int number) {
  if (static_cast<u32>(number) >= SYMHEAP_TEAMS) return nullptr;
  TeamState* team = &reserved(state)->teams[number];
  return team->size != 0 ? team : nullptr;
}

SYMHEAP_FN u32 size_of(const TeamState* team) { return static_cast<u32>(team->size); }
SYMHEAP_FN u32 rank_in(const TeamState* team) { return static_cast<u32>(team->rank); }

SYMHEAP_FN int pe_of(const TeamState* team, u32 member) {
  return static_cast<int>(team->start) + static_cast<int>(member) * static_cast<int>(team->stride);
}

// The member `distance` after this one, going round. `distance` is at most the team's size.
SYMHEAP_FN u32 ahead(const TeamState* team, u32 distance) {
  const u32 member = rank_in(team) + distance;
  return member < size_of(team) ? member : member - size_of(team);
}

SYMHEAP_FN int team_size(const State* state, int number) {
  const TeamState* team = find_team(state, number);
  return team != nullptr ? static_cast<int>(team->size) : -1;
}

SYMHEAP_FN int translate(const State* state, int from_number, int member, int to_number) {
  const TeamState *from = find_team(state, from_number), *to = find_team(state, to_number);
  if (from == nullptr || to == nullptr || static_cast<u32>(member) >= size_of(from)) return -1;
  const int distance = pe_of(from, member) - pe_of(to, 0), stride = static_cast<int>(to->stride);
  return distance % stride == 0 && static_cast<u32>(distance / stride) < size_of(to) ? distance / stride : -1;
}

// An announcement is, from the top: the epoch's low 3 bits, which are enough since no member gets two
// syncs ahead; whether the last sync found a mismatch; whether this one has so far; a call's digest.
constexpr u32 EPOCH_SHIFT = 61;
constexpr u64 MISMATCH = 1ull << 59, LAST_MISMATCH = MISMATCH << 1, DIGEST = MISMATCH - 1;
static_assert(3 + SYMHEAP_PE_BITS + SYMHEAP_OFFSET_BITS <= 59, "a call's first word must be no longer than its digest");

constexpr u64 PLAIN_SYNC = 0;

// Keeps what members must agree on, for `Signature` in cuda-device/src/link/signature.rs, and returns
// its digest. The factors are odd, so calls that differ in one word never have the same.
template <class Group> SYMHEAP_FN u64 note_call(TeamState* team, Pattern pattern, u32 detail, u64 len, SymAddr to, SymAddr from) {
  const u64 what = (static_cast<u64>(pattern) << SYMHEAP_PE_BITS | detail) << SYMHEAP_OFFSET_BITS | len;
  const u64 dest = pack(Kind{}, to, 0), source = pack(Kind{}, from, 0);
  if (Group::rank() == 0) team->call[0] = what, team->call[1] = dest, team->call[2] = source;
  return (what + dest * 0x9e3779b97f4a7c15 + source * 0xc2b2ae3d27d4eb4f) & DIGEST;
}

// Not `signal`, which waits for requests that could be overtaken: a sync orders none.
SYMHEAP_SLOW_FN Status announce(State* state, const TeamState* team, u32 round) {
  SYMHEAP_OWN_REGISTERS(announce);
  const Target flag = target_at(state, symmetric_address_of(state, &team->flags[round]), pe_of(team, ahead(team, 1u << round)));
  if (flag.mapped == nullptr) return send<true>(state, -1, {Entry{pack(Kind::SignalSet, flag.at, flag.pe), team->announcement}});
  store_release(reinterpret_cast<u64*>(flag.mapped), team->announcement);
  return Status::Ok;
}

SYMHEAP_SLOW_FN Status await_announcement(State* state, const TeamState* team, u32 round) {
  SYMHEAP_OWN_REGISTERS(await_announcement);
  const u64 *flag = &team->flags[round], epoch = team->epoch;
  // Acquire: pairs with the release in `announce`, or the proxy's signal.
  const auto has_come = [=] { return load_acquire(flag) >> EPOCH_SHIFT != (epoch - 1) % 8; };
  return wait(state, [=] { return waiting_for(Awaited::Sync, team, epoch); }, has_come);
}

// Takes up the mismatch in a round's announcement, to pass it on.
SYMHEAP_FN void compare_calls(TeamState* team, u32 round) {
  const u64 heard = load(&team->flags[round]), own = team->announcement;
  // A member that has gone on to the next sync has the verdict on this one.
  const bool is_ahead = (heard ^ own) >> EPOCH_SHIFT != 0;
  if ((is_ahead ? heard & LAST_MISMATCH : (heard & MISMATCH) | ((heard ^ own) & DIGEST)) != 0) team->announcement = own | MISMATCH;
}

// Dissemination: in each round, tell the member so far ahead and hear from the one so far behind.
// If any two members' calls differ, all learn of it, and so they stay in step.
SYMHEAP_SLOW_FN Status disseminate(State* state, TeamState* team, bool completing, u64 call) {
  SYMHEAP_OWN_REGISTERS(disseminate);
  if (call == PLAIN_SYNC) team->call[0] = team->call[1] = team->call[2] = 0;
  team->announcement = ++team->epoch << EPOCH_SHIFT | (team->announcement & MISMATCH) << 1 | call;
  if (completing && quiet(state) != Status::Ok) return Status::Aborted;
  SYMHEAP_NO_UNROLL
  for (u32 round = 0; 1u << round < size_of(team); ++round) {
    if (announce(state, team, round) != Status::Ok || await_announcement(state, team, round) != Status::Ok) return Status::Aborted;
    compare_calls(team, round);
  }
  note_learning<Thread>(state);
  return (team->announcement & MISMATCH) == 0 ? Status::Ok : Status::Mismatch;
}

// A word of another member's `call`, which it wrote before its announcement.
SYMHEAP_SLOW_FN u64 read_call(State* state, const u64* own_word, int pe) {
  SYMHEAP_OWN_REGISTERS(read_call);
  const Target theirs = target_at(state, symmetric_address_of(state, own_word), pe);
  if (theirs.mapped != nullptr) return load(reinterpret_cast<const u64*>(theirs.mapped));
  const u64 head = pack(Kind::GetBounced, theirs.at, pe);
  u64 word = 0;
  round_trip(state, &word, [=](u32 buffer) { return send_with_bounce(state, -1, buffer, {Entry{head, sizeof(u64) << 16 | buffer}}); });
  return word;
}

// Reports this member's call, and that of the next member whose call differs.
SYMHEAP_SLOW_FN void report_mismatch(State* state, const TeamState* team) {
  SYMHEAP_OWN_REGISTERS(report_mismatch);
  SYMHEAP_NO_UNROLL
  for (u32 distance = 1; distance < size_of(team); ++distance) {
    const int pe = pe_of(team, ahead(team, distance));
    const u64* own = team->call;
    const u64 what = read_call(state, own, pe), dest = read_call(state, own + 1, pe), source = read_call(state, own + 2, pe);
    if (aborted(state)) return;
    if (what == own[0] && dest == own[1] && source == own[2]) continue;
    report_with(state, Status::Mismatch, Call::Collective, pe, [=](FaultReport& fault) {
      for (int i = 0; i < 3; ++i) store(&fault.calls[0][i], own[i]);
      store(&fault.calls[1][0], what), store(&fault.calls[1][1], dest), store(&fault.calls[1][2], source);
    });
    return;
  }
}

// Follows a sync that found a mismatch. One more keeps each member's call in place until all have read it.
SYMHEAP_SLOW_FN Status explain_mismatch(State* state, TeamState* team) {
  SYMHEAP_OWN_REGISTERS(explain_mismatch);
  report_mismatch(state, team);
  // Any digest but PLAIN_SYNC leaves `team->call` alone.
  return disseminate(state, team, false, DIGEST) == Status::Aborted ? Status::Aborted : Status::Mismatch;
}

// Returns once every member has come; if `completing`, each with its operations complete.
template <class Group> SYMHEAP_FN Status sync_team(State* state, TeamState* team, bool completing, u64 call) {
  return by_leader<Group>([=] {
    const Status status = disseminate(state, team, completing, call);
    return status == Status::Mismatch ? explain_mismatch(state, team) : status;
  });
}

template <class Group> SYMHEAP_FN Status barrier(State* state, int number, bool completing) {
  TeamState* team = find_team(state, number);
  if (team == nullptr) return report(state, Status::NoSuchTeam, Call::Collective, number, nullptr, 0);
  return sync_team<Group>(state, team, completing, PLAIN_SYNC);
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

// If it fails, so does the next quiet.
template <class Group> SYMHEAP_SLOW_FN void start_last_put(Scatter& scatter) {
  SYMHEAP_OWN_REGISTERS(start_last_put<Group>);
  const u32 member = ahead(scatter.team, scatter.receivers--);
  move<Group>(scatter.state, Direction::Put, target_at(scatter.state, scatter.to, pe_of(scatter.team, member)), scatter.from + member * scatter.step, scatter.len, false);
}

template <class Group> SYMHEAP_FN void start_puts(Scatter& scatter) {
  SYMHEAP_NO_UNROLL
  while (scatter.receivers != 0) start_last_put<Group>(scatter);
}

// Checks the arguments, of which `scatter` has `from` and `len`. Leaves `scatter.team` null if no member has
// anything to do. The source may be wrong on one member only, so that one still syncs with the others.
SYMHEAP_SLOW_FN Status plan_spread(Scatter& scatter, int number, Pattern pattern, char* to, int root) {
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
  status = buffer_at(scatter.state, Call::Collective, scatter.from, from_len, number).status;
  if (status == Status::Ok) scatter.receivers = size_of(scatter.team) - in_place;
  return status;
}

// A member whose buffers are refused sends nothing, and still syncs with the others.
template <class Group> SYMHEAP_FN Status ask_about_spread(Scatter& scatter, Pattern pattern, const void* to) {
  if (!is_checked(scatter.state)) return Status::Ok;
  const u64 to_len = pattern == Pattern::Broadcast ? scatter.len : scatter.len * scatter.team->size;
  const u64 from_len = scatter.receivers == 0 ? 0 : pattern == Pattern::Exchange ? to_len : scatter.len;
  const Status status = ask<Group>(scatter.state, Topic::Collective, 0, to, to_len, scatter.from, from_len);
  if (status != Status::Ok) scatter.receivers = 0;
  return status;
}

template <class Group> SYMHEAP_SLOW_FN Status put_between_syncs(Scatter& scatter, u64 call) {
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
