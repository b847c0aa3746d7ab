// Gives a box of blocks the indices that they have in the whole grid. The CPU device has no need of
// this: it can run part of a grid.
#pragma once

#include "share.cuh"

namespace symheap_grid {

// `share` is constant while a kernel runs, and __ldg lets the compiler count on that.
__device__ inline uint3 block_index() {
    return {blockIdx.x + __ldg(&share.first[0]), blockIdx.y + __ldg(&share.first[1]),
            blockIdx.z + __ldg(&share.first[2])};
}

__device__ inline dim3 grid_size() {
    return dim3(__ldg(&share.grid[0]), __ldg(&share.grid[1]), __ldg(&share.grid[2]));
}

}  // namespace symheap_grid

#define blockIdx (::symheap_grid::block_index())
#define gridDim (::symheap_grid::grid_size())
