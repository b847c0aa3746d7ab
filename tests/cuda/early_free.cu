// Frees blocks that a stream has yet to touch, and checks those that follow them.
#include <nvshmem.h>
#include <nvshmemx.h>

#include <cstdio>
#include <cstdlib>

constexpr int LEN = 100;

static void expect(const long* block, long due, const char* what) {
  long found[LEN];
  nvshmem_long_get(found, block, LEN, nvshmem_my_pe());
  for (long value : found) {
    if (value == due) continue;
    fprintf(stderr, "PE %d: %s has %ld, not %ld\n", nvshmem_my_pe(), what, value, due);
    exit(1);
  }
}

static long* filled(long value) {
  long values[LEN], *block = static_cast<long*>(nvshmem_malloc(sizeof values));
  for (long& each : values) each = value;
  nvshmem_long_put(block, values, LEN, nvshmem_my_pe());
  nvshmem_barrier_all();
  return block;
}

int main() {
  nvshmem_init();
  const int me = nvshmem_my_pe();
  uint64_t* gate = static_cast<uint64_t*>(nvshmem_calloc(1, sizeof *gate));
  long *kept = filled(0), *sevens = filled(7), *target = filled(0), *source = filled(5);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (me == 0) {
    nvshmemx_signal_wait_until_on_stream(gate, NVSHMEM_CMP_EQ, 1, stream);
    nvshmemx_long_put_on_stream(target, sevens, LEN, 1, stream);
    nvshmemx_long_put_nbi_on_stream(kept, source, LEN, 1, stream);
  }
  nvshmem_free(target);
  nvshmem_free(source);
  long *first = filled(9), *second = filled(9);
  nvshmemx_signal_op(gate, 1, NVSHMEM_SIGNAL_SET, me);
  nvshmem_quiet();
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  nvshmem_barrier_all();

  expect(first, 9, "the first new block");
  expect(second, 9, "the second new block");
  expect(kept, me == 1 ? 5 : 0, "the copy of the freed source");
  const bool came_back = nvshmem_malloc(2 * LEN * sizeof(long)) == target;
  if (!came_back) fprintf(stderr, "PE %d: the freed blocks did not come back\n", me);
  nvshmem_finalize();
  return !came_back;
}
