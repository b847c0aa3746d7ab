/* Times OpenSHMEM 1.4 calls, so that any library can run it, and the bare hardware beside them.
 *
 * usage: host [ROW...]     On 2 PEs or more; PE 0 prints "ROW NANOSECONDS" for each row.
 *
 * A figure is the median of several batches, each sized to last a few milliseconds. Rows check the
 * data that they move. If two mapped PEs both work in a row, a third column has the distance between
 * their cores meanwhile, as a bare round trip: a virtual machine's cores move. */
#define _POSIX_C_SOURCE 200809L
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { BATCHES = 15, PROBE_TRIPS = 500, STREAM_WORDS = 512, BULK_BYTES = 1 << 20, SUM_WORDS = (256 << 10) / 8 };
static const double BATCH_NS = 4e6;

static long global_word;
static long *word, *flag, *stream, *agreed, *arrivals;
static char *bulk, *local_bulk;
static double *terms, *sums, *sum_work;
static long sum_sync[2][SHMEM_REDUCE_SYNC_SIZE];
static long round_trips;
static int me;

static void check(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "PE %d: wrong data in %s\n", me, what);
  shmem_global_exit(1);
}

/* PE 0's value, on every PE. */
static long from_pe_0(long value) {
  if (me == 0) *agreed = value;
  shmem_barrier_all();
  return shmem_long_g(agreed, 0);
}

static void put_quiet_at(long *target, long count) {
  for (long i = 1; i <= count; i++) {
    shmem_long_p(target, i, 1);
    shmem_quiet();
  }
  check(shmem_long_g(target, 1) == count, "put + quiet");
}

static void put_quiet(long count) { put_quiet_at(word, count); }
static void put_quiet_global(long count) { put_quiet_at(&global_word, count); }

static void put_stream(long count) {
  for (long i = 0; i < count; i++) shmem_long_p(&stream[i & (STREAM_WORDS - 1)], i, 1);
  shmem_quiet();
  check(shmem_long_g(&stream[(count - 1) & (STREAM_WORDS - 1)], 1) == count - 1, "streamed puts");
}

static void get(long count) {
  long sum = 0;
  shmem_long_p(word, 3, 1);
  shmem_quiet();
  for (long i = 0; i < count; i++) sum += shmem_long_g(word, 1);
  check(sum == 3 * count, "get");
}

static void fetch_add(long count) {
  long first = shmem_long_atomic_fetch_add(word, 1, 1), last = first;
  for (long i = 1; i < count; i++) last = shmem_long_atomic_fetch_add(word, 1, 1);
  check(last == first + count - 1, "fetch-add");
}

static void ping_pong(long count) {
  for (long i = 0; i < count && me < 2; i++) {
    round_trips++;
    if (me == 0) shmem_long_p(flag, round_trips, 1);
    shmem_long_wait_until(flag, SHMEM_CMP_EQ, round_trips);
    if (me == 1) shmem_long_p(flag, round_trips, 0);
  }
}

/* A spin without this hint is slower, and would flatter the libraries. */
static inline void relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#else
  __asm__ volatile("yield");
#endif
}

/* The same two cache lines, with no library between. */
static void bare_ping_pong(long count) {
  long *theirs = me < 2 ? shmem_ptr(flag, 1 - me) : NULL;
  for (long i = 0; i < count && me < 2; i++) {
    round_trips++;
    if (me == 0) __atomic_store_n(theirs, round_trips, __ATOMIC_RELEASE);
    while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) != round_trips) relax();
    if (me == 1) __atomic_store_n(theirs, round_trips, __ATOMIC_RELEASE);
  }
}

static int must(int result, const char *call) {
  if (result >= 0) return result;
  perror(call);
  shmem_global_exit(1);
  return result;
}

/* Collective. Connects PEs 0 and 1, which must share a host, over loopback. */
static int connect_pair(void) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  struct sockaddr *name = (struct sockaddr *)&address;
  socklen_t len = sizeof address;
  int end = must(socket(AF_INET, SOCK_STREAM, 0), "socket");
  if (me == 0) {
    must(bind(end, name, len), "bind");
    must(listen(end, 1), "listen");
    must(getsockname(end, name, &len), "getsockname");
  }
  address.sin_port = (in_port_t)from_pe_0(address.sin_port);
  if (me == 1) must(connect(end, name, len), "connect");
  shmem_barrier_all();
  if (me == 0) {
    int listener = end;
    end = must(accept(listener, NULL, NULL), "accept");
    close(listener);
  }
  must(setsockopt(end, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)), "setsockopt");
  return end;
}

/* A word there and back over TCP, with no library between, and both ends polling. */
static void bare_socket(long count) {
  static int end = -1;
  if (end < 0) end = connect_pair();
  for (long i = 0; i < count && me < 2; i++) {
    long heard;
    ssize_t len;
    if (me == 0) must((int)send(end, &i, sizeof i, 0), "send");
    while ((len = recv(end, &heard, sizeof heard, MSG_DONTWAIT)) < 0 && errno == EAGAIN) {
    }
    check(must((int)len, "recv") == sizeof heard && heard == i, "the bare socket");
    if (me == 1) must((int)send(end, &heard, sizeof heard, 0), "send");
  }
}

static void put_bulk(long count) {
  for (long i = 0; i < count; i++) {
    local_bulk[BULK_BYTES - 1] = (char)i;
    shmem_putmem(bulk, local_bulk, BULK_BYTES, 1);
    shmem_quiet();
  }
  check(shmem_char_g(&bulk[BULK_BYTES - 1], 1) == (char)(count - 1), "1 MiB put");
}

