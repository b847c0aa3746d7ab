/* usage: traffic ROUNDS [VICTIM PHASE MICROSECONDS HOW]
   Rounds of checked operations round a ring. MICROSECONDS into PHASE (0 init, 1 allocation,
   2 traffic, 3 finalize) the victim prints "fault" and the time, and does as HOW says: "kill" itself,
   "exit" with 0, the same as "kill" with a "fork"ed child left, or only "mark" the moment. */
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

enum { INIT, ALLOCATION, TRAFFIC, FINALIZE, WORDS = 4096 };

static int phase = -1;
static long delay;
static char how;

static void strike(int signal_number) {
  (void)signal_number;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  char line[] = "fault 0000000000000000\n";
  long long microseconds = now.tv_sec * 1000000LL + now.tv_nsec / 1000;
  for (char *digit = line + sizeof line - 3; microseconds; microseconds /= 10) {
    *digit-- = (char)('0' + microseconds % 10);
  }
  if (write(STDOUT_FILENO, line, sizeof line - 1) < 0 || how == 'e') _exit(0);
  if (how != 'm') raise(SIGKILL);
}

static void arm(int now) {
  if (now != phase) return;
  if (how == 'f' && fork() == 0) {
    sleep(600);
    _exit(0);
  }
  signal(SIGALRM, strike);
  const struct itimerval timer = {.it_value = {delay / 1000000, delay % 1000000}};
  CHECK(setitimer(ITIMER_REAL, &timer, NULL) == 0);
}

static long pattern(long round, long pe, long at) { return round << 32 | pe << 16 | at; }

int main(int argc, char **argv) {
  CHECK(argc == 2 || argc == 6);
  const char *rank = getenv(getenv("SYMHEAP_RANK") ? "SYMHEAP_RANK" : "RANK");
  if (argc == 6 && !strcmp(rank, argv[2])) {
    phase = atoi(argv[3]);
    delay = 1 + atol(argv[4]);
    how = argv[5][0];
  }
  arm(INIT);
  start();
  arm(ALLOCATION);
  long *inbox = shmem_malloc(WORDS * sizeof *inbox), mine[WORDS], back[WORDS];
  CHECK(inbox);
  static uint64_t arrived;
  static long counter, lock, guarded, sum;
  for (long round = 1; round <= atol(argv[1]); round++) {
    const long len = 1 + round * 997 % WORDS;
    for (long at = 0; at < len; at++) mine[at] = pattern(round, me, at);
    shmem_long_put_signal(inbox, mine, len, &arrived, round, SHMEM_SIGNAL_SET, right);
    shmem_signal_wait_until(&arrived, SHMEM_CMP_EQ, round);
    for (long at = 0; at < len; at++) CHECK(inbox[at] == pattern(round, left, at));
    shmem_quiet();
    shmem_long_get(back, inbox, len, right);
    CHECK(!memcmp(back, mine, len * sizeof *mine));
    CHECK(shmem_long_atomic_fetch_inc(&counter, 0) / pes == round - 1);

    shmem_set_lock(&lock);
    const long turns = shmem_long_g(&guarded, 0);
    CHECK(turns / pes == round - 1);
    shmem_long_p(&guarded, turns + 1, 0);
    shmem_clear_lock(&lock);

    sum = round + me;
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sum, &sum, 1);
    CHECK(sum == pes * round + pes * (pes - 1) / 2);
    shmem_barrier_all();
    if (round == 1) arm(TRAFFIC);
  }
  arm(FINALIZE);
  shmem_finalize();
  while (phase >= 0 && how != 'm') pause();
  return 0;
}
