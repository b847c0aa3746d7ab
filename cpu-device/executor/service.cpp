// The service kernel, built into the library so that a job needs no compiler.

#include <symheap/cpu/cuda.h>

#include "../kernels/service.cu"

SYMHEAP_CPU_KERNEL(symheap_cpu_service, symheap_service)
