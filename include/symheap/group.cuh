// The groups of threads that can make a call together.
#pragma once

#include "platform.cuh"

namespace symheap {

// The calling thread alone.
struct Thread {
  using Crew = Thread;                  // the part of a group that fills or empties one bounce buffer
  static constexpr unsigned width = 1;  // threads whose accesses coalesce
  static SYMHEAP_FN unsigned rank() { return 0; }
  static SYMHEAP_FN unsigned size() { return 1; }
  static SYMHEAP_FN void sync() {}
  static SYMHEAP_FN bool any(bool vote) { return vote; }
  template <class W> static SYMHEAP_FN W from_leader(W value) { return value; }
};

namespace detail {
SYMHEAP_FN unsigned rank_in_block() {
  const Index thread = thread_index(), shape = block_shape();
  return thread.x + shape.x * (thread.y + shape.y * thread.z);
}
SYMHEAP_FN unsigned block_size() {
  const Index shape = block_shape();
  return shape.x * shape.y * shape.z;
}
}  // namespace detail

// Every thread of the warp, all with the same arguments. A block's last warp may be short.
struct Warp {
  using Crew = Warp;
  static constexpr unsigned width = 32;
  static SYMHEAP_FN unsigned rank() { return detail::lane(); }
  static SYMHEAP_FN unsigned size() { return __popc(lanes()); }
  static SYMHEAP_FN void sync() { __syncwarp(lanes()); }
  static SYMHEAP_FN bool any(bool vote) {
    sync();  // a vote or shuffle alone orders no memory
    return __ballot_sync(lanes(), vote) != 0;
  }
  template <class W> static SYMHEAP_FN W from_leader(W value) {
    sync();
    return __shfl_sync(lanes(), value, 0);
  }

 private:
  // These indices are the compiler's to keep, since the mask is used often.
  static SYMHEAP_FN unsigned lanes() {
    const unsigned first = (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32 * 32;
    const unsigned rest = blockDim.x * blockDim.y * blockDim.z - first;
    return rest < 32 ? ~(~0u << rest) : ~0u;
  }
};

// Every thread of the block, all with the same arguments.
struct Block {
  using Crew = Warp;
  static constexpr unsigned width = 32;
  static SYMHEAP_FN unsigned rank() { return detail::rank_in_block(); }
  static SYMHEAP_FN unsigned size() { return detail::block_size(); }
  static SYMHEAP_FN void sync() { __syncthreads(); }
  static SYMHEAP_FN bool any(bool vote) { return __syncthreads_or(vote) != 0; }

  // The kernel may need all of shared memory, so the first warp spells the unsigned value out in the
  // barriers' counts of votes: 5 bits at a time, and then none.
  template <class W> static SYMHEAP_FN W from_leader(W value) {
    value = Warp::from_leader(value);
    const bool is_one_warp = size() <= 32;
    W spelled = is_one_warp ? value : 0;
    if (is_one_warp) value = 0;
    SYMHEAP_NO_UNROLL
    for (unsigned shift = 0;; shift += 5, value /= 32) {
      const unsigned votes = __syncthreads_count(value != 0 && rank() <= value % 32);
      if (votes == 0) return spelled;
      spelled |= static_cast<W>(votes - 1) << shift;
    }
  }
};

namespace detail {

// Runs `work` on the leader once all have arrived; all get its result when it is done.
template <class Group, class Work> SYMHEAP_FN auto by_leader(Work work) -> decltype(work()) {
  using Result = decltype(work());
  using Carrier = typename Unsigned<sizeof(Result) <= 4 ? 4 : 8>::type;
  Group::sync();
  return static_cast<Result>(Group::from_leader(Group::rank() == 0 ? static_cast<Carrier>(work()) : Carrier{}));
}

// Gives all threads one status: the leader's failure, or else Aborted if another thread has failed.
template <class Group> SYMHEAP_FN Status agree(Status status) {
  if (!Group::any(status != Status::Ok)) return Status::Ok;
  return static_cast<Status>(Group::from_leader(static_cast<u32>(status != Status::Ok ? status : Status::Aborted)));
}

}  // namespace detail
}  // namespace symheap
