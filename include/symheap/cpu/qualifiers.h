// CUDA's qualifiers, most of which mean nothing on a CPU.
#pragma once

// The rewriter finds these in the preprocessor's output. `__shared__` becomes `thread_local`, since a
// block has an OS thread to itself.
#ifdef SYMHEAP_CPU_BUILT_IN
#define __shared__ thread_local
#else
#define __shared__ __shared__
#endif
#ifdef SYMHEAP_CPU_PROGRAM
#define __global__ __global__
#else
#define __global__
#endif

// A host compiler would take it that other threads leave such memory alone during a barrier.
#define __restrict__
#define __restrict

#define __device__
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
