// CUDA's atomic functions and fences. Every scope is the whole system here.
#pragma once

#include "intrinsics.h"
#include "threads.h"

namespace symheap_cpu {

// What the block's latest atomic was, to tell a spin from work.
struct LastAtomic {
    const volatile void* word;
    uint64_t operand, found;
    unsigned thread;
    unsigned since_yield;
};
SYMHEAP_CPU_STATE(LastAtomic, last_atomic);

// Lets other threads run now and then, in case the caller is in a spin that looks like work.
inline void take_turns() {
    constexpr unsigned turn = 1024;
    if (++last_atomic.since_yield < turn) return;
    last_atomic.since_yield = 0;
    progressed();
    yield(false);
}

// A thread that repeats an atomic and finds the same value is waiting for another thread.
template <class T>
T after_atomic(T* word, T operand, T found) {
    LastAtomic& last = last_atomic;
    if (last.thread == threadIdx.x && last.word == word && last.found == to_bits(found) &&
        last.operand == to_bits(operand)) {
        last.since_yield = 0;
        yield(false);
    } else {
        last = {word, to_bits(operand), to_bits(found), threadIdx.x, last.since_yield};
        take_turns();
    }
    return found;
}

// CUDA's atomics are relaxed: kernels order them with fences.
constexpr int relaxed = __ATOMIC_RELAXED;

template <class T, class Change>
T fetch_update(T* word, Change change) {
    T old, wanted;
    __atomic_load(word, &old, relaxed);
    do wanted = change(old);
    while (!__atomic_compare_exchange(word, &old, &wanted, true, relaxed, relaxed));
    return old;
}

template <class T>
T swap(T* word, T value) {
    T old;
    __atomic_exchange(word, &value, &old, relaxed);
    return old;
}

}  // namespace symheap_cpu

// The overloads are CUDA's own, so that a call which compiles here compiles there.
#define SYMHEAP_CPU_ATOMIC(name, T, fetched)                                    \
    inline T name(T* word, T value) {                                           \
        return symheap_cpu::after_atomic<T>(word, value, fetched);              \
    }                                                                           \
    inline T name##_block(T* word, T value) { return name(word, value); }       \
    inline T name##_system(T* word, T value) { return name(word, value); }
#define SYMHEAP_CPU_FETCH(name, T, op) \
    SYMHEAP_CPU_ATOMIC(name, T, __atomic_fetch_##op(word, value, symheap_cpu::relaxed))
#define SYMHEAP_CPU_UPDATE(name, T, updated) \
    SYMHEAP_CPU_ATOMIC(name, T, symheap_cpu::fetch_update(word, [=](T old) { return updated; }))
#define SYMHEAP_CPU_CAS(T)                                                                       \
    inline T atomicCAS(T* word, T expected, T value) {                                           \
        __atomic_compare_exchange_n(word, &expected, value, false, symheap_cpu::relaxed,         \
                                    symheap_cpu::relaxed);                                       \
        return symheap_cpu::after_atomic<T>(word, value, expected);                              \
    }                                                                                            \
    inline T atomicCAS_block(T* word, T expected, T value) {                                     \
        return atomicCAS(word, expected, value);                                                 \
    }                                                                                            \
    inline T atomicCAS_system(T* word, T expected, T value) {                                    \
        return atomicCAS(word, expected, value);                                                 \
    }
#define SYMHEAP_CPU_ORDER_AND_BITS(T)                 \
    SYMHEAP_CPU_UPDATE(atomicMin, T, min(old, value)) \
    SYMHEAP_CPU_UPDATE(atomicMax, T, max(old, value)) \
    SYMHEAP_CPU_FETCH(atomicAnd, T, and)              \
    SYMHEAP_CPU_FETCH(atomicOr, T, or)                \
    SYMHEAP_CPU_FETCH(atomicXor, T, xor)
#define SYMHEAP_CPU_INTEGER(T)                                         \
    SYMHEAP_CPU_FETCH(atomicAdd, T, add)                               \
    SYMHEAP_CPU_ATOMIC(atomicExch, T, symheap_cpu::swap(word, value)) \
    SYMHEAP_CPU_CAS(T)                                                 \
    SYMHEAP_CPU_ORDER_AND_BITS(T)

SYMHEAP_CPU_INTEGER(int)
SYMHEAP_CPU_INTEGER(unsigned)
SYMHEAP_CPU_INTEGER(unsigned long long)
SYMHEAP_CPU_ORDER_AND_BITS(long long)
SYMHEAP_CPU_CAS(unsigned short)
SYMHEAP_CPU_FETCH(atomicSub, int, sub)
SYMHEAP_CPU_FETCH(atomicSub, unsigned, sub)
SYMHEAP_CPU_UPDATE(atomicInc, unsigned, old >= value ? 0 : old + 1)
SYMHEAP_CPU_UPDATE(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
SYMHEAP_CPU_UPDATE(atomicAdd, float, old + value)
SYMHEAP_CPU_UPDATE(atomicAdd, double, old + value)
SYMHEAP_CPU_ATOMIC(atomicExch, float, symheap_cpu::swap(word, value))

#undef SYMHEAP_CPU_INTEGER
#undef SYMHEAP_CPU_ORDER_AND_BITS
#undef SYMHEAP_CPU_CAS
#undef SYMHEAP_CPU_UPDATE
#undef SYMHEAP_CPU_FETCH
#undef SYMHEAP_CPU_ATOMIC

// A block's threads share one OS thread, so only the compiler could reorder what they see.
inline void __threadfence_block() {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    symheap_cpu::take_turns();
}

inline void __threadfence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    symheap_cpu::take_turns();
}

inline void __threadfence_system() { __threadfence(); }
