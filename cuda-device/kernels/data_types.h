// The elements that C++ has no type for. The built-in kernels need no header of the CUDA toolkit.
#pragma once

#include <symheap/arithmetic.cuh>

namespace symheap::detail {

// Has no branch, so that a warp's lanes stay together.
SYMHEAP_FN u32 choose(bool first, u32 a, u32 b) { return b ^ ((a ^ b) & (0u - first)); }

// IEEE binary16.
struct Half {
  unsigned short bits;

  SYMHEAP_FN explicit Half(unsigned short bits) : bits(bits) {}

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
};

struct BFloat16 {
  unsigned short bits;

  SYMHEAP_FN explicit BFloat16(unsigned short bits) : bits(bits) {}

  SYMHEAP_FN explicit BFloat16(float value) {
    const u32 all = bit_cast<u32>(value), rounded = (all + 0x7fff + (all >> 16 & 1)) >> 16;
    bits = static_cast<unsigned short>(choose((all & 0x7fffffff) > 0x7f800000, 0x7fc0, rounded));
  }

  SYMHEAP_FN explicit operator float() const { return bit_cast<float>(u32{bits} << 16); }
};

template <class T> struct Complex {
  T re, im;
};

// Only a product: a sum is that of the parts.
template <Reduction op, class T> SYMHEAP_FN Complex<T> combined(Complex<T> a, Complex<T> b) {
  static_assert(op == Reduction::Product);
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

}  // namespace symheap::detail
