// The stream kernel, built into the library so that a job needs no compiler.

#include <symheap/cpu/cuda.h>

#include "../kernels/stream.cu"

SYMHEAP_CPU_KERNEL(symheap_cpu_stream, symheap_stream)
