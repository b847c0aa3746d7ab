/* The program's own constructor and fork handler, and a descriptor table that it has emptied. */
#include <pthread.h>
#include <shmem.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int in_child, initialised = 7;

static void mark_child(void) { in_child = 1; }

__attribute__((constructor)) static void early(void) { pthread_atfork(NULL, NULL, mark_child); }

static int child_is_apart(void) {
  int status = -1;
  if (fork() == 0) _exit(in_child == 1 && initialised == 7 ? 0 : 1);
  wait(&status);
  return status == 0 && in_child == 0;
}

int main(void) {
  shmem_init();
  if (!child_is_apart()) return 2;
  if ((uintptr_t)shmem_malloc(1) == 0 || (uintptr_t)shmem_align(1 << 26, 1) % (1 << 26) != 0) return 3;
  if (shmem_align((size_t)1 << 40, 1) != NULL) return 4;
  shmem_finalize();
  for (int fd = 3; fd < 256; fd++) close(fd);
  return child_is_apart() ? 0 : 5;
}
