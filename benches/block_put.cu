// A block put to a mapped peer, beside a device-to-device copy to the same place.
//
// It builds against symheap's headers or NVSHMEM's, and starts its two PEs itself. Only PE 0 runs
// kernels, so the figures hold on one GPU too. usage: block_put [MEBIBYTES [BLOCKS [THREADS]]]
#include <vector>

#include "two_pes.h"

__global__ void put_shares(char* to, const char* from, size_t len) {
  const size_t share = (len / gridDim.x + 16) / 16 * 16, start = share * blockIdx.x;
  if (start < len) nvshmemx_putmem_block(to + start, from + start, len - start < share ? len - start : share, 1);
}

// Gigabytes a second, after one run to warm up. Checks what arrived.
template <class Copy> static double measure(Copy copy, char* there, const std::vector<char>& sent) {
  const int runs = 20;
  cudaEvent_t start, end;
  CUDA(cudaEventCreate(&start));
  CUDA(cudaEventCreate(&end));
  CUDA(cudaMemset(there, 0, sent.size()));
  copy();
  CUDA(cudaEventRecord(start));
  for (int run = 0; run < runs; ++run) copy();
  CUDA(cudaEventRecord(end));
  std::vector<char> arrived(sent.size());
  CUDA(cudaMemcpy(arrived.data(), there, sent.size(), cudaMemcpyDeviceToHost));
  CHECK(arrived == sent);
  float milliseconds = 0;
  CUDA(cudaEventSynchronize(end));
  CUDA(cudaEventElapsedTime(&milliseconds, start, end));
  return 1e-6 * runs * sent.size() / milliseconds;
}

static void compare(char* to, char* from, size_t len, int blocks, int threads) {
  char* there = static_cast<char*>(nvshmem_ptr(to, 1));
  CHECK(there != nullptr);
  std::vector<char> sent(len);
  for (size_t i = 0; i < len; ++i) sent[i] = static_cast<char>(i % 251 + 1);
  CUDA(cudaMemcpy(from, sent.data(), len, cudaMemcpyHostToDevice));
  const double put = measure([&] { put_shares<<<blocks, threads>>>(to, from, len); }, there, sent);
  const double copy = measure([&] { CUDA(cudaMemcpyAsync(there, from, len, cudaMemcpyDeviceToDevice)); }, there, sent);
  char name[NVSHMEM_MAX_NAME_LEN];
  nvshmem_info_get_name(name);
  printf("%s: block put of %zu MiB by %d x %d threads: %.1f GB/s, %.0f%% of a copy's %.1f GB/s\n", name, len >> 20, blocks,
         threads, put, 100 * put / copy, copy);
}

int main(int argc, char** argv) {
  const int mebibytes = argc > 1 ? atoi(argv[1]) : 256, threads = argc > 3 ? atoi(argv[3]) : 512;
  CHECK(mebibytes > 0 && threads > 0);
  TwoPes pes;
  int multiprocessors = 0;
  CUDA(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const size_t len = static_cast<size_t>(mebibytes) << 20;
  char *to = static_cast<char*>(nvshmem_malloc(len)), *from = static_cast<char*>(nvshmem_malloc(len));
  CHECK(to && from);
  pes.on_pe_0([&] { compare(to, from, len, argc > 2 ? atoi(argv[2]) : 4 * multiprocessors, threads); });
  nvshmem_free(to);
  nvshmem_free(from);
  return pes.finalize();
}
