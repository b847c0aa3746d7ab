// CUDA's atomics, as a kernel that is launched across PEs may use them. The runtime puts
// `symheap_grid_` before their names in its source.
#pragma once

#include "share.cuh"

namespace symheap_grid {

enum class AtomicKind { add, sub, min, max, other };

// 1 for a signed integer, 0 for an unsigned one, and -1 for anything else.
template <class T> constexpr int signedness = -1;
template <> constexpr int signedness<int> = 1;
template <> constexpr int signedness<long long> = 1;
template <> constexpr int signedness<unsigned short> = 0;
template <> constexpr int signedness<unsigned> = 0;
template <> constexpr int signedness<unsigned long long> = 0;

// Where an atomic was: in no array, if it was on shared memory.
struct Site {
    unsigned argument;
    Word offset;
};

// What an atomic returns. On an array that is this PE's running total, which one device never had.
template <class T>
struct Fetched {
    T value;
    Site site;

    __device__ operator T() const {
        if (site.argument != most_arrays) refuse(UsedResult, site.argument, site.offset, blockIdx);
        return value;
    }
    __device__ T operator+() const { return *this; }
};

template <class T>
SYMHEAP_GRID_UNWATCHED Site admit(T* word, AtomicKind kind) {
#ifndef SYMHEAP_CPU_DEVICE
    if (__isShared(word)) return {most_arrays, 0};
#endif
    constexpr bool is_signed = signedness<T> == 1;
    const Use needed = kind == AtomicKind::other ? NoUse
                       : kind == AtomicKind::min ? (is_signed ? SignedMin : UnsignedMin)
                       : kind == AtomicKind::max ? (is_signed ? SignedMax : UnsignedMax)
                                           : Add;
    for (unsigned i = 0; i < share.count; ++i) {
        const Argument& array = share.arguments[i];
        const Word offset = reinterpret_cast<Word>(word) - array.begin;
        if (offset >= array.bytes) continue;
        if (signedness<T> < 0) refuse(FloatAtomic, i, offset, blockIdx);
        if (array.use != needed || array.element != sizeof(T)) refuse(WrongAtomic, i, offset, blockIdx);
#ifdef SYMHEAP_GRID_WATCHED
        watch(reinterpret_cast<Word>(word), sizeof(T), Atomic);
#endif
        return {i, offset};
    }
    return {most_arrays, 0};
}

// Makes an admitted atomic on an array, and returns true, where the CPU device's own atomics would
// look to the watch like plain loads and stores.
#if defined(SYMHEAP_GRID_WATCHED) && defined(SYMHEAP_CPU_DEVICE)
template <class T, class Operand, class... Others>
SYMHEAP_GRID_UNWATCHED bool accumulate(AtomicKind kind, T* word, Operand given, Others...) {
    if constexpr (signedness<T> >= 0) {
        const T operand = given;
        if (kind == AtomicKind::add) __atomic_fetch_add(word, operand, __ATOMIC_RELAXED);
        if (kind == AtomicKind::sub) __atomic_fetch_sub(word, operand, __ATOMIC_RELAXED);
        T old = __atomic_load_n(word, __ATOMIC_RELAXED);
        while ((kind == AtomicKind::min ? operand < old : kind == AtomicKind::max && operand > old) &&
               !__atomic_compare_exchange_n(word, &old, operand, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        }
    }
    return true;
}
#else
template <class... Arguments>
__device__ inline bool accumulate(Arguments...) { return false; }
#endif

}  // namespace symheap_grid

#define SYMHEAP_GRID_ATOMIC(name, kind)                                                        \
    template <class T, class... Operands>                                                      \
    __device__ inline symheap_grid::Fetched<T> symheap_grid_##name(T* word, Operands... operands) { \
        const symheap_grid::Site site = symheap_grid::admit(word, symheap_grid::AtomicKind::kind);   \
        if (site.argument != symheap_grid::most_arrays &&                                      \
            symheap_grid::accumulate(symheap_grid::AtomicKind::kind, word, operands...))             \
            return {T(), site};                                                                \
        return {name(word, operands...), site};                                                \
    }
#define SYMHEAP_GRID_ATOMICS(name, kind)    \
    SYMHEAP_GRID_ATOMIC(name, kind)         \
    SYMHEAP_GRID_ATOMIC(name##_block, kind) \
    SYMHEAP_GRID_ATOMIC(name##_system, kind)

SYMHEAP_GRID_ATOMICS(atomicAdd, add)
SYMHEAP_GRID_ATOMICS(atomicSub, sub)
SYMHEAP_GRID_ATOMICS(atomicMin, min)
SYMHEAP_GRID_ATOMICS(atomicMax, max)
SYMHEAP_GRID_ATOMICS(atomicExch, other)
SYMHEAP_GRID_ATOMICS(atomicCAS, other)
SYMHEAP_GRID_ATOMICS(atomicAnd, other)
SYMHEAP_GRID_ATOMICS(atomicOr, other)
SYMHEAP_GRID_ATOMICS(atomicXor, other)
SYMHEAP_GRID_ATOMICS(atomicInc, other)
SYMHEAP_GRID_ATOMICS(atomicDec, other)

#undef SYMHEAP_GRID_ATOMICS
#undef SYMHEAP_GRID_ATOMIC
