// All that differs between a GPU and the CPU device: ordered accesses, atomics and pausing.
#pragma once

#include "abi.cuh"

#ifdef SYMHEAP_CPU_DEVICE
#define SYMHEAP_FN inline __attribute__((always_inline))
#define SYMHEAP_SLOW_FN __attribute__((noinline, unused)) inline
#define SYMHEAP_MAY_ALIAS [[gnu::may_alias]]
#define SYMHEAP_NO_UNROLL
#else
#define SYMHEAP_FN __device__ __forceinline__
#define SYMHEAP_SLOW_FN __device__ __noinline__ inline
#define SYMHEAP_MAY_ALIAS
#define SYMHEAP_NO_UNROLL _Pragma("unroll 1")
#endif

// A block of 1,024 threads has 64 registers for each. ptxas adds a callee's registers to its
// caller's, unless the callee's address is taken: then it saves the caller's on the stack, and a
// kernel needs only as many as its largest function. So each slow path names itself in
// SYMHEAP_OWN_REGISTERS, and one with much to remember keeps that in a struct, passed by reference.
#if defined(SYMHEAP_CPU_DEVICE) || defined(SYMHEAP_SHARE_REGISTERS)
#define SYMHEAP_OWN_REGISTERS(...)
#else
#define SYMHEAP_OWN_REGISTERS(...) asm volatile("{ .reg .u64 address; mov.u64 address, %0; }" : : "l"(&__VA_ARGS__))
#endif

