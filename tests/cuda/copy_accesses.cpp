// Follows every load and store of the kernels' copy, at every alignment and for several group sizes.
// Compiled with -fsanitize=thread and linked without, so that the compiler's hooks are those below.
#include <initializer_list>

#include "sanitized/host.h"

#include <symheap/copy.cuh>

using namespace symheap::detail;

#define UNWATCHED __attribute__((no_sanitize("thread")))

constexpr unsigned ROOM = 4096;

// For each byte, the number of the last access that touched it, and how many did.
struct Side {
  alignas(16) char bytes[ROOM];
  unsigned last[ROOM], touches[ROOM];
  unsigned long wide;
};
static Side to, from;
static unsigned accesses, thread, threads;

UNWATCHED static void note(Side& side, const void* address, unsigned long len) {
  const unsigned long start = reinterpret_cast<unsigned long>(address) - reinterpret_cast<unsigned long>(side.bytes);
  if (start >= ROOM) return;
  if (start % len != 0) std::abort();  // a GPU would fault
  ++accesses, side.wide += len == 16;
  for (unsigned long at = start; at < start + len; ++at) side.last[at] = accesses, ++side.touches[at];
}

extern "C" {
#define HOOKS(n) \
  UNWATCHED void __tsan_read##n(void* at) { note(from, at, n); } \
  UNWATCHED void __tsan_write##n(void* at) { note(to, at, n); }
HOOKS(1) HOOKS(2) HOOKS(4) HOOKS(8) HOOKS(16)
UNWATCHED void __tsan_read_range(void* at, unsigned long len) { note(from, at, len); }
UNWATCHED void __tsan_write_range(void* at, unsigned long len) { note(to, at, len); }
UNWATCHED void __tsan_func_entry(void*) {}
UNWATCHED void __tsan_func_exit() {}
UNWATCHED void __tsan_init() {}
}

// A group whose threads run one after another.
template <unsigned Width> struct Group {
  static constexpr unsigned width = Width;
  static unsigned rank() { return thread; }
  static unsigned size() { return threads; }
};

__attribute__((noinline)) static void copy_to_or_from_a_bounce_buffer(char* destination, const char* source, unsigned len) {
  copy_aligned_alike<Group<1>>(destination, source, len);
}

// Whether each aligned element of up to `widest` bytes in the range was touched by one access.
UNWATCHED static bool is_whole(const Side& side, unsigned start, unsigned len, unsigned widest, bool may_repeat) {
  for (unsigned size = 2; size <= widest; size *= 2) {
    for (unsigned at = (start + size - 1) / size * size; at + size <= start + len; at += size) {
      if (side.last[at] != side.last[at + size - 1] || (!may_repeat && side.touches[at] != 1)) return false;
    }
  }
  return true;
}

UNWATCHED static const char* fault_of(unsigned to_start, unsigned from_start, unsigned len, Whole whole, bool is_bounced = false) {
  for (Side* side : {&to, &from}) std::memset(side->touches, 0, sizeof side->touches), side->wide = 0;
  std::memset(to.bytes, 0, ROOM);
  for (thread = 0; thread < threads; ++thread) {
    if (is_bounced) copy_to_or_from_a_bounce_buffer(to.bytes + to_start, from.bytes + from_start, len);
    else (threads == 1 ? copy<Group<1>> : copy<Group<32>>)(to.bytes + to_start, from.bytes + from_start, len, whole);
  }
  if (std::memcmp(to.bytes + to_start, from.bytes + from_start, len) != 0) return "wrong bytes";
  for (unsigned at = 0; at < len + 64; ++at) {
    if (to.touches[at] != (at - to_start < len)) return "a stray or repeated store";
    if (from.touches[at] != 0 && at - from_start >= len) return "a stray load";
  }
  const unsigned difference = (to_start ^ from_start) | 8, shared = difference & (0 - difference);
  const bool puts = whole == Whole::To;
  if (!is_whole(to, to_start, len, puts ? 8 : shared, false)) return "a torn store";
  // Two threads may read one piece, and then use different elements of it.
  if (!is_whole(from, from_start, len, puts ? shared : 8, puts || shared == 8)) return "a torn load";
  return (puts ? to : from).wide * 16 + 64 > len ? nullptr : "too few 16-byte accesses";
}

UNWATCHED int main() {
  for (unsigned at = 0; at < ROOM; ++at) from.bytes[at] = static_cast<char>(at % 251 + 1);
  unsigned long copies = 0;
  for (unsigned size : {1, 3, 32, 40}) {
    threads = size;
    for (unsigned starts = 0; starts < 256; ++starts) {
      for (unsigned step = 0; step <= 82; ++step) {
        const unsigned len = step <= 80 ? step : 1200 * (step - 80) + starts % 13;
        for (Whole whole : {Whole::To, Whole::From}) {
          ++copies;
          const char* fault = fault_of(starts / 16, starts % 16, len, whole);
          if (fault == nullptr && starts / 16 == starts % 16) fault = fault_of(starts / 16, starts % 16, len, whole, true);
          if (fault != nullptr) {
            std::printf("%s: %u threads %s %u bytes from +%u to +%u\n", fault, threads, whole == Whole::To ? "put" : "get", len,
                        starts % 16, starts / 16);
            return 1;
          }
        }
      }
    }
  }
  std::printf("%lu copies\n", copies);
}
