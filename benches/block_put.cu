// A block put to a mapped peer, beside a device-to-device copy to the same place.
//
// It builds against symheap's headers or NVSHMEM's, and starts its two PEs itself. Only PE 0 runs
// kernels, so the figures hold on one GPU too. usage: block_put [MEBIBYTES [BLOCKS [THREADS]]]
#define SYMHEAP_NO_HALVES
#include <nvshmem.h>
#include <nvshmemx.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <vector>

#define CHECK(condition) check(condition, #condition)
#define CUDA(call) CHECK((call) == cudaSuccess)

static void check(bool holds, const char* condition) {
  if (holds) return;
  fprintf(stderr, "block_put: false: %s\n", condition);
  exit(1);
}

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
  int channel[2], devices = 0, multiprocessors = 0, status = 0;
  CHECK(pipe(channel) == 0);
  // Before any CUDA call, which a child could not inherit.
  const pid_t child = fork();
  CHECK(child >= 0);
  const int me = child == 0;
  close(channel[me]);
  CUDA(cudaGetDeviceCount(&devices));
  CUDA(cudaSetDevice(me % devices));
  CUDA(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, me % devices));

  nvshmemx_uniqueid_t id = NVSHMEMX_UNIQUEID_INITIALIZER;
  nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
  if (me == 0) CHECK(nvshmemx_get_uniqueid(&id) == 0 && write(channel[1], &id, sizeof id) == sizeof id);
  if (me == 1) CHECK(read(channel[0], &id, sizeof id) == sizeof id);
  nvshmemx_set_attr_uniqueid_args(me, 2, &id, &attributes);
  CHECK(nvshmemx_init_attr(NVSHMEMX_INIT_WITH_UNIQUEID, &attributes) == 0);

  const size_t len = static_cast<size_t>(mebibytes) << 20;
  char *to = static_cast<char*>(nvshmem_malloc(len)), *from = static_cast<char*>(nvshmem_malloc(len));
  CHECK(to && from);
  if (me == 0) {
    printf("2 PEs on %d device%s\n", devices > 1 ? 2 : 1, devices > 1 ? "s" : "");
    compare(to, from, len, argc > 2 ? atoi(argv[2]) : 4 * multiprocessors, threads);
    close(channel[1]);
  } else {
    // Not in a barrier, which could be a kernel that takes turns with PE 0's.
    CHECK(read(channel[0], &status, 1) == 0);
  }
  nvshmem_free(to);
  nvshmem_free(from);
  nvshmem_finalize();
  if (me == 0) CHECK(waitpid(child, &status, 0) == child);
  return status != 0;
}
