// Signals that vouch for less than their receiver assumes, for `symheap run --shuffle`; and collectives
// whose members disagree.
//
// usage: unordered wrong|right ROUNDS     plays each scene, without or with its ordering call
//        unordered MISMATCH               PE 0 departs from the others' call
#include "check.cuh"

constexpr int THREADS = 4, ROW = 40;

// Each thread has a row of `data` and a word of `arrived`.
struct Buffers {
  int *data, *source, *spare, *stale;
  uint64_t* arrived;
};

// What follows the put: a lone signal, or a put of other data with a signal. Or the put has its own.
enum Signal { LONE, OF_ANOTHER_PUT, OF_ITS_PUT };
enum Caller { KERNEL, STREAM, HOST };

__host__ __device__ void send(Buffers it, int row, Signal signal, bool orders, int round) {
  const int next = Ring().next;
  int *to = it.data + row * ROW, *from = it.source + row * ROW;
  if (signal == OF_ITS_PUT) return nvshmem_int_put_signal_nbi(to, from, ROW, it.arrived + row, round, NVSHMEM_SIGNAL_SET, next);
  nvshmem_int_put(to, from, ROW, next);
  if (orders) nvshmem_fence();
  if (signal == LONE) nvshmemx_signal_op(it.arrived + row, round, NVSHMEM_SIGNAL_SET, next);
  else nvshmem_int_put_signal(it.spare + row, from, 1, it.arrived + row, round, NVSHMEM_SIGNAL_SET, next);
}

void send_on_stream(Buffers it, Signal signal, bool orders, int round) {
  const int next = Ring().next, set = NVSHMEM_SIGNAL_SET;
  if (signal == OF_ITS_PUT) return nvshmemx_int_put_signal_nbi_on_stream(it.data, it.source, ROW, it.arrived, round, set, next, 0);
  nvshmemx_int_put_on_stream(it.data, it.source, ROW, next, 0);
  if (orders) nvshmemx_quiet_on_stream(0);
  if (signal == LONE) nvshmemx_signal_op_on_stream(it.arrived, round, set, next, 0);
  else nvshmemx_int_put_signal_on_stream(it.spare, it.source, 1, it.arrived, round, set, next, 0);
}

__global__ void fill(Buffers it, int round) { it.source[threadIdx.x] = round; }

__global__ void receive(Buffers it, bool sends, Signal signal, bool orders, int round) {
  if (sends) send(it, threadIdx.x, signal, orders, round);
  nvshmem_signal_wait_until(it.arrived + threadIdx.x, NVSHMEM_CMP_EQ, round);
  for (int i = 0; i < ROW; ++i) {
    if (it.data[threadIdx.x * ROW + i] != round) atomicAdd(it.stale, 1);
  }
}

// Whether any PE read stale data, in up to `rounds` rounds.
bool play(Caller caller, Signal signal, bool orders, int rounds) {
  Symmetric<int> data(THREADS * ROW), source(THREADS * ROW), spare(THREADS), stale(2);
  Symmetric<uint64_t> arrived(THREADS);
  const Buffers it{data.data, source.data, spare.data, stale.data, arrived.data};
  for (int round = 1; round <= rounds && stale[1] == 0; ++round) {
    fill<<<1, THREADS * ROW>>>(it, round);
    CUDA(cudaDeviceSynchronize());
    if (caller == STREAM) send_on_stream(it, signal, orders, round);
    if (caller == HOST) send(it, 0, signal, orders, round);
    receive<<<1, caller == KERNEL ? THREADS : 1>>>(it, caller == KERNEL, signal, orders, round);
    CUDA(cudaDeviceSynchronize());
    nvshmem_barrier_all();
    nvshmem_int_sum_reduce(NVSHMEM_TEAM_WORLD, it.stale + 1, it.stale, 1);
  }
  return stale[1] != 0;
}

__global__ void sum_16_bits(short* words, bool departs) {
  if (departs) nvshmem_half_sum_reduce(NVSHMEM_TEAM_WORLD, (half*)words, (half*)words, 1);
  else nvshmem_bfloat16_sum_reduce(NVSHMEM_TEAM_WORLD, (__nv_bfloat16*)words, (__nv_bfloat16*)words, 1);
}

void disagree(const char* how) {
  Symmetric<int> words(16);
  const bool departs = nvshmem_my_pe() == 0;
  const nvshmem_team_t world = NVSHMEM_TEAM_WORLD;
  if (strcmp(how, "halves") == 0) sum_16_bits<<<1, 1>>>((short*)words.data, departs);
  else if (strcmp(how, "stream_dest") == 0) nvshmemx_int_broadcast_on_stream(world, words.data + departs, words.data + 8, 1, 0, 0);
  else if (departs) nvshmemx_float_max_reduce_on_stream(world, (float*)words.data, (float*)words.data, 2, 0);
  else nvshmemx_int_max_reduce_on_stream(world, words.data, words.data, 2, 0);
  cudaDeviceSynchronize();
}

int main(int argc, char** argv) {
  nvshmem_init();
  if (argc == 2) disagree(argv[1]);
  const char *callers[] = {"kernel", "stream", "host"}, *signals[] = {"lone", "of another put", "of its put"};
  for (int scene = 0; argc == 3 && scene < 9; ++scene) {
    const bool orders = strcmp(argv[1], "right") == 0;
    const Signal signal = Signal(scene % 3);
    if (signal == OF_ITS_PUT && !orders) continue;
    const bool is_stale = play(Caller(scene / 3), signal, orders, atoi(argv[2]));
    if (nvshmem_my_pe() == 0) printf("%s, %s: %s\n", callers[scene / 3], signals[signal], is_stale ? "stale" : "sound");
  }
  nvshmem_finalize();
}
