// The stream forms of each family, queued directly and replayed from a graph.
#pragma once

#include <string.h>

#include "check.cuh"

struct OwnStream {
  cudaStream_t stream;
  OwnStream() { CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)); }
  ~OwnStream() { CUDA(cudaStreamDestroy(stream)); }
  operator cudaStream_t() const { return stream; }
};

void stream_transfers() {
  const int len = 50001;
  const Ring ring;
  OwnStream stream;
  Symmetric<int> to(3 * len + 8), from(len);
  Symmetric<uint64_t> arrived(1);
  from.count_from(ring.me);
  nvshmem_barrier_all();
  int* tail = to.data + 3 * len;
  nvshmemx_int_put_signal_on_stream(to.data, from.data, len, arrived.data, 1, NVSHMEM_SIGNAL_ADD, ring.next, stream);
  nvshmemx_putmem_nbi_on_stream(to.data + len, from.data, len * sizeof(int), ring.next, stream);
  nvshmemx_int_get_nbi_on_stream(to.data + 2 * len, from.data, len, ring.previous, stream);
  nvshmemx_int_iput_on_stream(tail, from.data, 2, 2, 3, ring.next, stream);
  nvshmemx_iget32_on_stream(tail + 1, from.data + 1, 2, 2, 3, ring.previous, stream);
  nvshmemx_int_p_on_stream(tail + 6, ring.me + 6, ring.next, stream);
  nvshmemx_put32_signal_on_stream(tail + 7, from.data + 7, 1, arrived.data, 1, NVSHMEM_SIGNAL_ADD, ring.next, stream);
  nvshmemx_quiet_on_stream(stream);
  nvshmemx_signal_op_on_stream(arrived.data, 1, NVSHMEM_SIGNAL_ADD, ring.next, stream);
  nvshmemx_signal_wait_until_on_stream(arrived.data, NVSHMEM_CMP_EQ, 3, stream);
  CHECK(nvshmemx_int_g_on_stream(tail + 6, ring.me, stream) == ring.previous + 6);
  for (int row = 0; row < 3; ++row) CHECK(to.counts_from(ring.previous, row * len, len));
  CHECK(to.counts_from(ring.previous, 3 * len, 8));
}

// More streams wait than the CPU device has multiprocessors, for a signal that takes a kernel.
void many_waiting_streams() {
  const Ring ring;
  // A GPU has fewer hardware queues than this, so there a wait may hold up another stream.
  cudaDeviceProp device;
  CUDA(cudaGetDeviceProperties(&device, 0));
  if (strstr(device.name, "CPU device") == nullptr) return;
  OwnStream waiting[40], sender;
  Symmetric<uint64_t> signal(1);
  const struct {
    int comparison;
    uint64_t value;
  } waits[] = {{NVSHMEM_CMP_EQ, 5}, {NVSHMEM_CMP_NE, 0}, {NVSHMEM_CMP_GE, 5}, {NVSHMEM_CMP_GT, 4}};
  for (int i = 0; i < 40; ++i) nvshmemx_signal_wait_until_on_stream(signal.data, waits[i % 4].comparison, waits[i % 4].value, waiting[i]);
  nvshmemx_signal_op_on_stream(signal.data, 5, NVSHMEM_SIGNAL_ADD, ring.me, sender);
  for (const OwnStream& stream : waiting) CUDA(cudaStreamSynchronize(stream));
  CUDA(cudaStreamSynchronize(sender));
  CHECK(signal[0] == 5);
}

// Only the host ends these waits, so a call that blocked it would never return.
void stream_waits() {
  const Ring ring;
  OwnStream stream;
  Symmetric<long> words(3), wanted(3), after(1);
  Symmetric<short> narrow(1);
  Symmetric<int> ignored(3);
  wanted.count_from(-2);
  nvshmem_int_p(ignored.data + 2, 1, ring.me);
  nvshmem_barrier_all();
  nvshmemx_short_wait_until_on_stream(narrow.data, NVSHMEM_CMP_LT, 0, stream);
  nvshmemx_long_wait_until_all_on_stream(words.data, 3, ignored.data, NVSHMEM_CMP_LT, 0, stream);
  nvshmemx_long_wait_until_all_vector_on_stream(words.data, 3, NULL, NVSHMEM_CMP_EQ, wanted.data, stream);
  nvshmemx_long_p_on_stream(after.data, 1, ring.me, stream);
  nvshmemx_quiet_on_stream(stream);
  nvshmem_short_p(narrow.data, -1, ring.me);
  nvshmem_long_p(words.data, -2, ring.me);
  nvshmem_quiet();
  CHECK(cudaStreamQuery(stream) == cudaErrorNotReady && nvshmem_long_g(after.data, ring.me) == 0);
  nvshmem_barrier_all();
  nvshmem_long_p(words.data + 1, -1, ring.next);
  nvshmem_quiet();
  CUDA(cudaStreamSynchronize(stream));
  CHECK(after[0] == 1);
  many_waiting_streams();
}

template <class T> using Reduce = int (*)(nvshmem_team_t, T*, const T*, size_t, cudaStream_t);

// The operands are -1, 0, 1 and so on, so that sign and width both show.
template <class T> void check_minimum(Reduce<T> reduce, cudaStream_t stream) {
  Symmetric<T> to(3), from(3);
  from.count_from(Ring().me - 1);
  CHECK(reduce(NVSHMEM_TEAM_WORLD, to.data, from.data, 3, stream) == 0);
  CUDA(cudaStreamSynchronize(stream));
  const bool wraps = T(-1) > T(0) && Ring().size > 1;
  CHECK(to[0] == T(wraps ? 0 : -1) && to[1] == T(0) && to[2] == T(1));
}

