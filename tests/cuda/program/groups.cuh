// Cooperative groups, 16-bit numbers and intrinsics.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "check.cuh"

namespace cg = cooperative_groups;

__device__ inline int sum_through_memory(cg::thread_group group, int* scratch, int value) {
    scratch[group.thread_rank()] = value;
    group.sync();
    int sum = 0;
    for (unsigned i = 0; i < group.size(); i++) sum += scratch[i];
    cg::sync(group);
    return sum;
}

__global__ void in_groups() {
    __shared__ int scratch[64];
    const cg::thread_block block = cg::this_thread_block();
    const int rank = block.thread_rank(), first = rank & ~7;
    assert(sum_through_memory(block, scratch, rank) == 63 * 32);
    assert(sum_through_memory(cg::tiled_partition(block, 8), scratch + first, rank) == 8 * first + 28);

    const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    const auto tile = cg::tiled_partition<8>(warp);
    const int lane = tile.thread_rank();
    assert(lane == rank % 8 && int(tile.meta_group_rank()) == rank % 32 / 8 && warp.meta_group_size() == 2);
    assert(tile.shfl(make_double2(0, rank), 3).y == first + 3 && tile.shfl_xor(rank, 1) == (rank ^ 1));
    assert(tile.shfl_down(rank, 3) == (lane < 5 ? rank + 3 : rank) && tile.shfl_up(rank, 3) == (lane < 3 ? rank : rank - 3));
    assert(tile.ballot(lane < 2) == 3 && tile.any(lane == 7) && !tile.all(lane) && tile.match_any(lane / 4) == 15u << (lane & 4));
    assert(cg::reduce(tile, rank, cg::greater<int>()) == first + 7);
    assert(cg::exclusive_scan(tile, 2) == 2 * lane && cg::inclusive_scan(tile, 1) == lane + 1);

    const cg::coalesced_group thirds = cg::binary_partition(warp, rank % 32 % 3 == 0);
    assert(cg::reduce(thirds, 1, cg::plus<int>()) == (rank % 32 % 3 ? 21 : 11));
    warp.sync();
    const cg::coalesced_group alike = cg::binary_partition(warp, rank % 2);
    if (rank % 2) assert(alike.size() == 16 && alike.shfl(rank, 1) == (rank & 32) + 3);
}

// Each round, every thread takes the value of its like in the next block.
__global__ void rotate(int* values, int rounds) {
    const cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < rounds; round++) {
        const int next = values[(grid.thread_rank() + blockDim.x) % grid.size()];
        grid.sync();
        values[grid.thread_rank()] = next;
        grid.sync();
    }
}

inline void groups() {
    in_groups<<<2, dim3(16, 4)>>>();
    int rounds = 7, *values = managed<int>(4 * 40);
    for (int i = 0; i < 4 * 40; i++) values[i] = i;
    void* arguments[] = {&values, &rounds};
    OK(cudaLaunchCooperativeKernel(rotate, dim3(2, 2), 40, arguments));
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < 4 * 40; i++) CHECK(values[i] == (i + 3 * 40) % (4 * 40));
}

template <class T, class Pair>
__global__ void narrow_arithmetic(T* total) {
    const T three = 3, tenth = 0.1f;
    assert(float(three * three - T(1)) == 8 && __hfma(three, three, three) == T(12) && hsqrt(T(9)) == three);
    assert(__hlt(tenth, three) && __hmax(T(NAN), tenth) == tenth && __hisinf(-three / T(0)) == -1);
    assert(T(4096) + T(1) == T(4096));
    const Pair pair = __hmul2(Pair(three, tenth), Pair(three, T(0)));
    assert(__low2float(pair) == 9 && __high2float(pair) == 0);
    assert(__shfl_xor_sync(~0u, T(threadIdx.x), 1) == T(threadIdx.x ^ 1));
    atomicAdd(total, T(0.5));
}

// Every finite number, and what lies between it and the next.
template <class FromBits, class ToBits, class Nearest, class Down, class Up>
void check_roundings(unsigned short infinity, FromBits from_bits, ToBits to_bits, Nearest nearest, Down down, Up up) {
    for (unsigned short bits = 0; bits + 1 < infinity; bits++) {
        const float low = from_bits(bits), high = from_bits(bits + 1), middle = low + (high - low) / 2;
        CHECK(low < high && to_bits(nearest(low)) == bits && to_bits(nearest(-low)) == (bits | 0x8000));
        CHECK(to_bits(nearest(middle)) == bits + bits % 2);
        CHECK(to_bits(nearest(nextafterf(middle, low))) == bits && to_bits(nearest(nextafterf(middle, high))) == bits + 1);
        CHECK(float(down(middle)) == low && float(up(middle)) == high && float(down(-middle)) == -high && float(up(low)) == low);
    }
    CHECK(to_bits(nearest(3.4e38f)) == infinity && to_bits(down(3.4e38f)) == infinity - 1);
    CHECK(float(down(INFINITY)) == INFINITY && isnan(float(nearest(NAN))));
}

__global__ void intrinsics(int* word) {
    assert(__mul24(-3, 0x1000002) == -6 && __umul24(0x1000003, 2) == 6);
    assert(__funnelshift_l(0x80000000, 1, 33) == 3 && __funnelshift_r(2, 1, 1) == 0x80000001);
    assert(__byte_perm(0x33221100, 0x77665544, 0x0275) == 0x00227755);
    assert(__float2int_rn(2.5f) == 2 && __float2int_rz(1e20f) == INT_MAX && __double2uint_ru(-3.5) == 0);
    assert(__double2ll_rd(-0.5) == -1 && __int2float_rn(16777217) == 16777216.f && __frcp_rn(4) == 0.25f);
    assert(sinpi(7.0) == 0 && cospif(3) == -1 && fabs(sinpi(5.0 / 6) - 0.5) < 1e-15 && normcdf(0.0) == 0.5);
    __stcg(word, 5);
    assert(__ldcv(word) == 5);
}

inline void numbers() {
    intrinsics<<<1, 1>>>(managed<int>());
    check_roundings(0x7c00, __ushort_as_half, __half_as_ushort, __float2half, __float2half_rd, __float2half_ru);
    check_roundings(0x7f80, __ushort_as_bfloat16, __bfloat16_as_ushort, __float2bfloat16, __float2bfloat16_rd, __float2bfloat16_ru);
    CHECK(__half_as_ushort(1.0f) == 0x3c00 && __half2float(__ushort_as_half(1)) == 0x1p-24f && __bfloat16_as_ushort(1.0f) == 0x3f80);
    CHECK(__half2int_rz(-2.5f) == -2 && __half2uint_rz(-2.5f) == 0 && __half2short_rz(60000.f) == 32767);
    half* halves = managed<half>();
    __nv_bfloat16* brains = managed<__nv_bfloat16>();
    narrow_arithmetic<half, half2><<<3, 32>>>(halves);
    narrow_arithmetic<__nv_bfloat16, __nv_bfloat162><<<3, 32>>>(brains);
    OK(cudaDeviceSynchronize());
    CHECK(float(*halves) == 48 && float(*brains) == 48);
}
