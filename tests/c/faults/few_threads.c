/* Preloaded, it lets a process start only $THREADS threads. Root is exempt from `ulimit -u`. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument) {
  static int started;
  if (__atomic_fetch_add(&started, 1, __ATOMIC_RELAXED) >= atoi(getenv("THREADS"))) return EAGAIN;
  __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
  return real(thread, attributes, start, argument);
}
