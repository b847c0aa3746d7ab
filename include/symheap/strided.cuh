// Transfers of evenly spaced elements.
#pragma once

#include "transfers.cuh"

namespace symheap {
namespace detail {

// Each thread makes the requests for its own elements. The transfer's `len` is that of one, or of
// the piece of each that fits a bounce buffer.
struct StridedPlan : Plan {
  static constexpr bool has_parts = true;

  // How elements travel: in their slots; between symmetric addresses; or through a bounce buffer,
  // into which one get brings several, with the gaps between them.
  enum class Way { Stored, Symmetric, Bounced };

  const State* state;
  Transfer transfer;
  u64 remote_step, local_step;  // in bytes
  u64 count;
  Way way;
  u32 batch;  // elements in a request

  SYMHEAP_FN u32 element() const { return static_cast<u32>(transfer.len); }
  SYMHEAP_FN char* local(u64 part) const { return transfer.local_bytes() + here(part) * batch * local_step; }
  SYMHEAP_FN u32 elements_in(u64 part) const { return static_cast<u32>(least(batch, count - part * batch)); }

  SYMHEAP_FN Question question() const {
    const u64 remote_len = (count - 1) * remote_step + element(), local_len = (count - 1) * local_step + element();
    return Question{transfer.puts() ? Topic::Put : Topic::Get, transfer.pe, transfer.remote, remote_len, transfer.local, local_len, nullptr, 0, count, element()};
  }

