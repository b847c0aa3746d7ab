// Reductions. Operands are always combined in the members' order, so a result depends on nothing else.
//
// A short one takes one meeting: each member puts its operands in every member's scratch, and all
// combine them. In a long one each member combines one slice, which no other reads or writes, and
// puts the result to all. It reads mapped members in place, and the others by way of its scratch.
#pragma once

#include "collectives.cuh"
#include "waits.cuh"

namespace symheap {
namespace detail {

// A reduction under way. Only `combine` knows its type. Lengths are in bytes.
struct Reducing {
  Sending sending;
  u64 call;  // its digest
  char* scratch;
  u32 part;        // each member's share of the scratch
  Place from, to;  // of the current round
  u32 len;         // of the current round; 0 before the first
  u64 rest;        // after the current round
  u32 longest;     // of the rounds
  bool is_short;
  bool shares;     // the other members get this one's results
  Status status;

  SYMHEAP_FN State* state() const { return sending.state; }
  SYMHEAP_FN TeamState* team() const { return sending.team; }

  // Null if the member's operands must come through the scratch.
  SYMHEAP_FN const char* in_place(u32 member) const { return is_short ? nullptr : address_on(state(), from, pe_of(team(), member)); }

  // A result for the host heap replaces member 0's operands, each of which its thread has read.
  SYMHEAP_FN bool stages_result() const { return to.segment != Segment::Device; }
  SYMHEAP_FN char* result() const { return stages_result() ? scratch : reinterpret_cast<char*>(state()->facts.device_base + to.offset); }
};

SYMHEAP_SLOW_FN const char* operands(const Reducing& it, u32 member) {
  SYMHEAP_OWN_REGISTERS(operands);
  const char* in_place = it.in_place(member);
  return in_place != nullptr ? in_place : it.scratch + member * it.part;
}

SYMHEAP_FN u64 whole_pieces(u64 len) { return (len + 15) / 16 * 16; }

// Checks the arguments, of which `it.sending` has `from` and `len`.
SYMHEAP_SLOW_FN Status check_reduction(Reducing& it, int number, void* to, u32 alignment, bool is_defined, bool scatter) {
  SYMHEAP_OWN_REGISTERS(check_reduction);
  const Sending& given = it.sending;
  const TeamState* team = it.sending.team = find_team(it.state(), number);
  Status status = Status::Ok;
  if (team == nullptr) status = Status::NoSuchTeam;
  else if (team->size > SYMHEAP_MOST_REDUCING) status = Status::TeamTooLarge;
  else if (!is_defined) status = Status::BadOperation;
  else if (given.len == 0) return Status::Ok;
  const u64 from_len = status == Status::Ok && scatter ? product(given.len, team->size) : given.len;
  if (status == Status::Ok && (scatter || to != given.from) && overlap(to, given.len, given.from, from_len)) status = Status::Overlap;
  if (status != Status::Ok) return report(it.state(), status, Call::Collective, number, to, given.len);
  status = find_operand(it.state(), number, to, given.len, alignment, &it.to);
  return status != Status::Ok ? status : find_operand(it.state(), number, given.from, from_len, alignment, &it.from);
}

SYMHEAP_SLOW_FN void plan_reduction(Reducing& it, int number, bool scatter) {
  SYMHEAP_OWN_REGISTERS(plan_reduction);
  const TeamState* team = it.team();
  const u64 len = it.rest = it.sending.len;
  it.longest = 1 << 30;
  it.scratch = reinterpret_cast<char*>(reserved(it.state())->scratch[number]);
  it.is_short = !scatter && !it.stages_result() && whole_pieces(len) * team->size <= SYMHEAP_SCRATCH_BYTES / 2;
  it.shares = !scatter;
  if (it.is_short) {
    // The halves alternate, so a member that is a call ahead does not write over what is being read.
    it.scratch += team->epoch % 2 * (SYMHEAP_SCRATCH_BYTES / 2);
    it.part = static_cast<u32>(whole_pieces(len));
    it.sending.to = place_of(it.state(), it.scratch + team->rank * it.part);
    it.sending.receivers = size_of(team);
    return;
  }
  if (scatter) {
    it.from.offset += len * team->rank;
  } else {
    const u64 slice = whole_pieces((len - 1) / team->size + 1), start = least(slice * team->rank, len);
    it.from.offset += start, it.to.offset += start;
    it.rest = least(slice, len - start);
  }
  it.part = static_cast<u32>(SYMHEAP_MOST_REDUCING) / size_of(team) * 16;
  if (it.stages_result()) it.longest = it.part;
  SYMHEAP_NO_UNROLL
  for (u32 member = 0; member < size_of(it.team()); ++member) {
    if (operands(it, member) == it.scratch + member * it.part) it.longest = it.part;
  }
}

// Starts to get a member's operands, unless they can be read in place. If it fails, so does the next quiet.
SYMHEAP_SLOW_FN bool request_operands(const Reducing& it, u32 member) {
  SYMHEAP_OWN_REGISTERS(request_operands);
  if (it.in_place(member) != nullptr) return false;
  delegate(it.state(), Direction::Get, pe_of(it.team(), member), it.from, place_of(it.state(), it.scratch + member * it.part), it.len, false);
  return true;
}

// Starts the puts of a long reduction's last result.
template <class Group> SYMHEAP_FN void deliver(Reducing& it) {
  if (it.shares) {
    it.sending = Sending{it.state(), it.team(), size_of(it.team()) - !it.stages_result(), it.to, it.result(), 0, it.len};
    start_puts<Group>(it.sending);
  } else if (it.stages_result() && Group::rank() == 0) {
    delegate(it.state(), Direction::Put, pe_of(it.team(), rank_in(it.team())), it.to, place_of(it.state(), it.scratch), it.len, false);
  }
}

// Gets the next round's operands ready for `combine`. Returns false at the end.
template <class Group> SYMHEAP_SLOW_FN bool next_round(Reducing& it) {
  SYMHEAP_OWN_REGISTERS(next_round<Group>);
  const auto met = [&](bool completing, u64 call) { return (it.status = meet<Group>(it.state(), it.team(), completing, call)) == Status::Ok; };
  const auto completed = [&] { return (it.status = by_leader<Group>([&] { return quiet(it.state()); })) == Status::Ok; };
  Group::sync();
  if (it.len == 0) {
    start_puts<Group>(it.sending);
    if (!met(it.is_short, it.call)) return false;
  } else {
    if (it.is_short) return false;
    deliver<Group>(it);
    if (it.stages_result() && !completed()) return false;
  }
  if (it.rest == 0) {
    met(true, JUST_MEETING);
    return false;
  }
  it.from.offset += it.len, it.to.offset += it.len;
  it.len = static_cast<u32>(least(it.rest, it.longest));
  it.rest -= it.len;
  if (it.is_short) return true;
  bool requested = false;
  SYMHEAP_NO_UNROLL
  for (u32 member = Group::rank(); member < size_of(it.team()); member += Group::size()) requested |= request_operands(it, member);
  return !Group::any(requested) || completed();
}

// Integers wrap, and a NaN on either side wins, as in the host's reductions.
template <Reduction op, class T> SYMHEAP_FN T combined(T a, T b) {
  if constexpr (__is_class(T)) return T(combined<op>(static_cast<float>(a), static_cast<float>(b)));
  else if constexpr (op == Reduction::Min) return b < a || b != b ? b : a;
  else if constexpr (op == Reduction::Max) return b > a || b != b ? b : a;
  else if constexpr (!is_integer<T>()) return op == Reduction::Sum ? a + b : a * b;
  else if constexpr (op == Reduction::Sum) return static_cast<T>(static_cast<u64>(a) + static_cast<u64>(b));
  else if constexpr (op == Reduction::Product) return static_cast<T>(static_cast<u64>(a) * static_cast<u64>(b));
  else return static_cast<T>(op == Reduction::And ? a & b : op == Reduction::Or ? a | b : a ^ b);
}

template <class T, int N> struct SYMHEAP_MAY_ALIAS alignas(N == 1 ? alignof(T) : N * sizeof(T)) Packet {
  T elements[N];

  template <Reduction op> SYMHEAP_FN void absorb(const Packet& other) {
    for (int i = 0; i < N; ++i) elements[i] = combined<op>(elements[i], other.elements[i]);
  }

  SYMHEAP_FN void absorb(Reduction op, Packet other) {
    if (op == Reduction::Sum) absorb<Reduction::Sum>(other);
    else if (op == Reduction::Product) absorb<Reduction::Product>(other);
    else if (op == Reduction::Min) absorb<Reduction::Min>(other);
    else if (op == Reduction::Max) absorb<Reduction::Max>(other);
    else if constexpr (is_integer<T>()) {
      if (op == Reduction::And) absorb<Reduction::And>(other);
      else if (op == Reduction::Or) absorb<Reduction::Or>(other);
      else absorb<Reduction::Xor>(other);
    }
  }
};

template <class P> SYMHEAP_FN void combine_packets(const Reducing& it, Reduction op, u32 first, u32 end, u32 threads) {
  SYMHEAP_NO_UNROLL
  for (u32 i = first; i < end; i += threads) {
    P all = reinterpret_cast<const P*>(operands(it, 0))[i];
    SYMHEAP_NO_UNROLL
    for (u32 member = 1; member < size_of(it.team()); ++member) all.absorb(op, reinterpret_cast<const P*>(operands(it, member))[i]);
    reinterpret_cast<P*>(it.result())[i] = all;
  }
}

// One thread's share of a round.
template <class T> SYMHEAP_SLOW_FN void combine(const Reducing& it, Reduction op, u32 thread, u32 threads) {
  SYMHEAP_OWN_REGISTERS(combine<T>);
  constexpr int N = sizeof(T) == 1 ? 4 : 16 / sizeof(T);  // bytes take a register each
  const u32 packets = (past_boundary(it.result()) | it.from.offset % 16) == 0 ? it.len / (N * sizeof(T)) : 0;
  compiler_barrier();  // the packets alias the caller's own types
  combine_packets<Packet<T, N>>(it, op, thread, packets, threads);
  combine_packets<Packet<T, 1>>(it, op, packets * N + thread, it.len / sizeof(T), threads);
  compiler_barrier();
}

template <class T> SYMHEAP_FN Number number_of() {
  // The two 16-bit formats have different bits for 1.
  if constexpr (__is_class(T)) return bit_cast<unsigned short>(T(1.0f)) == 0x3f80 ? Number::BF16 : Number::F16;
  else if constexpr (!is_integer<T>()) return sizeof(T) == 4 ? Number::F32 : sizeof(T) == 8 ? Number::F64 : Number::LongDouble;
  else return static_cast<Number>(static_cast<u32>(is_signed<T>() ? Number::I8 : Number::U8) + (sizeof(T) >= 8 ? 3 : sizeof(T) / 2));
}

// `combine_round(it)` is the only part that knows the type.
template <class Group, class Combine>
SYMHEAP_FN Status reduce_bytes(State* state, int team, void* to, const void* from, u64 len, u32 alignment, Number number,
                               Reduction op, bool is_defined, bool scatter, Combine combine_round) {
  Reducing it{};
  it.sending = Sending{state, nullptr, 0, Place{}, static_cast<const char*>(from), 0, len};
  Status status = check_reduction(it, team, to, alignment, is_defined, scatter);
  if (status != Status::Ok || len == 0) return status;
  const u32 detail = static_cast<u32>(number) << 8 | static_cast<u32>(op);
  it.call = note_call<Group>(it.team(), scatter ? Pattern::ReduceScatter : Pattern::Reduce, detail, len, it.to, it.from);
  status = ask<Group>(state, Topic::Collective, 0, to, len, from, scatter ? len * it.team()->size : len);
  if (status != Status::Ok) return status;
  plan_reduction(it, team, scatter);
  SYMHEAP_NO_UNROLL
  while (next_round<Group>(it)) combine_round(it);
  return it.status;
}

template <class Group, class T>
SYMHEAP_FN Status reduce(State* state, int team, T* to, const T* from, u64 count, Reduction op, bool scatter) {
  static_assert(!__is_class(T) || sizeof(T) == 2, "a reduction takes numbers, or 16-bit classes that convert to and from float");
  const bool is_defined = static_cast<u32>(op) <= static_cast<u32>(is_integer<T>() ? Reduction::Xor : Reduction::Max);
  return reduce_bytes<Group>(state, team, to, from, bytes_of<T>(count), alignof(T), number_of<T>(), op, is_defined, scatter,
                             [op](const Reducing& it) { combine<T>(it, op, Group::rank(), Group::size()); });
}

}  // namespace detail
}  // namespace symheap
