/* Bugs for `symheap run --check`, on two PEs. With a case's name it runs that case with its bug, and
   with no argument every case without. */
#define _GNU_SOURCE
#include <sched.h>
#include <shmemx.h>
#include <sys/mman.h>

#include "check.h"

enum { N = 5 };
/* 1 for the bug, or 0. */
static int bug;
/* Allocations 1 to 3, each of N words. */
static long *a, *b;
static uint64_t *flags;
static long local[2 * N], global[N], pSync[SHMEM_REDUCE_SYNC_SIZE];

static long *words(int count) { return shmem_calloc(count, sizeof(long)); }

/* PE 1 waits for a signal, and answers. */
static void acknowledge(long *to, const long *from, int count) {
  shmem_signal_wait_until(flags, SHMEM_CMP_EQ, 1);
  shmem_long_put_signal(to, from, count, flags, 1, SHMEM_SIGNAL_SET, 0);
}

/* A case that PE 0 runs alone, and one that both run. */
#define ALONE(name, ...) static void name(void) { if (me == 0) { __VA_ARGS__; } }
#define BOTH(name, ...) static void name(void) { __VA_ARGS__; }
#define CASES(ALONE, BOTH)                                                                          \
  ALONE(put_dest, shmem_long_put(a, local, N + bug, 1))                                             \
  ALONE(put_source, shmem_putmem_nbi(a, b + 1, 8 * (N - 1) + bug, 1))                               \
  ALONE(get_source, shmem_long_get(local, b + 1, N - 1 + bug, 1))                                   \
  ALONE(get_dest, shmem_long_get_nbi(b + 2 + bug, a, 3, 1))                                         \
  ALONE(after_end, shmem_long_p(a + N - 1 + bug, 1, 1))                                             \
  ALONE(before_start, (void)shmem_long_g(b - bug, 1))                                               \
  ALONE(before_first, (void)shmem_long_g(a - bug, 1))                                               \
  ALONE(strided, shmem_long_iput(a + bug, local, 2, 1, 3, 1))                                       \
  ALONE(atomic, shmem_long_atomic_add(a + N - 1 + bug, 1, 1))                                       \
  ALONE(fetch, shmem_long_atomic_fetch_nbi(b + N - 1 + bug, a, 1))                                  \
  ALONE(signal_word, shmem_signal_set(flags + N - 1 + bug, 1, 1))                                   \
  ALONE(wait_word, shmem_long_wait_until(a + N - 1 + bug, SHMEM_CMP_EQ, 0))                         \
  ALONE(test_set, shmem_long_test_any(a, N + bug, NULL, SHMEM_CMP_EQ, 0))                           \
  ALONE(lock, shmem_set_lock(a + N - 1 + bug); shmem_clear_lock(a + N - 1))                         \
  ALONE(past_global, shmem_long_put(global, local, N + bug, 1))                                     \
  BOTH(fcollect, shmem_long_fcollect(SHMEM_TEAM_WORLD, a, b, 2 + bug))                              \
  BOTH(collect, shmem_long_collect(SHMEM_TEAM_WORLD, a, b, 2 + me + bug))                           \
  BOTH(on_device, char *d = shmemx_device_malloc(10); shmem_putmem(d, local, 10 + bug, right))      \
                                                                                                    \
  BOTH(after_free, long *c = words(N); shmem_free(c); long *d = words(N);                           \
       shmem_long_p(bug ? c : d, 1, right))                                                         \
  BOTH(after_realloc, long *c = words(N), *d = shmem_realloc(c, 8); shmem_long_p(bug ? c : d, 1, right)) \
  BOTH(double_free, long *c = words(N); shmem_free(c); words(N); if (bug) shmem_free(c))            \
  BOTH(free_inside, shmem_free(words(N) + bug))                                                     \
  BOTH(free_global, shmem_free(bug ? global : NULL))                                                \
  BOTH(free_in_use, long *c = words(N); shmem_ctx_t ctx; shmem_ctx_create(0, &ctx);                 \
       shmem_ctx_long_put(ctx, c, local, N, right); if (!bug) shmem_ctx_quiet(ctx); shmem_free(c))  \
  BOTH(free_in_collective, long *c = words(N); shmemx_req_h request;                                \
       shmemx_long_sum_reduce_nb(SHMEM_TEAM_WORLD, c, c, N, &request);                              \
       if (!bug) shmemx_req_wait(&request);                                                         \
       shmem_free(c))                                                                               \
                                                                                                    \
  ALONE(changed, shmem_long_put_nbi(a, local, N, 1); shmem_fence(); local[N - bug]++; shmem_quiet()) \
  ALONE(changed_on_context, shmem_ctx_t ctx; shmem_ctx_create(0, &ctx);                             \
        shmem_ctx_long_put_nbi(ctx, a, b, N, 1);                                                    \
        shmem_ctx_quiet(bug ? SHMEM_CTX_DEFAULT : ctx); b[0]++; shmem_ctx_destroy(ctx))             \
  BOTH(changed_on_device, long *d = shmemx_device_calloc(N, 8), one = 1;                            \
       shmem_long_put_nbi(a, d, N, right); if (!bug) shmem_quiet();                                 \
       shmem_long_put(d, &one, 1, me); shmem_pe_quiet(&me, 1))                                      \
  ALONE(unmapped, void *page = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);     \
        shmem_putmem_nbi(a, page, 8 * N, 1); if (!bug) shmem_quiet();                               \
        mprotect(page, 4096, PROT_NONE))                                                            \
  BOTH(changed_before_answer, if (me == 1) { acknowledge(NULL, NULL, 0); return; }                  \
       shmem_long_put_signal_nbi(a, b, N, flags, 1, SHMEM_SIGNAL_SET, 1); b[0] += bug;              \
       shmem_signal_wait_until(flags, SHMEM_CMP_EQ, 1); b[0]++)                                     \
  /* No bug: the answer overwrites the source, before PE 0 has made another call. */                \
  BOTH(overwritten_by_answer, if (me == 1) { local[0] = 77; acknowledge(b, local, N); return; }     \
       shmem_long_put_signal_nbi(a, b, N, flags, 1, SHMEM_SIGNAL_SET, 1);                           \
       while (*(volatile long *)b != 77) sched_yield();                                             \
       shmem_signal_wait_until(flags, SHMEM_CMP_EQ, 1))                                             \
                                                                                                    \
  ALONE(put_to_self, shmem_long_put(a + 2 - bug, a, 2, 0); shmem_long_put(a, a, N, 1))              \
  ALONE(get_from_self, shmem_long_get(a, a + 2 - bug, 2, 0))                                        \
  ALONE(strided_to_self, shmem_long_iput(a + 1 + bug, a, 2, 2, 2, 0))                               \
  ALONE(signal_in_dest, shmem_uint64_put_signal(flags, (uint64_t *)local, 2, flags + 2 - bug, 1, SHMEM_SIGNAL_SET, 1); \
        shmem_uint64_put_signal(flags, flags, 0, flags, 1, SHMEM_SIGNAL_SET, 1))                    \
  BOTH(reduce, shmem_long_sum_reduce(SHMEM_TEAM_WORLD, a + bug, a, 2))                              \
  BOTH(alltoalls, shmem_long_alltoalls(SHMEM_TEAM_WORLD, a + 1 + bug, a, 2, 2, 1))                  \
  BOTH(work_array, shmem_long_sum_to_all(a, a, 1, 0, 0, 2, a + 1 - bug, pSync))                     \
  BOTH(sync_array, shmem_broadcast64(a, b, 1, 0, 0, 0, 2, b + 1 - bug))                             \
  ALONE(status, shmem_long_test_all(a, 2, (int *)(a + 2 - bug), SHMEM_CMP_EQ, 0))                   \
  ALONE(indices, shmem_long_wait_until_some(a, 2, (size_t *)(a + 2 - bug), NULL, SHMEM_CMP_EQ, 0))

CASES(ALONE, BOTH)

int main(int argc, char **argv) {
#define ROW(name, ...) {#name, name},
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {CASES(ROW, ROW)};
  start();
  bug = argc > 1;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    if (bug && strcmp(argv[1], cases[i].name) != 0) continue;
    a = words(N), b = words(N), flags = (uint64_t *)words(N);
    cases[i].run();
    shmem_barrier_all();
  }
  return finish();
}
