// The byte-level operations: loads and stores for a mapped target, requests for any other.
#pragma once

#include "check.cuh"
#include "copy.cuh"

namespace symheap {
namespace detail {

enum class Direction { Put, Get };

// What is left of a transfer through bounce buffers.
struct BounceTransfer {
  State* state;
  Direction direction;
  int pe;
  SymAddr remote;
  char* local;
  u64 len;
};

// Sends the request for the next `len` bytes. A get's data is in `buffer` when this returns.
SYMHEAP_SLOW_FN Status request_bounce(const BounceTransfer& transfer, u32 buffer, u32 len) {
  SYMHEAP_OWN_REGISTERS(request_bounce);
  const u64 head = pack(transfer.direction == Direction::Put ? Kind::PutBounced : Kind::GetBounced, transfer.remote, transfer.pe);
  const Status sent = send_with_bounce(transfer.state, transfer.pe, buffer, {Entry{head, len << 16 | buffer}});
  return sent == Status::Ok && transfer.direction == Direction::Get ? await_bounce(transfer.state, buffer) : sent;
}

// Moves data that the proxy cannot reach, a bounce buffer at a time.
template <class Group> SYMHEAP_SLOW_FN Status bounce(BounceTransfer& transfer) {
  SYMHEAP_OWN_REGISTERS(bounce<Group>);
  // Parts end on the boundaries of the other PE's words, so that no word is torn.
  const auto part = [&] { return static_cast<u32>(transfer.len <= SYMHEAP_BOUNCE_BYTES ? transfer.len : SYMHEAP_BOUNCE_BYTES - transfer.remote.offset % 8); };
  Group::sync();  // a leader must not hold a bounce buffer while its group still waits for one elsewhere
  SYMHEAP_NO_UNROLL
  while (transfer.len != 0) {
    const u32 buffer = Group::from_leader(Group::rank() == 0 ? claim_bounce(transfer.state) : 0);
    if (buffer == SYMHEAP_NO_BOUNCE) return Status::Aborted;
    if (transfer.direction == Direction::Put) copy<Group>(bounce_data(transfer.state, buffer), transfer.local, part());
    if (by_leader<Group>([&] { return request_bounce(transfer, buffer, part()); }) != Status::Ok) return Status::Aborted;
    if (transfer.direction == Direction::Get) copy<Group>(transfer.local, bounce_data(transfer.state, buffer), part());
    Group::sync();
    if (Group::rank() == 0) release_bounce(transfer.state, buffer);
    const u32 moved = part();
    transfer.remote.offset += moved, transfer.local += moved, transfer.len -= moved;
  }
  return Status::Ok;
}

// Has the proxy move data between two symmetric addresses.
SYMHEAP_SLOW_FN Status delegate(State* state, Direction direction, int pe, SymAddr remote, SymAddr local, u64 len, bool blocking) {
  SYMHEAP_OWN_REGISTERS(delegate);
  const Entry first{pack(direction == Direction::Put ? Kind::Put : Kind::Get, remote, pe), len};
  const u64 head = pack(Kind::Put, local, 0);
  if (!blocking) return send<true>(state, pe, {first, Entry{head, SYMHEAP_NO_BOUNCE}});
  return round_trip(state, nullptr, [=](u32 buffer) {
    return send_with_bounce(state, pe, buffer, {first, Entry{head, buffer}});
  });
}

// This PE's side of a transfer.
struct Buffer {
  Status status;
  char* address;
  bool symmetric;
  SymAddr at;  // if it is

