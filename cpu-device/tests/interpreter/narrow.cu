// Conversions and arithmetic of the narrow floats. CUDA's headers use PTX instructions for these in a
// kernel, and portable code of NVIDIA's own on the host, which so gives the expected results.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cstdio>
#include <cstring>

constexpr unsigned CASES = 1 << 13, RESULTS = 32;

template <class To, class From> __host__ __device__ To cast(From from) {
  To to;
  memcpy((void*)&to, &from, sizeof to);
  return to;
}

// A NaN's payload is not specified.
__host__ __device__ unsigned bits(float value) { return value != value ? 1 : cast<unsigned>(value); }

__host__ __device__ void compute(unsigned number, unsigned* out) {
  const unsigned noise = number * 2654435761u;
  // Few bits are set at the lower end, so that many values are ties.
  const float x = cast<float>(number << 19 | (noise >> 13 & (number % 3 ? 0x7ffff : 0x49000)));
  const double fine = x * (1 + (int)(noise % 3 - 1) * 0x1p-40);
  const __half a = cast<__half>((unsigned short)(noise >> 16)), b = cast<__half>((unsigned short)(number * 8 + 3));
  const __nv_bfloat16 c = cast<__nv_bfloat16>(a), d = cast<__nv_bfloat16>(b);
  const unsigned results[RESULTS] = {
      bits(__float2half_rn(x)), bits(__float2half_rz(x)), bits(__float2half_rd(x)), bits(__float2half_ru(x)),
      bits(__float2bfloat16_rn(x)), bits(__float2bfloat16_rz(x)), bits(__float2bfloat16_rd(x)), bits(__float2bfloat16_ru(x)),
      bits(__double2half(fine)), bits(__double2bfloat16(fine)),
      bits(float(__nv_fp8_e4m3(x))), bits(float(__nv_fp8_e5m2(x))), bits(float(__nv_fp8_e4m3(a))), bits(float(__nv_fp8_e5m2(a))),
      bits(__high2float(__floats2half2_rn(1, x))), bits(__low2float(__floats2bfloat162_rn(x, 1))),
      bits(__int2half_rn((int)noise >> number % 32)), bits(__uint2bfloat16_rn(noise >> number % 32)),
      (unsigned)__half2int_rz(a), __half2ushort_rz(a), (unsigned)__bfloat162int_rz(c),
      bits(__hadd(a, b)), bits(__hmul(a, b)), bits(__hsub(c, d)), bits(__hmul(c, d)), bits(__hmul_sat(a, b)),
      bits(__hmax(a, b)), bits(__hmin_nan(c, d)), bits(__high2float(__hadd2({a, b}, {b, b}))),
      __hlt(a, b), __hgeu(c, d), __hne2_mask(__half2{a, b}, __half2{b, b}),
  };
  for (unsigned at = 0; at < RESULTS; at++) out[number * RESULTS + at] = results[at];
}

extern "C" __global__ void k(unsigned* out) { compute(blockIdx.x * blockDim.x + threadIdx.x, out); }

int main() {
  static unsigned out[CASES * RESULTS];
  for (unsigned number = 0; number < CASES; number++) compute(number, out);
  return fwrite(out, sizeof out, 1, stdout) != 1;
}
