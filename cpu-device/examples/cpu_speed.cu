// The kernels that cpu_speed.rs times. Each takes `x`, which it writes, `in` and a size.

// A function of its own, so that it is compiled as it would be in plain C++.
#define PLAIN_LOOP(name, size)                                                                \
    __device__ __attribute__((noinline)) void name##_body(float*, const float*, int);         \
    __global__ void name(float* x, const float* in, int size) { name##_body(x, in, size); }   \
    __device__ void name##_body(float* x, const float* in, int size)

__global__ void nothing(float*, const float*, int) {}

PLAIN_LOOP(scale_loop, n) {
    for (int i = 0; i < n; ++i) x[i] = in[i] * 0.5f + 1;
}
__global__ void scale_int(float* x, const float* in, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = in[i] * 0.5f + 1;
}
__global__ void scale_unsigned(float* x, const float* in, unsigned n) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = in[i] * 0.5f + 1;
}
__global__ void scale_wide(float* x, const float* in, unsigned n) {
    const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) x[i] = in[i] * 0.5f + 1;
}
__global__ void scale_square(float* x, const float* in, int side) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column < side && row < side) x[row * side + column] = in[row * side + column] * 0.5f + 1;
}
__global__ void scale_strided(float* x, const float* in, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        x[i] = in[i] * 0.5f + 1;
}
__global__ void scale_strided_wide(float* x, const float* in, unsigned n) {
    const size_t first = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    for (size_t i = first; i < n; i += size_t(gridDim.x) * blockDim.x) x[i] = in[i] * 0.5f + 1;
}
// It uses its place in the block by itself too.
__global__ void scale_by_block(float* x, const float* in, int n) {
    const int start = blockIdx.x * blockDim.x, i = start + threadIdx.x;
    if (i < n) x[i] = in[i] * 0.5f + 1;
}

__device__ inline float mean(const float* cell, int side) {
    return (cell[-side] + cell[side] + cell[-1] + cell[1]) * 0.25f;
}
PLAIN_LOOP(stencil_loop, side) {
    for (int row = 1; row < side - 1; ++row)
        for (int column = 1; column < side - 1; ++column)
            x[row * side + column] = mean(in + row * side + column, side);
}
__global__ void stencil(float* x, const float* in, int side) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column > 0 && column < side - 1 && row > 0 && row < side - 1)
        x[row * side + column] = mean(in + row * side + column, side);
}
__global__ void stencil_inside(float* x, const float* in, int side) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x + 1;
    const int row = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (column < side - 1 && row < side - 1) x[row * side + column] = mean(in + row * side + column, side);
}
__global__ void stencil_wide(float* x, const float* in, unsigned side) {
    const size_t column = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    const size_t row = size_t(blockIdx.y) * blockDim.y + threadIdx.y;
    if (column == 0 || row == 0 || column >= side - 1 || row >= side - 1) return;
    x[row * side + column] = mean(in + row * side + column, side);
}

// A call option's price, by Black and Scholes.
__device__ inline float price(float spot) {
    const float d = (logf(spot / 30) + 0.065f) / 0.3f;
    return (spot * erfcf(-d * 0.70710678f) - 29.4f * erfcf((0.3f - d) * 0.70710678f)) / 2;
}
PLAIN_LOOP(prices_loop, n) {
    for (int i = 0; i < n; ++i) x[i] = price(in[i]);
}
__global__ void prices(float* x, const float* in, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = price(in[i]);
}

__device__ inline float dot(const float* in, int side, int row, int column) {
    float sum = 0;
    for (int k = 0; k < side; ++k) sum += in[row * side + k] * in[k * side + column];
    return sum;
}
PLAIN_LOOP(product_loop, side) {
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column) x[row * side + column] = dot(in, side, row, column);
}
__global__ void product(float* x, const float* in, int side) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column < side && row < side) x[row * side + column] = dot(in, side, row, column);
}

__global__ void barriers(float*, const float*, int n) {
    while (n--) __syncthreads();
}
__global__ void shuffles(float* x, const float*, int n) {
    float value = threadIdx.x;
    while (n--) value = __shfl_xor_sync(~0u, value, 1);
    x[threadIdx.x] = value;
}
