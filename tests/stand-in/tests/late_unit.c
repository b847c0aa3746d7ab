/* A unit with kernels starts on a thread that has chosen another GPU, as in a shared object which that
 * thread opens. Like the CUDA runtime, `locate` answers for the GPU of the current context. */
#include <nvshmem.h>
#include <pthread.h>

#include "check.h"

int cuInit(unsigned), cuDevicePrimaryCtxRetain(void **, int), cuDevicePrimaryCtxRelease_v2(int);
int cuCtxPushCurrent_v2(void *), cuCtxPopCurrent_v2(void **), cuCtxGetDevice(int *);
int cuMemAlloc_v2(void **, size_t), cuMemFree_v2(void *);

static void *contexts[2], *copies[2];
static int located_on = -1;

static const char *locate(void **copy) {
  CHECK(cuCtxGetDevice(&located_on) == 0);
  *copy = copies[located_on];
  return NULL;
}

static void *open_object(void *context) {
  int gpu;
  CHECK(cuCtxPushCurrent_v2(context) == 0);
  symheap_nv_register(locate, 1);
  CHECK(cuCtxGetDevice(&gpu) == 0 && gpu == 1 && cuCtxPopCurrent_v2(&context) == 0);
  return NULL;
}

int main(void) {
  pthread_t thread;
  CHECK(cuInit(0) == 0);
  for (int gpu = 1; gpu >= 0; gpu--) {
    CHECK(cuDevicePrimaryCtxRetain(&contexts[gpu], gpu) == 0 && cuCtxPushCurrent_v2(contexts[gpu]) == 0);
    CHECK(cuMemAlloc_v2(&copies[gpu], 4096) == 0);
  }
  nvshmem_init();
  nvshmem_barrier_all();
  CHECK(pthread_create(&thread, NULL, open_object, contexts[1]) == 0 && pthread_join(thread, NULL) == 0);
  CHECK(located_on == 0);
  symheap_nv_unregister(locate);
  nvshmem_finalize();
  for (int gpu = 0; gpu <= 1; gpu++) {
    CHECK(cuMemFree_v2(copies[gpu]) == 0 && cuCtxPopCurrent_v2(&contexts[gpu]) == 0);
    CHECK(cuDevicePrimaryCtxRelease_v2(gpu) == 0);
  }
  return 0;
}
