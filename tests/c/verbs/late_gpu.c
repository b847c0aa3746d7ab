/* All that the first NICs were given must work on those that come with the device: the host heap, the
 * globals, a registered buffer, and contexts with operations under way. */
#include <shmemx.h>

#include "check.h"

enum { LEN = 1024 };
static long global[LEN];

static void fill(long *words, long round) {
  for (long i = 0; i < LEN; i++) words[i] = round << 32 | (long)me << 16 | i;
}

static void expect(const long *words, long round, long owner) {
  for (long i = 0; i < LEN; i++) CHECK(words[i] == (round << 32 | owner << 16 | i));
}

int main(void) {
  shmem_ctx_t private;
  start();
  long *host = shmem_malloc(2 * sizeof global), *buffer = malloc(sizeof global), back[LEN];
  CHECK(shmemx_buffer_register(buffer, sizeof global) == 0 && shmem_ctx_create(SHMEM_CTX_PRIVATE, &private) == 0);
  fill(buffer, 1);
  shmem_ctx_long_put_nbi(private, host, buffer, LEN, right);

  long *device = shmemx_device_malloc(sizeof global), *grown = shmem_malloc(1 << 20);
  shmem_ctx_quiet(private);
  fill(buffer, 2);
  shmem_ctx_long_put(private, device, buffer, LEN, right);
  shmem_ctx_long_put(private, grown, buffer, LEN, right);
  shmem_ctx_quiet(private);
  shmem_long_put(global, buffer, LEN, right);
  shmem_barrier_all();
  shmem_long_get(host + LEN, device, LEN, me);
  /* A get into device memory may have to be flushed. */
  shmem_long_get(device, global, LEN, right);
  shmem_long_get(back, device, LEN, me);
  expect(host, 1, left);
  expect(host + LEN, 2, left);
  expect(grown, 2, left);
  expect(back, 2, me);
  shmem_ctx_destroy(private);
  shmemx_buffer_unregister(buffer);
  free(buffer);
  return finish();
}
