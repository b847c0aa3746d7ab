// The kernels time themselves, so that no figure includes a launch. `Op` and MOST_THREADS come from
// kernel.rs, and arena.rs says what each operation must leave behind.
#include <symheap.cuh>

using symheap::Block;
using symheap::Pe;
using u64 = unsigned long long;

// `Kernels::launch` in kernel.rs fills this in.
struct Task {
  u64 op, target, words, window, count, seed;
  u64 *dest, *source, *signal;
  u64* results;  // the nanoseconds of the whole, then what each kernel says
};

#define KERNEL __global__ void __launch_bounds__(MOST_THREADS)

__device__ u64 nanoseconds() {
#ifdef SYMHEAP_CPU_DEVICE
  return clock64();
#else
  u64 now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now) : : "memory");
  return now;
#endif
}

// Wakes the proxy, if the task's operations go through it, and reads the clock.
__device__ u64 begin(Pe pe, const Task& task) {
  if (threadIdx.x == 0) pe.get_value(task.source, task.target);
  __syncthreads();
  return nanoseconds();
}

__device__ void end(Pe pe, const Task& task, u64 start) {
  pe.quiet<Block>();
  if (threadIdx.x == 0) task.results[0] = nanoseconds() - start;
}

__device__ void put_window(Pe pe, const Task& task) {
  for (u64 at = 0; at < task.window * task.words; at += task.words)
    pe.put_nbi<Block>(task.dest + at, task.source + at, task.words, task.target);
}

// One block.
KERNEL transfers(Pe pe, Task task) {
  const u64 start = begin(pe, task), words = task.words, all = task.window * words;
  for (u64 round = 0; round < task.count; ++round) {
    if (task.op == Op::Put) put_window(pe, task);
    for (u64 at = 0; task.op == Op::Get && at < all; at += words)
      pe.get_nbi<Block>(task.dest + at, task.source + at, words, task.target);
    for (u64 at = 0; task.op == Op::PutSignal && at < all; at += words)
      pe.put_signal_nbi<Block>(task.dest + at, task.source + at, words, task.signal, task.seed + round,
                               symheap::SignalOp::Set, task.target);
    pe.quiet<Block>();
  }
  end(pe, task, start);
}

// One thread, which completes each operation. Also gives the sum of what it fetched.
KERNEL one_by_one(Pe pe, Task task) {
  const u64 start = begin(pe, task), count = task.count, seed = task.seed;
  const int target = task.target;
  u64 *const word = task.dest, fetched = 0;
  if (task.op == Op::PutValue)
    for (u64 i = 0; i < count; ++i) pe.put_value(word, seed, target), pe.quiet();
  if (task.op == Op::Add)
    for (u64 i = 0; i < count; ++i) pe.add(word, 1, target), pe.quiet();
  if (task.op == Op::FetchAdd)
    for (u64 i = 0; i < count; ++i) fetched += pe.fetch_add(word, 1, target);
  if (task.op == Op::CompareSwap)
    for (u64 i = 0; i < count; ++i) fetched += pe.compare_swap(word, seed + i, seed + i + 1, target);
  end(pe, task, start);
  task.results[1] = fetched;
}

// One block, whose every thread goes as fast as it can.
KERNEL streamed(Pe pe, Task task) {
  const u64 start = begin(pe, task), count = task.count, seed = task.seed, mask = task.window - 1;
  const u64 threads = blockDim.x;
  const int target = task.target;
  u64* const words = task.dest;
  if (task.op == Op::PutValue)
    for (u64 i = threadIdx.x; i < count; i += threads) pe.put_value(&words[i & mask], seed + (i & mask), target);
  if (task.op == Op::Add)
    for (u64 i = threadIdx.x; i < count; i += threads) pe.add(words, 1, target);
  end(pe, task, start);
}

