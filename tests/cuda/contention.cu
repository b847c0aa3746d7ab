#include <symheap.cuh>
using namespace symheap;

// More warps than there are bounce buffers. Each leader goes on to a group call while its lanes still need one.
__global__ void crowd_the_buffers(void* handle, int* host_counter, int* host_words) {
  const Pe pe = Pe::from_handle(handle);
  for (unsigned i = 0; i < (threadIdx.x % 32 == 0 ? 0 : 2); ++i) pe.fetch_add(host_counter, 1, 0);
  const int one = 1;
  pe.put<Warp>(&host_words[(blockIdx.x * blockDim.x + threadIdx.x) / 32], &one, 1, 0);
}

// The holder lets its siblings run, and they spin on the lock.
__global__ void lock_by_fetch_or(Pe pe, unsigned* lock, unsigned* total) {
  while (pe.fetch_or(lock, 1, 0) & 1) {
  }
  const unsigned seen = pe.fetch(total, 0);
  pe.put_value(total, seen + 1, 0);
  pe.fence();
  pe.set(lock, 0, 0);
}
