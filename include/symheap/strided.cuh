// Transfers of evenly spaced elements.
#pragma once

#include "values.cuh"

namespace symheap {
namespace detail {

// One thread's share of a strided transfer that its own loads and stores cannot do.
struct StridedTransfer {
  State* state;
  Direction direction;
  const char* address;  // of the target, as the caller gave it
  Target target;
  Buffer buffer;
  u64 remote_step, local_step;  // in bytes
  u64 count;
  u32 element;
  u64 next;
  bool delegated;  // a request still uses the buffer

  SYMHEAP_FN SymAddr remote() const { return target.at + next * remote_step; }
  SYMHEAP_FN char* local() const { return buffer.address + next * local_step; }
};

// How many elements one request gets, with the gaps between them; 0 if they go one by one.
SYMHEAP_FN u32 span_of(const StridedTransfer& transfer) {
  const bool in_spans = transfer.direction == Direction::Get && transfer.buffer.addressable() && transfer.remote_step <= SYMHEAP_BOUNCE_BYTES;
  return in_spans ? static_cast<u32>(SYMHEAP_BOUNCE_BYTES) / static_cast<u32>(transfer.remote_step) : 0;
}

SYMHEAP_SLOW_FN Status get_span(const StridedTransfer& transfer) {
  SYMHEAP_OWN_REGISTERS(get_span);
  const u32 buffer = claim_bounce(transfer.state);
  if (buffer == SYMHEAP_NO_BOUNCE) return Status::Aborted;
  const u32 count = static_cast<u32>(least(span_of(transfer), transfer.count - transfer.next));
  const u64 head = pack(Kind::GetBounced, transfer.remote(), transfer.target.pe), len = (count - 1) * transfer.remote_step + transfer.element;
  if (send_with_bounce(transfer.state, transfer.target.pe, buffer, {Entry{head, len << 16 | buffer}}) != Status::Ok) return Status::Aborted;
  if (await_bounce(transfer.state, buffer) != Status::Ok) return Status::Aborted;
  const char* from = reinterpret_cast<const char*>(bounce_data(transfer.state, buffer));
  char* to = transfer.local();
  SYMHEAP_NO_UNROLL
  for (u32 i = 0; i < count; ++i, from += transfer.remote_step, to += transfer.local_step) {
    SYMHEAP_NO_UNROLL
    for (u32 done = 0; done < transfer.element; done += 8) {
      const u32 bytes = static_cast<u32>(least(8, transfer.element - done));
      store_bytes(to + done, bytes, load_bytes(from + done, bytes));
    }
  }
  release_bounce(transfer.state, buffer);
  return Status::Ok;
}

SYMHEAP_SLOW_FN Status request_element(StridedTransfer& transfer) {
  SYMHEAP_OWN_REGISTERS(request_element);
  const u32 element = transfer.element;
  const bool is_word = element <= 8 && ((element | transfer.target.at.offset) & (element - 1)) == 0;
  if (transfer.direction == Direction::Put && transfer.buffer.addressable() && is_word) {
    const u64 value = load_bytes(transfer.local(), element);
    return send_value(transfer.state, transfer.address + transfer.next * transfer.remote_step, element, value, transfer.target.pe, true);
  }
  if (transfer.buffer.symmetric) {
    transfer.delegated = true;
    return delegate(transfer.state, transfer.direction, transfer.target.pe, transfer.remote(), transfer.buffer.at + transfer.next * transfer.local_step, element, false);
  }
  BounceTransfer bounced{transfer.state, transfer.direction, transfer.target.pe, transfer.remote(), transfer.local(), element};
  return bounce<Thread>(bounced);
}

// Of every `threads` elements or spans, takes number `thread`.
SYMHEAP_SLOW_FN Status request_elements(StridedTransfer& transfer, u32 thread, u32 threads) {
  SYMHEAP_OWN_REGISTERS(request_elements);
  const u32 span = span_of(transfer), batch = span != 0 ? span : 1;
  SYMHEAP_NO_UNROLL
  for (transfer.next = thread * batch; transfer.next < transfer.count; transfer.next += threads * batch) {
    if ((span != 0 ? get_span(transfer) : request_element(transfer)) != Status::Ok) return Status::Aborted;
  }
  return transfer.delegated ? complete_requests(transfer.state) : Status::Ok;
}

// The bytes from the start of the first of `count` elements to the end of the last.
template <class T> SYMHEAP_FN u64 extent(u64 count, u64 stride) {
  return bytes_of<T>(least(product(count - 1, stride), ~0ull - 1) + 1);
}

template <class Group, class T>
SYMHEAP_FN Status strided(State* state, Direction direction, const T* remote, long long remote_stride, const T* local,
                          long long local_stride, u64 count, int pe) {
  const Call call = call_of(direction);
  if (count > 1 && (remote_stride < 1 || local_stride < 1)) {
    return report(state, Status::BadStride, call, pe, remote, bytes_of<T>(count));
  }
  if (count <= 1 || (remote_stride == 1 && local_stride == 1)) {
    return transfer<Group>(state, direction, remote, local, bytes_of<T>(count), pe, true);
  }
  const Target target = resolve(state, call, remote, extent<T>(count, remote_stride), alignof(T), pe);
  if (target.status != Status::Ok) return target.status;
  const Buffer buffer = buffer_at(state, call, local, extent<T>(count, local_stride), pe);
  if (buffer.status != Status::Ok) return buffer.status;

  Status status = Status::Ok;
  Group::sync();
  if (target.mapped != nullptr && buffer.addressable()) {
    const u64 remote_step = bytes_of<T>(remote_stride), local_step = bytes_of<T>(local_stride);
    for (u64 i = Group::rank(); i < count; i += Group::size()) {
      T *there = reinterpret_cast<T*>(target.mapped + i * remote_step), *here = reinterpret_cast<T*>(buffer.address + i * local_step);
      direction == Direction::Put ? *there = *here : *here = *there;
    }
  } else {
    status = ask<Group>(state, direction == Direction::Put ? Topic::Put : Topic::Get, pe, remote, extent<T>(count, remote_stride), local,
                        extent<T>(count, local_stride), count, sizeof(T));
    if (status != Status::Ok) return status;
    StridedTransfer elements{state, direction, reinterpret_cast<const char*>(remote), target, buffer, bytes_of<T>(remote_stride),
                      bytes_of<T>(local_stride), count, sizeof(T), 0, false};
    status = request_elements(elements, Group::rank(), Group::size());
    if (direction == Direction::Get) note_learning<Group>(state);
  }
  return Group::any(status != Status::Ok) ? Status::Aborted : Status::Ok;
}

}  // namespace detail
}  // namespace symheap
