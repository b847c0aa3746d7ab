// Kernels that cover rows of cells, and kernels whose threads spin. None needs lanes in lockstep, so
// under SYMHEAP_CPU_DEVICE there is nothing to warn of.
#pragma once

#include "check.cuh"

// Each adds to every cell one more than its number.
#define ROW ((blockIdx.y * blockDim.y + threadIdx.y) * blockDim.z + threadIdx.z)
template <class Index>
__global__ void mark_flat(unsigned* cells, int n) {
    const Index i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= Index(n)) return;
    cells[ROW * n + i] += 1 + ROW * n + i;
}
__global__ void mark_strided(unsigned* cells, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        if (i < 0) continue;
        cells[ROW * n + i] += 1 + ROW * n + i;
    }
}
__global__ void mark_strided_wide(unsigned* cells, int n) {
    const size_t first = threadIdx.x + size_t(blockDim.x) * blockIdx.x, step = size_t(gridDim.x) * blockDim.x;
    for (size_t i = first; i < n - 0.5; i += step) cells[ROW * n + i] += 1 + ROW * n + i;
}

inline void whole_rows() {
    const dim3 shapes[][2] = {{{1}, {1}}, {{700}, {37}}, {{301, 3}, {9, 2, 2}}, {{(1 << 20) + 3}, {1}}};
    const auto check = [](auto* mark, dim3 grid, dim3 block, unsigned n) {
        const unsigned count = n * grid.y * block.y * block.z;
        unsigned* cells = managed<unsigned>(count + 1);
        mark<<<grid, block>>>(cells, n);
        OK(cudaDeviceSynchronize());
        for (unsigned i = 0; i <= count; i++) CHECK(cells[i] == (i < count ? i + 1 : 0));
        OK(cudaFree(cells));
    };
    for (const auto& [grid, block] : shapes) {
        const unsigned width = grid.x * block.x;
        for (auto* mark : {mark_flat<int>, mark_flat<size_t>, mark_strided}) check(mark, grid, block, width - 1);
        for (auto* mark : {mark_strided, mark_strided_wide}) check(mark, grid, block, width * 5 / 2);
    }
}

struct Baton {
    volatile int holder;
    __device__ bool is_with(int thread) const { return holder == thread; }
};

// From the last thread to the first, four times over, by loops that call nothing.
__global__ void pass_backwards(Baton* baton, int* turns) {
    __shared__ volatile int holder;
    const int me = threadIdx.x, last = blockDim.x - 1;
    if (me == 0) baton->holder = last, holder = last;
    __syncthreads();
    while (holder != me) {}
    ++turns[me], holder = me - 1;
    while (!baton->is_with(me)) {}
    ++turns[me], baton->holder = me == 0 ? last + blockDim.x : me - 1;
    for (;;)
        if (baton->is_with(me + blockDim.x)) break;
    ++turns[me], baton->holder = me + blockDim.x - 1 + (me == 0 ? 2 * blockDim.x : 0);
    do continue;
    while (!baton->is_with(me + 2 * blockDim.x));
    ++turns[me], baton->holder = me == 0 ? -1 : me + 2 * last + 1;
}

// Most threads are in a barrier and one spins on shared memory, but another is still to write it.
__global__ void waits_for_the_host(volatile int* flag, volatile int* looks) {
    __shared__ volatile int heard;
    if (threadIdx.x == 0) heard = 0;
    __syncthreads();
    if (threadIdx.x == 0)
        while (!heard) {}
    if (threadIdx.x == 40) {
        while (!*flag) *looks = min(*looks + 1, 50000);
        heard = 1;
    }
    __syncthreads();
}

inline void spins() {
    int* turns = managed<int>(70);
    pass_backwards<<<1, 70>>>(managed<Baton>(), turns);
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < 70; i++) CHECK(turns[i] == 4);

    Gate gate;
    volatile int* looks = managed<int>();
    waits_for_the_host<<<1, 64>>>(gate.flag, looks);
    while (*looks < 50000 && cudaStreamQuery(0) == cudaErrorNotReady) {}
    gate.open();
    OK(cudaDeviceSynchronize());
}
