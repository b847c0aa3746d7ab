// The reduction kernel, built into the library so that a job needs no compiler.

#include <symheap/cpu/cuda.h>

#include "../kernels/combine.cu"

SYMHEAP_CPU_KERNEL(symheap_cpu_combine, symheap_combine)
