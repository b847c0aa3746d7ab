/* Times allocation in a heap that is full of holes, with OpenSHMEM 1.4 calls.
 *
 * usage: allocate BLOCKS     PE 0 prints "BLOCKS ALIGN FREE", in nanoseconds a call.
 *
 * Each block of 64 bytes is aligned to 256, so it leaves a hole that no later one can use. Every other
 * block is freed first. The heap needs 256 bytes for each. */
#define _POSIX_C_SOURCE 200809L
#include <shmem.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static void check(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "PE %d: %s\n", shmem_my_pe(), what);
  shmem_global_exit(1);
}

int main(int argc, char **argv) {
  shmem_init();
  long count = argc == 2 ? atol(argv[1]) : 0;
  check(count > 0, "usage: allocate BLOCKS");
  long **blocks = malloc((size_t)count * sizeof *blocks);
  check(blocks != NULL, "out of private memory");

  shmem_barrier_all();
  double start = now_ns();
  for (long i = 0; i < count; i++) {
    blocks[i] = shmem_align(256, 64);
    check(blocks[i] != NULL && (uintptr_t)blocks[i] % 256 == 0, "no aligned block: raise SHMEM_SYMMETRIC_SIZE");
  }
  double aligning = now_ns() - start;

  /* A sample of the blocks shows that they are distinct, and the same on every PE. */
  for (long i = 0; i < count; i += 97) shmem_long_p(blocks[i], i, (shmem_my_pe() + 1) % shmem_n_pes());
  shmem_barrier_all();
  for (long i = 0; i < count; i += 97) check(*blocks[i] == i, "a block is not symmetric");

  start = now_ns();
  for (long first = 0; first < 2; first++) {
    for (long i = first; i < count; i += 2) shmem_free(blocks[i]);
  }
  double freeing = now_ns() - start;

  if (shmem_my_pe() == 0) printf("%ld %.0f %.0f\n", count, aligning / (double)count, freeing / (double)count);
  fflush(stdout);
  free(blocks);
  shmem_finalize();
  return 0;
}
