/* A C program on the driver API, for the stand-in driver: it picks its GPU after init, loads its
 * own modules, and orders calls on its own stream. usage: driver_api UNIT.ptx OTHER.ptx */
#include <nvshmem.h>

#define CU(call) assert((call) == 0)

int cuInit(unsigned), cuDevicePrimaryCtxRetain(void **, int), cuDevicePrimaryCtxRelease_v2(int);
int cuCtxPushCurrent_v2(void *), cuCtxPopCurrent_v2(void **);
int cuStreamCreate(cudaStream_t *, unsigned), cuStreamSynchronize(cudaStream_t), cuStreamDestroy_v2(cudaStream_t);
int cuModuleLoadDataEx(struct CUmod_st **, const void *, unsigned, void *, void *), cuModuleUnload(struct CUmod_st *);
int cuModuleGetFunction(void **, struct CUmod_st *, const char *);
int cuLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, cudaStream_t, void **, void **);

static struct CUmod_st *load(const char *path, void **greet) {
  static char ptx[1 << 20];
  struct CUmod_st *module;
  FILE *file = fopen(path, "r");
  assert(file);
  ptx[fread(ptx, 1, sizeof ptx - 1, file)] = 0;
  fclose(file);
  CU(cuModuleLoadDataEx(&module, ptx, 0, NULL, NULL));
  CU(cuModuleGetFunction(greet, module, "greet"));
  return module;
}

int main(int argc, char **argv) {
  void *context, *greet;
  cudaStream_t stream;
  assert(argc == 3);
  nvshmem_init();
  assert(nvshmemx_init_status() == NVSHMEM_STATUS_IS_BOOTSTRAPPED);
  /* Not the GPU that the library would choose. */
  const int me = nvshmem_my_pe(), size = nvshmem_n_pes(), gpu = (nvshmem_team_my_pe(NVSHMEMX_TEAM_NODE) + 1) % 2;
  CU(cuInit(0));
  CU(cuDevicePrimaryCtxRetain(&context, gpu));
  CU(cuCtxPushCurrent_v2(context));
  CU(cuStreamCreate(&stream, 1));
  int *inbox = (int *)nvshmem_calloc(2, sizeof(int));
  void *arguments[] = {&inbox};

  struct CUmod_st *other = load(argv[2], &greet), *module = load(argv[1], &greet);
  assert(nvshmemx_cumodule_init(other) != 0 && nvshmemx_cumodule_init(module) == 0);
  CU(cuLaunchKernel(greet, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL));
  nvshmemx_barrier_all_on_stream(stream);
  nvshmemx_int_sum_reduce_on_stream(NVSHMEM_TEAM_WORLD, inbox + 1, inbox, 1, stream);
  assert(nvshmemx_int_g_on_stream(inbox + 1, me, stream) == size * (size + 1) / 2);
  assert(nvshmem_int_g(inbox, me) == 1 + (me + size - 1) % size);

  /* Finalize waits for it. */
  nvshmemx_barrier_all_on_stream(stream);
  CU(nvshmemx_cumodule_finalize(module));
  nvshmem_finalize();
  CU(cuStreamSynchronize(stream));
  CU(cuModuleUnload(other));
  CU(cuModuleUnload(module));
  CU(cuStreamDestroy_v2(stream));
  CU(cuCtxPopCurrent_v2(&context));
  CU(cuDevicePrimaryCtxRelease_v2(gpu));
  return 0;
}
