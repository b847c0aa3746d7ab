// The arithmetic of reductions on a device, for the kernel API and the built-in kernels.
// runtime/src/collective/combine/host.rs is the host's, and a test keeps the two alike.
#pragma once

#include "platform.cuh"

namespace symheap {
namespace detail {

// Integers wrap, and a NaN on either side wins. A class is a 16-bit float. It computes in 32 bits,
// which is wide enough that rounding twice does no harm.
template <Reduction op, class T> SYMHEAP_FN T combined(T a, T b) {
  if constexpr (__is_class(T)) return T(combined<op>(static_cast<float>(a), static_cast<float>(b)));
  else if constexpr (op == Reduction::Min) return b < a || b != b ? b : a;
  else if constexpr (op == Reduction::Max) return b > a || b != b ? b : a;
  else if constexpr (!is_integer<T>()) return op == Reduction::Sum ? a + b : a * b;
  else if constexpr (op == Reduction::Sum) return static_cast<T>(static_cast<u64>(a) + static_cast<u64>(b));
  else if constexpr (op == Reduction::Product) return static_cast<T>(static_cast<u64>(a) * static_cast<u64>(b));
  else return static_cast<T>(op == Reduction::And ? a & b : op == Reduction::Or ? a | b : a ^ b);
}

template <Reduction op> struct Known {
  static constexpr Reduction value = op;
};

// Calls `work(Known<op>{})`, so that a loop in `work` does not test `op`. `T` has that operation.
template <class T, class Work> SYMHEAP_FN void with_known(Reduction op, Work work) {
  if (op == Reduction::Sum) work(Known<Reduction::Sum>{});
  else if (op == Reduction::Product) work(Known<Reduction::Product>{});
  else if (op == Reduction::Min) work(Known<Reduction::Min>{});
  else if (op == Reduction::Max) work(Known<Reduction::Max>{});
  else if constexpr (is_integer<T>()) {
    if (op == Reduction::And) work(Known<Reduction::And>{});
    else if (op == Reduction::Or) work(Known<Reduction::Or>{});
    else work(Known<Reduction::Xor>{});
  }
}

}  // namespace detail
}  // namespace symheap
