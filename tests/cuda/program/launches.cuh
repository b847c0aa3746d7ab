// The ways to declare and launch a kernel.
#pragma once

#include <initializer_list>
#include <type_traits>

#include "check.cuh"

struct Pair {
    char small;
    double large;
};

__global__ void defaulted(long* out, long value = 7, Pair pair = {1, 2.5});
__global__ void defaulted(long* out, long value, Pair pair) { *out = value + pair.small + long(2 * pair.large); }

__global__ void overloaded(long* out, int) { *out = 1; }
__global__ void overloaded(long* out, const Pair) { *out = 2; }

// A parameter has the kernel's name, and the others need care to find.
extern "C" __global__ void __launch_bounds__(64, 1)
    scale(long* __restrict__ const out, unsigned long long scale, long (*rows)[2], const long list[],
          struct Pair*, std::integral_constant<int, 3>) {
    *out = scale * rows[1][1] + list[0];
}

namespace outer {
template <class T, int N = 4, typename std::enable_if<N < 9 && (N > 0), int>::type = 0>
__global__ void sized(T* out) {
    *out = N;
}
template <>
__global__ void sized<long, 5>(long* out) {
    *out = -5;
}
__global__ void qualified(long* out);
}  // namespace outer
__global__ void outer::qualified(long* out) { *out = 11; }

template <class... Numbers>
static __global__ void summed(long* out, Numbers... numbers) {
    *out = (numbers + ...);
}

template <class Function, template <class> class Trait = std::is_class>
void __global__ applied(Function function) {
    function(Trait<Function>::value);
}

struct Store {
    long* out;
    __device__ void operator()(long value) const { *out = value + 40; }
};

#define KERNEL(name, value) \
    __global__ void name(long* out) { *out = value; }
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
KERNEL(from_macro, 13)

// The kernel calls another function of its own name.
__device__ long doubled(long value) { return 2 * value; }
__global__ void doubled(long* out, long value) { *out = doubled(value) + sizeof __func__; }

__global__ void no_parameters(void) {}

__global__ void place(unsigned* counts) {
    const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    counts[block * blockDim.x * blockDim.y * blockDim.z + thread]++;
}

inline void launches() {
    long *out = managed<long>(), *numbers = managed<long>(4);
    const auto result = [&] {
        OK(cudaGetLastError());
        OK(cudaDeviceSynchronize());
        return *out;
    };
    CHECK((defaulted<<<1, 1>>>(out), result()) == 13);
    CHECK((defaulted<<<1, 1>>>(out, 'a'), result()) == 103);
    CHECK((overloaded<<<1, 1>>>(out, 1), result()) == 1);
    CHECK((overloaded<<<1, 1>>>(out, Pair()), result()) == 2);
    numbers[0] = 1, numbers[3] = 10;
    scale<<<dim3(1), {1, 1, 1}, 0, 0>>>(out, 3, (long(*)[2])numbers, numbers, NULL, {});
    CHECK(result() == 31);
    CHECK((outer::sized<<<1, 1>>>(out), result()) == 4);
    CHECK((::outer::sized<long, 5><<<1, 4 >> 2>>>(out), result()) == -5);
    CHECK((outer::qualified<<<1, 1>>>(out), result()) == 11);
    CHECK((summed<<<1, 1>>>(out, 1, 2L, short(3)), result()) == 6);
    CHECK((applied<<<1, 1>>>(Store{out}), result()) == 41);
    CHECK((LAUNCH(from_macro, out), result()) == 13);
    CHECK((doubled<<<1, 1>>>(out, 50), result()) == 108);
    void (*const table[])(long*) = {from_macro, outer::qualified};
    if (out) (*table[1])<<<1, 1>>>(out);
    CHECK(result() == 11);

    // An argument's own launch comes first, with its own shape.
    unsigned* counts = managed<unsigned>(24 * 30);
    place<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>([&] { return place<<<1, 1>>>(counts), counts; }());
    result();
    for (int i = 0; i < 24 * 30; i++) CHECK(counts[i] == 1u + (i == 0));

    // Kernels that are known only by their addresses.
    long value = 100;
    Pair pair = {3, 4};
    void* arguments[] = {&out, &value, &pair};
    OK(cudaLaunchKernel((const void*)defaulted, 1, 1, arguments, 0, 0));
    value = 0;
    CHECK(result() == 111);
    OK(cudaLaunchCooperativeKernel(outer::sized<long, 8>, 1, 1, arguments));
    CHECK(result() == 8);
    OK(cudaLaunchKernel(no_parameters, 1, 1, nullptr));

    REFUSED(cudaErrorInvalidDeviceFunction, cudaLaunchKernel((const void*)launches, 1, 1, arguments, 0, 0));
    REFUSED(cudaErrorInvalidValue, cudaLaunchKernel(defaulted, 1, 1, nullptr));
    REFUSED(cudaErrorInvalidConfiguration, (no_parameters<<<1, 1025>>>(), cudaPeekAtLastError()));
    REFUSED(cudaErrorInvalidConfiguration, (no_parameters<<<0, 1>>>(), cudaPeekAtLastError()));
    int blocks, threads;
    OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, no_parameters));
    OK(cudaLaunchCooperativeKernel(no_parameters, blocks, threads, nullptr));
    REFUSED(cudaErrorCooperativeLaunchTooLarge, cudaLaunchCooperativeKernel(no_parameters, blocks + 1, threads, nullptr));
    result();
}

