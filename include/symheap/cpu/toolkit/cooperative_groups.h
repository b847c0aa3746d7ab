// Cooperative groups on the CPU device: the grid, the block, tiles of a warp, and coalesced threads.
#pragma once

#include "../cuda.h"

namespace cooperative_groups {

// Any group but the grid: some lanes of the caller's warp or, with no mask, its block.
class thread_group {
public:
    void sync() const { mask_ ? __syncwarp(mask_) : void(symheap_cpu::barrier(false)); }
    unsigned num_threads() const {
        return mask_ ? __popc(mask_) : blockDim.x * blockDim.y * blockDim.z;
    }
    unsigned size() const { return num_threads(); }
    unsigned thread_rank() const {
        return mask_ ? __popc(mask_ & ((1u << symheap_cpu::lane()) - 1)) : symheap_cpu::thread_rank();
    }

protected:
    explicit thread_group(unsigned mask) : mask_(mask) {}

    // The lanes of the caller's part, when `parent` is cut into parts of `threads`.
    static unsigned part_of(const thread_group& parent, unsigned threads) {
        if (threads == 0 || threads > 32 || (threads & (threads - 1)))
            symheap_cpu::trap("asked for a tile whose size is not a power of two up to 32");
        const unsigned first = parent.thread_rank() & -threads, left = parent.size() - first;
        const unsigned run = ~0u >> (32 - (left < threads ? left : threads));
        if (!parent.mask_) return run << first % 32;
        unsigned part = 0, ranks = run << first;
        for (unsigned rest = parent.mask_; rest; rest &= rest - 1, ranks >>= 1)
            if (ranks & 1) part |= rest & -rest;
        return part;
    }

    unsigned mask_;

    friend thread_group tiled_partition(const thread_group& parent, unsigned threads);
};

inline thread_group tiled_partition(const thread_group& parent, unsigned threads) {
    return thread_group(thread_group::part_of(parent, threads));
}

class thread_block : public thread_group {
public:
    static void sync() { symheap_cpu::barrier(false); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }

private:
    thread_block() : thread_group(0) {}
    friend thread_block this_thread_block();
};

inline thread_block this_thread_block() { return {}; }

// Lanes of one warp. Its calls number them by their ranks in the group.
class coalesced_group : public thread_group {
public:
    unsigned meta_group_rank() const { return part_; }
    unsigned meta_group_size() const { return parts_; }

    template <class T>
    T shfl(T value, unsigned rank) const {
        unsigned rest = mask_;
        for (rank %= size(); rank > 0; --rank) rest &= rest - 1;
        // A type of any size goes eight bytes at a time.
        uint64_t words[(sizeof(T) + 7) / 8] = {};
        __builtin_memcpy(words, &value, sizeof value);
        for (uint64_t& word : words) word = symheap_cpu::shuffle(mask_, word, __builtin_ctz(rest));
        __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
        return value;
    }
    template <class T>
    T shfl_up(T value, unsigned delta) const {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }
    template <class T>
    T shfl_down(T value, unsigned delta) const {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
    }

    int any(int predicate) const { return __any_sync(mask_, predicate); }
    int all(int predicate) const { return __all_sync(mask_, predicate); }
    unsigned ballot(int predicate) const { return ranks(__ballot_sync(mask_, predicate)); }
    template <class T>
    unsigned match_any(T value) const {
        return ranks(__match_any_sync(mask_, value));
    }
    template <class T>
    unsigned match_all(T value, int& predicate) const {
        return ranks(__match_all_sync(mask_, value, &predicate));
    }

protected:
    explicit coalesced_group(unsigned mask) : thread_group(mask) {}
    coalesced_group(const thread_group& parent, unsigned threads)
        : thread_group(part_of(parent, threads)),
          part_(parent.thread_rank() / threads),
          parts_((parent.size() + threads - 1) / threads) {}

private:
    unsigned ranks(unsigned lanes) const {
        unsigned packed = 0;
        for (unsigned rest = mask_, rank = 0; rest; rest &= rest - 1, ++rank)
            packed |= unsigned((lanes & rest & -rest) != 0) << rank;
        return packed;
    }

    unsigned part_ = 0, parts_ = 1;

    friend coalesced_group coalesced_threads();
    friend coalesced_group tiled_partition(const coalesced_group& parent, unsigned threads);
    template <class Label>
    friend coalesced_group labeled_partition(const coalesced_group& parent, Label label);
};

inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned threads) {
    return {parent, threads};
}

template <class Label>
coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
    return coalesced_group(__match_any_sync(parent.mask_, label));
}

inline coalesced_group binary_partition(const coalesced_group& parent, bool label) {
    return labeled_partition(parent, label);
}

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
public:
    explicit thread_block_tile(const Parent& parent) : thread_block_tile<Size>(parent, 0) {}
};

template <unsigned Size>
class thread_block_tile<Size, void> : public coalesced_group {
    static_assert(Size <= 32, "the CPU device has no thread_block_tile of more than 32 threads");
    static_assert(Size > 0 && (Size & (Size - 1)) == 0, "a tile's size is a power of two");

public:
    static constexpr unsigned num_threads() { return Size; }
    static constexpr unsigned size() { return Size; }

    template <class T>
    T shfl_xor(T value, unsigned bits) const {
        return shfl(value, thread_rank() ^ bits);
    }

protected:
    thread_block_tile(const thread_group& parent, int) : coalesced_group(parent, Size) {}
};

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return thread_block_tile<Size, Parent>(parent);
}

inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

class grid_group {
public:
    using Count = unsigned long long;

    bool is_valid() const { return symheap_cpu::this_block->grid_arrivals; }

    void sync() const {
        uint64_t* const arrivals = symheap_cpu::this_block->grid_arrivals;
        if (!arrivals) symheap_cpu::trap("synchronised a grid whose launch was not cooperative");
        // The first thread through speaks for the block. It need not be rank 0, which may have exited.
        static thread_local bool spoken;
        spoken = false;
        thread_block::sync();
        // Relaxed: it only has to be one step, since a thread may be preempted anywhere.
        if (!__atomic_exchange_n(&spoken, true, __ATOMIC_RELAXED)) {
            // The release pairs with the other blocks' acquire.
            const uint64_t before = __atomic_fetch_add(arrivals, 1, __ATOMIC_RELEASE);
            const uint64_t all = (before / num_blocks() + 1) * num_blocks();
            while (__atomic_load_n(arrivals, __ATOMIC_ACQUIRE) < all) symheap_cpu::yield();
            symheap_cpu::progressed();
        }
        thread_block::sync();
    }

    static dim3 block_index() { return blockIdx; }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 group_dim() { return gridDim; }
    static Count num_blocks() { return Count(gridDim.x) * gridDim.y * gridDim.z; }
    static Count block_rank() { return blockIdx.x + gridDim.x * (blockIdx.y + Count(gridDim.y) * blockIdx.z); }
    static Count num_threads() { return num_blocks() * this_thread_block().size(); }
    static Count size() { return num_threads(); }
    static Count thread_rank() {
        return block_rank() * this_thread_block().size() + symheap_cpu::thread_rank();
    }
};

inline grid_group this_grid() { return {}; }

template <class Group>
void sync(const Group& group) {
    group.sync();
}

}  // namespace cooperative_groups
