// CUDA's integer, conversion and maths functions that the C library lacks.
#pragma once

#include <math.h>
#include <stdint.h>

#include "saturate.h"

namespace symheap_cpu {

template <class T>
uint64_t to_bits(T value) {
    static_assert(sizeof value <= sizeof(uint64_t), "the value is wider than 64 bits");
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}

template <class T>
T from_bits(uint64_t bits) {
    T value;
    __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
    return value;
}

}  // namespace symheap_cpu

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }

inline unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}
inline unsigned long long __brevll(unsigned long long x) {
    return uint64_t(__brev(x)) << 32 | __brev(x >> 32);
}

inline int __mulhi(int a, int b) { return int64_t(a) * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
inline long long __mul64hi(long long a, long long b) { return __int128_t(a) * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return __uint128_t(a) * b >> 64;
}

inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mul24(int a, int b) {
    return int(unsigned(int(unsigned(a) << 8) >> 8) * unsigned(int(unsigned(b) << 8) >> 8));
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return unsigned((uint64_t(high) << 32 | low) << shift % 32 >> 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return unsigned((uint64_t(high) << 32 | low) >> shift % 32);
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    unsigned chosen = 0;
    for (int i = 0; i < 4; ++i)
        chosen |= unsigned((uint64_t(high) << 32 | low) >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
    return chosen;
}

#define SYMHEAP_CPU_CONVERT(Real, name, Integer)                                                      \
    inline Integer __##Real##2##name##_rn(Real x) { return symheap_cpu::saturate<Integer>(rint(x)); }  \
    inline Integer __##Real##2##name##_rz(Real x) { return symheap_cpu::saturate<Integer>(x); }        \
    inline Integer __##Real##2##name##_rd(Real x) { return symheap_cpu::saturate<Integer>(floor(x)); } \
    inline Integer __##Real##2##name##_ru(Real x) { return symheap_cpu::saturate<Integer>(ceil(x)); }  \
    inline Real __##name##2##Real##_rn(Integer x) { return Real(x); }
#define SYMHEAP_CPU_CONVERSIONS(name, Integer) \
    SYMHEAP_CPU_CONVERT(float, name, Integer) SYMHEAP_CPU_CONVERT(double, name, Integer)
SYMHEAP_CPU_CONVERSIONS(int, int)
SYMHEAP_CPU_CONVERSIONS(uint, unsigned)
SYMHEAP_CPU_CONVERSIONS(ll, long long)
SYMHEAP_CPU_CONVERSIONS(ull, unsigned long long)
#undef SYMHEAP_CPU_CONVERSIONS
#undef SYMHEAP_CPU_CONVERT
inline float __double2float_rn(double x) { return float(x); }

#define SYMHEAP_CPU_REINTERPRET(name, From, To) \
    inline To name(From x) { return symheap_cpu::from_bits<To>(symheap_cpu::to_bits(x)); }
SYMHEAP_CPU_REINTERPRET(__float_as_int, float, int)
SYMHEAP_CPU_REINTERPRET(__float_as_uint, float, unsigned)
SYMHEAP_CPU_REINTERPRET(__int_as_float, int, float)
SYMHEAP_CPU_REINTERPRET(__uint_as_float, unsigned, float)
SYMHEAP_CPU_REINTERPRET(__double_as_longlong, double, long long)
SYMHEAP_CPU_REINTERPRET(__longlong_as_double, long long, double)
#undef SYMHEAP_CPU_REINTERPRET

// Overloads, not templates, so that they win over std::min where both are in scope.
#define SYMHEAP_CPU_MIN_MAX(T, A, B)                          \
    inline T min(A a, B b) { return (T)b < (T)a ? (T)b : (T)a; } \
    inline T max(A a, B b) { return (T)a < (T)b ? (T)b : (T)a; }
#define SYMHEAP_CPU_MIN_MAX_SIGNS(T)                        \
    SYMHEAP_CPU_MIN_MAX(T, T, T)                            \
    SYMHEAP_CPU_MIN_MAX(unsigned T, unsigned T, unsigned T) \
    SYMHEAP_CPU_MIN_MAX(unsigned T, unsigned T, T)          \
    SYMHEAP_CPU_MIN_MAX(unsigned T, T, unsigned T)
SYMHEAP_CPU_MIN_MAX_SIGNS(int)
SYMHEAP_CPU_MIN_MAX_SIGNS(long)
SYMHEAP_CPU_MIN_MAX_SIGNS(long long)
#undef SYMHEAP_CPU_MIN_MAX_SIGNS
#undef SYMHEAP_CPU_MIN_MAX

#define SYMHEAP_CPU_FMIN_FMAX(A, B)                    \
    inline auto min(A a, B b) { return fmin(a, b); } \
    inline auto max(A a, B b) { return fmax(a, b); }
SYMHEAP_CPU_FMIN_FMAX(float, float)
SYMHEAP_CPU_FMIN_FMAX(float, double)
SYMHEAP_CPU_FMIN_FMAX(double, float)
SYMHEAP_CPU_FMIN_FMAX(double, double)
#undef SYMHEAP_CPU_FMIN_FMAX

// Kernels are compiled without contraction, so each operator rounds once, to nearest.
#define SYMHEAP_CPU_ROUNDED(name, op)                                 \
    inline float __f##name##_rn(float a, float b) { return a op b; } \
    inline double __d##name##_rn(double a, double b) { return a op b; }
SYMHEAP_CPU_ROUNDED(add, +)
SYMHEAP_CPU_ROUNDED(sub, -)
SYMHEAP_CPU_ROUNDED(mul, *)
SYMHEAP_CPU_ROUNDED(div, /)
#undef SYMHEAP_CPU_ROUNDED

inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
inline float __frcp_rn(float x) { return 1 / x; }
inline double __drcp_rn(double x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline double __dsqrt_rn(double x) { return sqrt(x); }
inline double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
inline float normcdff(float x) { return float(normcdf(x)); }
inline float __fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

namespace symheap_cpu {

// The argument is reduced first, which is exact, so the zeros are too.
inline double sin_pi(double x) {
    const double turn = remainder(x, 2);
    return sin(M_PI * (fabs(turn) > 0.5 ? copysign(1, turn) - turn : turn));
}
inline double cos_pi(double x) { return sin_pi(0.5 - fabs(remainder(x, 2))); }

}  // namespace symheap_cpu

// These are renamed, because glibc declares their names, or will, without always defining them. A
// program's own uses of a name are renamed alike, so it may overload or hide one.
#define rsqrt symheap_rsqrt
#define rsqrtf symheap_rsqrtf
#define sinpi symheap_sinpi
#define sinpif symheap_sinpif
#define cospi symheap_cospi
#define cospif symheap_cospif
#define __expf symheap_fast_expf
#define __exp10f symheap_fast_exp10f
#define __logf symheap_fast_logf
#define __log2f symheap_fast_log2f
#define __log10f symheap_fast_log10f
#define __powf symheap_fast_powf
#define __sinf symheap_fast_sinf
#define __cosf symheap_fast_cosf
#define __tanf symheap_fast_tanf
#define __sincosf symheap_fast_sincosf

inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double sinpi(double x) { return symheap_cpu::sin_pi(x); }
inline float sinpif(float x) { return float(sinpi(x)); }
inline double cospi(double x) { return symheap_cpu::cos_pi(x); }
inline float cospif(float x) { return float(cospi(x)); }
inline float __expf(float x) { return expf(x); }
inline float __exp10f(float x) { return exp10f(x); }
inline float __logf(float x) { return logf(x); }
inline float __log2f(float x) { return log2f(x); }
inline float __log10f(float x) { return log10f(x); }
inline float __powf(float x, float y) { return powf(x, y); }
inline float __sinf(float x) { return sinf(x); }
inline float __cosf(float x) { return cosf(x); }
inline float __tanf(float x) { return tanf(x); }
inline void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

// Hints for a GPU's caches. The barrier keeps a load that polls inside its loop.
#define SYMHEAP_CPU_LOAD(name)          \
    template <class T>                  \
    T name(const T* address) {          \
        asm volatile("" ::: "memory");  \
        return *address;                \
    }
#define SYMHEAP_CPU_STORE(name)                            \
    template <class T, class Value>                        \
    void name(T* address, Value value) {                   \
        *address = value;                                  \
        asm volatile("" ::: "memory");                     \
    }
SYMHEAP_CPU_LOAD(__ldca)
SYMHEAP_CPU_LOAD(__ldcg)
SYMHEAP_CPU_LOAD(__ldcs)
SYMHEAP_CPU_LOAD(__ldcv)
SYMHEAP_CPU_STORE(__stcg)
SYMHEAP_CPU_STORE(__stcs)
SYMHEAP_CPU_STORE(__stwt)
#undef SYMHEAP_CPU_STORE
#undef SYMHEAP_CPU_LOAD

template <class T>
T __ldg(const T* address) {
    return *address;
}
