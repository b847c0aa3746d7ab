// Times p, g, put with signal and ping-pong from kernels, and checks what each moved. It builds
// against symheap's headers or NVSHMEM's. Each figure is a row's name, a tab, and nanoseconds.
//
// Only the ping-pong between PEs needs kernels of both at once, which one GPU runs only under MPS.
// In the other rows PE 1 is idle, so they hold on one GPU too.
//
// usage: calls [CALLS_PER_KERNEL [THREADS]]
//        calls --concurrent    exits with 0 if two PEs' kernels would run at once, or else with 1
#include <string.h>

#include <algorithm>
#include <vector>

#include "two_pes.h"

using Word = uint64_t;
// Words this far apart share no cache line.
constexpr int LINE = 16;
constexpr int RUNS = 5;

__global__ void p(Word* to, int count, Word first, bool quiet_each) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    nvshmem_uint64_p(to + i, first + i, 1);
    if (quiet_each) nvshmem_quiet();
  }
  nvshmem_quiet();
}

// Each word names the next, so each g waits for the one before.
__global__ void dependent_g(const Word* from, int count, Word* out) {
  Word next = 0;
  for (int i = 0; i < count; ++i) next = nvshmem_uint64_g(from + next, 1);
  *out = next;
}

__global__ void four_g(const Word* from, int count, Word* out) {
  Word sum = 0;
  for (int i = 0; i < count; i += 4) {
#pragma unroll
    for (int j = 0; j < 4; ++j) sum += nvshmem_uint64_g(from + (i + j) * LINE, 1);
  }
  *out = sum;
}

__global__ void put_signal(Word* to, const Word* from, size_t len, int count, Word* signal) {
  for (int i = 1; i <= count; ++i) nvshmemx_putmem_signal_block(to, from, len, signal, i, NVSHMEM_SIGNAL_SET, 1);
  if (threadIdx.x == 0) nvshmem_quiet();
}

struct Player {
  alignas(8 * LINE) Word signal;
  alignas(8 * LINE) Word received;
  alignas(8 * LINE) Word sent;
  Word right_rounds;
};

// Each block is a player: two of one PE, or one of each. Player 0 serves.
__global__ void ping_pong(Player* players, int first_player, int peer, Word first_round, int count) {
  const int side = first_player + blockIdx.x;
  Player &own = players[side], &other = players[1 - side];
  Word right_rounds = 0;
  for (Word round = first_round; round < first_round + count; ++round) {
    own.sent = 2 * round + side;
    if (side == 0) nvshmem_uint64_put_signal(&other.received, &own.sent, 1, &other.signal, round, NVSHMEM_SIGNAL_SET, peer);
    nvshmem_signal_wait_until(&own.signal, NVSHMEM_CMP_GE, round);
    right_rounds += *static_cast<volatile Word*>(&own.received) == 2 * round + 1 - side;
    if (side == 1) nvshmem_uint64_put_signal(&other.received, &own.sent, 1, &other.signal, round, NVSHMEM_SIGNAL_SET, peer);
  }
  own.right_rounds += right_rounds;
}

static std::vector<Word> download(const Word* words, size_t count) {
  std::vector<Word> copy(count);
  CUDA(cudaMemcpy(copy.data(), words, count * sizeof(Word), cudaMemcpyDeviceToHost));
  return copy;
}

// Fills `words` with an arithmetic series, and returns the series.
static std::vector<Word> upload(Word* words, size_t count, Word first, Word step = 1) {
  std::vector<Word> series(count);
  for (size_t i = 0; i < count; ++i) series[i] = first + i * step;
  CUDA(cudaMemcpy(words, series.data(), count * sizeof(Word), cudaMemcpyHostToDevice));
  return series;
}

template <class T> static T* allocate(size_t count) {
  T* made = static_cast<T*>(nvshmem_align(sizeof(Word) * LINE, count * sizeof(T)));
  CHECK(made != nullptr);
  CUDA(cudaMemset(made, 0, count * sizeof(T)));
  return made;
}

static Word* on_pe_1(Word* words) {
  Word* there = static_cast<Word*>(nvshmem_ptr(words, 1));
  CHECK(there != nullptr);
  return there;
}

// The median nanoseconds for each of a kernel's `count` calls, which share its launch. Run 0 warms up.
template <class Launch> static double measure(int count, Launch launch) {
  cudaEvent_t start, end;
  CUDA(cudaEventCreate(&start));
  CUDA(cudaEventCreate(&end));
  float milliseconds[1 + RUNS];
  for (int run = 0; run <= RUNS; ++run) {
    CUDA(cudaEventRecord(start));
    launch(run);
    CUDA(cudaGetLastError());
    CUDA(cudaEventRecord(end));
    CUDA(cudaEventSynchronize(end));
    CUDA(cudaEventElapsedTime(&milliseconds[run], start, end));
  }
  CUDA(cudaEventDestroy(start));
  CUDA(cudaEventDestroy(end));
  std::sort(milliseconds + 1, milliseconds + 1 + RUNS);
  return 1e6 * milliseconds[1 + RUNS / 2] / count;
}

