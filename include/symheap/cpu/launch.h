// Wraps a __global__ function in the loop over a block's threads, where it can be inlined.
#pragma once

#include "intrinsics.h"
#include "threads.h"

namespace symheap_cpu {

// One parameter, read from arguments that are packed without padding.
template <class T>
class Argument {
public:
    explicit Argument(const char*& cursor) {
        __builtin_memcpy(bytes_, cursor, sizeof(T));
        cursor += sizeof(T);
    }
    const T& get() const { return *reinterpret_cast<const T*>(bytes_); }

private:
    alignas(T) char bytes_[sizeof(T)];
};

// The shapes of kernels whose threads may become vector code; any other's is void. `Counter` is
// the type in which the kernel computes its element's index. cpu-device/src/rewrite chooses.

// Any kernel will do.
template <class Counter>
struct Blockwise {};
// It never waits, shares no memory, and uses blockIdx.x and threadIdx.x only in their usual sum.
// Its index is that sum and `offset`.
template <class Counter, unsigned offset>
struct Flat {};
// It is flat, and is one grid-stride loop, which has been rewritten to use `reach`.
struct Strided {};

// How many threads after the running one have their turns of a strided kernel done by it.
SYMHEAP_CPU_STATE(unsigned, followers);

// The end of the indices that those threads have in the turn in which this one has `first`.
template <class Counter, class Bound>
__attribute__((always_inline)) inline Counter reach(Counter first, Bound bound) {
    using Common = decltype(first + bound);
    Counter end;
    if (!__builtin_add_overflow(first, followers + 1, &end) && Common(end - 1) < Common(bound)) return end;
    for (end = first + 1; Common(end) < Common(bound);) ++end;
    return end;
}

// A debugger, or a sanitizer's hooks, should see each thread and block as it is.
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__)
constexpr bool is_observed = true;
#elif defined(__has_feature)
constexpr bool is_observed = __has_feature(address_sanitizer);
#else
constexpr bool is_observed = false;
#endif

// Kernels are named by types, since g++ takes no local class's function as a template's argument.
template <auto kernel, class Shape = void>
struct Named {
    using symheap_shape = Shape;
    static constexpr auto symheap_body() { return kernel; }
};

template <class Kernel, class... Parameters>
struct __attribute__((visibility("hidden"))) Trampoline {
    using Shape = typename Kernel::symheap_shape;
    // With no more blocks than this in x, a thread's index in the grid fits any counter.
    static constexpr unsigned modest_grid = 1 << 20;

    // A constructor, because only braces evaluate arguments from left to right.
    Trampoline(Block* block, unsigned first, Argument<Parameters>... arguments) {
        constexpr auto kernel = Kernel::symheap_body();
        const Index size = block->size;
        if constexpr (!__is_same(Shape, void) && !is_observed) {
            if (first == 0 && gridDim.x <= modest_grid) {
                run_blocks(Shape(), block, arguments...);
                return;
            }
        }
        if constexpr (__is_same(Shape, Strided)) followers = 0;
        unsigned x = first, y = 0, z = 0;
        if (first >= size.x) {
            x = first % size.x;
            y = first / size.x % size.y;
            z = first / size.x / size.y;
        }
        for (; z < size.z; ++z, y = 0) {
            for (; y < size.y; ++y, x = 0) {
                for (; x < size.x; ++x) {
                    threadIdx = {x, y, z};
                    diverted = false;
                    kernel(arguments.get()...);
                    if (diverted) return;
                }
            }
        }
    }

    // The same for many blocks, written for g++'s vectoriser. That lifts a test such as `i < n` out
    // of a loop only if `i` is the loop's own counter, so threadIdx.x is derived from the index in
    // the grid, and the kernel's sum cancels out. The masks only show that nothing overflows.
    template <class Counter>
    __attribute__((flatten, noinline)) static void run_blocks(Blockwise<Counter>, Block* block,
                                                              Argument<Parameters>... arguments) {
        constexpr auto kernel = Kernel::symheap_body();
        const unsigned width = ((blockDim.x - 1) & 1023) + 1, height = blockDim.y, depth = blockDim.z;
        const unsigned last = blockIdx.x + block->following;
        for (unsigned number = blockIdx.x, y = 0, z = 0;;) {
            blockIdx.x = number & (modest_grid - 1);
            blockDim.x = width;
            const unsigned base = blockIdx.x * width;
            const Counter end = Counter(base) + Counter(width);
            Counter index = Counter(base);
            do {
                threadIdx = {unsigned(index) - base, y, z};
                diverted = false;
                kernel(arguments.get()...);
                if (diverted) return;
            } while (++index < end);
            if (++y < height) continue;
            y = 0;
            if (++z < depth) continue;
            z = 0;
            if (number == last) return;
            block->index.x = ++number;
            block->following = last - number;
        }
    }

