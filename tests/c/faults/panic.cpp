// Makes the library panic inside a call of PE 1, by a clock that fails once. A shuffled put reads the clock.
#include <errno.h>
#include <shmem.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static thread_local bool clock_fails;

extern "C" int clock_gettime(clockid_t clock, timespec *now) noexcept {
  if (!clock_fails) return static_cast<int>(syscall(SYS_clock_gettime, clock, now));
  clock_fails = false;
  errno = EINVAL;
  return -1;
}

struct Witness {
  ~Witness() { puts("the caller's frame has ended"); }
};

int main() {
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  static long word;
  shmem_init();
  if (shmem_my_pe() == 1) {
    try {
      Witness witness;
      clock_fails = true;
      shmem_long_p(&word, 1, 0);
    } catch (...) {
      puts("the caller has caught it");
    }
  }
  shmem_finalize();
}
