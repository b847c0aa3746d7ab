/* A forked child has a copy of all symmetric memory as it was at the fork.
   usage: forks [call | init | cuda | bare | sparse] */
#define _GNU_SOURCE
#include <shmemx.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

/* What `cudaDeviceSynchronize` is in a program for the CPU device. */
int symheap_cudaDeviceSynchronize(void);

enum { WORDS = 1 << 17, LAST = WORDS - 1 };
static long global[WORDS];

static int status_of(pid_t child) {
  int status = -1;
  CHECK(child > 0 && waitpid(child, &status, 0) == child);
  return status;
}

static void fill(long *const arrays[], int count, long value) {
  for (int i = 0; i < count; i++) arrays[i][0] = arrays[i][LAST] = value;
}

static void expect(long *const arrays[], int count, long value) {
  for (int i = 0; i < count; i++)
    CHECK(arrays[i][0] == value && arrays[i][LAST] == value && arrays[i][WORDS / 2] == 0);
}

/* The first three arrays are this PE's, and any others are a peer's. */
static void fork_over(long *const arrays[], int count) {
  int go[2];
  char byte;
  CHECK(pipe(go) == 0);
  fill(arrays, 3, 1);
  shmem_barrier_all();
  const pid_t child = fork();
  if (child == 0) {
    CHECK(read(go[0], &byte, 1) == 1);
    expect(arrays, count, 1);
    fill(arrays, count, 3);
    const pid_t grandchild = fork();
    if (grandchild == 0) expect(arrays, count, 3), fill(arrays, count, 4), _exit(0);
    CHECK(status_of(grandchild) == 0);
    expect(arrays, count, 3);
    for (int i = 0; i < count; i++) arrays[i][WORDS / 2] = 5;
    exit(0);
  }
  shmem_barrier_all();
  for (int i = 0; i < 3; i++) shmem_long_p(arrays[i], 2, right), arrays[i][LAST] = 2;
  shmem_barrier_all();
  CHECK(write(go[1], "", 1) == 1 && status_of(child) == 0);
  shmem_barrier_all();
  expect(arrays, count, 2);
  shmem_barrier_all();
}

/* The CPU device's heap is ordinary memory, so this program may address it. */
static void copies(void) {
  long *arrays[6] = {global, shmem_calloc(WORDS, 8), shmemx_device_calloc(WORDS, 8)};
  int count = 3;
  fork_over(arrays, count);
  for (int i = 0; i < 3; i++)
    if ((arrays[count] = shmem_ptr(arrays[i], right))) count++;
  fork_over(arrays, count);
  printf("%d arrays\n", count);
}

/* Neither the parent nor the child comes to hold the pages that nobody wrote. */
static void sparse(void) {
  const size_t len = (size_t)32 << 30;
  char *heap = shmem_malloc(len);
  struct rusage usage;
  for (size_t at = 0; at < len; at += len / 64) heap[at] = 1;
  const pid_t child = fork();
  if (child == 0) _exit(heap[len / 2] != 1 || heap[len / 2 + 5000] != 0);
  CHECK(status_of(child) == 0 && system("exit 0") == 0);
  CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < 256 << 10);
}

int main(int argc, char **argv) {
  const char *scene = argc > 1 ? argv[1] : "";
  start();
  if (!*scene) {
    copies();
  } else if (!strcmp(scene, "sparse")) {
    sparse();
  } else if (!strcmp(scene, "cuda")) {
    enum { INITIALIZATION_ERROR = 3 };
    CHECK(symheap_cudaDeviceSynchronize() == 0);
    const pid_t child = fork();
    if (child == 0) _exit(symheap_cudaDeviceSynchronize() != INITIALIZATION_ERROR);
    CHECK(status_of(child) == 0 && symheap_cudaDeviceSynchronize() == 0);
  } else if (!strcmp(scene, "bare")) {
    volatile long *word = shmem_calloc(1, 8);
    const pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (child == 0) setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}), *word = 1, _exit(0);
    CHECK(WTERMSIG(status_of(child)) == SIGSEGV && *word == 0);
  } else {
    const pid_t child = fork();
    if (child == 0) strcmp(scene, "init") ? shmem_long_p(global, 1, right) : shmem_init(), _exit(0);
    CHECK(WEXITSTATUS(status_of(child)) == 1);
    shmem_barrier_all();
    CHECK(global[0] == 0);
  }
  return finish();
}
