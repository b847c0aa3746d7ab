// usage: device_sum BYTES. Prints the microseconds of a float sum, the median of 9. As C++ with -DWITH_MPI it
// times MPI_Allreduce on host memory; otherwise the host's, a stream's and a block's sum of device memory.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef WITH_MPI
#include <mpi.h>
#else
#include <nvshmem.h>

__global__ void by_block(float* to, const float* from, size_t count) { nvshmemx_float_sum_reduce_block(NVSHMEM_TEAM_WORLD, to, from, count); }
#endif

// `prepare` gives the source new numbers and meets the other PEs; `result` fills its argument.
template <class Prepare, class Sum, class Result>
static void time_sums(const char* name, int me, int pes, size_t count, Prepare prepare, Sum sum, Result result) {
  std::vector<float> numbers(count);
  std::vector<double> took;
  for (int round = 0; round < 10; ++round) {
    for (size_t i = 0; i < count; ++i) numbers[i] = static_cast<float>(me + round + i % 61);
    prepare(numbers);
    const auto start = std::chrono::steady_clock::now();
    sum();
    // The first round opens connections and touches pages.
    if (round > 0) took.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
    result(numbers);
    for (size_t i = 0; i < count; ++i) {
      if (numbers[i] != static_cast<float>(pes * (pes - 1) / 2 + pes * (round + i % 61))) fprintf(stderr, "the %s sum is wrong at %zu\n", name, i), exit(1);
    }
  }
  std::sort(took.begin(), took.end());
  if (me == 0) printf("%s %.0f\n", name, took[took.size() / 2]);
}

int main(int argc, char** argv) {
  const size_t count = argc == 2 ? strtoull(argv[1], nullptr, 10) / sizeof(float) : 0, bytes = count * sizeof(float);
  if (count == 0) return fprintf(stderr, "usage: device_sum BYTES\n"), 2;
#ifdef WITH_MPI
  int me, pes;
  MPI_Init(&argc, &argv), MPI_Comm_rank(MPI_COMM_WORLD, &me), MPI_Comm_size(MPI_COMM_WORLD, &pes);
  std::vector<float> from(count), to(count);
  time_sums(
      "mpi", me, pes, count, [&](std::vector<float>& numbers) { from = numbers, MPI_Barrier(MPI_COMM_WORLD); },
      [&] { MPI_Allreduce(from.data(), to.data(), static_cast<int>(bytes / sizeof(float)), MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD), MPI_Barrier(MPI_COMM_WORLD); },
      [&](std::vector<float>& numbers) { numbers = to; });
  MPI_Finalize();
#else
  nvshmem_init();
  float *from = static_cast<float*>(nvshmem_malloc(bytes)), *to = static_cast<float*>(nvshmem_malloc(bytes));
  cudaStream_t stream;
  if (from == nullptr || to == nullptr || cudaStreamCreate(&stream) != cudaSuccess) return 1;
  const auto time = [&](const char* name, auto start) {
    time_sums(
        name, nvshmem_my_pe(), nvshmem_n_pes(), count,
        [&](std::vector<float>& numbers) { cudaMemcpy(from, numbers.data(), bytes, cudaMemcpyHostToDevice), nvshmem_barrier_all(); },
        [&] { start(), cudaStreamSynchronize(stream), nvshmem_barrier_all(); },
        [&](std::vector<float>& numbers) { cudaMemcpy(numbers.data(), to, bytes, cudaMemcpyDeviceToHost); });
  };
  time("host", [&] { nvshmem_float_sum_reduce(NVSHMEM_TEAM_WORLD, to, from, count); });
  time("stream", [&] { nvshmemx_float_sum_reduce_on_stream(NVSHMEM_TEAM_WORLD, to, from, count, stream); });
  time("block", [&] { by_block<<<1, 32, 0, stream>>>(to, from, count); });
  nvshmem_finalize();
#endif
}