static void time_p(const char* row, Word* to, int count, int threads, bool quiet_each) {
  upload(on_pe_1(to), count, 0, 0);
  const double time = measure(count, [&](int run) { p<<<1, threads>>>(to, count, run, quiet_each); });
  const std::vector<Word> arrived = download(on_pe_1(to), count);
  for (int i = 0; i < count; ++i) CHECK(arrived[i] == Word(RUNS + i));
  printf("%s\t%.1f\n", row, time);
}

static void time_g(Word* from, Word* out, int count) {
  const Word last = Word(count) * LINE;
  upload(on_pe_1(from), last, LINE);
  double time = measure(count, [&](int) { dependent_g<<<1, 1>>>(from, count, out); });
  CHECK(download(out, 1)[0] == last);
  printf("g, each after the last\t%.1f\n", time);
  time = measure(count, [&](int) { four_g<<<1, 1>>>(from, count, out); });
  CHECK(download(out, 1)[0] == last * (count + 1) / 2);
  printf("g, four at a time\t%.1f\n", time);
}

static void time_put_signal(Word* to, Word* from, Word* signal, size_t len, int count, int threads) {
  const size_t words = len / sizeof(Word);
  const std::vector<Word> sent = upload(from, words, len);
  upload(on_pe_1(to), words, 0, 0);
  upload(on_pe_1(signal), 1, 0);
  const double time = measure(count, [&](int) { put_signal<<<1, threads>>>(to, from, len, count, signal); });
  CHECK(download(on_pe_1(to), words) == sent && download(on_pe_1(signal), 1)[0] == Word(count));
  printf("block put with signal, %zu B\t%.1f\n", len, time);
}

// The nanoseconds of a round trip, as this PE's `blocks` players see it.
static double time_ping_pong(Player* players, int first_player, int blocks, int peer, int count) {
  const double time = measure(count, [&](int run) {
    Word first_round = 1 + Word(run) * count;
    void* arguments[] = {&players, &first_player, &peer, &first_round, &count};
    CUDA(cudaLaunchCooperativeKernel((const void*)ping_pong, blocks, 1, arguments, 0, 0));
  });
  for (int side = first_player; side < first_player + blocks; ++side) {
    CHECK(download(&players[side].right_rounds, 1)[0] == Word(1 + RUNS) * count);
  }
  return time;
}

static bool concurrent() {
#ifdef SYMHEAP_CPU_DEVICE
  return true;
#else
  int devices = 0, mps = 0;
  // The context is made first, since an MPS server that cannot start fails only then.
  CUDA(cudaFree(nullptr));
  CUDA(cudaGetDeviceCount(&devices));
  if (devices == 1) CUDA(cudaDeviceGetAttribute(&mps, cudaDevAttrMpsEnabled, 0));
  return devices > 1 || mps;
#endif
}

int main(int argc, char** argv) {
  if (argc == 2 && strcmp(argv[1], "--concurrent") == 0) return !concurrent();
  const int count = argc > 1 ? atoi(argv[1]) : 65536, threads = argc > 2 ? atoi(argv[2]) : 256;
  CHECK(count > 0 && count <= 1 << 20 && count % 4 == 0 && threads > 0);
  // A row that hangs must not take the earlier ones with it.
  setvbuf(stdout, nullptr, _IOLBF, 0);
  TwoPes pes;
  const size_t longest = 1 << 20, words = std::max(size_t(count) * LINE, longest / sizeof(Word));
  Word *to = allocate<Word>(words), *from = allocate<Word>(words), *word = allocate<Word>(1);
  Player* players = allocate<Player>(4);
  CUDA(cudaDeviceSynchronize());
  nvshmem_barrier_all();

  const bool both_run = concurrent();
  const double between_pes = both_run ? time_ping_pong(players, pes.me, 1, 1 - pes.me, count) : 0;
  pes.on_pe_0([&] {
    time_p("p, from one thread", to, count, 1, false);
    time_p("p, from a block's threads", to, count * LINE, threads, false);
    time_p("p and quiet", to, count, 1, true);
    time_g(from, word, count);
    for (size_t len : {size_t(8), size_t(4096), size_t(65536), longest}) {
      time_put_signal(to, from, word, len, 1 + count / (1 + len / 4096), threads);
    }
    printf("ping-pong, PE 0 its own peer\t%.1f\n", time_ping_pong(players + 2, 0, 2, 0, count));
    if (both_run) printf("ping-pong between the PEs\t%.1f\n", between_pes);
    else printf("ping-pong between the PEs\tskipped\n");
  });
  nvshmem_free(players);
  for (Word* block : {to, from, word}) nvshmem_free(block);
  return pes.finalize();
}
