// Warp barriers, votes, shuffles, matches and reductions.
#pragma once

#include "intrinsics.h"
#include "threads.h"

namespace symheap_cpu {

inline unsigned lane() { return thread_rank() % warp_lanes; }

inline WarpExchange exchange(unsigned mask, uint64_t value, unsigned source) {
    Suspension suspension;
    return this_block->exchange(mask, value, source);
}

inline WarpExchange vote(unsigned mask, bool predicate) { return exchange(mask, predicate, 0); }

template <class T>
T shuffle(unsigned mask, T value, unsigned source) {
    return from_bits<T>(exchange(mask, to_bits(value), source).value);
}

// Calls `visit(lane, its value)` for each lane that takes part.
template <class T, class Visit>
void for_each_lane(unsigned mask, T value, Visit visit) {
    for (unsigned rest = vote(mask, true).lanes; rest != 0; rest &= rest - 1) {
        const unsigned source = __builtin_ctz(rest);
        visit(source, shuffle(mask, value, source));
    }
}

}  // namespace symheap_cpu

inline void __syncwarp(unsigned mask = ~0u) { symheap_cpu::vote(mask, false); }

inline unsigned __ballot_sync(unsigned mask, int predicate) {
    return symheap_cpu::vote(mask, predicate).ballot;
}
inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
inline int __all_sync(unsigned mask, int predicate) { return !__any_sync(mask, !predicate); }

// The unary plus promotes as CUDA's overloads do: a shuffled char or bool is an int.
template <class T>
auto __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
    const unsigned first = symheap_cpu::lane() & -width;
    return symheap_cpu::shuffle(mask, +value, first + (source & (width - 1)));
}

template <class T>
auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
    const unsigned lane = symheap_cpu::lane(), below = lane & (width - 1);
    delta %= warpSize;
    return symheap_cpu::shuffle(mask, +value, delta <= below ? lane - delta : lane);
}

template <class T>
auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
    const unsigned lane = symheap_cpu::lane(), last = lane | (width - 1);
    delta %= warpSize;
    return symheap_cpu::shuffle(mask, +value, lane + delta <= last ? lane + delta : lane);
}

// A lane may read from an earlier group of `width` lanes, but not from a later one.
template <class T>
auto __shfl_xor_sync(unsigned mask, T value, int bits, int width = warpSize) {
    const unsigned lane = symheap_cpu::lane(), source = (lane ^ bits) % warpSize;
    return symheap_cpu::shuffle(mask, +value, source <= (lane | (width - 1)) ? source : lane);
}

template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
    const uint64_t mine = symheap_cpu::to_bits(value);
    unsigned equal = 0;
    symheap_cpu::for_each_lane(
        mask, mine, [&](unsigned lane, uint64_t its) { equal |= unsigned(its == mine) << lane; });
    return equal;
}

template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* predicate) {
    const unsigned lanes = symheap_cpu::vote(mask, true).lanes;
    *predicate = __match_any_sync(mask, value) == lanes;
    return *predicate ? mask : 0;
}

#define SYMHEAP_CPU_REDUCE(name, T, identity, combined)                                \
    inline T __reduce_##name##_sync(unsigned mask, T value) {                          \
        T all = identity;                                                              \
        symheap_cpu::for_each_lane(mask, value, [&](unsigned, T one) { all = combined; }); \
        return all;                                                                    \
    }

SYMHEAP_CPU_REDUCE(add, unsigned, 0, all + one)
SYMHEAP_CPU_REDUCE(add, int, 0, unsigned(all) + unsigned(one))
SYMHEAP_CPU_REDUCE(min, unsigned, value, min(all, one))
SYMHEAP_CPU_REDUCE(min, int, value, min(all, one))
SYMHEAP_CPU_REDUCE(max, unsigned, value, max(all, one))
SYMHEAP_CPU_REDUCE(max, int, value, max(all, one))
SYMHEAP_CPU_REDUCE(and, unsigned, value, all & one)
SYMHEAP_CPU_REDUCE(or, unsigned, 0, all | one)
SYMHEAP_CPU_REDUCE(xor, unsigned, 0, all ^ one)

#undef SYMHEAP_CPU_REDUCE
