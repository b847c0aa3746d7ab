// The collectives' kernel, built into the library so that a job needs no compiler.

#include <symheap/cpu/cuda.h>

#include "../kernels/collective.cu"

SYMHEAP_CPU_KERNEL(symheap_cpu_collective, symheap_collective)
