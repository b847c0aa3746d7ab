// One mixture-of-experts layer, written as production kernels are: with NVSHMEM's calls, CUB,
// libcu++, fp8 and inline PTX. Tokens travel to their experts as fp8, and the answers return as
// floats. CMakeLists.txt says how to build and run it.
#include <cuda_fp8.h>
#include <nvshmem.h>
#include <nvshmemx.h>
#include <stdio.h>

#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <vector>

constexpr int TOKENS = 64, WIDTH = 64, CHOICES = 2, EXPERTS_PER_PE = 2;

// A token as it travels: element i is about `values[i] * scale`.
struct alignas(16) Packed {
  __nv_fp8_e4m3 values[WIDTH];
  float scale;
};

// What one PE and one expert exchange. A token's choices differ, so there is room for all.
struct Channel {
  Packed tokens[TOKENS];
  float answers[TOKENS][WIDTH];
  int routed[TOKENS];  // `token * CHOICES + k` for each slot; it stays with the sender
  uint64_t signal;     // one more than the number of slots, once they have all arrived
};

// The model. Its numbers are whole, and small enough that float sums are exact in any order.
__host__ __device__ float input(int pe, int token, int i) { return (pe * 311 + token * 97 + i * i * 13) % (40 * token + 41) - 20 * token; }
__host__ __device__ float weight(int expert, int i, int j) { return (expert * 5 + i * 3 + j * j) % 7 - 3; }
__host__ __device__ float gate(int k) { return k == 0 ? 0.75f : 0.25f; }
__host__ __device__ int chosen(int pe, int token, int k, int experts) { return ((pe + 1) * token * token + k) % experts; }

// The scale is the least power of two that brings the token within fp8's range.
__host__ __device__ void pack(int pe, int token, Packed* packed) {
  float scale = 1;
  for (int i = 0; i < WIDTH; ++i)
    while (fabsf(input(pe, token, i)) > 448 * scale) scale *= 2;
  for (int i = 0; i < WIDTH; ++i) packed->values[i] = __nv_fp8_e4m3(input(pe, token, i) / scale);
  packed->scale = scale;
}

__host__ __device__ float expert_output(int expert, const Packed& token, int i) {
  float sum = 0;
  for (int j = 0; j < WIDTH; ++j) sum += weight(expert, i, j) * static_cast<float>(token.values[j]);
  return fmaxf(sum * token.scale, 0);
}

// The whole block waits for a channel's slots, and learns how many there are.
__device__ int await_slots(const Channel* channel) {
  __shared__ int count;
  if (threadIdx.x == 0) {
    uint64_t signal;
    do {
      asm volatile("ld.acquire.sys.global.u64 %0, [%1];" : "=l"(signal) : "l"(&channel->signal) : "memory");
    } while (signal == 0);
    count = static_cast<int>(signal) - 1;
  }
  __syncthreads();
  return count;
}

// In the kernels, `outgoing[e]` is this PE's channel to expert e, and `incoming[p * EXPERTS_PER_PE + l]`
// is PE p's to this PE's expert l.

// A block for each expert, and a thread for each token. A scan gives the chosen tokens their slots.
__global__ void dispatch(Channel* outgoing, Channel* incoming) {
  using Scan = cub::BlockScan<int, TOKENS>;
  __shared__ Scan::TempStorage storage;
  const int me = nvshmem_my_pe(), expert = blockIdx.x, token = threadIdx.x;
  int k = 0, slot, count;
  while (k < CHOICES && chosen(me, token, k, gridDim.x) != expert) ++k;
  Scan(storage).ExclusiveSum(k < CHOICES, slot, count);

  Channel *here = &outgoing[expert], *there = &incoming[me * EXPERTS_PER_PE + expert % EXPERTS_PER_PE];
  if (k < CHOICES) {
    pack(me, token, &here->tokens[slot]);
    here->routed[slot] = token * CHOICES + k;
  }
  __syncthreads();
  nvshmemx_putmem_signal_block(there->tokens, here->tokens, count * sizeof(Packed), &there->signal, count + 1,
                               NVSHMEM_SIGNAL_SET, expert / EXPERTS_PER_PE);
}

// A block for each incoming channel, and a thread for each element of an answer.
__global__ void answer(Channel* outgoing, Channel* incoming) {
  const int sender = blockIdx.x / EXPERTS_PER_PE, expert = nvshmem_my_pe() * EXPERTS_PER_PE + blockIdx.x % EXPERTS_PER_PE;
  Channel *here = &incoming[blockIdx.x], *there = &outgoing[expert];
  const int count = await_slots(here);
  for (int slot = 0; slot < count; ++slot) {
    here->answers[slot][threadIdx.x] = expert_output(expert, here->tokens[slot], threadIdx.x);
  }
  __syncthreads();
  nvshmemx_putmem_signal_block(there->answers, here->answers, count * sizeof here->answers[0], &there->signal, count + 1,
                               NVSHMEM_SIGNAL_SET, sender);
}

// A block for each expert, which adds its answers to the results as soon as they are there.
__global__ void combine(const Channel* outgoing, float* results) {
  const Channel* here = &outgoing[blockIdx.x];
  const int count = await_slots(here);
  for (int slot = 0; slot < count; ++slot) {
    const int token = here->routed[slot] / CHOICES, k = here->routed[slot] % CHOICES;
    cuda::atomic_ref<float, cuda::thread_scope_device> result(results[token * WIDTH + threadIdx.x]);
    result.fetch_add(gate(k) * here->answers[slot][threadIdx.x], cuda::memory_order_relaxed);
  }
}

static void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "PE %d: %s\n", nvshmem_my_pe(), cudaGetErrorString(error));
  nvshmem_global_exit(1);
}

int main() {
  nvshmem_init();
  const int me = nvshmem_my_pe(), experts = nvshmem_n_pes() * EXPERTS_PER_PE;
  int devices;
  check(cudaGetDeviceCount(&devices));
  check(cudaSetDevice(nvshmem_team_my_pe(NVSHMEMX_TEAM_NODE) % devices));
  auto* outgoing = static_cast<Channel*>(nvshmem_calloc(2 * experts, sizeof(Channel)));
  if (!outgoing) check(cudaErrorMemoryAllocation);
  Channel* incoming = outgoing + experts;
  std::vector<float> results(TOKENS * WIDTH);
  const size_t bytes = results.size() * sizeof(float);
  float* on_device;
  check(cudaMalloc(&on_device, bytes));
  check(cudaMemset(on_device, 0, bytes));

  dispatch<<<experts, TOKENS>>>(outgoing, incoming);
  answer<<<experts, WIDTH>>>(outgoing, incoming);
  combine<<<experts, WIDTH>>>(outgoing, on_device);
  check(cudaGetLastError());
  check(cudaMemcpy(results.data(), on_device, bytes, cudaMemcpyDeviceToHost));

  int right = 0;
  for (int token = 0; token < TOKENS; ++token) {
    Packed packed;
    pack(me, token, &packed);
    for (int i = 0; i < WIDTH; ++i) {
      float sum = 0;
      for (int k = 0; k < CHOICES; ++k) sum += gate(k) * expert_output(chosen(me, token, k, experts), packed, i);
      right += results[token * WIDTH + i] == sum;
    }
  }
  printf("PE %d: %d of %d values match the serial result\n", me, right, TOKENS * WIDTH);
  check(cudaFree(on_device));
  nvshmem_free(outgoing);
  nvshmem_finalize();
  return right != TOKENS * WIDTH;
}
