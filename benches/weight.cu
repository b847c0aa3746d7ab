// Kernels of one call each, which show what a call adds to a kernel. They are compiled and never
// run: benches/weight reads them, built against symheap's nvshmem.h and against NVSHMEM's.
//
// Two more need a macro, since each can fail by itself: WITH_FULL_SHARED adds full_shared, and
// WITH_WARP_SPECIALIZED adds warp_specialized, which needs sm_90a. WITHOUT_THE_REST leaves out the others.
#include <nvshmem.h>
#include <nvshmemx.h>

extern "C" {

#ifndef WITHOUT_THE_REST
__global__ void p(long* to, long value, int pe) { nvshmem_long_p(to, value, pe); }

__global__ void put_one(long* to, const long* from, int pe) { nvshmem_long_put(to, from, 1, pe); }

__global__ void four_g(const float* from, float* out, int pe) {
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) sum += nvshmem_float_g(from + i * 1024 + threadIdx.x, pe);
  *out = sum;
}

// As four_g, but no value is used before the last is asked for.
__global__ void gathered_g(const float* from, float* out, int pe) {
  float values[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) values[i] = nvshmem_float_g(from + i * 1024 + threadIdx.x, pe);
  *out = values[0] + values[1] + values[2] + values[3];
}

__global__ void block_put_signal(char* to, const char* from, size_t len, uint64_t* signal, int pe) {
  nvshmemx_putmem_signal_nbi_block(to, from, len, signal, 1, NVSHMEM_SIGNAL_SET, pe);
}

__global__ void block_put(char* to, const char* from, size_t len, int pe) { nvshmemx_putmem_block(to, from, len, pe); }

__global__ void block_get(char* to, const char* from, size_t len, int pe) { nvshmemx_getmem_block(to, from, len, pe); }

__global__ void warp_put_signal(char* to, const char* from, size_t len, uint64_t* signal, int pe) {
  nvshmemx_putmem_signal_warp(to, from, len, signal, 1, NVSHMEM_SIGNAL_ADD, pe);
}

__global__ void signal_op(uint64_t* signal, int pe) { nvshmemx_signal_op(signal, 1, NVSHMEM_SIGNAL_SET, pe); }

__global__ void fetch_add(long* word, long* out, int pe) { *out = nvshmem_long_atomic_fetch_add(word, 1, pe); }

__global__ void add(long* word, int pe) { nvshmem_long_atomic_add(word, 1, pe); }

__global__ void signal_wait(uint64_t* signal) { nvshmem_signal_wait_until(signal, NVSHMEM_CMP_GE, 1); }

__global__ void test(long* word, int* out) { *out = nvshmem_long_test(word, NVSHMEM_CMP_GE, 1); }

__global__ void fence() { nvshmem_fence(); }

__global__ void quiet() { nvshmem_quiet(); }

__global__ void block_barrier() { nvshmemx_barrier_all_block(); }
#endif

#ifdef WITH_FULL_SHARED
// 48 KiB is all the static shared memory that a kernel may have, except on sm_90a.
__global__ void full_shared(char* to, size_t len, int pe) {
  __shared__ char tile[48 * 1024];
  tile[threadIdx.x] = 1;
  nvshmemx_putmem_block(to, tile, len, pe);
}
#endif

#ifdef WITH_WARP_SPECIALIZED
// One warpgroup communicates, and gives its registers to two that multiply. A function call anywhere
// in the kernel makes ptxas drop setmaxnreg and serialise wgmma.
__global__ void __launch_bounds__(384, 1)
    warp_specialized(char* to, const char* from, int len, uint64_t* signal, int pe, uint64_t matrix, float* out) {
  if (threadIdx.x < 128) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    nvshmemx_putmem_signal_nbi_warp(to, from, len, signal, 1, NVSHMEM_SIGNAL_ADD, pe);
    nvshmem_signal_wait_until(signal, NVSHMEM_CMP_GE, 1);
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    float sums[4] = {};
    for (int i = 0; i < len; ++i) {
      asm volatile("wgmma.fence.sync.aligned;");
      for (int j = 0; j < 2; ++j)
        asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;"
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                     : "l"(matrix + j));
      asm volatile("wgmma.commit_group.sync.aligned;");
      asm volatile("wgmma.wait_group.sync.aligned 0;");
    }
    out[threadIdx.x] = sums[0] + sums[1] + sums[2] + sums[3];
  }
}
#endif
}
