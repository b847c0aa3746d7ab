// Kernels that show when, and beside what, they run.

// Counts itself in word 0, and stays until word 1 is set.
__global__ void occupy(unsigned* words) {
    atomicAdd(words, 1);
    while (atomicOr(words + 1, 0) == 0) {}
}

// Each block stays until word 1 exceeds its number.
__global__ void leave_in_turn(unsigned* words) {
    atomicAdd(words, 1);
    while (atomicOr(words + 1, 0) <= blockIdx.x) {}
}

// Notes in word 2 how many blocks had arrived when it ran, plus one.
__global__ void witness(unsigned* words) { words[2] = atomicOr(words, 0) + 1; }

__global__ void scramble(unsigned* words) { words[0] = words[0] * 3 + 1; }

// Every thread of the grid waits for all the others.
__global__ void gather_threads(unsigned* words) {
    __syncthreads();
    atomicAdd(words, 1);
    while (__atomic_load_n(words, __ATOMIC_ACQUIRE) < gridDim.x * blockDim.x) symheap_cpu::yield();
    symheap_cpu::progressed();
    atomicAdd(words + 1, 1);
}

// The same for blocks, with nothing to tell the device that they wait.
__global__ void gather_silently(unsigned* words) {
    atomicAdd(words, 1);
    while (*(volatile unsigned*)words < gridDim.x) {}
    atomicAdd(words + 1, 1);
}

__global__ void fail(unsigned* words) {
    while (atomicOr(words + 1, 0) == 0) {}
    __trap();
}

struct alignas(16) Wide {
    unsigned parts[8];
};

__global__ void mixed(char small, Wide wide, unsigned* __restrict__ words, double real, bool yes) {
    words[0] = small, words[1] = wide.parts[7], words[2] = real, words[3] = yes;
}

__global__ void nothing() {}
