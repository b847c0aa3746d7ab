/* Takes the CUDA runtime's place under units that nvcc built, since that needs a GPU's driver, and
 * checks that every unit's copy of the PE's info is written. It runs no kernel.
 *
 * usage: recording_runtime LINKED_COPIES [PLUGIN]      the plugin adds one copy */
#include <dlfcn.h>
#include <nvshmem.h>
#include <shmemx.h>

static struct Copy {
  const void *symbol;
  void *address;
} copies[8];
/* A variable can be written only once all of its module has been registered. */
static int registered, usable;

void **__cudaRegisterFatBinary(void *binary) { return (void **)binary; }

void __cudaRegisterFatBinaryEnd(void **module) {
  (void)module;
  usable = registered;
}

void __cudaRegisterVar(void **module, const void *symbol, const char *address, const char *name) {
  (void)module, (void)address;
  for (int i = 0; i < registered; ++i) {
    if (copies[i].symbol == symbol) return;
  }
  if (!strcmp(name, "symheap_nv_info")) copies[registered++].symbol = symbol;
}

#define DRIVER(name) ((int (*)())dlsym(dlopen("libcuda.so", RTLD_NOW), #name))
/* The size of a PeInfo, and the word in which it names the PE's handle. */
enum { INFO_WORDS = 80, HANDLE = 3 };

/* Like the real one, it makes the first GPU's primary context current. */
int cudaGetSymbolAddress(void **address, const void *symbol) {
  static void *context;
  if (!context) assert(!DRIVER(cuInit)(0) && !DRIVER(cuDevicePrimaryCtxRetain)(&context, 0) && !DRIVER(cuCtxSetCurrent)(context));
  for (struct Copy *copy = copies; copy < copies + usable; ++copy) {
    if (copy->symbol != symbol) continue;
    if (!copy->address) assert(!DRIVER(cuMemAlloc_v2)(&copy->address, (size_t)INFO_WORDS * 8));
    return *address = copy->address, 0;
  }
  return 13;
}

static void *handle_in(const struct Copy *copy) {
  void *words[INFO_WORDS];
  assert(!DRIVER(cuMemcpyDtoH_v2)(words, copy->address, sizeof words));
  return words[HANDLE];
}

const char *cudaGetErrorString(void) { return "no such symbol"; }

#define IGNORED(name) int name(void) { return 0; }
IGNORED(cudaGetLastError)
IGNORED(enrol)
IGNORED(__cudaGetKernel)
IGNORED(__cudaInitModule)
IGNORED(__cudaLaunchKernel)
IGNORED(__cudaPopCallConfiguration)
IGNORED(__cudaPushCallConfiguration)
IGNORED(__cudaRegisterFunction)
IGNORED(__cudaUnregisterFatBinary)

static void check_copies(int expected) {
  assert(registered == expected);
  for (int i = 0; i < registered; ++i) assert(handle_in(&copies[i]) == shmemx_kernel_handle());
}

int main(int argc, char **argv) {
  nvshmem_init();
  nvshmem_barrier_all();
  check_copies(atoi(argv[1]));
  if (argc > 2) {
    void *plugin = dlopen(argv[2], RTLD_NOW);
    assert(plugin);
    check_copies(atoi(argv[1]) + 1);
    dlclose(plugin);
  }
  nvshmem_finalize();
  /* The next job must not call a unit that has gone. */
  nvshmem_init();
  nvshmem_barrier_all();
  assert(handle_in(&copies[0]) == shmemx_kernel_handle());
  nvshmem_finalize();
  for (int i = 0; i < registered; ++i) assert(!DRIVER(cuMemFree_v2)(copies[i].address));
  assert(!DRIVER(cuDevicePrimaryCtxRelease_v2)(0));
  return 0;
}
