// CUDA's qualifiers, most of which mean nothing on a CPU.
#pragma once

#ifdef SYMHEAP_CPU_PROGRAM
// `symheap cc --cpu` finds these in the preprocessor's output, and rewrites what they qualify.
#define __global__ __global__
#define __device__ __device__
#define __shared__ __shared__
#else
#define __global__
#define __device__
// A block has an OS thread to itself.
#define __shared__ thread_local
#endif

#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

// The standard library spells an attribute `__noinline__` too, and an empty attribute is legal.
#define __noinline__
