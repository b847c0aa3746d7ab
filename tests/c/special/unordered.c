/* Programs that lack one ordering call, on 3 PEs: `unordered right|wrong ROUNDS SCENE...`.

   Each round of a scene returns whether this PE found stale data. A scene ends at the first that
   did, and PE 0 prints how it ended. */
#define _POSIX_C_SOURCE 200809L
#include <sched.h>

#include "check.h"

enum { WORDS = 64, LONG_WORDS = 48 << 10 };

static int guarded;
static long *data, *flag, source[LONG_WORDS];
static uint64_t signal_word;

static void fill(long round, int words) {
  for (int i = 0; i < words; i++) source[i] = round;
}

static int is_stale(const long *words, int count, long round) {
  int stale = 0;
  for (int i = 0; i < count; i++) stale |= words[i] != round;
  return stale;
}

static int told_and_stale(long round, int words) {
  if (me != 1) return 0;
  shmem_wait_until(flag, SHMEM_CMP_EQ, round);
  return is_stale(data, words, round);
}

static int fence_after(long round, int words) {
  if (me == 0) {
    fill(round, words);
    shmem_put(data, source, words, 1);
    fill(-1, words);
    if (guarded) shmem_fence();
    shmem_atomic_set(flag, round, 1);
  }
  return told_and_stale(round, words);
}

static int fence(long round) { return fence_after(round, WORDS); }
static int long_put(long round) { return fence_after(round, LONG_WORDS); }

static int strided(long round) {
  static long symmetric[2 * WORDS];
  if (me == 0) {
    for (int i = 0; i < WORDS; i++) symmetric[2 * i] = round;
    shmem_iput(data, symmetric, 1, 2, WORDS, 1);
    if (guarded) shmem_fence();
    shmem_p(flag, round, 1);
  }
  return told_and_stale(round, WORDS);
}

/* A fence orders one context. */
static int other_context(long round) {
  static shmem_ctx_t ctx = SHMEM_CTX_INVALID;
  if (ctx == SHMEM_CTX_INVALID) CHECK(shmem_ctx_create(0, &ctx) == 0);
  if (me == 0) {
    shmem_p(ctx, data, round, 1);
    guarded ? shmem_ctx_quiet(ctx) : shmem_fence();
    shmem_p(flag, round, 1);
  }
  const int stale = told_and_stale(round, 1);
  shmem_ctx_quiet(ctx);
  return stale;
}

/* A fence orders one target. */
static int third_pe(long round) {
  if (me == 0) {
    shmem_p(data, round, 2);
    guarded ? shmem_quiet() : shmem_fence();
    shmem_p(flag, round, 1);
  }
  if (me != 1) return 0;
  shmem_wait_until(flag, SHMEM_CMP_EQ, round);
  return shmem_g(data, 2) != round;
}

/* A signal vouches for the data of its own put alone. */
static int earlier_put(long round) {
  if (me == 0) {
    fill(round, WORDS);
    shmem_p(data, round, 1);
    if (guarded) shmem_fence();
    shmem_put_signal(data + 1, source, WORDS - 1, &signal_word, round, SHMEM_SIGNAL_SET, 1);
  }
  if (me != 1) return 0;
  shmem_signal_wait_until(&signal_word, SHMEM_CMP_EQ, round);
  CHECK(!is_stale(data + 1, WORDS - 1, round));
  return data[0] != round;
}

/* The last word of a put does not vouch for the others. */
static int last_word(long round) {
  if (me == 0) {
    fill(round, WORDS);
    shmem_put(data, source, WORDS - guarded, 1);
    shmem_fence();
    if (guarded) shmem_p(data + WORDS - 1, round, 1);
  }
  if (me != 1) return 0;
  shmem_wait_until(data + WORDS - 1, SHMEM_CMP_EQ, round);
  return is_stale(data, WORDS, round);
}

