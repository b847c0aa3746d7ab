/* Registered buffers, and the counters. */
#include <shmemx.h>
#include <stdlib.h>

#include "check.h"

enum { LEN = 5000, BYTES = LEN * sizeof(long) };

static uint64_t on_paths(const shmemx_counters_t *c) {
  return c->host + c->dma_buf + c->peer_memory + c->staged + c->copy_engine;
}

int main(void) {
  start();
  long *buffer = malloc(2 * BYTES), *back = buffer + LEN;
  CHECK(shmemx_buffer_register(buffer, 2 * BYTES) == 0);
  long *there = shmemx_device_malloc(BYTES);
  for (int i = 0; i < LEN; i++) buffer[i] = 10000 * me + i;

  shmemx_counters_t before, after;
  shmemx_query_counters(&before);
  shmem_barrier_all();
  shmem_long_put_nbi(there, buffer, LEN, right);
  shmem_barrier_all();
  shmem_long_get(back, there, LEN, right);
  shmem_barrier_all();
  shmemx_query_counters(&after);
  for (int i = 0; i < LEN; i++) CHECK(back[i] == buffer[i]);
  for (int i = 0; i < 10; i++) CHECK(after.reserved[i] == 0);
  CHECK(on_paths(&after) - on_paths(&before) == (shmem_ptr(there, right) ? 0 : 2 * BYTES));
  /* A socket's first read can bring part of a put to memory that it could have written itself. */
  CHECK(after.copied_by_cpu == before.copied_by_cpu || after.peer_memory > 0);
  shmem_barrier_all();

  shmemx_buffer_unregister(buffer);
  CHECK(shmemx_buffer_register(back, BYTES) == 0 && shmemx_buffer_register(there, BYTES) == 0);
  shmem_long_get_nbi(back, there, LEN, me);
  shmemx_buffer_unregister(back);
  for (int i = 0; i < LEN; i++) CHECK(back[i] == 10000 * left + i);
  free(buffer);
  return finish();
}