void stream_collectives() {
  const Ring ring;
  const int len = 3000;
  OwnStream stream;
  Symmetric<float> to(len), from(len);
  from.count_from(100 * ring.me);
  const auto done = [&] { return cudaStreamSynchronize(stream) == cudaSuccess; };
  nvshmemx_float_broadcast_on_stream(NVSHMEMX_TEAM_NODE, to.data, from.data, len, ring.size - 1, stream);
  CHECK(done() && to.counts_from(100 * (ring.size - 1), 0, len));
  nvshmemx_float_fcollect_on_stream(NVSHMEM_TEAM_WORLD, to.data, from.data, 100, stream);
  CHECK(done() && to.counts_from(0, 0, 100 * ring.size));
  nvshmemx_float_alltoall_on_stream(NVSHMEM_TEAM_WORLD, to.data, from.data, 5, stream);
  CHECK(done() && to.counts_from(100 * ring.next + 5 * ring.me, 5 * ring.next, 5));
  // Member `i` gets `i + 1` elements from each.
  std::vector<size_t> counts(ring.size);
  for (int i = 0; i < ring.size; ++i) counts[i] = i + 1;
  size_t* on_device;
  CHECK(cudaMalloc(&on_device, 8 * counts.size()) == cudaSuccess);
  CHECK(cudaMemcpy(on_device, counts.data(), 8 * counts.size(), cudaMemcpyHostToDevice) == cudaSuccess);
  nvshmemx_float_alltoallv_on_stream(NVSHMEM_TEAM_WORLD, to.data, from.data, len, on_device, on_device, stream);
  CHECK(done() && to.counts_from(100 * ring.next + ring.me * (ring.me + 1) / 2, (ring.me + 1) * ring.next, ring.me + 1));
  CHECK(cudaMemcpy(counts.data(), on_device, 8 * counts.size(), cudaMemcpyDeviceToHost) == cudaSuccess && cudaFree(on_device) == cudaSuccess);
  CHECK(counts == std::vector<size_t>(ring.size, ring.me + 1));
  nvshmemx_sync_all_on_stream(stream);
  nvshmemx_float_max_reduce_on_stream(NVSHMEM_TEAM_WORLD, to.data, from.data, len, stream);
  CHECK(done() && to.counts_from(100 * (ring.size - 1), 0, len));
  nvshmemx_float_min_reducescatter_on_stream(NVSHMEM_TEAM_WORLD, to.data, from.data, 7, stream);
  CHECK(done() && to.counts_from(7 * ring.me, 0, 7));

  check_minimum(nvshmemx_int8_min_reduce_on_stream, stream);
  check_minimum(nvshmemx_uchar_min_reduce_on_stream, stream);
  check_minimum(nvshmemx_short_min_reduce_on_stream, stream);
  check_minimum(nvshmemx_uint16_min_reduce_on_stream, stream);
  check_minimum(nvshmemx_int_min_reduce_on_stream, stream);
  check_minimum(nvshmemx_uint_min_reduce_on_stream, stream);
  check_minimum(nvshmemx_long_min_reduce_on_stream, stream);
  check_minimum(nvshmemx_size_min_reduce_on_stream, stream);
  check_minimum(nvshmemx_half_min_reduce_on_stream, stream);
  check_minimum(nvshmemx_bfloat16_min_reduce_on_stream, stream);
  check_minimum(nvshmemx_double_min_reduce_on_stream, stream);
}

__global__ void add_one(int* value) { ++*value; }

// Each replay passes the numbers one PE on, adds one to them, and sums them.
void graphs() {
  const Ring ring;
  OwnStream stream;
  constexpr int many = 17 << 10;  // so that a grid sums them
  Symmetric<int> held(many), inbox(1), sum(1), sums(many);
  Symmetric<uint64_t> arrived(1);
  held.count_from(10 * ring.me);
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  nvshmemx_int_put_signal_on_stream(inbox.data, held.data, 1, arrived.data, 1, NVSHMEM_SIGNAL_SET, ring.next, stream);
  nvshmemx_signal_wait_until_on_stream(arrived.data, NVSHMEM_CMP_EQ, 1, stream);
  CUDA(cudaMemsetAsync(arrived.data, 0, sizeof(uint64_t), stream));
  nvshmemx_int_get_on_stream(held.data, inbox.data, 1, ring.me, stream);
  add_one<<<1, 1, 0, stream>>>(held.data);
  nvshmemx_int_sum_reduce_on_stream(NVSHMEM_TEAM_WORLD, sum.data, held.data, 1, stream);
  nvshmemx_int_sum_reduce_on_stream(NVSHMEM_TEAM_WORLD, sums.data, held.data, many, stream);
  nvshmemx_barrier_all_on_stream(stream);
  CUDA(cudaStreamEndCapture(stream, &graph));
  CUDA(cudaGraphInstantiateWithFlags(&replay, graph, 0));
  CHECK(held[0] == 10 * ring.me && inbox[0] == 0);
  nvshmem_barrier_all();
  for (int round = 1; round <= 5; ++round) {
    CUDA(cudaGraphLaunch(replay, stream));
    // Calls outside the graph share its teams' counters.
    if (round % 2 == 0) nvshmemx_barrier_on_stream(NVSHMEM_TEAM_WORLD, stream);
    CUDA(cudaStreamSynchronize(stream));
    CHECK(held[0] == 10 * ((ring.me + 5 * ring.size - round) % ring.size) + round);
    CHECK(sum[0] == 5 * ring.size * (ring.size - 1) + round * ring.size);
    CHECK(sums[0] == sum[0] && sums[many - 1] == 5 * ring.size * (ring.size - 1) + (many - 1) * ring.size);
  }
  CUDA(cudaGraphExecDestroy(replay));
  CUDA(cudaGraphDestroy(graph));
}
