// Kernels that use CUDA's own libraries and check themselves. Each thread counts its end in `ended`.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cassert>
#include <cstdio>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>

namespace cg = cooperative_groups;

constexpr int THREADS = 96;

extern "C" __global__ void cub_blocks(unsigned* ended) {
  using Scan = cub::BlockScan<long long, THREADS>;
  using Reduce = cub::BlockReduce<float, THREADS>;
  using Sort = cub::BlockRadixSort<int, THREADS, 2>;
  __shared__ Scan::TempStorage scan;
  __shared__ Reduce::TempStorage reduce;
  __shared__ Sort::TempStorage sort;
  const int me = threadIdx.x;
  long long before;
  Scan(scan).ExclusiveSum((1LL << 32) + me, before);
  assert(before == ((long long)me << 32) + me * (me - 1) / 2);
  const float sum = Reduce(reduce).Sum(me * 0.5f);
  assert(me != 0 || sum == THREADS * (THREADS - 1) / 4);
  int keys[] = {2 * me * 77 % 192 - 50, (2 * me + 1) * 77 % 192 - 50};
  Sort(sort).Sort(keys);
  assert(keys[0] == 2 * me - 50 && keys[1] == 2 * me - 49);
  atomicAdd(ended, 1);
}

__device__ unsigned tickets, arrivals;

// This has a branch for a cluster, which is never taken.
__device__ __noinline__ void meet(cg::thread_group group) { group.sync(); }

extern "C" __global__ void groups(unsigned* ended) {
  meet(cg::this_thread_block());
  meet(cg::tiled_partition(cg::this_thread_block(), 4));
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  assert(cg::reduce(tile, tile.thread_rank(), cg::plus<unsigned>()) == 28);
  assert(cg::inclusive_scan(tile, 1.0) == tile.thread_rank() + 1);
  if (threadIdx.x % 3 == 0) {
    const auto active = cg::coalesced_threads();
    assert(active.size() == (threadIdx.x < 64 ? 11 : 10));
    assert(active.shfl(threadIdx.x, 0) == (threadIdx.x / 32 * 32 + 2) / 3 * 3);
  }
  atomicAdd(&arrivals, 1);
  cg::this_grid().sync();
  assert(arrivals == gridDim.x * THREADS);
  atomicAdd(ended, 1);
}

extern "C" __global__ void wide_tiles(unsigned* ended) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  assert(cg::reduce(tile, threadIdx.x, cg::plus<unsigned>()) == 63 * 32 + threadIdx.x / 64 * 4096);
  atomicAdd(ended, 1);
}

__device__ short highest;
__device__ __align__(16) int squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};

#pragma nv_diag_suppress static_var_with_dynamic_init
extern "C" __global__ void standard_library(unsigned* ended) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ __align__(16) int first[8], second[8];
  __shared__ unsigned char small;
  __shared__ double total;
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, THREADS), small = 0, total = 0;
  block.sync();
  cuda::memcpy_async(block, first, squares, cuda::aligned_size_t<16>(sizeof squares), barrier);
  cuda::atomic_ref<unsigned char, cuda::thread_scope_block>(small).fetch_add(3);
  cuda::atomic_ref<double, cuda::thread_scope_block>(total) += 0.25;
  cuda::atomic_ref<short, cuda::thread_scope_device>(highest).fetch_max(threadIdx.x);
  barrier.arrive_and_wait();
  cg::memcpy_async(block, second, squares, sizeof squares);
  cg::wait(block);
  const int at = threadIdx.x % 8;
  assert(first[at] == at * at && second[at] == at * at && small == 32 && total == 24 && highest == 95);

  cuda::atomic_ref<unsigned, cuda::thread_scope_device> turn(tickets);
  while (turn.load(cuda::memory_order_acquire) != blockIdx.x * THREADS + (THREADS - 1 - threadIdx.x)) {
  }
  turn.fetch_add(1, cuda::memory_order_release);
  atomicAdd(ended, 1);
}

struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};
struct Line : Shape {
  __device__ int area() const override { return 0; }
};
struct Mixed {
  char tag;
  double values[3];
};

__device__ __noinline__ Mixed bump(Mixed mixed, int at) {
  mixed.values[at] += mixed.tag;
  return mixed;
}
__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__constant__ int fibonaccis[] = {0, 1, 1, 2, 3, 5, 8, 13};

extern "C" __global__ void language(unsigned* ended) {
  const int me = threadIdx.x;
  Shape* volatile shape = me % 2 ? static_cast<Shape*>(new Square(me)) : new Line;
  assert(shape->area() == me % 2 * me * me);
  delete shape;
  const void* volatile somewhere = me % 2 ? (const void*)fibonaccis : ended;
  assert(__isConstant(somewhere) == me % 2 && __isGlobal(somewhere) != me % 2);
  assert(bump({-3, {1, 2, 3}}, me % 3).values[me % 3] == me % 3 - 2);
  assert(fibonacci(me % 8) == fibonaccis[me % 8]);
  const unsigned __int128 wide = ((unsigned __int128)(me + 1) << 90) + 5;
  assert(wide / (me + 1) >> 90 == 1 && wide * 3 % 2 == 1);
  atomicAdd(ended, 1);
}

extern "C" __global__ void prints(unsigned* ended) {
  const char word[] = {'a', 'b', char('c' + threadIdx.x)};
  *ended = printf("<%d %5.2f %-4s| %lld %c %#x %*d %.3s %hhd 100%%>\n", -7, 3.14159, "hi", 1LL << 40, 'z', 255, 3, 1, word, 257);
}

namespace app {
template <int Limit> __global__ void asserts(unsigned*) { assert(threadIdx.x < Limit); }
template __global__ void asserts<95>(unsigned*);
}  // namespace app