    // Such a kernel cannot tell that its blocks have become one, with very long rows.
    template <class Counter, unsigned offset>
    __attribute__((flatten, noinline)) static void run_blocks(Flat<Counter, offset>, Block* block,
                                                              Argument<Parameters>... arguments) {
        constexpr auto kernel = Kernel::symheap_body();
        constexpr unsigned mask = (1u << 31) - 1, margin = 4;
        const unsigned begin = blockIdx.x * blockDim.x + offset;
        const unsigned end = begin + (block->following + 1) * blockDim.x;
        const auto run = [&](Counter index, unsigned y, unsigned z) {
            blockIdx.x = 0;
            threadIdx = {unsigned(index) - offset, y, z};
            kernel(arguments.get()...);
        };
        // g++ lifts only one test out of a loop. Past the margin it knows a stencil's `i > 0`.
        for_each_row(block, [&](unsigned y, unsigned z) {
            for (volatile unsigned index = begin; index < min(end, margin); index = index + 1)
                run(index, y, z);
            // It would apply the masks in 32 bits, and forget what they show of a wider counter.
            Counter first = begin, stop = end;
            asm("" : "+r"(first), "+r"(stop));
            first &= mask, stop &= mask;
            for (Counter index = max(first, Counter(margin)); index < stop; ++index) run(index, y, z);
        });
    }

    __attribute__((flatten, noinline)) static void run_blocks(Strided, Block* block,
                                                              Argument<Parameters>... arguments) {
        constexpr auto kernel = Kernel::symheap_body();
        followers = (block->following + 1) * blockDim.x - 1;
        for_each_row(block, [&](unsigned y, unsigned z) {
            threadIdx = {0, y, z};
            kernel(arguments.get()...);
        });
    }

    // A row runs through all the following blocks.
    template <class Run>
    __attribute__((always_inline)) static void for_each_row(Block* block, Run run) {
        diverted = false;
        for (unsigned z = 0; z < block->size.z; ++z)
            for (unsigned y = 0; y < block->size.y; ++y) run(y, z);
        if (diverted) trap("waited in a function that has no __device__ before it");
        block->following = 0;
    }

    static void run(Block* block, [[maybe_unused]] const char* arguments, unsigned first) {
        this_block = block;
        blockIdx = {block->index.x, block->index.y, block->index.z};
        blockDim = {block->size.x, block->size.y, block->size.z};
        gridDim = {block->grid_size.x, block->grid_size.y, block->grid_size.z};
        Trampoline{block, first, Argument<Parameters>(arguments)...};
    }

    static constexpr size_t sizes[] = {sizeof(Parameters)..., 0};
};

template <class Kernel, class... Parameters>
constexpr KernelRecord describe(void (*)(Parameters...)) {
    using Wrapped = Trampoline<Kernel, Parameters...>;
    return {Wrapped::run, Wrapped::sizes, sizeof...(Parameters)};
}

}  // namespace symheap_cpu

// Exports the record of a kernel, whose name may hold commas, as `symbol`.
#define SYMHEAP_CPU_KERNEL(symbol, ...) SYMHEAP_CPU_SHAPED_KERNEL(symbol, void, __VA_ARGS__)
#define SYMHEAP_CPU_SHAPED_KERNEL(symbol, Shape, ...)                                       \
    extern "C" __attribute__((used, visibility("default"))) const symheap_cpu::KernelRecord \
        symbol = symheap_cpu::describe<symheap_cpu::Named<&__VA_ARGS__, Shape>>(&__VA_ARGS__);
