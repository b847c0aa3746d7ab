/* Has the library start its threads. Checks that none takes a signal, and that none may use more
   than $LIBRARY_CORES cores. Prints how many the program may use. */
#define _GNU_SOURCE
#include <dirent.h>
#include <sched.h>
#include <shmemx.h>
#include <signal.h>
#include <unistd.h>

#include "check.h"

static int cores_of(pid_t thread) {
  cpu_set_t cpus;
  return sched_getaffinity(thread, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 0;
}

/* The signals that a thread blocks, unless it has ended. While one starts or ends, glibc blocks all,
   its own signal 32 included. */
static int mask_of(pid_t thread, unsigned long long *mask) {
  char path[64], line[256];
  int found = 0;
  snprintf(path, sizeof path, "/proc/self/task/%d/status", thread);
  FILE *status = fopen(path, "r");
  while (status && fgets(line, sizeof line, status)) found |= sscanf(line, "SigBlk: %llx", mask);
  if (status) fclose(status);
  return found && !(*mask >> 31 & 1) && !access(path, F_OK);
}

static int has(unsigned long long mask, int signal) { return mask >> (signal - 1) & 1; }

/* The most cores that a thread of the library's may use. */
static int inspect_library_threads(void) {
  const int sent[] = {SIGHUP, SIGINT, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM, SIGCHLD, SIGRTMIN};
  DIR *threads = opendir("/proc/self/task");
  int most = 0;
  for (struct dirent *entry; (entry = readdir(threads));) {
    const pid_t thread = atoi(entry->d_name);
    unsigned long long mask = 0;
    if (thread == 0 || thread == getpid() || !mask_of(thread, &mask)) continue;
    for (size_t i = 0; i < sizeof sent / sizeof *sent; i++) CHECK(has(mask, sent[i]));
    CHECK(!has(mask, SIGSEGV) && !has(mask, SIGBUS) && !has(mask, SIGFPE));
    if (cores_of(thread) > most) most = cores_of(thread);
  }
  closedir(threads);
  CHECK(most > 0);
  return most;
}

int main(void) {
  static long source, sum;
  shmemx_req_h request;
  sigset_t signals;
  unsigned long long before = 0, after = 1;
  CHECK(mask_of(getpid(), &before));
  start();
  CHECK(shmemx_device_malloc(8) != NULL);
  CHECK(shmemx_long_sum_reduce_nb(SHMEM_TEAM_WORLD, &sum, &source, 1, &request) == 0);
  CHECK(shmemx_req_wait(&request) == 0);
  CHECK(mask_of(getpid(), &after) && after == before);

  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  CHECK(sigprocmask(SIG_BLOCK, &signals, NULL) == 0 && kill(getpid(), SIGTERM) == 0);
  shmem_barrier_all();
  CHECK(sigwaitinfo(&signals, NULL) == SIGTERM);

  /* A thread binds itself once it runs. */
  const int wanted = getenv("LIBRARY_CORES") ? atoi(getenv("LIBRARY_CORES")) : CPU_SETSIZE;
  while (inspect_library_threads() > wanted) usleep(10000);
  printf("%d\n", cores_of(0));
  return finish();
}