static void bare_bulk(long count) {
  void *(*volatile copy)(void *, const void *, size_t) = memcpy;
  for (long i = 0; i < count; i++) copy(shmem_ptr(bulk, 1), local_bulk, BULK_BYTES);
}

static void barrier(long count) {
  for (long i = 0; i < count; i++) shmem_barrier_all();
}

/* What the scheduler alone costs when PEs outnumber cores: a flag each, and a yield while waiting. */
static void bare_barrier(long count) {
  for (long i = 0; i < count; i++) {
    long mine = *arrivals + 1;
    __atomic_store_n(arrivals, mine, __ATOMIC_RELEASE);
    for (int pe = 0; pe < shmem_n_pes(); pe++) {
      long *theirs = shmem_ptr(arrivals, pe);
      while (__atomic_load_n(theirs, __ATOMIC_ACQUIRE) < mine) sched_yield();
    }
  }
}

/* Calls follow each other with no barrier, so they take turns with two sets of arrays. */
static void sum_of(int words, long count) {
  int pes = shmem_n_pes();
  for (long i = 0; i < count; i++) {
    double *sum = sums + i % 2 * SUM_WORDS, *work = sum_work + i % 2 * SUM_WORDS;
    for (int word = 0; word < words; word++) terms[word] = (double)i;
    shmem_double_sum_to_all(sum, terms, words, 0, 0, pes, work, sum_sync[i % 2]);
    check(sum[0] == (double)i * pes && sum[words - 1] == sum[0], "sum");
  }
}

static void sum_one(long count) { sum_of(1, count); }
static void sum_many(long count) { sum_of(SUM_WORDS, count); }

enum needs { PE_0_ALONE = 0, ALL_PES = 1, MAPPED = 2, BY_NAME = 4 };

static const struct row {
  const char *name;
  void (*run)(long count);
  int needs;
} rows[] = {
    {"put_quiet", put_quiet, PE_0_ALONE},
    {"put_quiet_global", put_quiet_global, PE_0_ALONE},
    {"put_stream", put_stream, PE_0_ALONE},
    {"get", get, PE_0_ALONE},
    {"fetch_add", fetch_add, PE_0_ALONE},
    {"ping_pong", ping_pong, ALL_PES},
    {"bare_ping_pong", bare_ping_pong, ALL_PES | MAPPED},
    {"bare_socket", bare_socket, ALL_PES | BY_NAME},
    {"put_1mib", put_bulk, PE_0_ALONE},
    {"bare_put_1mib", bare_bulk, MAPPED},
    {"barrier", barrier, ALL_PES},
    {"bare_barrier", bare_barrier, ALL_PES | MAPPED | BY_NAME},
    {"sum_1_double", sum_one, ALL_PES},
    {"sum_256kib", sum_many, ALL_PES},
};

static double now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_batch(const struct row *row, long count) {
  shmem_barrier_all();
  double start = now_ns();
  if (me == 0 || row->needs & ALL_PES) row->run(count);
  return now_ns() - start;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double each[BATCHES]) {
  qsort(each, BATCHES, sizeof *each, ascending);
  return each[BATCHES / 2];
}

static void measure(const struct row *row, int with_distance) {
  const struct row probe = {"", bare_ping_pong, ALL_PES};
  long count = 1;
  time_batch(row, count); /* first touches and connections */
  for (int long_enough = 0; long_enough < 2;) {
    long_enough = from_pe_0(time_batch(row, count) >= BATCH_NS) ? long_enough + 1 : 0;
    if (!long_enough) count *= 2;
  }
  double each[BATCHES], distance[BATCHES];
  for (int batch = 0; batch < BATCHES; batch++) {
    each[batch] = time_batch(row, count) / (double)count;
    if (with_distance) distance[batch] = time_batch(&probe, PROBE_TRIPS) / PROBE_TRIPS;
  }
  if (me != 0) return;
  printf("%s %.2f", row->name, median(each));
  if (with_distance) printf(" %.0f", median(distance));
  printf("\n");
}

int main(int argc, char **argv) {
  shmem_init();
  me = shmem_my_pe();
  if (shmem_n_pes() < 2) {
    fprintf(stderr, "this benchmark needs 2 PEs or more\n");
    shmem_global_exit(2);
  }
  long **words[] = {&word, &flag, &stream, &agreed, &arrivals};
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
    *words[i] = shmem_align(4096, STREAM_WORDS * sizeof(long));
    memset(*words[i], 0, STREAM_WORDS * sizeof(long));
  }
  bulk = shmem_align(4096, BULK_BYTES);
  local_bulk = memset(aligned_alloc(4096, BULK_BYTES), 1, BULK_BYTES);
  terms = shmem_align(4096, SUM_WORDS * sizeof *terms);
  sums = shmem_align(4096, 2 * SUM_WORDS * sizeof *sums);
  sum_work = shmem_align(4096, 2 * SUM_WORDS * sizeof *sum_work);
  for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; i++) sum_sync[0][i] = sum_sync[1][i] = SHMEM_SYNC_VALUE;
  long mapped = from_pe_0(shmem_ptr(flag, 1) != NULL);

  for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
    int wanted = argc == 1 && !(row->needs & BY_NAME);
    for (int arg = 1; arg < argc; arg++) wanted |= strcmp(argv[arg], row->name) == 0;
    int with_distance = mapped && shmem_n_pes() == 2 && row->needs & ALL_PES;
    if (wanted && (mapped || !(row->needs & MAPPED))) measure(row, with_distance);
  }
  free(local_bulk);
  shmem_finalize();
  return 0;
}