  SYMHEAP_FN u64 parts() const { return batch == 1 ? count : (count - 1) / batch + 1; }
  SYMHEAP_FN RequestShape shape() const {
    const Needs needs = way != Way::Bounced ? Needs::Nothing : transfer.puts() ? Needs::Buffer : Needs::Reply;
    return RequestShape{way == Way::Symmetric ? 2u : 1u, needs, way != Way::Stored, transfer.pe};
  }
  SYMHEAP_FN void copy_element(char* to, const char* from) const {
    SYMHEAP_NO_UNROLL
    for (u32 done = 0; done < element(); done += 8) {
      const u32 bytes = static_cast<u32>(least(8, element() - done));
      store_bytes(to + done, bytes, load_bytes(from + done, bytes));
    }
  }
  SYMHEAP_FN void fill(u64 part, char* data) const {
    if (transfer.puts()) copy_element(data, local(part));
  }
  SYMHEAP_FN Entry compose(u64 part, u32 slot, u32 buffer) const {
    const Kind moving = transfer.puts() ? (way == Way::Bounced ? Kind::PutBounced : Kind::Put) : (way == Way::Bounced ? Kind::GetBounced : Kind::Get);
    const u64 value = way == Way::Stored    ? load_bytes(local(part), element())
                      : way == Way::Bounced ? bounced_bytes((elements_in(part) - 1) * static_cast<u32>(remote_step) + element()) | buffer
                      : slot == 0           ? element()
                                            : buffer;
    const char* start = slot == 0 ? static_cast<const char*>(transfer.remote) + here(part) * batch * remote_step : local(part);
    return Entry{head_for(state, way == Way::Stored ? store_of(element()) : moving, start, transfer.pe), value};
  }
  SYMHEAP_FN void read(u64 part, const char* data) const {
    if (transfer.puts()) return;
    SYMHEAP_NO_UNROLL
    for (u32 i = 0; i < elements_in(part); ++i) copy_element(local(part) + i * local_step, data + i * remote_step);
  }
};

template <class Group> SYMHEAP_COLD_FN Status request_elements(State* state, Transfer transfer, u64 remote_step, u64 local_step, u64 count) {
  using Way = StridedPlan::Way;
  const Buffer buffer = examine_buffer(state, transfer.local, 0);
  const u64 element = transfer.len;
  const bool is_word = element <= 8 && ((element | reinterpret_cast<u64>(transfer.remote)) & (element - 1)) == 0;
  const bool in_batches = !transfer.puts() && buffer.is_addressable && remote_step <= SYMHEAP_BOUNCE_BYTES;
  const Way way = transfer.puts() && buffer.is_addressable && is_word ? Way::Stored : buffer.is_symmetric && !in_batches ? Way::Symmetric : Way::Bounced;
  const u32 batch = in_batches ? static_cast<u32>(SYMHEAP_BOUNCE_BYTES) / static_cast<u32>(remote_step) : 1;
  StridedPlan plan{{}, state, transfer, remote_step, local_step, count, way, batch};
  const u32 questions = step_if(is_checked(state), transfer.puts() ? Step::Ask : Step::Ask | Step::Learn);
  return run_steps<Step::Ask | Step::Move | Step::Complete | Step::Learn, Group, Thread>(state, Step::Move | step_if(way == Way::Symmetric, Step::Complete) | questions, plan);
}

// The bytes from the start of the first of `count` elements to the end of the last.
SYMHEAP_FN u64 extent(u64 count, u64 stride, u64 element) { return product(least(product(count - 1, stride), ~0ull - 1) + 1, element); }

// Moves several elements, of which `first` is the transfer of one. `copy_one(to, from)` copies one.
template <class Group, class CopyOne>
SYMHEAP_FN Status spaced(State* state, Transfer first, long long remote_stride, long long local_stride, u64 count, u32 alignment, CopyOne copy_one) {
  const u64 remote_len = extent(count, remote_stride, first.len), local_len = extent(count, local_stride, first.len);
  const Target target = examine(state, first.remote, remote_len, alignment, first.pe);
  const Buffer buffer = examine_buffer(state, first.local, local_len);
  const bool is_strides = remote_stride < 1 || local_stride < 1, is_remotes = target.status != Status::Ok;
  if (SYMHEAP_RARELY(is_strides || is_remotes || buffer.status != Status::Ok)) {
    const Status status = is_strides ? Status::BadStride : is_remotes ? target.status : buffer.status;
    const u64 len = is_strides ? product(count, first.len) : is_remotes ? remote_len : local_len;
    return report(state, status, call_of(first.direction), first.pe, is_strides || is_remotes ? first.remote : first.local, len);
  }
  const u64 remote_step = remote_stride * first.len, local_step = local_stride * first.len;
  Group::sync();
  if (target.mapped == nullptr || !buffer.is_addressable) {
    // Elements that are longer than a bounce buffer go a piece of each at a time.
    for (Transfer piece = first;; first.len -= piece.len) {
      piece.len = least(first.len, SYMHEAP_BOUNCE_BYTES);
      const Status status = request_elements<Group>(state, piece, remote_step, local_step, count);
      if (status != Status::Ok || piece.len == first.len) return status;
      piece.remote = static_cast<const char*>(piece.remote) + piece.len, piece.local = piece.local_bytes() + piece.len;
    }
  }
  for (u64 i = Group::rank(), size = Group::size(); i < count; i += size) {
    char *there = target.mapped + i * remote_step, *local = first.local_bytes() + i * local_step;
    first.puts() ? copy_one(there, local) : copy_one(local, there);
  }
  Group::sync();
  return Status::Ok;
}

template <class T> SYMHEAP_FN void copy_as(char* to, const char* from) { *reinterpret_cast<T*>(to) = *reinterpret_cast<const T*>(from); }

template <class Group, class T>
SYMHEAP_FN Status strided(Link link, Direction direction, const T* remote, long long remote_stride, const T* local,
                          long long local_stride, u64 count, int pe) {
  const bool is_dense = count <= 1 || (remote_stride == 1 && local_stride == 1);
  if (is_dense) return transfer<Group>(link, Transfer{direction, remote, local, bytes_of<T>(count), pe, true});
  const Transfer first{direction, remote, local, sizeof(T), pe, true};
  return spaced<Group>(link.state, first, remote_stride, local_stride, count, alignof(T), [](char* to, const char* from) { copy_as<T>(to, from); });
}

}  // namespace detail
}  // namespace symheap
