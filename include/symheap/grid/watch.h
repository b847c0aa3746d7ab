// Checks each load and store against the arguments' marks and footprints. On the CPU device the
// compiler calls the hooks below, as it does for the Linux kernel's address sanitizer. For a GPU,
// cuda-device/src/cuda/instrument.rs puts the calls into the PTX.
#pragma once

#include "share.cuh"

// On a GPU these are all part of the one hook.
#ifdef SYMHEAP_CPU_DEVICE
#define SYMHEAP_GRID_CHECK SYMHEAP_GRID_UNWATCHED
#else
#define SYMHEAP_GRID_CHECK __device__ __forceinline__
#endif

namespace symheap_grid {

enum Access { Load, Store, Atomic };

SYMHEAP_GRID_CHECK uint3 watched_block() {
#ifdef SYMHEAP_CPU_DEVICE
    const symheap_cpu::Index& block = symheap_cpu::this_block->index;
    return {block.x, block.y, block.z};
#else
    return blockIdx;
#endif
}

SYMHEAP_GRID_CHECK bool within(const Axis& axis, bool wraps, unsigned block, Word at) {
    if (at >= axis.size) return false;
    const Word length = axis.tile + 2 * axis.halo;
    const long long distance = at + axis.halo - axis.origin - block * axis.tile, size = axis.size;
    if (axis.tile == 0 || Word(distance) < length) return true;
    return wraps && Word((distance % size + size) % size) < length;
}

SYMHEAP_GRID_CHECK bool allows(const Argument& array, Word offset, Word bytes) {
    const Axis &x = array.axes[0], &y = array.axes[1], &z = array.axes[2];
    if (x.tile == 0 && y.tile == 0 && z.tile == 0 && offset + bytes <= x.size) return true;
    const uint3 block = watched_block();
    for (const Word end = offset + bytes; offset < end;) {
        const Word row = offset < x.size ? 0 : offset / x.size, plane = row < y.size ? 0 : row / y.size;
        const Word column = offset - row * x.size;
        const Word in_row = end - offset < x.size - column ? end - offset : x.size - column;
        if (!within(x, array.wraps, block.x, column) || !within(x, array.wraps, block.x, column + in_row - 1) ||
            !within(y, array.wraps, block.y, row - plane * y.size) || !within(z, array.wraps, block.z, plane))
            return false;
        offset += in_row;
    }
    return true;
}

// An array that is passed twice may be touched wherever either argument says. One that is
// accumulated takes only atomics.
SYMHEAP_GRID_CHECK void watch(Word address, Word bytes, Access access) {
    unsigned stray = most_arrays;
    for (unsigned i = 0; i < share.count; ++i) {
        const Argument& array = share.arguments[i];
        if (address - array.begin >= array.bytes || bytes == 0) continue;
        const bool may = access == Atomic || array.use == Write || (array.use == Read && access == Load);
        if (may && allows(array, address - array.begin, bytes)) return;
        if (may || stray == most_arrays) stray = i;
    }
    if (stray == most_arrays) return;
    const Fault fault = access == Load ? StrayRead : access == Store ? StrayWrite : StrayAtomic;
    refuse(fault, stray, address - share.arguments[stray].begin, watched_block());
}

}  // namespace symheap_grid

#undef SYMHEAP_GRID_CHECK

#ifndef SYMHEAP_CPU_DEVICE

// Taking its address keeps its parameters as they are, and its registers apart from its caller's.
#define SYMHEAP_GRID_NAME_HOOK asm volatile("{ .reg .u64 address; mov.u64 address, %0; }" : : "l"(&symheap_watch))

extern "C" __device__ __noinline__ void symheap_watch(symheap_grid::Word address, symheap_grid::Word bytes,
                                                      symheap_grid::Word stores) {
    SYMHEAP_GRID_NAME_HOOK;
    symheap_grid::watch(address, bytes, stores ? symheap_grid::Store : symheap_grid::Load);
}

namespace symheap_grid {
// Never launched: the compiler would drop a hook that no kernel names.
__global__ void keep_hook() { SYMHEAP_GRID_NAME_HOOK; }
}  // namespace symheap_grid

#else

#define SYMHEAP_GRID_HOOK extern "C" __attribute__((used, no_sanitize("kernel-address"))) void
#define SYMHEAP_GRID_HOOKS(access, stores)                                                             \
    SYMHEAP_GRID_HOOK __asan_##access##1_noabort(void* at) { SYMHEAP_GRID_WATCH(at, 1, stores); }      \
    SYMHEAP_GRID_HOOK __asan_##access##2_noabort(void* at) { SYMHEAP_GRID_WATCH(at, 2, stores); }      \
    SYMHEAP_GRID_HOOK __asan_##access##4_noabort(void* at) { SYMHEAP_GRID_WATCH(at, 4, stores); }      \
    SYMHEAP_GRID_HOOK __asan_##access##8_noabort(void* at) { SYMHEAP_GRID_WATCH(at, 8, stores); }      \
    SYMHEAP_GRID_HOOK __asan_##access##16_noabort(void* at) { SYMHEAP_GRID_WATCH(at, 16, stores); }    \
    SYMHEAP_GRID_HOOK __asan_##access##N_noabort(void* at, long n) { SYMHEAP_GRID_WATCH(at, n, stores); }
#define SYMHEAP_GRID_WATCH(at, bytes, stores) \
    symheap_grid::watch(reinterpret_cast<symheap_grid::Word>(at), bytes, stores ? symheap_grid::Store : symheap_grid::Load)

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

#endif
