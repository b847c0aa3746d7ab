// One step of a reduction on device memory: to[i] = left[i] op right[i].
#include <string.h>

#include "data_types.h"

namespace symheap::detail {

struct GridLoop {
  void* to;
  const void *left, *right;
  u64 bytes;

  template <Reduction op, class T> SYMHEAP_FN void run() const {
    SYMHEAP_NO_UNROLL
    for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes / sizeof(T); i += gridDim.x * blockDim.x) {
      static_cast<T*>(to)[i] = combined<op>(static_cast<const T*>(left)[i], static_cast<const T*>(right)[i]);
    }
  }

  template <class T> SYMHEAP_FN void run(Reduction op) const {
    with_known<T>(op, [this](auto known) { run<decltype(known)::value, T>(); });
  }

  // Only order depends on the sign, so all else shares the unsigned loops.
  template <class Signed> SYMHEAP_FN void run_integers(bool is_signed, Reduction op) const {
    if (is_signed && op == Reduction::Min) run<Reduction::Min, Signed>();
    else if (is_signed && op == Reduction::Max) run<Reduction::Max, Signed>();
    else run<Word<Signed>>(op);
  }

  SYMHEAP_FN void run(DataType type, Reduction op) const {
    using T = DataType;
    if (type == T::C32 && op == Reduction::Product) return run<Reduction::Product, Complex<float>>();
    if (type == T::C64 && op == Reduction::Product) return run<Reduction::Product, Complex<double>>();
    switch (type) {
      case T::I8: case T::U8: return run_integers<signed char>(type == T::I8, op);
      case T::I16: case T::U16: return run_integers<short>(type == T::I16, op);
      case T::I32: case T::U32: return run_integers<int>(type == T::I32, op);
      case T::I64: case T::U64: return run_integers<long long>(type == T::I64, op);
      case T::F16: return run<Half>(op);
      case T::BF16: return run<BFloat16>(op);
      case T::F32: case T::C32: return run<float>(op);
      case T::F64: case T::C64: return run<double>(op);
      case T::LongDouble: return;  // a GPU has none, so the host computes with it
    }
  }
};

}  // namespace symheap::detail

extern "C" __global__ void symheap_combine(void* to, const void* left, const void* right,
                                           unsigned long long bytes, unsigned type, unsigned op) {
  using namespace symheap;
  detail::GridLoop{to, left, right, bytes}.run(static_cast<detail::DataType>(type), static_cast<Reduction>(op));
}
