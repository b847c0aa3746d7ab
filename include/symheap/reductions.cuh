// Reductions. Operands are always combined in the members' order, so a result depends on nothing else.
//
// A short one takes one sync: each member puts its operands in every member's scratch, and all
// combine them. In a long one each member combines one slice, which no other reads or writes, and
// puts the result to all. It reads mapped members in place, and the others by way of its scratch.
#pragma once

#include "arithmetic.cuh"
#include "collectives.cuh"
#include "ordering.cuh"
#include "waits.cuh"

namespace symheap {
namespace detail {

// A reduction under way. Only `combine` knows its type. Lengths are in bytes.
struct ReduceState {
  Scatter puts;
  u64 call;  // its digest
  char* scratch;
  u32 part;        // each member's share of the scratch
  SymAddr from, to;  // of the current round
  u32 len;         // of the current round; 0 before the first
  u64 rest;        // after the current round
  u32 longest;     // of the rounds
  bool is_short;
  bool shares;     // the other members get this one's results
  Status status;

  SYMHEAP_FN State* state() const { return puts.state; }
  SYMHEAP_FN TeamState* team() const { return puts.team; }

  // Null if the member's operands must come through the scratch.
  SYMHEAP_FN const char* in_place(u32 member) const { return is_short ? nullptr : address_on(state(), from, pe_of(team(), member)); }

