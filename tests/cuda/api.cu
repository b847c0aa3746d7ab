// Kernels for tests/api.
#include <symheap.cuh>

using u64 = unsigned long long;
using symheap::Compare;
using symheap::SignalOp;

// Makes call number `call` with the arguments given, and keeps its status.
__global__ void one_call(symheap::Pe pe, int call, u64* at, u64 count, u64* flag, int to, int* status) {
  u64 local[2] = {7, 7};
  symheap::Status result;
  switch (call) {
    case 0: result = pe.put(at, local, count, to); break;
    case 1: result = pe.get(local, at, count, to); break;
    case 2: result = pe.add(at, 7, to); break;
    case 3: result = pe.put_signal(at, local, count, flag, 7, SignalOp::Set, to); break;
    default: result = pe.wait_until(at, Compare::Eq, 0);
  }
  *status = static_cast<int>(result);
}

// Tells PE 0 that it runs, and then waits for what never comes.
__global__ void stuck(symheap::Pe pe, int way, u64* words) {
  if (threadIdx.x == 0) {
    pe.add(&words[0], 1, 0);
    pe.quiet();
  }
  if (way == 0) pe.wait_until<symheap::Block>(&words[1], Compare::Ne, 0);
  if (way == 1) pe.barrier<symheap::Block>();
  while (way == 2 && !pe.test(&words[1], Compare::Ne, 0) && !pe.aborted()) continue;
}

__global__ void count(symheap::Pe pe, unsigned* word, int rounds) {
  for (int i = 0; i < rounds; ++i) {
    if (i % 8 == 0) pe.fetch_add(word, 1, 0);
    else pe.add(word, 1, 0);
  }
}

// Many more requests than the ring holds, with no quiet.
__global__ void flood(symheap::Pe pe, u64* words, u64 len, int to) {
  for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < len; i += gridDim.x * blockDim.x) {
    pe.put_value(&words[i], ~i, to);
  }
}

__global__ void meet_or_exit(symheap::Pe pe, int team, int leaver) {
  pe.rank() == leaver ? pe.global_exit(7) : pe.barrier(team);
}

// PE `odd` departs from the others' call. Straight after, all sum the statuses that they got.
__global__ void disagree(symheap::Pe pe, int* words, int how, int odd) {
  using symheap::Reduction;
  const bool departs = pe.rank() == odd;
  const int world = symheap::WORLD_TEAM;
  symheap::Status status;
  if (how == 0) status = departs ? pe.barrier() : pe.alltoall(world, words + 8, words + 16, 1);
  else if (how == 1) status = pe.fcollect(world, words + 8, words + 24, 1 + departs);
  else if (how == 2) status = pe.broadcast(world, words + 8, words + 16, 1, departs);
  else if (how == 3) status = pe.reduce(world, words + 8, words + 16, 2, departs ? Reduction::Max : Reduction::Sum);
  else if (how == 4) status = pe.fcollect(world, words + 8 + departs, words + 24, 1);
  else if (how == 5) status = pe.reduce(world, words + 8 + departs, words + 16, 2, Reduction::Sum);
  else if (how == 6) status = pe.reduce_scatter(world, words + 8, words + 16 + departs, 1, Reduction::Sum);
  else if (!departs) status = pe.reduce(world, words + 8, words + 16, 2, Reduction::Min);
  else if (how == 7) status = pe.reduce(world, (float*)words + 8, (float*)words + 16, 2, Reduction::Min);
  else status = pe.reduce(world, (unsigned*)words + 8, (unsigned*)words + 16, 2, Reduction::Min);
  words[0] = status == symheap::Status::Mismatch;
  pe.reduce(world, words, words, 1, Reduction::Sum);
}
