// Never ends: one thread waits in the library, and part of a warp in a loop of its own.
#include <nvshmem.h>

__global__ void wait_twice(int* words) {
  if (threadIdx.x == 0) nvshmem_int_wait_until(words, NVSHMEM_CMP_EQ, 1);
  if (threadIdx.x < 40) return;
  while (*static_cast<volatile int*>(words + 1) == 0) continue;
}

int main() {
  nvshmem_init();
  wait_twice<<<1, 64>>>(static_cast<int*>(nvshmem_calloc(2, sizeof(int))));
  return cudaDeviceSynchronize();
}
