/* What the tests of failures run besides traffic. The argument names a scene. */
#include <signal.h>
#include <unistd.h>

#include "check.h"

static int is_stopped(long pid) {
  char path[64], state;
  sprintf(path, "/proc/%ld/stat", pid);
  FILE *stat = fopen(path, "r");
  CHECK(stat && fscanf(stat, "%*d %*s %c", &state) == 1 && fclose(stat) == 0);
  return state == 'T';
}

/* PE 0 sends far more than sockets hold to PE 1, which is stopped until the test continues it. */
static void flood(void) {
  enum { BYTES = 32 << 20 };
  static long pid, go;
  pid = getpid();
  char *block = shmem_malloc(BYTES);
  const long target = shmem_long_g(&pid, 1);
  shmem_barrier_all();
  if (me == 0) {
    shmem_long_atomic_set(&go, 1, 1);
    memset(block, 7, BYTES);
    while (!is_stopped(target)) usleep(1000);
    shmem_putmem(block, block, BYTES, 1);
  } else if (me == 1) {
    shmem_long_wait_until(&go, SHMEM_CMP_EQ, 1);
    raise(SIGSTOP);
  }
  shmem_barrier_all();
  CHECK(me > 1 || (block[0] == 7 && !memcmp(block, block + 1, BYTES - 1)));
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  start();
  if (!strcmp(argv[1], "flood")) {
    flood();
    return finish();
  }
  /* The last PE dies once the others spin, in a way that is no wait. */
  static long spinning, never;
  shmem_long_atomic_inc(&spinning, pes - 1);
  if (me == pes - 1) {
    shmem_long_wait_until(&spinning, SHMEM_CMP_EQ, pes);
    raise(SIGKILL);
  }
  while (!strcmp(argv[1], "spin-on-atomic") && !shmem_long_atomic_fetch(&never, pes - 1)) usleep(100);
  while (!*(volatile long *)&never) usleep(100);
}
