// The built-in kernel's arithmetic, which learns its type at run time. It needs no header of the CUDA toolkit.
#pragma once

#include <symheap/collective/arithmetic.cuh>

namespace symheap::detail {

// Has no branch, so that a warp's lanes stay together.
SYMHEAP_FN u32 choose(bool first, u32 a, u32 b) { return b ^ ((a ^ b) & (0u - first)); }

// IEEE binary16.
struct Half {
  unsigned short bits;

#ifdef SYMHEAP_CPU_DEVICE
  SYMHEAP_FN explicit Half(float value) {
    const u32 all = bit_cast<u32>(value), magnitude = all & 0x7fffffff;
    // Next to 0.5 a float's last place is 2^-24, so the addition does the rounding.
    const u32 subnormal = bit_cast<u32>(bit_cast<float>(magnitude) + 0.5f) - 0x3f000000;
    const u32 normal = (magnitude - (112u << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    const u32 finite = choose(magnitude < 113u << 23, subnormal, normal);
    const u32 special = choose(magnitude > 0x7f800000, 0x7e00, 0x7c00);
    bits = static_cast<unsigned short>(choose(magnitude < 143u << 23, finite, special) | (all >> 16 & 0x8000));
  }

  SYMHEAP_FN explicit operator float() const {
    const u32 magnitude = bits & 0x7fffu;
    const u32 normal = (magnitude << 13) + choose(magnitude >= 0x7c00, 224u << 23, 112u << 23);
    const u32 subnormal = bit_cast<u32>(float(int(magnitude)) * 0x1p-24f);
    return bit_cast<float>(choose(magnitude < 0x400, subnormal, normal) | (bits & 0x8000u) << 16);
  }
#else
  SYMHEAP_FN explicit Half(float value) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value)); }

  SYMHEAP_FN explicit operator float() const {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
#endif
};

struct BFloat16 {
  unsigned short bits;

  SYMHEAP_FN explicit BFloat16(float value) {
    const u32 all = bit_cast<u32>(value), rounded = (all + 0x7fff + (all >> 16 & 1)) >> 16;
    bits = static_cast<unsigned short>(choose((all & 0x7fffffff) > 0x7f800000, 0x7fc0, rounded));
  }

  SYMHEAP_FN explicit operator float() const { return bit_cast<float>(u32{bits} << 16); }
};

template <class T> struct ComplexProduct {
  SYMHEAP_FN Piece operator()(Piece left, Piece right) const {
    const Lanes<T> a = bit_cast<Lanes<T>>(left), b = bit_cast<Lanes<T>>(right);
    Lanes<T> product;
    for (int re = 0, im = 1; re < Lanes<T>::count; re += 2, im += 2) {
      product.at[re] = a.at[re] * b.at[re] - a.at[im] * b.at[im];
      product.at[im] = a.at[re] * b.at[im] + a.at[im] * b.at[re];
    }
    return bit_cast<Piece>(product);
  }
};

struct AnyArithmetic {
  static constexpr bool moves = true, reduces = true;
  static constexpr u32 batch = batch_of(8);

  DataType type;  // never LongDouble, which only the host has
  Reduction op;

  SYMHEAP_FN bool widens() const { return type == DataType::F16 || type == DataType::BF16; }
  SYMHEAP_FN Piece widen(u64 four) const { return type == DataType::F16 ? widened<Half>(four) : widened<BFloat16>(four); }
  SYMHEAP_FN u64 narrow(Piece four) const { return type == DataType::F16 ? narrowed<Half>(four) : narrowed<BFloat16>(four); }

  // Only order depends on the sign, so all else shares the unsigned code.
  template <class Signed, class Work> SYMHEAP_FN auto with_integers(Work work) const {
    if (type < DataType::U8 && op == Reduction::Min) return work(Combiner<Reduction::Min, Signed>{});
    if (type < DataType::U8 && op == Reduction::Max) return work(Combiner<Reduction::Max, Signed>{});
    return with_numeric<Word<Signed>>(op, work);
  }

  // The sum of complex numbers is that of their parts.
  template <class Work> SYMHEAP_FN auto with_combiner(Work work) const {
    using T = DataType;
    if (type >= T::C32 && op == Reduction::Product) return type == T::C32 ? work(ComplexProduct<float>{}) : work(ComplexProduct<double>{});
    if (type == T::F64 || type == T::C64) return with_numeric<double>(op, work);
    if (type >= T::F16) return with_numeric<float>(op, work);
    if (op >= Reduction::And) return with_bitwise(op, work);
    switch (static_cast<u32>(type) % 4) {
      case 0: return with_integers<signed char>(work);
      case 1: return with_integers<short>(work);
      case 2: return with_integers<int>(work);
      default: return with_integers<long long>(work);
    }
  }
};

}  // namespace symheap::detail
