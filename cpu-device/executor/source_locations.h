// Locations in the source, and the warnings that name one.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <symheap/cpu/abi.h>

namespace symheap_cpu {

inline bool is_same_barrier(SourceLocation a, SourceLocation b) {
    if (!a.file || !b.file) return true;
    return a.line == b.line && (a.file == b.file || strcmp(a.file, b.file) == 0);
}

// True once for each location in a process, and for no more than a screenful of locations.
inline bool is_first_warning_at(SourceLocation location) {
    static uint64_t told[32];
    const uint64_t key = reinterpret_cast<uintptr_t>(location.file) ^ uint64_t(location.line) << 44;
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
__attribute__((cold)) inline void warn_of_exited_threads(SourceLocation location, unsigned live, unsigned all, Index block) {
    if (!location.file || !is_first_warning_at(location)) return;
    fprintf(stderr,
            "symheap: %s:%u: warning: only %u of the %u threads of block (%u, %u, %u) reached "
            "this __syncthreads(); the others had returned\n",
            location.file, location.line, live, all, block.x, block.y, block.z);
}

__attribute__((cold)) inline void warn_of_unknown_path(SourceLocation location) {
    if (!is_first_warning_at(location)) return;
    fprintf(stderr,
            "symheap: %s:%u: warning: each lane is active alone here, since it came through a file "
            "that was not built to follow lanes; build all with -DSYMHEAP_CPU_FOLLOW_LANES\n",
            location.file, location.line);
}

}  // namespace symheap_cpu