// One thread. Also gives the nanoseconds in its puts, in bursts too short to wait for room in the ring.
KERNEL issue(Pe pe, Task task) {
  constexpr u64 BURST = 2048;
  const u64 start = begin(pe, task), seed = task.seed, mask = task.window - 1;
  const int target = task.target;
  u64 *const words = task.dest, issuing = 0;
  for (u64 i = 0; i < task.count; pe.quiet()) {
    const u64 last = min(i + BURST, task.count), before = nanoseconds();
    for (; i < last; ++i) pe.put_value(&words[i & mask], seed + (i & mask), target);
    issuing += nanoseconds() - before;
  }
  end(pe, task, start);
  task.results[1] = issuing;
}

// One block on each PE.
KERNEL collectives(Pe pe, Task task) {
  constexpr int TEAM = symheap::WORLD_TEAM;
  constexpr symheap::Reduction SUM = symheap::Reduction::Sum;
  pe.sync<Block>();
  const u64 start = nanoseconds();
  for (u64 round = 0; round < task.count; ++round) {
    switch (task.op) {
      case Op::Broadcast: pe.broadcast<Block>(TEAM, task.dest, task.source, task.words, 0); break;
      case Op::Reduce: pe.reduce<Block>(TEAM, task.dest, task.source, task.words, SUM); break;
      case Op::ReduceScatter: pe.reduce_scatter<Block>(TEAM, task.dest, task.source, task.words, SUM); break;
      case Op::Fcollect: pe.fcollect<Block>(TEAM, task.dest, task.source, task.words); break;
      case Op::Alltoall: pe.alltoall<Block>(TEAM, task.dest, task.source, task.words); break;
      default: pe.barrier<Block>();
    }
  }
  end(pe, task, start);
}

// One thread of block 0 puts to the signal word, and each time calls `await(value)`. Block 1, if there
// is one, puts whole windows from before that until after, and gives their number and nanoseconds.
template <class Await> __device__ void beside_bulk(Pe pe, const Task& task, Await await) {
  u64 *const has_begun = &task.results[3], *const has_ended = &task.results[4];
  const u64 bulk_start = begin(pe, task);
  if (blockIdx.x == 1) {
    u64 windows = 0;
    do {
      put_window(pe, task);
      if (threadIdx.x == 0 && ++windows == 1) atomicExch(has_begun, task.seed);
      pe.quiet<Block>();
    } while (!__syncthreads_or(threadIdx.x == 0 && (atomicAdd(has_ended, 0) == task.seed || pe.aborted())));
    if (threadIdx.x == 0) task.results[1] = windows, task.results[2] = nanoseconds() - bulk_start;
  } else if (threadIdx.x == 0) {
    while (gridDim.x > 1 && atomicAdd(has_begun, 0) != task.seed && !pe.aborted()) __nanosleep(100);
    const u64 start = nanoseconds();
    for (u64 i = 0; i < task.count; ++i) pe.put_value(task.signal, task.seed + i, task.target), await(task.seed + i);
    task.results[0] = nanoseconds() - start;
    atomicExch(has_ended, task.seed);
  }
}

KERNEL quiet_beside_bulk(Pe pe, Task task) {
  beside_bulk(pe, task, [&](u64) { pe.quiet(); });
}

// A quiet waits for the other block's puts too, and this does not.
KERNEL read_beside_bulk(Pe pe, Task task) {
  beside_bulk(pe, task, [&](u64 value) {
    while (pe.get_value(task.signal, task.target) != value && !pe.aborted()) {
    }
  });
}

// In these two, which the host times, each block moves its own `window` of the words.
KERNEL grid_put(Pe pe, Task task) {
  const u64 first = blockIdx.x * task.window;
  pe.put_nbi<Block>(task.dest + first, task.source + first, min(task.window, task.words - first), task.target);
}

KERNEL plain_copy(Pe pe, Task task) {
  const u64 first = blockIdx.x * task.window, words = min(task.window, task.words - first);
  u64 *const to = pe.peer_ptr(task.dest, task.target) + first, *const from = task.source + first;
  for (u64 i = threadIdx.x; i < words / 2; i += blockDim.x)
    reinterpret_cast<ulonglong2*>(to)[i] = reinterpret_cast<const ulonglong2*>(from)[i];
  if (threadIdx.x == 0 && words % 2 != 0) to[words - 1] = from[words - 1];
}
