// The groups of threads that can make a call together.
#pragma once

#include "platform.cuh"

namespace symheap {

// The calling thread alone.
struct Thread {
  static constexpr unsigned WIDTH = 1;  // threads whose accesses coalesce
  static SYMHEAP_FN unsigned rank() { return 0; }
  static SYMHEAP_FN unsigned size() { return 1; }
  static SYMHEAP_FN void sync() {}
  static SYMHEAP_FN bool any(bool vote) { return vote; }
  template <class W> static SYMHEAP_FN W from_leader(W value) { return value; }
};

// Every thread of the block, all with the same arguments.
struct Block {
  static constexpr unsigned WIDTH = 32;
  static SYMHEAP_FN unsigned rank() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  }
  static SYMHEAP_FN unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static SYMHEAP_FN void sync() { __syncthreads(); }
  static SYMHEAP_FN bool any(bool vote) { return __syncthreads_or(vote) != 0; }
  template <class W> static SYMHEAP_FN W from_leader(W value) {
    __shared__ W from_rank_0;
    if (rank() == 0) from_rank_0 = value;
    sync();
    value = from_rank_0;
    sync();
    return value;
  }
};

// Every thread of the warp, all with the same arguments. A block's last warp may be short.
struct Warp {
  static constexpr unsigned WIDTH = 32;
  static SYMHEAP_FN unsigned rank() { return Block::rank() % 32; }
  static SYMHEAP_FN unsigned size() {
    const unsigned rest = Block::size() - Block::rank() / 32 * 32;
    return rest < 32 ? rest : 32;
  }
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
  static SYMHEAP_FN unsigned lanes() { return ~0u >> (32 - size()); }
};

namespace detail {

// Runs `work` on the leader once all have arrived; all get its result when it is done.
template <class Group, class Work> SYMHEAP_FN auto by_leader(Work work) -> decltype(work()) {
  using Result = decltype(work());
  using Carrier = typename Unsigned<sizeof(Result) <= 4 ? 4 : 8>::type;
  Group::sync();
  return static_cast<Result>(Group::from_leader(Group::rank() == 0 ? static_cast<Carrier>(work()) : Carrier{}));
}

}  // namespace detail
}  // namespace symheap
