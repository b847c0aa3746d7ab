/* Times OpenSHMEM 1.4 collectives over a range of sizes, so that any library can run it.
 *
 * usage: collectives BATCHES LARGEST_BYTES [COLLECTIVE [BYTES]]     PE 0 prints "ROW NANOSECONDS" for each row.
 *
 * A figure is the median of BATCHES batches, each of at least a few milliseconds. Every call gets new values in
 * its first and last words, which are checked; after each row, all words are. A size is what one PE gives. */
#define _POSIX_C_SOURCE 200809L
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_BATCHES = 99, SYNC_WORDS = SHMEM_REDUCE_SYNC_SIZE + SHMEM_BCAST_SYNC_SIZE + SHMEM_COLLECT_SYNC_SIZE };
static const double BATCH_NS = 4e6;
static const long SIZES[] = {8, 256, 4 << 10, 32 << 10, 256 << 10, 2 << 20, 16 << 20};

/* Calls take turns with two sets of arrays. Only in a broadcast can one PE get two calls ahead of another. */
static long sync_words[2][SYNC_WORDS];
static double *source, *dests[2], *work[2];
static long *agreed, calls;
static int me, pes;

/* Word `at` of a PE's source in the current call: a whole number, so that sums are exact in any order. */
static double term(int pe, long at, long words) {
  return (double)(pe + at % 1021 + (at == 0 || at == words - 1 ? calls : 0));
}

static void barrier(double *dest, long words) {
  (void)dest, (void)words;
  shmem_barrier_all();
}

/* The barrier ends the time only once the data has arrived, and OpenSHMEM 1.4 needs it before the next call. */
static void broadcast(double *dest, long words) {
  shmem_broadcast64(dest, source, (size_t)words, 0, 0, 0, pes, sync_words[calls % 2]);
  shmem_barrier_all();
}

static void sum(double *dest, long words) {
  shmem_double_sum_to_all(dest, source, (int)words, 0, 0, pes, work[calls % 2], sync_words[calls % 2]);
}

static void fcollect(double *dest, long words) {
  shmem_fcollect64(dest, source, (size_t)words, 0, 0, pes, sync_words[calls % 2]);
}

static int has_broadcast(const double *dest, long at, long words) { return me == 0 || dest[at] == term(0, at, words); }

static int has_sum(const double *dest, long at, long words) {
  return dest[at] == pes * term(0, at, words) + pes * (pes - 1) / 2;
}

static int has_all(const double *dest, long at, long words) {
  for (int pe = 0; pe < pes; pe++) {
    if (dest[pe * words + at] != term(pe, at, words)) return 0;
  }
  return 1;
}

static const struct collective {
  const char *name;
  void (*call)(double *dest, long words);
  int (*is_right)(const double *dest, long at, long words);
} collectives[] = {
    {"barrier", barrier, NULL},
    {"broadcast", broadcast, has_broadcast},
    {"sum", sum, has_sum},
    {"fcollect", fcollect, has_all},
};

static void check(const struct collective *it, long at, long words) {
  if (!it->is_right || it->is_right(dests[calls % 2], at, words)) return;
  fprintf(stderr, "PE %d: wrong data in word %ld of a %s of %ld\n", me, at, it->name, words);
  shmem_global_exit(1);
}

static double now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* The barrier at the end counts, since PE 0 may be the first to leave a call. */
static double time_batch(const struct collective *it, long words, long count) {
  shmem_barrier_all();
  double start = now_ns();
  for (long i = 0; i < count; i++) {
    calls++;
    source[0] = term(me, 0, words);
    source[words - 1] = term(me, words - 1, words);
    it->call(dests[calls % 2], words);
    check(it, 0, words);
    check(it, words - 1, words);
  }
  shmem_barrier_all();
  return now_ns() - start;
}

/* PE 0's value, on every PE. */
static long from_pe_0(long value) {
  *agreed = value;
  shmem_broadcast64(agreed + 1, agreed, 1, 0, 0, 0, pes, sync_words[0]);
  return me == 0 ? value : agreed[1];
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(const struct collective *it, long bytes, int batches) {
  long words = bytes / 8, count = 1;
  for (long at = 0; at < words; at++) source[at] = term(me, at, words);
  /* First touches and connections. */
  double each[MOST_BATCHES], warm = time_batch(it, words, 2) / 2;
  for (int step = 0; step < 2 && from_pe_0(warm < 10 * BATCH_NS); step++) {
    count = from_pe_0(8 + (long)(BATCH_NS / warm));
    warm = time_batch(it, words, count) / (double)count;
  }
  for (int batch = 0; batch < batches; batch++) each[batch] = time_batch(it, words, count) / (double)count;
  for (long at = 0; at < words; at++) check(it, at, words);
  qsort(each, (size_t)batches, sizeof *each, ascending);
  if (me != 0) return;
  int shift = bytes >> 20 ? 20 : bytes >> 10 ? 10 : 0;
  printf("%d_pes_%s", pes, it->name);
  if (it->is_right) printf("_%ld%s", bytes >> shift, shift == 20 ? "mib" : shift == 10 ? "kib" : "b");
  printf(" %.0f\n", each[batches / 2]);
  fflush(stdout);
}

static void *allocate(long bytes) {
  void *block = shmem_align(4096, (size_t)bytes);
  if (block) return block;
  fprintf(stderr, "PE %d: the symmetric heap has no room for %ld bytes\n", me, bytes);
  shmem_global_exit(1);
  return NULL;
}

int main(int argc, char **argv) {
  int batches = argc > 2 ? atoi(argv[1]) : 0;
  long largest = argc > 2 ? atol(argv[2]) : 0;
  if (batches < 1 || batches > MOST_BATCHES || largest < 8) {
    fprintf(stderr, "usage: collectives BATCHES LARGEST_BYTES [COLLECTIVE [BYTES]]\n");
    return 2;
  }
  for (int i = 0; i < SYNC_WORDS; i++) sync_words[0][i] = sync_words[1][i] = SHMEM_SYNC_VALUE;
  shmem_init();
  me = shmem_my_pe();
  pes = shmem_n_pes();
  /* An fcollect is left out if its result is larger than that of the largest size on 2 PEs. */
  long room = 2 * largest;
  agreed = allocate(2 * sizeof *agreed);
  source = allocate(largest);
  for (int set = 0; set < 2; set++) {
    dests[set] = allocate(room);
    work[set] = allocate(largest / 2 + (SHMEM_REDUCE_MIN_WRKDATA_SIZE + 1) * 8);
  }
  for (const struct collective *it = collectives; it < collectives + sizeof collectives / sizeof *it; it++) {
    if (argc > 3 && strcmp(argv[3], it->name) != 0) continue;
    for (size_t size = 0; size < (it->is_right ? sizeof SIZES / sizeof *SIZES : 1); size++) {
      long bytes = SIZES[size];
      int fits = bytes <= largest && (it->call != fcollect || bytes * pes <= room);
      if (fits && (argc <= 4 || bytes == atol(argv[4]))) measure(it, bytes, batches);
    }
  }
  shmem_finalize();
  return 0;
}
