// The places in the source of barriers that only part of a block reaches.
#pragma once

#include <stdint.h>
#include <string.h>

#include <symheap/cpu/abi.h>

namespace symheap_cpu {

inline bool may_meet(Place a, Place b) {
    if (!a.file || !b.file) return true;
    return a.line == b.line && (a.file == b.file || strcmp(a.file, b.file) == 0);
}

// True once for each place in a process, and for no more than a screenful of places.
inline bool is_news(Place place) {
    static uint64_t told[32];
    const uint64_t key = reinterpret_cast<uintptr_t>(place.file) ^ uint64_t(place.line) << 44;
    for (uint64_t& slot : told) {
        // Relaxed: the slots guard no data.
        uint64_t found = __atomic_load_n(&slot, __ATOMIC_RELAXED);
        if (found == 0 && __atomic_compare_exchange_n(&slot, &found, key, false, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED))
            return true;
        if (found == key) break;
    }
    return false;
}

}  // namespace symheap_cpu