static int same_word(long round) {
  if (me != 0) return 0;
  shmem_atomic_add(data, 1, 1);
  if (guarded) shmem_fence();
  return shmem_atomic_fetch(data, 1) != round;
}

static int source_reuse(long round) {
  fill(round, WORDS);
  shmem_put_nbi(data, source, WORDS, right);
  guarded ? shmem_quiet() : shmem_fence();
  fill(-1, WORDS);
  shmem_barrier_all();
  return is_stale(data, WORDS, round);
}

static int early_read(long round, int atomic) {
  static long got;
  *data = round;
  shmem_barrier_all();
  atomic ? shmem_atomic_fetch_nbi(&got, data, right) : shmem_get_nbi(&got, data, 1, right);
  guarded ? shmem_pe_quiet(&right, 1) : shmem_fence();
  return got != round;
}

static int early_get(long round) { return early_read(round, 0); }
static int early_fetch(long round) { return early_read(round, 1); }

static int sync_only(long round) {
  shmem_p(data, round, right);
  guarded ? shmem_barrier_all() : shmem_sync_all();
  return *data != round;
}

/* The scenes from here on are right either way. Here no PE calls the library while it waits. */
static int no_further_call(long round) {
  shmem_p(flag, round, right);
  while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) != round) sched_yield();
  return 0;
}

static int store_after_fence(long round) {
  if (me == 0) {
    shmem_p(data, round, 1);
    shmem_fence();
    long *mapped = shmem_ptr(flag, 1);
    mapped != NULL ? __atomic_store_n(mapped, round, __ATOMIC_RELAXED) : shmem_p(flag, round, 1);
  }
  return told_and_stale(round, 1);
}

static int destroyed_context(long round) {
  shmem_ctx_t ctx;
  CHECK(shmem_ctx_create(0, &ctx) == 0);
  shmem_p(ctx, data, round, right);
  shmem_ctx_destroy(ctx);
  shmem_sync_all();
  return *data != round;
}

static int locked(long round) {
  static long lock;
  shmem_set_lock(&lock);
  shmem_p(data, shmem_g(data, 0) + 1, 0);
  shmem_clear_lock(&lock);
  shmem_sync_all();
  return me == 0 && *data != round * pes;
}

#define SCENE(name) {#name, name}
static const struct {
  const char *name;
  int (*play)(long round);
} scenes[] = {SCENE(fence),       SCENE(long_put),  SCENE(strided),         SCENE(other_context),
              SCENE(third_pe),    SCENE(earlier_put), SCENE(last_word),     SCENE(same_word),
              SCENE(source_reuse), SCENE(early_get), SCENE(early_fetch),    SCENE(sync_only),
              SCENE(no_further_call), SCENE(store_after_fence), SCENE(destroyed_context), SCENE(locked)};

/* The first round in which any PE found stale data, or 0. */
static long first_stale_round(int (*play)(long), long rounds) {
  static int mine, any;
  data = shmem_calloc(LONG_WORDS, sizeof *data);
  flag = shmem_calloc(1, sizeof *flag);
  signal_word = 0;
  long round = 0;
  for (any = 0; !any && round < rounds;) {
    shmem_barrier_all();
    mine = play(++round);
    shmem_barrier_all();
    shmem_max_reduce(SHMEM_TEAM_WORLD, &any, &mine, 1);
  }
  shmem_free(data);
  shmem_free(flag);
  return any ? round : 0;
}

int main(int argc, char **argv) {
  start();
  CHECK(argc > 3 && pes == 3);
  guarded = strcmp(argv[1], "right") == 0;
  for (int arg = 3; arg < argc; arg++) {
    size_t scene = 0;
    while (strcmp(scenes[scene].name, argv[arg]) != 0) CHECK(++scene < sizeof scenes / sizeof *scenes);
    const long round = first_stale_round(scenes[scene].play, atol(argv[2]));
    if (me == 0) round != 0 ? printf("%s: stale in round %ld\n", argv[arg], round) : printf("%s: sound\n", argv[arg]);
  }
  return finish();
}
