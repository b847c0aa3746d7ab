// Each kernel is launched as 2 blocks of 64 threads, with 256 bytes of dynamic shared memory. Each
// thread writes one of the first 128 words, and the rest of the 1,024 zeroed words are scratch.
#pragma once

#define KERNEL(name) __global__ void name(unsigned* out)
#define ME (blockIdx.x * blockDim.x + threadIdx.x)
#define SCRATCH (out + 128 + 256 * blockIdx.x)

constexpr unsigned ALL = ~0u;
