// A CUDA thread's position in its grid, and the ways in which it waits and fails.
#pragma once

#include <stdio.h>

#include "abi.h"
#include "vectors.h"

// A thread's state is static, so that the compiler knows that no pointer reaches it, and may keep
// it in registers. But the files of a program call each other's functions, and must share it. So
// must the library's own kernels, whose inline functions the linker merges with theirs.
#if !defined(SYMHEAP_CPU_PROGRAM) && !defined(SYMHEAP_CPU_BUILT_IN)
#define SYMHEAP_CPU_STATE(Type, name) static thread_local Type name
#elif defined(__x86_64__) && !defined(__clang__)
// The linker merges the files' copies. The function tells the compiler what other files may do.
#define SYMHEAP_CPU_STATE(Type, name)                                    \
    static __thread Type name asm("symheap_cpu_" #name);                 \
    __attribute__((used)) static void symheap_swap_##name(Type& other) { \
        Type old = name;                                                 \
        name = other;                                                    \
        other = old;                                                     \
    }                                                                    \
    asm(".weak symheap_cpu_" #name "\n.hidden symheap_cpu_" #name)
#else
// Elsewhere a static variable may be reached from its neighbour's address, or taken apart.
#define SYMHEAP_CPU_STATE(Type, name) \
    __attribute__((visibility("hidden"))) inline __thread Type name asm("symheap_cpu_" #name)
#endif

SYMHEAP_CPU_STATE(uint3, threadIdx);
SYMHEAP_CPU_STATE(uint3, blockIdx);
SYMHEAP_CPU_STATE(dim3, blockDim);
SYMHEAP_CPU_STATE(dim3, gridDim);
constexpr int warpSize = symheap_cpu::warp_lanes;

namespace symheap_cpu {

SYMHEAP_CPU_STATE(Block*, this_block);

// Whether the caller is a CUDA thread, and not host code.
inline bool in_kernel() { return this_block && this_block->running; }

inline unsigned thread_rank() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// Spans a call to the executor, and then puts back what other threads have overwritten.
class Suspension {
public:
    Suspension() : index_(threadIdx) {}
    Suspension(const Suspension&) = delete;
    ~Suspension() { threadIdx = index_; }

private:
    uint3 index_;
};

// Call in each poll of a wait. Runs the block's other threads; if they too only poll, the OS
// thread gives way to others, and after some milliseconds naps. A wait that is `meant` may keep
// the others in a barrier for any time without a warning.
inline void yield(bool meant = true) {
    Suspension suspension;
    this_block->poll(meant);
}

// Call when a wait ends, so that the next begins by spinning.
inline void progressed() { this_block->progressed = true; }

// As a default argument, the location of the call.
constexpr SourceLocation here(const char* file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    return {file, line};
}

inline unsigned barrier(bool vote, SourceLocation location = {}) {
    Suspension suspension;
    return this_block->barrier(vote, location);
}

[[noreturn]] inline void trap(const char* reason) {
    this_block->trap(reason);
    __builtin_unreachable();
}

// What inline PTX is rewritten as.
__attribute__((error("inline PTX cannot run on the CPU device; #ifdef SYMHEAP_CPU_DEVICE can "
                     "choose other code"))) void
inline_ptx();

// Converts to the array that a rewritten `extern __shared__` declaration refers to.
struct DynamicShared {
    template <class Array>
    operator Array&() const {
        return *static_cast<Array*>(this_block->dynamic_shared);
    }
};

}  // namespace symheap_cpu

#define SYMHEAP_CPU_HERE symheap_cpu::SourceLocation location = symheap_cpu::here()
inline void __syncthreads(SYMHEAP_CPU_HERE) { symheap_cpu::barrier(false, location); }
inline int __syncthreads_count(int predicate, SYMHEAP_CPU_HERE) {
    return symheap_cpu::barrier(predicate, location);
}
inline int __syncthreads_or(int predicate, SYMHEAP_CPU_HERE) {
    return symheap_cpu::barrier(predicate, location) != 0;
}
inline int __syncthreads_and(int predicate, SYMHEAP_CPU_HERE) {
    return symheap_cpu::barrier(!predicate, location) == 0;
}
#undef SYMHEAP_CPU_HERE

// The clock ticks once a nanosecond.
inline long long clock64() { return symheap_cpu::nanoseconds(); }

inline void __nanosleep(unsigned nanoseconds) {
    constexpr unsigned longest = 1000000;  // as on a GPU
    const long long end = clock64() + (nanoseconds < longest ? nanoseconds : longest);
    do symheap_cpu::yield(false);
    while (clock64() < end);
}

[[noreturn]] inline void __trap() { symheap_cpu::trap("called __trap()"); }

// A failed assert() in a kernel fails the kernel, not the process.
#ifdef __GLIBC__
extern "C" __attribute__((noreturn)) void symheap_cpu_host_assert_fail(
    const char*, const char*, unsigned, const char*) noexcept asm("__assert_fail");
#define __assert_fail symheap_cpu_assert_fail
extern "C" inline __attribute__((noreturn)) void symheap_cpu_assert_fail(
    const char* condition, const char* file, unsigned line, const char* function) noexcept {
    if (!symheap_cpu::in_kernel()) symheap_cpu_host_assert_fail(condition, file, line, function);
    char reason[256];
    snprintf(reason, sizeof reason, "failed assert(%s) at %s:%u", condition, file, line);
    symheap_cpu::this_block->fail_assertion(reason);
    __builtin_unreachable();
}
#include <assert.h>
#endif
