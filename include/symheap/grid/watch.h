// Checks each load and store against the arguments' marks and footprints, on the CPU device. The
// compiler calls the hooks below, as it does for the Linux kernel's address sanitizer.
#pragma once

#include "share.cuh"

#define SYMHEAP_GRID_UNWATCHED __attribute__((no_sanitize("kernel-address")))

namespace symheap_grid {

SYMHEAP_GRID_UNWATCHED inline bool within(const Axis& axis, bool wraps, unsigned block, Word at) {
    if (at >= axis.size) return false;
    const Word length = axis.tile + 2 * axis.halo;
    const long long distance = at + axis.halo - axis.origin - block * axis.tile, size = axis.size;
    if (axis.tile == 0 || Word(distance) < length) return true;
    return wraps && Word((distance % size + size) % size) < length;
}

SYMHEAP_GRID_UNWATCHED inline bool allows(const Argument& array, Word offset, Word bytes) {
    const symheap_cpu::Index& block = symheap_cpu::this_block->index;
    const Axis &x = array.axes[0], &y = array.axes[1], &z = array.axes[2];
    const Word row = offset < x.size ? 0 : offset / x.size, plane = row < y.size ? 0 : row / y.size;
    const Word column = offset - row * x.size, in_row = x.size - column;
    if (bytes > in_row) return allows(array, offset, in_row) && allows(array, offset + in_row, bytes - in_row);
    return within(x, array.wraps, block.x, column) &&
           within(x, array.wraps, block.x, column + bytes - 1) &&
           within(y, array.wraps, block.y, row - plane * y.size) &&
           within(z, array.wraps, block.z, plane);
}

// An array that is passed twice may be touched wherever either argument says.
SYMHEAP_GRID_UNWATCHED inline void watch(Word address, Word bytes, bool stores) {
    unsigned stray = most_arrays;
    for (unsigned i = 0; i < share.count; ++i) {
        const Argument& array = share.arguments[i];
        if (address - array.begin >= array.bytes || bytes == 0) continue;
        const bool may = !stores || array.use != Read;
        if (may && allows(array, address - array.begin, bytes)) return;
        if (may || stray == most_arrays) stray = i;
    }
    if (stray == most_arrays) return;
    const symheap_cpu::Index& block = symheap_cpu::this_block->index;
    refuse(stores ? StrayWrite : StrayRead, stray, address - share.arguments[stray].begin,
           {block.x, block.y, block.z});
}

}  // namespace symheap_grid

#define SYMHEAP_GRID_HOOK extern "C" __attribute__((used)) SYMHEAP_GRID_UNWATCHED void
#define SYMHEAP_GRID_HOOKS(access, stores)                                                             \
    SYMHEAP_GRID_HOOK __asan_##access##1_noabort(void* at) { SYMHEAP_GRID_WATCH(at, 1, stores); }      \
    SYMHEAP_GRID_HOOK __asan_##access##2_noabort(void* at) { SYMHEAP_GRID_WATCH(at, 2, stores); }      \
    SYMHEAP_GRID_HOOK __asan_##access##4_noabort(void* at) { SYMHEAP_GRID_WATCH(at, 4, stores); }      \
    SYMHEAP_GRID_HOOK __asan_##access##8_noabort(void* at) { SYMHEAP_GRID_WATCH(at, 8, stores); }      \
    SYMHEAP_GRID_HOOK __asan_##access##16_noabort(void* at) { SYMHEAP_GRID_WATCH(at, 16, stores); }    \
    SYMHEAP_GRID_HOOK __asan_##access##N_noabort(void* at, long n) { SYMHEAP_GRID_WATCH(at, n, stores); }
#define SYMHEAP_GRID_WATCH(at, bytes, stores) \
    symheap_grid::watch(reinterpret_cast<symheap_grid::Word>(at), bytes, stores)

SYMHEAP_GRID_HOOKS(load, false)
SYMHEAP_GRID_HOOKS(store, true)
SYMHEAP_GRID_HOOK __asan_handle_no_return() {}

// The compiler leaves these to a sanitizer's library, so the linker is told to wrap them.
#define SYMHEAP_GRID_WRAP(name, Second, watch_second)                                       \
    extern "C" void* __real_##name(void*, Second, size_t);                                  \
    SYMHEAP_GRID_HOOK* __wrap_##name(void* to, Second second, size_t bytes) {               \
        watch_second;                                                                       \
        SYMHEAP_GRID_WATCH(to, bytes, true);                                                \
        return __real_##name(to, second, bytes);                                            \
    }

SYMHEAP_GRID_WRAP(memcpy, const void*, SYMHEAP_GRID_WATCH(second, bytes, false))
SYMHEAP_GRID_WRAP(memmove, const void*, SYMHEAP_GRID_WATCH(second, bytes, false))
SYMHEAP_GRID_WRAP(memset, int, )
