// Five kernels for one GPU. None knows of PEs.

constexpr int TILE = 16;

// c = a b, for square matrices, in blocks of TILE by TILE threads.
__global__ void multiply(const float* a, const float* b, float* c, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int column = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
    float sum = 0;
    for (int first = 0; first < n; first += TILE) {
        a_tile[ty][tx] = row < n && first + tx < n ? a[row * n + first + tx] : 0;
        b_tile[ty][tx] = column < n && first + ty < n ? b[(first + ty) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
        __syncthreads();
    }
    if (row < n && column < n) c[row * n + column] = sum;
}

__device__ float normal_below(float x) { return 0.5f * erfcf(-0.70710678f * x); }

// Adds one scenario's prices of European options, times its weight, to their expected prices.
__global__ void black_scholes(const float* spot, const float* strike, const float* years, float* call,
                              float* put, float rate, float volatility, float weight, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float spread = volatility * sqrtf(years[i]);
    const float discounted = strike[i] * expf(-rate * years[i]);
    const float upper = logf(spot[i] / discounted) / spread + 0.5f * spread, lower = upper - spread;
    call[i] += weight * (spot[i] * normal_below(upper) - discounted * normal_below(lower));
    put[i] += weight * (discounted * normal_below(-lower) - spot[i] * normal_below(-upper));
}

// One step of diffusion, with a fixed border.
__global__ void stencil(const float* now, float* next, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    const float* cell = now + y * width + x;
    const bool on_border = x == 0 || y == 0 || x == width - 1 || y == height - 1;
    next[y * width + x] =
        on_border ? *cell : 0.2f * (*cell + cell[-1] + cell[1] + cell[-width] + cell[width]);
}

// Counts each value of a byte, first in the block's shared memory. A block has 256 threads.
__global__ void histogram(const unsigned char* samples, unsigned* counts, int n) {
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[samples[i]], 1);
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

// No two targets are the same.
__global__ void scatter(const unsigned* targets, unsigned char* bytes, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) bytes[targets[i]] = (unsigned char)(1 + i % 255);
}
