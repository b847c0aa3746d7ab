/* Standard descriptors that are closed stay useless, through all that makes the library open one.
   usage: descriptors [DIGIT...]   Closes those too, before each step. Its status is the failed step. */
#include <errno.h>
#include <fcntl.h>
#include <shmemx.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"

static int is_closed[3], steps;

static void step(const char *to_close) {
  steps++;
  for (int fd = 0; fd < 3; fd++) {
    struct stat about;
    char byte = 0;
    if (!is_closed[fd]) continue;
    if (fstat(fd, &about) == 0 && !S_ISCHR(about.st_mode)) _exit(10 + steps);
    if (write(fd, &byte, 1) != -1 || errno != EBADF) _exit(30 + steps);
    if (read(fd, &byte, 1) != -1 || errno != EBADF) _exit(50 + steps);
  }
  for (; *to_close; to_close++) close(*to_close - '0'), is_closed[*to_close - '0'] = 1;
}

int main(int argc, char **argv) {
  const char *to_close = argc > 1 ? argv[1] : "";
  static long word;
  shmem_ctx_t context;
  for (const char *fd = getenv("CLOSED"); fd && *fd; fd++) is_closed[*fd - '0'] = 1;
  step(to_close);
  start();
  step(to_close);
  shmem_barrier_all();
  CHECK(shmemx_device_malloc(8) != NULL);
  step(to_close);
  shmem_barrier_all();
  CHECK(shmemx_device_malloc(8 << 20) != NULL);
  step(to_close);
  shmem_barrier_all();
  CHECK(shmem_ctx_create(0, &context) == 0);
  shmem_ctx_long_atomic_fetch_inc(context, &word, right);
  shmem_barrier_all();
  step("");
  return finish();
}