namespace symheap {
namespace detail {

template <int Bytes> struct Unsigned;
template <> struct Unsigned<1> { using type = unsigned char; };
template <> struct Unsigned<2> { using type = unsigned short; };
template <> struct Unsigned<4> { using type = u32; };
template <> struct Unsigned<8> { using type = u64; };

template <class T> using Word = typename Unsigned<sizeof(T)>::type;

// Keeps a parameter out of template deduction, so that `put_value(floats, 1.0, pe)` compiles.
template <class T> struct Identity { using type = T; };
template <class T> using As = typename Identity<T>::type;

template <class T> __host__ __device__ constexpr bool is_integer() {
  if constexpr (__is_class(T)) return false;
  else return T(1) / T(2) == T(0);
}

SYMHEAP_FN u64 least(u64 a, u64 b) { return a < b ? a : b; }

// Functions named `gpu_…` have device scope, for words that only this PE's kernels share.
// The others have system scope: the host, a NIC or another GPU is on the other side.

#ifdef SYMHEAP_CPU_DEVICE

SYMHEAP_FN void copy_bytes(void* to, const void* from, u64 len) { __builtin_memcpy(to, from, len); }
SYMHEAP_FN void compiler_barrier() { asm volatile("" ::: "memory"); }

template <class W> SYMHEAP_FN W load(const W* word) { return __atomic_load_n(word, __ATOMIC_RELAXED); }
template <class W> SYMHEAP_FN W load_acquire(const W* word) { return __atomic_load_n(word, __ATOMIC_ACQUIRE); }
template <class W> SYMHEAP_FN void store(W* word, W value) { __atomic_store_n(word, value, __ATOMIC_RELAXED); }
SYMHEAP_FN void store_release(u64* word, u64 value) { __atomic_store_n(word, value, __ATOMIC_RELEASE); }
SYMHEAP_FN void add_release(u64* word, u64 value) { __atomic_fetch_add(word, value, __ATOMIC_RELEASE); }
SYMHEAP_FN void fence_ordering() { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
SYMHEAP_FN void fence_full() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

template <bool Acquire> constexpr int order = Acquire ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED;
#define SYMHEAP_ATOMIC(name, builtin) \
  template <bool Acquire, class W> SYMHEAP_FN W name(W* word, W value) { return builtin(word, value, order<Acquire>); }
SYMHEAP_ATOMIC(swap, __atomic_exchange_n)
SYMHEAP_ATOMIC(fetch_add, __atomic_fetch_add)
SYMHEAP_ATOMIC(fetch_and, __atomic_fetch_and)
SYMHEAP_ATOMIC(fetch_or, __atomic_fetch_or)
SYMHEAP_ATOMIC(fetch_xor, __atomic_fetch_xor)
#undef SYMHEAP_ATOMIC
template <bool Acquire, class W> SYMHEAP_FN W compare_swap(W* word, W expected, W value) {
  __atomic_compare_exchange_n(word, &expected, value, false, order<Acquire>, order<Acquire>);
  return expected;
}

SYMHEAP_FN u64 gpu_load(const u64* word) { return load(word); }
SYMHEAP_FN u64 gpu_load_acquire(const u64* word) { return load_acquire(word); }
SYMHEAP_FN void gpu_store_release(u64* word, u64 value) { store_release(word, value); }
SYMHEAP_FN u64 gpu_fetch_add(u64* word, u64 value) { return fetch_add<false>(word, value); }
SYMHEAP_FN bool gpu_replace_acquire(u64* word, u64 expected, u64 value) {
  return __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}
SYMHEAP_FN void gpu_raise_release(u64* word, u64 value) {
  u64 seen = load(word);
  while (seen < value &&
         !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
}

// A block whose threads all wait naps after each round of polls.
constexpr u32 POLLS_BETWEEN_REPORTS = 16;
// The next atomic would otherwise wait for a store to a line that another core has read.
SYMHEAP_FN void prepare_to_write(const u64* word) {
#ifdef __x86_64__
  asm volatile("prefetchw %0" : : "m"(*word));
#else
  __builtin_prefetch(word, 1);
#endif
}

SYMHEAP_FN void pause(u32) { symheap_cpu::yield(); }
SYMHEAP_FN void wait_ended() { symheap_cpu::progressed(); }

#else

SYMHEAP_FN void copy_bytes(void* to, const void* from, u64 len) { memcpy(to, from, len); }
SYMHEAP_FN void compiler_barrier() { asm volatile("" ::: "memory"); }

// Every such word is in global memory. Saying so spares the code for shared and local memory.
SYMHEAP_FN u64 global(const void* word) { return __cvta_generic_to_global(word); }

// `Register` is the narrowest register that holds a `Word`, and `c` its constraint.
#define SYMHEAP_ACCESSES(Word, Register, bits, c)                                              \
  SYMHEAP_FN Word load(const Word* word) {                                                     \
    Register value;                                                                            \
    asm volatile("ld.relaxed.sys.global.u" bits " %0, [%1];" : "=" c(value) : "l"(global(word)) : "memory");  \
    return static_cast<Word>(value);                                                           \
  }                                                                                            \
  SYMHEAP_FN Word load_acquire(const Word* word) {                                             \
    Register value;                                                                            \
    asm volatile("ld.acquire.sys.global.u" bits " %0, [%1];" : "=" c(value) : "l"(global(word)) : "memory");  \
    return static_cast<Word>(value);                                                           \
  }                                                                                            \
  SYMHEAP_FN void store(Word* word, Word value) {                                              \
    const Register wide = value;                                                               \
    asm volatile("st.relaxed.sys.global.u" bits " [%0], %1;" : : "l"(global(word)), c(wide) : "memory");      \
  }
SYMHEAP_ACCESSES(unsigned char, unsigned short, "8", "h")
SYMHEAP_ACCESSES(unsigned short, unsigned short, "16", "h")
SYMHEAP_ACCESSES(u32, u32, "32", "r")
SYMHEAP_ACCESSES(u64, u64, "64", "l")
#undef SYMHEAP_ACCESSES

#define SYMHEAP_ATOM(instruction, ...)                                                         \
  if constexpr (Acquire) asm volatile("atom.acquire.sys.global." instruction __VA_ARGS__ : "memory"); \
  else asm volatile("atom.relaxed.sys.global." instruction __VA_ARGS__ : "memory")
#define SYMHEAP_ATOMIC(name, Word, operation, c)                                               \
  template <bool Acquire> SYMHEAP_FN Word name(Word* word, Word value) {                       \
    Word old;                                                                                  \
    SYMHEAP_ATOM(operation " %0, [%1], %2;", : "=" c(old) : "l"(global(word)), c(value));              \
    return old;                                                                                \
  }
#define SYMHEAP_ATOMICS(Word, bits, c)                                                         \
  SYMHEAP_ATOMIC(swap, Word, "exch.b" bits, c)                                                 \
  SYMHEAP_ATOMIC(fetch_add, Word, "add.u" bits, c)                                             \
  SYMHEAP_ATOMIC(fetch_and, Word, "and.b" bits, c)                                             \
  SYMHEAP_ATOMIC(fetch_or, Word, "or.b" bits, c)                                               \
  SYMHEAP_ATOMIC(fetch_xor, Word, "xor.b" bits, c)                                             \
  template <bool Acquire> SYMHEAP_FN Word compare_swap(Word* word, Word expected, Word value) {\
    Word old;                                                                                  \
    SYMHEAP_ATOM("cas.b" bits " %0, [%1], %2, %3;",                                            \
                 : "=" c(old) : "l"(global(word)), c(expected), c(value));                             \
    return old;                                                                                \
  }
SYMHEAP_ATOMICS(u32, "32", "r")
SYMHEAP_ATOMICS(u64, "64", "l")
#undef SYMHEAP_ATOMICS
#undef SYMHEAP_ATOMIC
#undef SYMHEAP_ATOM

SYMHEAP_FN u64 gpu_fetch_add(u64* word, u64 value) {
  u64 old;
  asm volatile("atom.relaxed.gpu.global.add.u64 %0, [%1], %2;" : "=l"(old) : "l"(global(word)), "l"(value) : "memory");
  return old;
}

#define SYMHEAP_WRITE(name, instruction)                                                       \
  SYMHEAP_FN void name(u64* word, u64 value) {                                                 \
    asm volatile(instruction " [%0], %1;" : : "l"(global(word)), "l"(value) : "memory");               \
  }
SYMHEAP_WRITE(store_release, "st.release.sys.global.u64")
SYMHEAP_WRITE(add_release, "red.release.sys.global.add.u64")
SYMHEAP_WRITE(gpu_store_release, "st.release.gpu.global.u64")
SYMHEAP_WRITE(gpu_raise_release, "red.release.gpu.global.max.u64")
#undef SYMHEAP_WRITE

SYMHEAP_FN void fence_ordering() { asm volatile("fence.acq_rel.sys;" ::: "memory"); }
SYMHEAP_FN void fence_full() { asm volatile("fence.sc.sys;" ::: "memory"); }

SYMHEAP_FN u64 gpu_load(const u64* word) {
  u64 value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(global(word)) : "memory");
  return value;
}
SYMHEAP_FN u64 gpu_load_acquire(const u64* word) {
  u64 value;
  asm volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(global(word)) : "memory");
  return value;
}
SYMHEAP_FN bool gpu_replace_acquire(u64* word, u64 expected, u64 value) {
  u64 old;
  asm volatile("atom.acquire.gpu.global.cas.b64 %0, [%1], %2, %3;"
               : "=l"(old) : "l"(global(word)), "l"(expected), "l"(value) : "memory");
  return old == expected;
}

constexpr u32 POLLS_BETWEEN_REPORTS = 2048;
SYMHEAP_FN void prepare_to_write(const u64*) {}

// A short wait stays sharp; a long one leaves the memory system to the threads that work.
SYMHEAP_FN void pause(u32 polls) {
  if (polls > 64) __nanosleep(polls > 1024 ? 1000 : 100);
}
SYMHEAP_FN void wait_ended() {}

#endif

template <class To, class From> SYMHEAP_FN To bit_cast(From from) {
  To to;
  copy_bytes(&to, &from, sizeof(To));
  return to;
}

}  // namespace detail
}  // namespace symheap
