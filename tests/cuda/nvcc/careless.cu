// The least program with a kernel. Like many, it checks no call.
#include <stdio.h>

#ifdef WITH_SYMHEAP
#include <shmem.h>
#include <shmemx.h>
#endif

__global__ void store(int* word) { *word = 42; }

int main() {
    int *word, found = 0;
#ifdef WITH_SYMHEAP
    shmem_init();
    word = (int*)shmemx_device_malloc(sizeof(int));
#else
    cudaMalloc(&word, sizeof(int));
#endif
    store<<<1, 1>>>(word);
    cudaMemcpy(&found, word, sizeof found, cudaMemcpyDeviceToHost);
    printf("%d\n", found);
#ifdef WITH_SYMHEAP
    shmem_finalize();
#endif
}