__device__ inline void pause_in_some_blocks(bool pauses) {
    if (pauses && blockIdx.x % 7 == 3 && threadIdx.x == 5) __nanosleep(1);
}

#define STAMP(name, Index)                                                        \
    __global__ void name(unsigned* cells, unsigned n, bool pauses) {              \
        const Index i = blockIdx.x * blockDim.x + threadIdx.x;                    \
        const unsigned row = (blockIdx.y * blockDim.y + threadIdx.y) * blockDim.z + threadIdx.z; \
        pause_in_some_blocks(pauses);                                             \
        if (i < Index(n)) cells[row * n + i] += 1 + row * n + blockIdx.x * blockDim.x + threadIdx.x; \
    }
STAMP(stamp_int, int)
STAMP(stamp_unsigned, unsigned)
STAMP(stamp_wide, size_t)

inline void every_thread_once() {
    const dim3 shapes[][2] = {{{700}, {37}}, {{301, 3}, {9, 2, 2}}, {{(1 << 20) + 3}, {1}}};
    for (auto* stamp : {stamp_int, stamp_unsigned, stamp_wide}) {
        for (const auto& [grid, block] : shapes) {
            const unsigned n = grid.x * block.x - 2, count = n * grid.y * block.y * block.z;
            unsigned* cells = managed<unsigned>(count + 1);
            stamp<<<grid, block>>>(cells, n, false);
            stamp<<<grid, block>>>(cells, n, true);
            OK(cudaDeviceSynchronize());
            for (unsigned i = 0; i <= count; i++) CHECK(cells[i] == (i < count ? 2 * (i + 1) : 0));
        }
    }
}

__constant__ int weights[4] = {1, 1, 1, 1};
__device__ int total;

template <class T>
__global__ void reverse(T* values) {
    extern __shared__ __align__(16) unsigned char bytes[];
    __shared__ int first;
    T* copy = reinterpret_cast<T*>(bytes);
    if (threadIdx.x == 0) first = blockIdx.x * blockDim.x;
    __syncthreads();
    copy[threadIdx.x] = values[first + threadIdx.x];
    __syncthreads();
    values[first + threadIdx.x] = copy[blockDim.x - 1 - threadIdx.x];
    atomicAdd(&total, weights[threadIdx.x % 4]);
}

inline void variables() {
    double* values = managed<double>(8 * 64);
    for (int i = 0; i < 8 * 64; i++) values[i] = i;
    const int heavier[] = {10, 100};
    OK(cudaMemcpyToSymbol(weights, heavier, sizeof heavier, sizeof(int)));
    REFUSED(cudaErrorInvalidValue, cudaMemcpyToSymbol(weights, heavier, sizeof heavier, 3 * sizeof(int)));
    reverse<<<8, 64, 64 * sizeof(double)>>>(values);
    int sum = 0, *address;
    OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    CHECK(sum == 8 * 16 * 112);
    for (int i = 0; i < 8 * 64; i++) CHECK(values[i] == (i ^ 63));
    OK(cudaGetSymbolAddress((void**)&address, total));
    OK(cudaMemset(address, 0, sizeof(int)));
    OK(cudaMemcpy(&sum, address, sizeof sum, cudaMemcpyDefault));
    CHECK(sum == 0);

    // More than 48 KiB has to be asked for.
    REFUSED(cudaErrorInvalidValue, (reverse<<<1, 64, 64 << 10>>>(values), cudaPeekAtLastError()));
    OK(cudaFuncSetAttribute(reverse<double>, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
    reverse<<<1, 64, 64 << 10>>>(values);
    OK(cudaDeviceSynchronize());
    CHECK(values[0] == 0);
}
