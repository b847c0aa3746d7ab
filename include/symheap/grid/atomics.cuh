// CUDA's atomics, as a kernel that is launched across PEs may use them. The runtime puts
// `symheap_grid_` before their names in its source.
#pragma once

#include "share.cuh"

namespace symheap_grid {

enum class Verb { add, min, max, other };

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
__device__ inline Site admit(T* word, Verb verb) {
#ifndef SYMHEAP_CPU_DEVICE
    if (__isShared(word)) return {most_arrays, 0};
#endif
    constexpr bool is_signed = signedness<T> == 1;
    const Use needed = verb == Verb::add   ? Add
                       : verb == Verb::min ? (is_signed ? SignedMin : UnsignedMin)
                       : verb == Verb::max ? (is_signed ? SignedMax : UnsignedMax)
                                           : NoUse;
    for (unsigned i = 0; i < share.count; ++i) {
        const Argument& array = share.arguments[i];
        const Word offset = reinterpret_cast<Word>(word) - array.begin;
        if (offset >= array.bytes) continue;
        if (signedness<T> < 0) refuse(FloatAtomic, i, offset, blockIdx);
        if (array.use != needed || array.element != sizeof(T)) refuse(WrongAtomic, i, offset, blockIdx);
        return {i, offset};
    }
    return {most_arrays, 0};
}

}  // namespace symheap_grid

#define SYMHEAP_GRID_ATOMIC(name, verb)                                                        \
    template <class T, class... Operands>                                                      \
    __device__ inline symheap_grid::Fetched<T> symheap_grid_##name(T* word, Operands... operands) { \
        const symheap_grid::Site site = symheap_grid::admit(word, symheap_grid::Verb::verb);   \
        return {name(word, operands...), site};                                                \
    }
#define SYMHEAP_GRID_ATOMICS(name, verb)    \
    SYMHEAP_GRID_ATOMIC(name, verb)         \
    SYMHEAP_GRID_ATOMIC(name##_block, verb) \
    SYMHEAP_GRID_ATOMIC(name##_system, verb)

SYMHEAP_GRID_ATOMICS(atomicAdd, add)
SYMHEAP_GRID_ATOMICS(atomicSub, add)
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
