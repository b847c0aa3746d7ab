#include <stdio.h>
#include <symheap.cuh>

using symheap::Block;
using symheap::Compare;
using u64 = unsigned long long;

constexpr u64 WORDS = 4096;

__device__ u64 pattern(u64 round, u64 pe, u64 at) { return round << 32 | pe << 16 | at; }

// Sends this round's words to the next PE, and checks those that come if the wait says they have.
__global__ void pass_on(symheap::Pe pe, u64* boxes, u64* flags, u64 round, u64 len) {
  const int left = (pe.rank() + pe.size() - 1) % pe.size(), right = (pe.rank() + 1) % pe.size();
  u64* outbox = boxes + WORDS;
  for (u64 at = threadIdx.x; at < len; at += blockDim.x) outbox[at] = pattern(round, pe.rank(), at);
  __syncthreads();
  pe.put_signal<Block>(boxes, outbox, len, flags, round, symheap::SignalOp::Set, right);
  if (pe.wait_until<Block>(flags, Compare::Eq, round) != symheap::Status::Ok) return;
  for (u64 at = threadIdx.x; at < len; at += blockDim.x) {
    if (boxes[at] != pattern(round, left, at)) printf("wrong data in a kernel\n");
  }
}

// Tells the last PE that it runs, and waits for what never comes.
__global__ void spin(symheap::Pe pe, u64* flags) {
  pe.add(flags + 2, 1, pe.size() - 1);
  pe.quiet();
  pe.wait_until(flags, Compare::Eq, ~0ull);
}
