// C++ whose meaning cannot be told from its tokens.
#pragma once

#include "common.cuh"

struct Place {
    unsigned block = blockIdx.x, thread = threadIdx.x;
};
KERNEL(member_initializers) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    Place at;
    out[i] = at.block * 1000 + at.thread;
}

__device__ unsigned with_default(unsigned thread = threadIdx.x) { return thread; }
KERNEL(default_arguments) { out[blockIdx.x * blockDim.x + threadIdx.x] = with_default(); }

struct Lane {
    __device__ operator unsigned() const { return threadIdx.x % 32; }
};
using Aliased = Lane;
KERNEL(conversion_operator) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    Aliased lane;
    out[i] = lane;
}

struct Scaled {
    unsigned value;
};
__device__ unsigned operator+(Scaled a, unsigned b) { return a.value * blockIdx.x + b; }
KERNEL(overloaded_operator) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = Scaled{7} + i;
}

struct Stamp {
    unsigned* to;
    __device__ ~Stamp() { *to += blockIdx.x + 1; }
};
KERNEL(destructor) {
    const Stamp stamp{out + blockIdx.x * blockDim.x + threadIdx.x};
    if (threadIdx.x % 2) return;
    *stamp.to = 10;
}

KERNEL(reference_to_index) {
    const auto& thread = threadIdx;
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    __syncthreads();
    out[i] = thread.x;
}

KERNEL(shadowed_builtins) {
    const unsigned i = ME;
    const struct {
        unsigned x;
    } blockIdx{3}, blockDim{5};
    out[i] = blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ float rsqrt(Scaled) { return threadIdx.x; }
KERNEL(maths_name) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = rsqrt(Scaled{i});
}

#define PASTE(a, b) a##b
KERNEL(pasted_tokens) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = PASTE(block, Idx).x + 2 * PASTE(thread, Idx).x;
}

KERNEL(sum_in_a_product) { out[ME] = 2 * blockIdx.x * blockDim.x + threadIdx.x * 3; }

KERNEL(state_across_turns) {
    unsigned total = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 512; i += gridDim.x * blockDim.x)
        out[i % 128] = total += i;
}

KERNEL(counter_by_reference) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 512; i += gridDim.x * blockDim.x) {
        int& same = i;
        out[i % 128] += 1;
        same += 128;
    }
}

KERNEL(shrinking_bound) {
    int n = 512;
    int* const bound = &n;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i % 128] += 1, *bound -= 128;
}

KERNEL(changed_parameter) {
    out += ME;
    *out = threadIdx.x;
}

KERNEL(lambdas) {
    const unsigned i = ME;
    auto next = [count = threadIdx.x](auto step) mutable { return count += step; };
    next(1u);
    out[i] = next(2u) + [] { return 100 * blockIdx.x; }();
}

template <unsigned... factors>
__device__ unsigned weighted() {
    return ((factors * threadIdx.x) + ...);
}
KERNEL(fold_expression) { out[ME] = weighted<1, 2, 3>(); }

KERNEL(jumps) {
    unsigned turns = 0;
again:
    __syncthreads();
    if (++turns < 3) goto again;
    if (threadIdx.x % 2) goto done;
    turns *= 10;
done:
    out[ME] = turns;
}

KERNEL(falls_through) {
    unsigned sum = 0;
    switch (threadIdx.x % 4) {
        case 0: sum += 1; [[fallthrough]];
        case 1: sum += 10; break;
        default: sum += 100;
    }
    out[ME] = sum;
}

__device__ unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
KERNEL(recursion) { out[ME] = fibonacci(threadIdx.x % 8); }

__device__ __noinline__ unsigned own_block() { return blockIdx.x; }
__device__ __noinline__ unsigned own_thread() { return threadIdx.x; }
KERNEL(function_pointer) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = (i % 2 ? own_block : own_thread)();
}

struct Base {
    __device__ virtual unsigned get() const { return 1000; }
};
struct Derived : Base {
    __device__ unsigned get() const override { return threadIdx.x; }
};
KERNEL(virtual_call) {
    const Base base;
    const Derived derived;
    const Base* const chosen = blockIdx.x ? &derived : &base;
    out[ME] = chosen->get();
}

KERNEL(shadows_its_own_name) {
    const unsigned shadows_its_own_name = 2 * threadIdx.x;
    out[ME] = shadows_its_own_name + sizeof __func__;
}

KERNEL(punned_types) {
    __shared__ __align__(8) float pairs[128];
    pairs[2 * threadIdx.x] = 1, pairs[2 * threadIdx.x + 1] = threadIdx.x;
    __syncthreads();
    out[ME] = reinterpret_cast<float2*>(pairs)[63 - threadIdx.x].y;
}

__device__ __noinline__ unsigned swap_through(unsigned* __restrict__ cells) {
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    const unsigned first = cells[threadIdx.x ^ 63];
    __syncthreads();
    cells[threadIdx.x] = 100;
    __syncthreads();
    return first + cells[threadIdx.x ^ 63];
}
KERNEL(restricted_across_barriers) { out[ME] = swap_through(SCRATCH); }

#define DYNAMIC(Type, name) extern __shared__ Type name[]
template <class T>
__device__ T* dynamic_as() {
    DYNAMIC(int, words);
    return reinterpret_cast<T*>(words);
}
KERNEL(dynamic_shared_in_a_macro) {
    dynamic_as<float>()[threadIdx.x] = ME;
    __syncthreads();
    out[ME] = dynamic_as<float>()[63 - threadIdx.x];
}

KERNEL(large_frame) {
    volatile unsigned words[100000];
    if (threadIdx.x < 2) words[threadIdx.x * 99999] = threadIdx.x + 1;
    __syncthreads();
    out[ME] = threadIdx.x < 2 ? words[threadIdx.x * 99999] : 0;
}

KERNEL(shuffles_in_branches) {
    if (threadIdx.x % 2) out[ME] = __shfl_xor_sync(0xaaaaaaaa, threadIdx.x, 2);
    else out[ME] = __ballot_sync(0x55555555, threadIdx.x % 4);
}
