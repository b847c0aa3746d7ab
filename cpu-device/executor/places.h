// Places in the source, and the warnings that name one.
#pragma once

#include <stdint.h>
#include <stdio.h>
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

// Today's GPUs let this pass, and many programs count on it.
__attribute__((cold)) inline void warn_of_absentees(Place place, unsigned live, unsigned all, Index block) {
    if (!place.file || !is_news(place)) return;
    fprintf(stderr,
            "symheap: %s:%u: warning: only %u of the %u threads of block (%u, %u, %u) reached "
            "this __syncthreads(); the others had returned\n",
            place.file, place.line, live, all, block.x, block.y, block.z);
}

__attribute__((cold)) inline void warn_of_unknown_path(Place place) {
    if (!is_news(place)) return;
    fprintf(stderr,
            "symheap: %s:%u: warning: each lane is active alone here, since it came through a file "
            "that was not built to follow lanes; build all with -DSYMHEAP_CPU_FOLLOW_LANES\n",
            place.file, place.line);
}

}  // namespace symheap_cpu