  SYMHEAP_FN bool addressable() const { return !symmetric || at.segment == Segment::Device; }
};

SYMHEAP_FN Call call_of(Direction direction) { return direction == Direction::Put ? Call::Put : Call::Get; }

SYMHEAP_FN Buffer buffer_at(State* state, Call call, const void* address, u64 len, int pe) {
  SymAddr at;
  const Status located = locate(state, address, len, &at, 0);
  const Status status = located == Status::OutOfRange ? report(state, located, call, pe, address, len) : Status::Ok;
  return Buffer{status, static_cast<char*>(const_cast<void*>(address)), located == Status::Ok, at};
}

template <class Group> SYMHEAP_FN void copy_mapped(Direction direction, char* mapped, char* local, u64 len) {
  const bool putting = direction == Direction::Put;
  Group::sync();
  copy<Group>(putting ? mapped : local, putting ? local : mapped, len, putting ? Whole::To : Whole::From);
  Group::sync();
}

template <class Group>
SYMHEAP_FN Status move(State* state, Direction direction, Target target, const void* local, u64 len, bool blocking) {
  const Buffer buffer = buffer_at(state, call_of(direction), local, len, target.pe);
  if (buffer.status != Status::Ok) return buffer.status;
  if (target.mapped != nullptr && buffer.addressable()) {
    copy_mapped<Group>(direction, target.mapped, buffer.address, len);
    return Status::Ok;
  }
  // A short blocking put is done sooner through a bounce buffer than by waiting for the proxy to read it.
  const bool short_put = direction == Direction::Put && blocking && len <= 32 * Group::size();
  if (!buffer.symmetric || (buffer.addressable() && short_put)) {
    BounceTransfer bounced{state, direction, target.pe, target.at, buffer.address, len};
    return bounce<Group>(bounced);
  }
  return by_leader<Group>([=] { return delegate(state, direction, target.pe, target.at, buffer.at, len, blocking); });
}

template <class Group>
SYMHEAP_SLOW_FN Status request_transfer(State* state, Direction direction, const void* remote, const void* local, u64 len, int pe,
                                        bool blocking) {
  SYMHEAP_OWN_REGISTERS(request_transfer<Group>);
  const Target target = resolve(state, call_of(direction), remote, len, 1, pe);
  if (target.status != Status::Ok || len == 0) return target.status;
  const Topic topic = direction == Direction::Get ? Topic::Get : blocking ? Topic::Put : Topic::PutLater;
  Status status = ask<Group>(state, topic, pe, remote, len, local, len);
  if (status == Status::Ok) status = move<Group>(state, direction, target, local, len, blocking);
  if (direction == Direction::Get) note_learning<Group>(state);
  return status;
}

template <class Group>
SYMHEAP_FN Status transfer(State* state, Direction direction, const void* remote, const void* local, u64 len, int pe,
                           bool blocking) {
  char* mapped = mapped_address(state, remote, len, 1, pe);
  const PeInfo& info = state->info;
  const u64 address = reinterpret_cast<u64>(local), offset = address - info.device_base;
  const bool is_addressable = offset < info.device_len ? len <= info.device_len - offset : address - info.host_base >= info.host_len;
  if (mapped == nullptr || !is_addressable) return request_transfer<Group>(state, direction, remote, local, len, pe, blocking);
  copy_mapped<Group>(direction, mapped, static_cast<char*>(const_cast<void*>(local)), len);
  return Status::Ok;
}

// What a request for a word brings back: zero unless the status is Ok.
struct Reply {
  Status status;
  u64 value;
};

SYMHEAP_SLOW_FN Reply request_word(State* state, Call call, const void* remote, u32 len, int pe) {
  SYMHEAP_OWN_REGISTERS(request_word);
  const Target target = resolve(state, call, remote, len, len, pe);
  Reply reply{target.status, 0};
  if (reply.status == Status::Ok && call == Call::Get) reply.status = ask<Thread>(state, Topic::Get, pe, remote, len);
  if (reply.status != Status::Ok) return reply;
  const u64 head = pack(Kind::GetBounced, target.at, pe);
  reply.status = round_trip(state, &reply.value, [=](u32 buffer) { return send_with_bounce(state, pe, buffer, {Entry{head, len << 16 | buffer}}); });
  if (call == Call::Get) note_learning<Thread>(state);
  return reply;
}

template <class W> SYMHEAP_FN Status get_word(State* state, const void* remote, int pe, W* value) {
  const char* mapped = mapped_address(state, remote, sizeof(W), sizeof(W), pe);
  // Acquire: as for a fetching atomic.
  const Reply reply = mapped != nullptr ? Reply{Status::Ok, load_acquire(reinterpret_cast<const W*>(mapped))}
                                        : request_word(state, Call::Get, remote, sizeof(W), pe);
  *value = static_cast<W>(reply.value);
  return reply.status;
}

// A store could overtake the requests that went to the same PE through the ring.
SYMHEAP_FN Status settle_mixed_routes(State* state) {
  return outstanding(state, &state->ring_mixed) ? complete_requests(state) : Status::Ok;
}

SYMHEAP_FN u64* mapped_signal(const State* state, const void* word, SignalOp op, int pe) {
  return op == SignalOp::Set || op == SignalOp::Add ? reinterpret_cast<u64*>(mapped_address(state, word, 8, 8, pe)) : nullptr;
}

SYMHEAP_FN bool is_shuffled(const State* state) { return state->info.shuffled != 0; }

// A signal is promised to follow the earlier puts to `data_len` bytes at `data`, or with this length
// all earlier puts to its PE. Only a shuffled job makes use of the difference.
constexpr u64 ALL_PUTS = ~0ull;

SYMHEAP_SLOW_FN Status request_signal(State* state, const void* word, SignalOp op, u64 value, int pe, bool only_check,
                                      const void* data, u64 data_len) {
  SYMHEAP_OWN_REGISTERS(request_signal);
  if (op != SignalOp::Set && op != SignalOp::Add) return report(state, Status::BadOperation, Call::Signal, pe, word, 8);
  const Target target = resolve(state, Call::Signal, word, 8, 8, pe);
  if (target.status != Status::Ok || only_check) return target.status;
  const Status allowed = ask<Thread>(state, Topic::Signal, pe, word, 8);
  if (allowed != Status::Ok) return allowed;
  const u64 head = pack(op == SignalOp::Set ? Kind::SignalSet : Kind::SignalAdd, target.at, pe);
  if (data_len == ALL_PUTS || !is_shuffled(state)) return send<true>(state, pe, {Entry{head, value}});
  SymAddr first{Segment::Host, 0};
  if (data_len != 0) locate(state, data, data_len, &first);  // the put has checked it
  return send<true>(state, pe, {Entry{head | SYMHEAP_NARROW_SIGNAL, value}, Entry{pack(Kind::Put, first, 0), data_len}});
}

SYMHEAP_FN Status signal(State* state, const void* remote, SignalOp op, u64 value, int pe, const void* data = nullptr,
                         u64 data_len = ALL_PUTS) {
  u64* word = mapped_signal(state, remote, op, pe);
  if (word == nullptr) return request_signal(state, remote, op, value, pe, false, data, data_len);
  const Status status = settle_mixed_routes(state);
  if (status != Status::Ok) return status;
  // Release: pairs with the acquire of whoever waits on the word.
  op == SignalOp::Set ? store_release(word, value) : add_release(word, value);
  return Status::Ok;
}

template <class Group>
SYMHEAP_FN Status put_signal(State* state, void* to, const void* from, u64 len, const void* word, u64 value, SignalOp op, int pe,
                             bool blocking, bool is_narrow = false) {
  Status status = Status::Ok;
  if (mapped_signal(state, word, op, pe) == nullptr) {
    status = request_signal(state, word, op, 0, pe, true, nullptr, 0);
    if (status == Status::Ok) status = ask<Group>(state, Topic::Signal, pe, word, 8, to, len);
  }
  if (status == Status::Ok) status = transfer<Group>(state, Direction::Put, to, from, len, pe, blocking);
  if (status != Status::Ok) return status;
  return by_leader<Group>([&] { return signal(state, word, op, value, pe, is_narrow ? to : nullptr, is_narrow ? len : ALL_PUTS); });
}

SYMHEAP_SLOW_FN Reply fetch_atomic(State* state, u64 head, u64 operand, u32 what, u64 expected, int pe) {
  SYMHEAP_OWN_REGISTERS(fetch_atomic);
  Reply reply{Status::Ok, 0};
  reply.status = round_trip(state, &reply.value, [=](u32 buffer) {
    return send_with_bounce(state, pe, buffer, {Entry{head, operand}, Entry{buffer << 16 | what, expected}});
  });
  note_learning<Thread>(state);
  return reply;
}

// `what` is `width << 8 | op`.
SYMHEAP_SLOW_FN Reply request_atomic(State* state, const void* remote, u32 what, u64 operand, u64 expected, int pe, bool fetching) {
  SYMHEAP_OWN_REGISTERS(request_atomic);
  const Target target = resolve(state, Call::Atomic, remote, what >> 8, what >> 8, pe);
  const Entry first{pack(Kind::Atomic, target.at, pe), operand};
  Reply reply{target.status, 0};
  if (reply.status == Status::Ok) reply.status = ask<Thread>(state, Topic::Atomic, pe, remote, what >> 8);
  if (reply.status != Status::Ok) return reply;
  if (fetching) return fetch_atomic(state, first.head, operand, what, expected, pe);
  return Reply{send<false>(state, pe, {first, Entry{SYMHEAP_NO_BOUNCE << 16 | what, expected}}), 0};
}

template <class W> SYMHEAP_FN bool leaves_unchanged(AtomicOp op, W old, W operand, W expected) {
  switch (op) {
    case AtomicOp::Fetch: return true;
    case AtomicOp::Swap: return old == operand;
    case AtomicOp::CompareSwap: return old != expected || old == operand;
    case AtomicOp::And: return (old & operand) == old;
    case AtomicOp::Or: return (old | operand) == old;
    default: return operand == 0;
  }
}

// The old value goes to `old`, unless that is null.
template <class W> SYMHEAP_FN Status atomic(State* state, const void* remote, AtomicOp op, W operand, W expected, int pe, W* old) {
  static_assert(sizeof(W) == 4 || sizeof(W) == 8, "an atomic's word has 32 or 64 bits");
  W* word = reinterpret_cast<W*>(mapped_address(state, remote, sizeof(W), sizeof(W), pe));
  if (word == nullptr) {
    const Reply reply = request_atomic(state, remote, sizeof(W) << 8 | static_cast<u32>(op), operand, expected, pe, old != nullptr);
    if (old != nullptr) *old = static_cast<W>(reply.value);
    return reply.status;
  }
  if (old == nullptr) {
    apply<false>(word, op, operand, expected);
  } else {
    // Acquire: pairs with the fence of whoever wrote the value, so that a later get sees its data.
    *old = apply<true>(word, op, operand, expected);
    // A loop on a fetching atomic is a wait too: a lock's holder may be a sibling, or the host.
    if (leaves_unchanged(op, *old, operand, expected)) give_way(state);
  }
  return Status::Ok;
}

SYMHEAP_FN Status fence(State* state) {
  fence_ordering();
  const Status status = settle_mixed_routes(state);
  if (status != Status::Ok || !outstanding(state, &state->ring_tail)) return status;
  return send<false>(state, -1, {Entry{pack(Kind::Fence), 0}});
}

SYMHEAP_FN Status quiet(State* state) {
  fence_full();
  return outstanding(state, &state->ring_tail) ? complete_requests(state) : Status::Ok;
}

// The proxy ends the job, and only then this wait.
SYMHEAP_SLOW_FN Status global_exit(State* state, int status) {
  SYMHEAP_OWN_REGISTERS(global_exit);
  send<false>(state, -1, {Entry{pack(Kind::Exit), static_cast<u32>(status)}});
  return wait(state, [] { return waiting_for(Awaited::Reply); }, [] { return false; });
}

}  // namespace detail
}  // namespace symheap
