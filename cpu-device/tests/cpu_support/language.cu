// Kernels that exercise the CUDA language. Each takes zeroed words.

#include <assert.h>

constexpr unsigned ALL = ~0u;

__device__ unsigned thread_number() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// From thread `wait_from` on, threads wait, and must still know who they are afterwards.
template <unsigned wait_from>
__global__ void coordinates(unsigned* out) {
    if (thread_number() >= wait_from) __syncthreads();
    const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    out[block * blockDim.x * blockDim.y * blockDim.z + thread_number()] +=
        1 << 24 | blockIdx.z << 20 | blockIdx.y << 16 | blockIdx.x << 12 | threadIdx.z << 8 |
        threadIdx.y << 4 | threadIdx.x;
}

__global__ void __launch_bounds__(256) tree_sum(unsigned* out) {
    __shared__ unsigned partial[256];
    partial[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

extern __shared__ unsigned dynamic_words[];

template <class T>
__global__ void reverse(unsigned* out) {
    extern __shared__ __align__(16) unsigned char bytes[];
    reinterpret_cast<T*>(bytes)[threadIdx.x] = blockIdx.x * 1000 + threadIdx.x;
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = dynamic_words[blockDim.x - 1 - threadIdx.x];
}

__global__ void barrier_votes(unsigned* out) {
    if (threadIdx.x % 10 == 9) return;
    out += threadIdx.x * 5;
    out[0] = __syncthreads_count(threadIdx.x < 50);
    out[1] = __syncthreads_and(1);
    out[2] = __syncthreads_and(threadIdx.x != 70);
    out[3] = __syncthreads_or(threadIdx.x == 70);
    out[4] = __syncthreads_or(0);
}

__global__ void shuffles(unsigned* out) {
    const unsigned me = threadIdx.x;
    out += me * 8;
    out[0] = __shfl_sync(ALL, me, 35);
    out[1] = __shfl_sync(ALL, me, 1, 8);
    out[2] = __shfl_up_sync(ALL, me, 3, 16);
    out[3] = __shfl_down_sync(ALL, me, 5, 8);
    out[4] = __shfl_xor_sync(ALL, me, 17);
    out[5] = __shfl_xor_sync(ALL, me, 8, 8);
    out[6] = __shfl_xor_sync(ALL, me + 0.5, 1) * 2;
    out[7] = __shfl_xor_sync(ALL, (unsigned long long)me << 40, 2) >> 40;
}

__global__ void warp_votes(unsigned* out) {
    const unsigned lane = threadIdx.x % warpSize;
    const unsigned parity = lane % 2 ? 0xaaaaaaaa : 0x55555555;
    out += threadIdx.x * 8;
    out[0] = __ballot_sync(ALL, 1);
    out[1] = __ballot_sync(ALL, lane % 3 == 0);
    out[2] = __all_sync(ALL, lane < 20) + 2 * __any_sync(ALL, lane == 20);
    out[3] = __ballot_sync(parity, 1);
    if (lane % 4 == 1) out[4] = __ballot_sync(0x22222222, 1);
    out[5] = __match_any_sync(ALL, lane / 4);
    out[6] = __reduce_add_sync(ALL, lane);
    if (lane >= 5) return;
    out[7] = __ballot_sync(ALL, 1);
}

__global__ void atomics(unsigned* out) {
    const unsigned me = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(out, me);
    atomicSub_system(out + 1, 2);
    atomicMax(out + 2, me);
    atomicMin((int*)out + 3, -(int)me);
    atomicOr(out + 4, 1u << me % 31);
    atomicXor(out + 5, me * me);
    atomicInc(out + 6, 6);
    atomicDec(out + 7, 6);
    atomicAdd((float*)out + 8, 0.5f);
    atomicAdd(out + 10, atomicExch(out + 9, me));
    atomicAdd(out + 12, atomicCAS(out + 11, 0, 1) == 0);
    atomicAdd((unsigned long long*)(out + 14), 1ull << 31);
}

// The holder lets the others in while it has the lock.
__global__ void spin_lock(unsigned* out) {
    while (atomicCAS(out, 0, 1) != 0) {}
    __threadfence();
    const unsigned count = *(volatile unsigned*)(out + 1);
    __nanosleep(1);
    *(volatile unsigned*)(out + 1) = count + 1;
    __threadfence();
    atomicExch(out, 0);
}

// Each thread waits for the one after it, in one of five ways; the last is to do nothing.
__global__ void relay(unsigned* out) {
    const unsigned me = threadIdx.x;
    volatile unsigned* next = out + me + 1;
    while (me + 1 < blockDim.x && *next == 0) {
        if (me % 5 == 0) atomicAdd(out + me + 1, 0);
        if (me % 5 == 1) atomicAdd(out + blockDim.x + 1, 1);
        if (me % 5 == 2) __threadfence();
        if (me % 5 == 3) __nanosleep(10);
    }
    out[me] = *next + 1;
}

__global__ void intrinsics(unsigned* out) {
    const unsigned zero = out[0];
    static_assert(alignof(float4) == 16 && alignof(double2) == 16 && sizeof(int3) == 12, "");
    static_assert(alignof(uchar4) == 4 && alignof(short4) == 8 && alignof(int2) == 8, "");
    *out++ = __popc(0xf0f1) + __popcll(1ull << 40);
    *out++ = __ffs(zero) + __ffsll(1ll << 40);
    *out++ = __clz(zero) + __clzll(1);
    *out++ = __brev(0x12345678);
    *out++ = __umulhi(1u << 31, 6) + __umul64hi(1ull << 63, 8);
    *out++ = min(-1, 7u) + max(-1, 3);
    *out++ = __float_as_uint(max(nanf(""), rsqrtf(4)) + __expf(zero));
    *out++ = make_int4(1, 2, 3, 4).w + dim3(5).x + dim3(5).z;
    // Fused, this would not be zero.
    const double near_one = 1 + 0x1p-30 + zero;
    *out++ = near_one * (1 - 0x1p-30) - 1 == 0;
}

// The other blocks wait for ever, unless the failure ends them.
__global__ void traps(unsigned* out) {
    __syncthreads();
    if (blockIdx.x == 1 && threadIdx.x == 37) __trap();
    while (blockIdx.x == 0 && !__syncthreads_or(*(volatile unsigned*)out)) {}
    while (blockIdx.x == 2 && *(volatile unsigned*)out == 0) {}
    while (atomicAdd(out, 0) == 0) {}
}

__global__ void asserts(unsigned* out) { assert(out[0] == 1); }

__global__ void divergent_barriers(unsigned*) {
    if (threadIdx.x == 3) __syncthreads();
    else __syncwarp();
}

__global__ void foreign_mask(unsigned*) { __syncwarp(1); }

__device__ unsigned descend(unsigned depth) {
    volatile unsigned frame[64];
    for (auto& word : frame) word = depth;
    return depth == 0 ? 0 : descend(depth - 1) + frame[depth % 64];
}

__global__ void overflows(unsigned* out) {
    __syncthreads();
    if (threadIdx.x == 9) *out = descend(*out + 1000000);
}

// It writes nothing near the end of its stack.
__global__ void leaps(unsigned* out) {
    volatile unsigned frame[3 << 18];
    frame[*out] = 1;
    __syncthreads();
    *out = frame[*out];
}

__global__ void overruns(unsigned* out) { dynamic_words[*out + threadIdx.x * blockIdx.x] = 1; }

// No thread calls anything, and the first takes long enough to be preempted.
__global__ void preempted(unsigned* out) {
    volatile unsigned* flag = out;
    if (thread_number() == blockDim.x * blockDim.y * blockDim.z - 1) *flag = 1;
    while (thread_number() % 100 == 0 && *flag == 0) {}
    out[1 + thread_number()] += 1 + thread_number();
}
