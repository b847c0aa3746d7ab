/* What a job over TCP on one host takes: one port on loopback, connections only to the peers in
   use, and no page of the heap that nobody has touched. */
#define _DEFAULT_SOURCE
#include <netinet/in.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../check.h"

enum { BYTES = 256 << 20 };

static int count_sockets(int listening) {
  int count = 0;
  for (int fd = 0; fd < 1024; fd++) {
    struct sockaddr_in address;
    int listens;
    socklen_t address_len = sizeof address, flag_len = sizeof listens;
    if (getsockname(fd, (struct sockaddr *)&address, &address_len) != 0) continue;
    if (address.sin_family == AF_UNIX) continue;
    CHECK(address.sin_family == AF_INET && address.sin_addr.s_addr == htonl(INADDR_LOOPBACK));
    CHECK(getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &flag_len) == 0);
    count += listens == listening;
  }
  return count;
}

static size_t resident_bytes(char *block) {
  static unsigned char pages[BYTES / 4096];
  size_t page = (size_t)sysconf(_SC_PAGESIZE), count = 0;
  CHECK(mincore(block, BYTES, pages) == 0);
  for (size_t i = 0; i < BYTES / page; i++) count += pages[i] & 1;
  return count * page;
}

int main(void) {
  start();
  char *block = shmem_align(1 << 16, BYTES);
  CHECK(block && !shmem_ptr(block, right));
  shmem_char_p(block + BYTES - 1, 7, right);
  shmem_barrier_all();
  CHECK(block[BYTES - 1] == 7);
  CHECK(resident_bytes(block) > 0 && resident_bytes(block) < BYTES / 16);
  CHECK(count_sockets(1) == 1);
  /* Meeting every peer would take twice as many. Where PEs outnumber cores, PE 0 does, as the root of the
     barriers' tree: it has a socket each way to each, and one each way for the put. */
  CHECK(count_sockets(0) >= 2 && count_sockets(0) <= (me == 0 ? 2 * pes : pes - 1));
  return finish();
}