  // A result for the host heap replaces member 0's operands, each of which its thread has read.
  SYMHEAP_FN bool stages_result() const { return to.segment != Segment::Device; }
  SYMHEAP_FN char* result() const { return stages_result() ? scratch : reinterpret_cast<char*>(state()->info.device_base + to.offset); }
};

SYMHEAP_CALLED_FN const char* operands(const ReduceState& reduction, u32 member) {
  SYMHEAP_OWN_REGISTERS(operands);
  const char* in_place = reduction.in_place(member);
  return in_place != nullptr ? in_place : reduction.scratch + member * reduction.part;
}

SYMHEAP_FN u64 whole_pieces(u64 len) { return (len + 15) / 16 * 16; }

// Checks the arguments, of which `reduction.puts` has `from` and `len`.
SYMHEAP_CALLED_FN Status check_reduction(ReduceState& reduction, int number, void* to, u32 alignment, bool is_defined, bool scatter) {
  SYMHEAP_OWN_REGISTERS(check_reduction);
  const Scatter& given = reduction.puts;
  const TeamState* team = reduction.puts.team = find_team(reduction.state(), number);
  Status status = Status::Ok;
  if (team == nullptr) status = Status::NoSuchTeam;
  else if (team->size > SYMHEAP_MOST_REDUCING) status = Status::TeamTooLarge;
  else if (!is_defined) status = Status::BadOperation;
  else if (given.len == 0) return Status::Ok;
  const u64 from_len = status == Status::Ok && scatter ? product(given.len, team->size) : given.len;
  if (status == Status::Ok && (scatter || to != given.from) && overlap(to, given.len, given.from, from_len)) status = Status::Overlap;
  if (status != Status::Ok) return report(reduction.state(), status, Call::Collective, number, to, given.len);
  status = find_operand(reduction.state(), number, to, given.len, alignment, &reduction.to);
  return status != Status::Ok ? status : find_operand(reduction.state(), number, given.from, from_len, alignment, &reduction.from);
}

SYMHEAP_CALLED_FN void plan_reduction(ReduceState& reduction, int number, bool scatter) {
  SYMHEAP_OWN_REGISTERS(plan_reduction);
  const TeamState* team = reduction.team();
  const u64 len = reduction.rest = reduction.puts.len;
  reduction.longest = 1 << 30;
  reduction.scratch = reinterpret_cast<char*>(reserved(reduction.state())->scratch[number]);
  reduction.is_short = !scatter && !reduction.stages_result() && whole_pieces(len) * team->size <= SYMHEAP_SCRATCH_BYTES / 2;
  reduction.shares = !scatter;
  if (reduction.is_short) {
    // The halves alternate, so a member that is a call ahead does not write over what is being read.
    reduction.scratch += team->epoch % 2 * (SYMHEAP_SCRATCH_BYTES / 2);
    reduction.part = static_cast<u32>(whole_pieces(len));
    reduction.puts.to = symmetric_address_of(reduction.state(), reduction.scratch + team->rank * reduction.part);
    reduction.puts.receivers = size_of(team);
    return;
  }
  if (scatter) {
    reduction.from.offset += len * team->rank;
  } else {
    const u64 slice = whole_pieces((len - 1) / team->size + 1), start = least(slice * team->rank, len);
    reduction.from.offset += start, reduction.to.offset += start;
    reduction.rest = least(slice, len - start);
  }
  reduction.part = static_cast<u32>(SYMHEAP_MOST_REDUCING) / size_of(team) * 16;
  if (reduction.stages_result()) reduction.longest = reduction.part;
  SYMHEAP_NO_UNROLL
  for (u32 member = 0; member < size_of(reduction.team()); ++member) {
    if (operands(reduction, member) == reduction.scratch + member * reduction.part) reduction.longest = reduction.part;
  }
}

// Has the proxy start a transfer between the scratch and a member. If it fails, so does the next quiet.
SYMHEAP_CALLED_FN void delegate(const ReduceState& reduction, Direction direction, u32 member, SymAddr remote, const char* scratch) {
  SYMHEAP_OWN_REGISTERS(delegate);
  State* state = reduction.state();
  TransferPlan<Thread> plan{{}, state, Transfer{direction, own_address(state, remote), scratch, reduction.len, pe_of(reduction.team(), member), false}, {}, 0};
  run_steps<Step::Move>(state, Step::Move, plan);
}

SYMHEAP_CALLED_FN Status quiet_by_call(State* state) {
  SYMHEAP_OWN_REGISTERS(quiet_by_call);
  return quiet(state);
}

// Starts to get a member's operands, unless they can be read in place.
SYMHEAP_FN bool request_operands(const ReduceState& reduction, u32 member) {
  if (reduction.in_place(member) != nullptr) return false;
  delegate(reduction, Direction::Get, member, reduction.from, reduction.scratch + member * reduction.part);
  return true;
}

// Starts the puts of a long reduction's last result.
template <class Group> SYMHEAP_FN void deliver(ReduceState& reduction) {
  if (reduction.shares) {
    reduction.puts = Scatter{reduction.state(), reduction.team(), size_of(reduction.team()) - !reduction.stages_result(), reduction.to, reduction.result(), 0, reduction.len};
    start_puts<Group>(reduction.puts);
  } else if (reduction.stages_result() && Group::rank() == 0) {
    delegate(reduction, Direction::Put, rank_in(reduction.team()), reduction.to, reduction.scratch);
  }
}

// Gets the next round's operands ready for `combine`. Returns false at the end.
template <class Group> SYMHEAP_CALLED_FN bool next_round(ReduceState& reduction) {
  SYMHEAP_OWN_REGISTERS(next_round<Group>);
  const auto synced = [&](bool completing, u64 call) { return (reduction.status = sync_team<Group>(reduction.state(), reduction.team(), completing, call)) == Status::Ok; };
  const auto completed = [&] { return (reduction.status = by_leader<Group>([&] { return quiet_by_call(reduction.state()); })) == Status::Ok; };
  Group::sync();
  if (reduction.len == 0) {
    start_puts<Group>(reduction.puts);
    if (!synced(reduction.is_short, reduction.call)) return false;
  } else {
    if (reduction.is_short) return false;
    deliver<Group>(reduction);
    if (reduction.stages_result() && !completed()) return false;
  }
  if (reduction.rest == 0) {
    synced(true, PLAIN_SYNC);
    return false;
  }
  reduction.from.offset += reduction.len, reduction.to.offset += reduction.len;
  reduction.len = static_cast<u32>(least(reduction.rest, reduction.longest));
  reduction.rest -= reduction.len;
  if (reduction.is_short) return true;
  bool requested = false;
  SYMHEAP_NO_UNROLL
  for (u32 member = Group::rank(); member < size_of(reduction.team()); member += Group::size()) requested |= request_operands(reduction, member);
  return !Group::any(requested) || completed();
}

template <class T, int Width> struct SYMHEAP_MAY_ALIAS alignas(Width == 1 ? alignof(T) : Width * sizeof(T)) Packet {
  T elements[Width];

  SYMHEAP_FN void absorb(Reduction op, Packet other) {
    with_known<T>(op, [&](auto known) {
      for (int i = 0; i < Width; ++i) elements[i] = combined<decltype(known)::value>(elements[i], other.elements[i]);
    });
  }
};

template <class P> SYMHEAP_FN void combine_packets(const ReduceState& reduction, Reduction op, u32 first, u32 end, u32 threads) {
  SYMHEAP_NO_UNROLL
  for (u32 i = first; i < end; i += threads) {
    P all = reinterpret_cast<const P*>(operands(reduction, 0))[i];
    SYMHEAP_NO_UNROLL
    for (u32 member = 1; member < size_of(reduction.team()); ++member) all.absorb(op, reinterpret_cast<const P*>(operands(reduction, member))[i]);
    reinterpret_cast<P*>(reduction.result())[i] = all;
  }
}

// One thread's share of a round.
template <class T> SYMHEAP_CALLED_FN void combine(const ReduceState& reduction, Reduction op, u32 thread, u32 threads) {
  SYMHEAP_OWN_REGISTERS(combine<T>);
  constexpr int Width = sizeof(T) == 1 ? 4 : 16 / sizeof(T);  // bytes take a register each
  const u32 packets = (past_boundary(reduction.result()) | reduction.from.offset % 16) == 0 ? reduction.len / (Width * sizeof(T)) : 0;
  compiler_barrier();  // the packets alias the caller's own types
  combine_packets<Packet<T, Width>>(reduction, op, thread, packets, threads);
  combine_packets<Packet<T, 1>>(reduction, op, packets * Width + thread, reduction.len / sizeof(T), threads);
  compiler_barrier();
}

template <class T> SYMHEAP_FN DataType data_type_of() {
  // The two 16-bit formats have different bits for 1.
  if constexpr (__is_class(T)) return bit_cast<unsigned short>(T(1.0f)) == 0x3f80 ? DataType::BF16 : DataType::F16;
  else if constexpr (!is_integer<T>()) return sizeof(T) == 4 ? DataType::F32 : sizeof(T) == 8 ? DataType::F64 : DataType::LongDouble;
  else return static_cast<DataType>(static_cast<u32>(is_signed<T>() ? DataType::I8 : DataType::U8) + (sizeof(T) >= 8 ? 3 : sizeof(T) / 2));
}

// `combine_round(reduction)` is the only part that knows the type.
template <class Group, class Combine>
SYMHEAP_FN Status reduce_bytes(State* state, int team, void* to, const void* from, u64 len, u32 alignment, DataType type,
                               Reduction op, bool is_defined, bool scatter, Combine combine_round) {
  ReduceState reduction{};
  reduction.puts = Scatter{state, nullptr, 0, SymAddr{}, static_cast<const char*>(from), 0, len};
  Status status = check_reduction(reduction, team, to, alignment, is_defined, scatter);
  if (status != Status::Ok || len == 0) return status;
  const u32 detail = static_cast<u32>(type) << 8 | static_cast<u32>(op);
  reduction.call = note_call<Group>(reduction.team(), scatter ? Pattern::ReduceScatter : Pattern::Reduce, detail, len, reduction.to, reduction.from);
  status = ask<Group>(state, to, len, from, scatter ? len * reduction.team()->size : len);
  if (status != Status::Ok) return status;
  plan_reduction(reduction, team, scatter);
  SYMHEAP_NO_UNROLL
  while (next_round<Group>(reduction)) combine_round(reduction);
  return reduction.status;
}

template <class Group, class T>
SYMHEAP_FN Status reduce(State* state, int team, T* to, const T* from, u64 count, Reduction op, bool scatter) {
  static_assert(!__is_class(T) || sizeof(T) == 2, "a reduction takes numbers, or 16-bit classes that convert to and from float");
  const bool is_defined = static_cast<u32>(op) <= static_cast<u32>(is_integer<T>() ? Reduction::Xor : Reduction::Max);
  return reduce_bytes<Group>(state, team, to, from, bytes_of<T>(count), alignof(T), data_type_of<T>(), op, is_defined, scatter,
                             [op](const ReduceState& reduction) { combine<T>(reduction, op, Group::rank(), Group::size()); });
}

}  // namespace detail
}  // namespace symheap
