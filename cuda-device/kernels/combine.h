// The arithmetic of reductions. Host loops and the kernel share this text, so their results agree.
#pragma once

#ifdef __CUDACC__
#define SYMHEAP_COMBINE __device__ __forceinline__
#else
#define SYMHEAP_COMBINE inline __attribute__((always_inline))
#endif

namespace symheap::combine {

// The codes of `DataType` and `Reduction` in src/combine.rs.
enum DataType { I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, F32, F64, C32, C64, LongDouble };
enum Reduction { Sum, Product, Min, Max, And, Or, Xor };

template <class To, class From>
SYMHEAP_COMBINE To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// Has no branch, so that the loops around it become vector code.
SYMHEAP_COMBINE unsigned choose(bool first, unsigned a, unsigned b) {
  return b ^ ((a ^ b) & (0u - first));
}

// The 16-bit floats compute in 32 bits, which is wide enough that rounding twice does no harm.
struct Half {
  unsigned short bits;

  SYMHEAP_COMBINE float wide() const {
    unsigned magnitude = bits & 0x7fffu;
    unsigned normal = (magnitude << 13) + choose(magnitude >= 0x7c00, 224u << 23, 112u << 23);
    unsigned subnormal = same_bits<unsigned>(float(int(magnitude)) * 0x1p-24f);
    return same_bits<float>(choose(magnitude < 0x400, subnormal, normal) | (bits & 0x8000u) << 16);
  }

  static SYMHEAP_COMBINE Half nearest(float value) {
    unsigned all = same_bits<unsigned>(value), magnitude = all & 0x7fffffff;
    // Next to 0.5 a float's last place is 2^-24, so the addition does the rounding.
    unsigned subnormal = same_bits<unsigned>(same_bits<float>(magnitude) + 0.5f) - 0x3f000000;
    unsigned normal = (magnitude - (112u << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    unsigned finite = choose(magnitude < 113u << 23, subnormal, normal);
    unsigned special = choose(magnitude > 0x7f800000, 0x7e00, 0x7c00);
    return {(unsigned short)(choose(magnitude < 143u << 23, finite, special) | (all >> 16 & 0x8000))};
  }
};

struct Brain {
  unsigned short bits;

  SYMHEAP_COMBINE float wide() const { return same_bits<float>(unsigned(bits) << 16); }

  static SYMHEAP_COMBINE Brain nearest(float value) {
    unsigned all = same_bits<unsigned>(value);
    unsigned rounded = (all + 0x7fff + (all >> 16 & 1)) >> 16;
    return {(unsigned short)choose((all & 0x7fffffff) > 0x7f800000, 0x7fc0, rounded)};
  }
};

template <class T>
struct Complex {
  T re, im;
};

// A NaN on either side wins.
template <Reduction op, class T>
SYMHEAP_COMBINE T apply(T a, T b) {
  // `1u *` keeps narrow integers from being promoted to a signed type, which could overflow.
  if constexpr (op == Sum) return T(a + b);
  else if constexpr (op == Product) return T(1u * a * b);
  else if constexpr (op == Min) return (b < a) | (b != b) ? b : a;
  else if constexpr (op == Max) return (b > a) | (b != b) ? b : a;
  else if constexpr (op == And) return a & b;
  else if constexpr (op == Or) return a | b;
  else return a ^ b;
}

template <Reduction op>
SYMHEAP_COMBINE Half apply(Half a, Half b) {
  return Half::nearest(apply<op>(a.wide(), b.wide()));
}

template <Reduction op>
SYMHEAP_COMBINE Brain apply(Brain a, Brain b) {
  return Brain::nearest(apply<op>(a.wide(), b.wide()));
}

template <Reduction op, class T>
SYMHEAP_COMBINE Complex<T> apply(Complex<T> a, Complex<T> b) {
  if constexpr (op == Sum) return {a.re + b.re, a.im + b.im};
  else return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class T, class Loop>
SYMHEAP_COMBINE void arithmetic(unsigned op, const Loop& loop) {
  if (op == Sum) loop.template run<Sum, T>();
  if (op == Product) loop.template run<Product, T>();
}

template <class T, class Loop>
SYMHEAP_COMBINE void extreme(unsigned op, const Loop& loop) {
  if (op == Min) loop.template run<Min, T>();
  if (op == Max) loop.template run<Max, T>();
}

template <class T, class Loop>
SYMHEAP_COMBINE void real(unsigned op, const Loop& loop) {
  arithmetic<T>(op, loop);
  extreme<T>(op, loop);
}

// Only order depends on the sign. The rest is done unsigned, and so wraps.
template <class Signed, class Unsigned, class Loop>
SYMHEAP_COMBINE void integer(bool is_signed, unsigned op, const Loop& loop) {
  arithmetic<Unsigned>(op, loop);
  is_signed ? extreme<Signed>(op, loop) : extreme<Unsigned>(op, loop);
  if (op == And) loop.template run<And, Unsigned>();
  if (op == Or) loop.template run<Or, Unsigned>();
  if (op == Xor) loop.template run<Xor, Unsigned>();
}

// Calls `loop.run<op, T>()`, for all numbers but `LongDouble`, which a GPU lacks.
template <class Loop>
SYMHEAP_COMBINE void dispatch(unsigned number, unsigned op, const Loop& loop) {
  switch (number) {
    case I8: case U8: return integer<signed char, unsigned char>(number == I8, op, loop);
    case I16: case U16: return integer<short, unsigned short>(number == I16, op, loop);
    case I32: case U32: return integer<int, unsigned>(number == I32, op, loop);
    case I64: case U64: return integer<long long, unsigned long long>(number == I64, op, loop);
    case F16: return real<Half>(op, loop);
    case BF16: return real<Brain>(op, loop);
    case F32: return real<float>(op, loop);
    case F64: return real<double>(op, loop);
    case C32: return arithmetic<Complex<float>>(op, loop);
    case C64: return arithmetic<Complex<double>>(op, loop);
  }
}

}  // namespace symheap::combine
