/* Wrong programs that never end, for 4 PEs; and some for traces, which do.
 *
 * usage: hangs CASE */
#include <pthread.h>
#include <shmemx.h>
#include <signal.h>
#include <unistd.h>

#include "check.h"

/* The first allocation, so at offset 0. */
static long *words;

static void compute(void) {
  for (;;) pause();
}

static void lost_signal(void) {
  if (me == 0) shmem_long_p(&words[1], 6, 3);
  for (int i = 0; i < 40; ++i) shmem_barrier_all();
  if (me == 3) shmem_long_wait_until(&words[1], SHMEM_CMP_GE, 7);
  shmem_barrier_all();
}

static void sets(void) {
  int ignored[3] = {1, 0, 0};
  long values[3] = {0, 0, -5};
  size_t indices[3];
  if (me == 0) shmem_long_wait_until_all_vector(words, 3, NULL, SHMEM_CMP_EQ, values);
  if (me == 1) shmem_long_wait_until_any(words, 3, ignored, SHMEM_CMP_NE, 0);
  if (me == 2) shmem_long_wait_until_some(words, 3, indices, NULL, SHMEM_CMP_LT, 0);
  shmem_signal_wait_until((uint64_t *)words, SHMEM_CMP_EQ, UINT64_MAX);
}

static void teams(void) {
  shmem_team_t even, all;
  shmemx_req_h request;
  shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 2, 2, NULL, 0, &even);
  shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 4, NULL, 0, &all);
  shmem_long_sum_reduce(all, words, words, 1);
  if (me == 0) shmem_team_sync(even);
  if (me == 1) shmem_malloc(100);
  if (me == 2) compute();
  shmemx_long_sum_reduce_nb(all, words, words, 1, &request);
  shmemx_req_wait(&request);
}

static void skipped_free(void) {
  if (me == 3) compute();
  shmem_free(words);
}

static void skipped_device(void) {
  if (me == 3) compute();
  shmemx_device_malloc(8);
}

static void after_finalize(void) {
  shmem_finalize();
  if (me == 0) exit(0);
  compute();
}

static void lock(void) {
  if (me == 2) shmem_set_lock(&words[2]);
  shmem_barrier_all();
  if (me != 2) shmem_set_lock(&words[2]);
}

static void *wait_for_word(void *word) {
  shmem_long_wait_until(word, SHMEM_CMP_GT, 0);
  return NULL;
}

static void threads(void) {
  pthread_t thread;
  for (int i = 0; me < 2 && i < 3; ++i) pthread_create(&thread, NULL, wait_for_word, &words[i / 2]);
  while (me == 3 && !shmem_long_test(words, SHMEM_CMP_EQ, 1)) continue;
  compute();
}

/* Asks PE 3 until it has stopped. */
static void stopped(void) {
  static char block[1 << 16];
  for (int pe = 0; pe < pes; ++pe) shmem_long_g(words, pe);
  if (me == 3) {
    for (int pe = 0; pe < 3; ++pe) shmem_long_p(&words[1], 1, pe);
    shmem_long_wait_until(&words[2], SHMEM_CMP_EQ, 3);
    raise(SIGSTOP);
  }
  shmem_long_wait_until(&words[1], SHMEM_CMP_EQ, 1);
  shmem_long_atomic_inc(&words[2], 3);
  while (me == 0) shmem_long_g(words, 3);
  while (me == 1) shmem_long_p(words, 1, 3), shmem_quiet();
  for (;;) shmem_putmem(block, block, sizeof block, 3);
}

/* Right, but PE 0 waits for its input to end. */
static void input(void) {
  if (me == 0) getchar();
}

static void traffic(void) {
  long *block = shmem_calloc(1 << 14, sizeof(long)), local[125] = {0};
  shmemx_req_h request;
  for (int i = 0; i < 3; ++i) shmem_long_put(block, local, 125, right);
  shmem_long_get(local, words, 2, right);
  shmem_fence();
  shmem_long_atomic_inc(words, right);
  shmem_long_wait_until(words, SHMEM_CMP_EQ, 1);
  shmem_barrier_all();
  shmemx_long_sum_reduce_nb(SHMEM_TEAM_WORLD, block, block, 1 << 14, &request);
  shmemx_req_wait(&request);
}

static void flood(void) {
  for (int i = 0; me == 0 && i < 100000; ++i) shmem_long_p(words, i, right);
}

static void killed(void) {
  shmem_long_atomic_inc(words, 3);
  if (me != 3) return;
  shmem_long_wait_until(words, SHMEM_CMP_EQ, 4);
  raise(SIGKILL);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {{"lost-signal", lost_signal}, {"sets", sets},       {"teams", teams}, {"lock", lock},
               {"threads", threads},         {"stopped", stopped}, {"input", input}, {"traffic", traffic},
               {"flood", flood},             {"killed", killed},   {"skipped-free", skipped_free},
               {"skipped-device", skipped_device},                 {"after-finalize", after_finalize}};
  CHECK(argc == 2);
  if (strcmp(argv[1], "late") == 0 && strcmp(getenv("SYMHEAP_RANK"), "1") == 0) compute();
  start();
  words = shmem_calloc(4, sizeof(long));
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    if (strcmp(argv[1], cases[i].name) == 0) cases[i].run();
  }
  return finish();
}
