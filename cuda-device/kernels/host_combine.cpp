// Reductions of host memory, as vector loops.

#include <string.h>

#include "combine.h"

namespace symheap::combine {

struct HostLoop {
  void* to;
  const void *left, *right;
  size_t bytes;

  template <Reduction op, class T>
  SYMHEAP_COMBINE void run() const {
    T* out = static_cast<T*>(to);
    const T *a = static_cast<const T*>(left), *b = static_cast<const T*>(right);
    size_t count = bytes / sizeof(T);
    // The output is an input or lies apart from it, so no iteration depends on another.
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (size_t i = 0; i < count; i++) out[i] = apply<op>(a[i], b[i]);
  }

  SYMHEAP_COMBINE void run(unsigned number, unsigned op) const {
    number == LongDouble ? real<long double>(op, *this) : dispatch(number, op, *this);
  }
};

static_assert(sizeof(long double) == 16);

extern "C" void symheap_combine_baseline(void* to, const void* left, const void* right,
                                         size_t bytes, unsigned number, unsigned op) {
  HostLoop{to, left, right, bytes}.run(number, op);
}

#ifdef __x86_64__
extern "C" __attribute__((target("avx2"))) void symheap_combine_avx2(
    void* to, const void* left, const void* right, size_t bytes, unsigned number, unsigned op) {
  HostLoop{to, left, right, bytes}.run(number, op);
}
#endif

}  // namespace symheap::combine
