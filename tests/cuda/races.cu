// Kernels whose blocks, each of one thread, share elements or break their arrays' marks.

struct Store {
    unsigned long long value;
    unsigned block, offset, width, adds;
};

template <class T> __device__ void store_as(unsigned char* at, const Store& it) {
    T& word = *reinterpret_cast<T*>(at);
    word = T(it.value + (it.adds ? word : 0));
}

// Makes this block's stores, and counts the block, which shows if a launch's effects come twice.
__global__ void store(const Store* stores, int count, unsigned char* out, unsigned* runs) {
    ++runs[blockIdx.x];
    for (const Store* it = stores; it < stores + count; ++it) {
        if (it->block != blockIdx.x) continue;
        unsigned char* const at = out + it->offset;
        if (it->width == 1) store_as<unsigned char>(at, *it);
        else if (it->width == 2) store_as<unsigned short>(at, *it);
        else if (it->width == 4) store_as<unsigned>(at, *it);
        else store_as<unsigned long long>(at, *it);
    }
}

struct Incomplete;

// Has the name of one of the runtime's own kernels.
template <class T> __global__ void merge(const void*, Incomplete*, T* __restrict__ out, T second) {
    if (blockIdx.x != 1) out[1] = blockIdx.x == 0 ? 1 : second;
}

__global__ void total(int how, int* sums, int* out) {
    atomicAdd(sums, 5);
    atomicSub(sums, 2);
    if (blockIdx.x != 1) return;
    if (how == 1) sums[0] = 3;
    if (how == 2) sums[1] += 1;
    if (how == 3) *out = sums[0];
    if (how == 4) atomicAdd(sums + 100, 1);
}
