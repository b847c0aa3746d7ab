// Kernels for launches across PEs. A block has one thread, unless its kernel says otherwise.

__device__ unsigned block_number() {
    return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

// Stores `length` bytes at `to`: `value`, plus the bytes at `from` unless that is negative.
struct Store {
    int block, to, from, length, value;
};

__global__ void store(const Store* stores, int count, const unsigned char* in, unsigned char* out) {
    const int blocks = gridDim.x * gridDim.y * gridDim.z;
    for (const Store* it = stores; it < stores + count; ++it) {
        if (unsigned(it->block % blocks) != block_number()) continue;
        for (int i = threadIdx.x; i < it->length; i += blockDim.x)
            out[it->to + i] = (it->value + (it->from < 0 ? 0 : in[it->from + i])) % 3;
    }
}

struct Tiling {
    int shape[3], tile[3], halo[3], origin[3], wraps;
};

// Calls `visit` with the index of each element of the block's tile, widened by `reach` halos.
template <class Visit>
__device__ void each(const Tiling& t, int reach, Visit visit) {
    const unsigned block[] = {blockIdx.x, blockIdx.y, blockIdx.z};
    int low[3], size[3];
    for (int a = 0; a < 3; ++a) {
        low[a] = t.origin[a] + block[a] * t.tile[a] - reach * t.halo[a];
        size[a] = t.tile[a] + 2 * reach * t.halo[a];
    }
    for (int i = 0; i < size[0] * size[1] * size[2]; ++i) {
        int index = 0, step = 1, rest = i;
        bool inside = true;
        for (int a = 0; a < 3; rest /= size[a], step *= t.shape[a++]) {
            int at = low[a] + rest % size[a];
            if (t.wraps && reach) at = (at + 4 * t.shape[a]) % t.shape[a];
            inside = inside && at >= 0 && at < t.shape[a];
            index += at * step;
        }
        if (inside) visit(index);
    }
}

// Each element of a tile depends on the whole tile and its halo.
__global__ void smear(const unsigned* in, unsigned* out, Tiling tiling) {
    unsigned sum = 0;
    each(tiling, 1, [&](int index) { sum = sum * 31 + in[index]; });
    each(tiling, 0, [&](int index) { out[index] = sum + index; });
}

// Any number of threads. Each takes a place in its block from a shared counter.
__global__ void tally(unsigned long long* sums, int* least, long long* greatest, unsigned* highest) {
    __shared__ int taken;
    if (threadIdx.x == 0) taken = 0;
    __syncthreads();
    auto place = atomicAdd(&taken, 1);
    place += block_number() * blockDim.x;
    atomicAdd(&sums[place % 100], 1ull << 33 | place);
    atomicMin(least, 50 - place);
    atomicMax(greatest, place - 5ll);
    atomicMax(highest, unsigned(place) << 24);
}

// Only the last block does wrong.
__global__ void misbehave(int how, int* words, int* other) {
    if (block_number() + 1 < gridDim.x) return;
    int* const own = words + 64 * blockIdx.x;
    if (how == 0) atomicAdd(own, 1);
    if (how == 1) atomicAdd(reinterpret_cast<float*>(own), 1.0f);
    if (how == 2) *other = atomicAdd(own, 1);
    if (how == 3) while (atomicCAS(own, 1, 2) != 1) continue;
    if (how == 4) *other = own[-2];
    if (how == 5) own[-1] = 1;
    if (how == 6) memcpy(other, own - 3, 4 * gridDim.x);
    if (how == 7) __trap();
}
