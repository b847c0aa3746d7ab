// Kernels for timing the PTX interpreter. Each has the parameters (float* out, const float* in, unsigned n).

extern "C" __global__ void scale(float* out, const float* in, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * 0.5f + 1;
}

// A product of n by n matrices, through tiles in shared memory.
extern "C" __global__ void product(float* out, const float* in, unsigned n) {
  __shared__ float a[16][16], b[16][16];
  const unsigned x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (unsigned first = 0; first < n; first += 16) {
    a[y][x] = in[row * n + first + x];
    b[y][x] = in[(first + y) * n + column];
    __syncthreads();
    for (unsigned k = 0; k < 16; k++) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

extern "C" __global__ void softmax(float* out, const float* in, unsigned) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const float term = expf(in[i]);
  float sum = term;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
  out[i] = term / sum;
}

// Each thread takes its own number of steps, so a warp's lanes drop out one by one.
extern "C" __global__ void collatz(float* out, const float*, unsigned n) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned steps = 0;
    for (unsigned long long value = i + 1; value != 1; steps++) value = value % 2 ? 3 * value + 1 : value / 2;
    out[i] = steps;
  }
}
