// Teams, and their syncs.
#pragma once

#include "address.cuh"

namespace symheap {
namespace detail {

SYMHEAP_FN Reserved* reserved(const State* state) { return reinterpret_cast<Reserved*>(state->info.device_base); }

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

// The member that hears from this one in a round, and the word in which it does.
SYMHEAP_FN int listener(const TeamState* team, u32 round) { return pe_of(team, ahead(team, 1u << round)); }
SYMHEAP_FN SymAddr flag_of(const State* state, const TeamState* team, u32 round) { return symmetric_address_of(state, &team->flags[round]); }

// A request that is ready but for its bounce buffer. The team keeps it, which spares registers.
struct TeamPlan : Plan {
  TeamState* team;

  // The announcement, to the word that `team->head` names.
  SYMHEAP_FN RequestShape signal_shape() const { return RequestShape{1, Needs::Nothing, true, -1}; }
  SYMHEAP_FN Entry signal(u32) const { return Entry{team->head, team->announcement}; }

  // A get of that word, which then takes the head's place.
  SYMHEAP_FN RequestShape shape() const { return RequestShape{1, Needs::Reply, true, -1}; }
  SYMHEAP_FN Entry compose(u64, u32, u32 buffer) const { return Entry{team->head, bounced_bytes(8) | buffer}; }
  SYMHEAP_FN void read(u64, const char* data) const { team->head = first_word(data); }
};

// Takes up the mismatch in what another member has announced, to pass it on.
SYMHEAP_FN u64 with_verdict(u64 own, u64 heard) {
  // A member that has gone on to the next sync has the verdict on this one.
  const bool is_ahead = (heard ^ own) >> EPOCH_SHIFT != 0;
  return (is_ahead ? heard & LAST_MISMATCH : (heard & MISMATCH) | ((heard ^ own) & DIGEST)) != 0 ? own | MISMATCH : own;
}

// Dissemination: in each round, tell the member so far ahead and hear from the one so far behind.
// If any two members' calls differ, all learn of it, and so they stay in step.
SYMHEAP_FN Status disseminate(State* state, TeamState* team, bool completing, u64 call) {
  if (call == PLAIN_SYNC) team->call[0] = team->call[1] = team->call[2] = 0;
  team->announcement = ++team->epoch << EPOCH_SHIFT | (team->announcement & MISMATCH) << 1 | call;
  if (completing) fence_full();
  SYMHEAP_NO_UNROLL
  for (u32 round = 0;; ++round) {
    state = here(state), team = here(team);
    const bool is_over = 1u << round >= size_of(team);
    const u64 base = is_over ? 0 : mapped_base(state, listener(team, round));
    const bool completes = completing && round == 0 && outstanding(state, &state->ring_tail);
    const u32 steps = step_if(completes, Step::Complete) | (is_over ? step_if(is_checked(state), Step::Learn) : step_if(base == 0, Step::Signal));
    if (SYMHEAP_RARELY(steps != 0)) {
      if (!is_over) team->head = pack(Kind::SignalSet, flag_of(state, team, round), listener(team, round));
      TeamPlan plan{{}, team};
      if (run_steps<Step::Complete | Step::Signal | Step::Learn>(state, steps, plan) != Status::Ok) return Status::Aborted;
    }
    round = here(round);
    if (1u << round >= size_of(team)) return (team->announcement & MISMATCH) == 0 ? Status::Ok : Status::Mismatch;
    // Not `signal`, which waits for requests that could be overtaken: a sync orders none.
    char* theirs = mapped_address(state, flag_of(state, team, round), listener(team, round));
    if (theirs != nullptr) store_release(reinterpret_cast<u64*>(theirs), team->announcement);
    const u32 last_epoch = static_cast<u32>(team->epoch - 1) % 8;
    const auto has_come = [=] { return static_cast<u32>(load(&team->flags[here(round)]) >> EPOCH_SHIFT) != last_epoch; };
    if (wait(state, [=] { return waiting_in_sync(team, team->epoch); }, has_come) != Status::Ok) return Status::Aborted;
    // Acquire: pairs with the release above, or the proxy's signal.
    team->announcement = with_verdict(team->announcement, load_acquire(&team->flags[here(round)]));
  }
}

// Reports this member's call, and that of the next member whose call differs. Each wrote its call
// before its announcement.
SYMHEAP_FN void report_mismatch(State* state, TeamState* team) {
  u32 next = 3;  // word `next % 3` of the member `next / 3` after this one
  const auto pe = [&] { return pe_of(team, ahead(team, here(next) / 3)); };
  SYMHEAP_NO_UNROLL
  for (;; ++next) {
    if (next / 3 == size_of(team)) return;
    const SymAddr word = symmetric_address_of(state, &team->call[next % 3]);
    const char* mapped = mapped_address(state, word, pe());
    team->head = mapped != nullptr ? first_word(mapped) : pack(Kind::GetBounced, word, pe());
    TeamPlan plan{{}, team};
    if (mapped == nullptr && run_steps<Step::Move>(state, Step::Move, plan) != Status::Ok) return;
    u64 *own = team->call, *other = team->other_call;
    other[here(next) % 3] = team->head;
    if (here(next) % 3 == 2 && ((own[0] ^ other[0]) | (own[1] ^ other[1]) | (own[2] ^ other[2])) != 0) break;
  }
  report_with(state, Status::Mismatch, Call::Collective, pe(), [=](FaultReport& fault) {
    SYMHEAP_NO_UNROLL
    for (int i = 0; i < 3; ++i) store(&fault.calls[0][i], team->call[i]), store(&fault.calls[1][i], team->other_call[i]);
  });
}

// Returns once every member has come; if `completing`, each with its operations complete.
SYMHEAP_COLD_FN Status sync_members(State* state, TeamState* team, bool completing, u64 call) {
  SYMHEAP_NO_UNROLL
  for (bool is_explained = false;; is_explained = true) {
    // After a mismatch, one more sync keeps each member's call in place until all have read it.
    // Any digest but PLAIN_SYNC leaves `team->call` alone.
    const Status status = disseminate(state, team, completing && !is_explained, is_explained ? DIGEST : call);
    if (is_explained) return status == Status::Aborted ? status : Status::Mismatch;
    if (!SYMHEAP_RARELY(status == Status::Mismatch)) return status;
    report_mismatch(state, team);
  }
}

template <class Group> SYMHEAP_FN Status barrier(State* state, int number, bool completing) {
  return by_leader<Group>([=] {
    TeamState* team = find_team(state, number);
    if (team == nullptr) return report(state, Status::NoSuchTeam, Call::Collective, number, nullptr, 0);
    return sync_members(state, team, completing, PLAIN_SYNC);
  });
}

}  // namespace detail
}  // namespace symheap
