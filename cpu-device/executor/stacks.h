// The stacks of one OS thread's fibers.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

namespace symheap_cpu {

// One mapping, touched only where used. A guard page for each stack would exhaust the kernel's
// limit on mappings, so a canary lies under each stack, and one guard under them all.
class Stacks {
public:
    // The compile step refuses a frame of more than half of this.
    static constexpr size_t size = 256 << 10;

    Stacks() = default;
    Stacks(const Stacks&) = delete;
    ~Stacks() { unmap(); }

    // Makes room for `count` stacks, of which none is in use.
    bool reserve(unsigned count) {
        if (count <= count_) return true;
        unmap();
        void* mapping = mmap(nullptr, length(count), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (mapping == MAP_FAILED) return false;
        base_ = static_cast<char*>(mapping);
        count_ = count;
        // A huge page would commit eight whole stacks at the first touch.
        madvise(base_, length(count), MADV_NOHUGEPAGE);
        mprotect(base_, guard, PROT_NONE);
        return true;
    }

    // Returns the stack's lowest address.
    char* claim(unsigned index) {
        *canary(index) = canary_value;
        return reinterpret_cast<char*>(canary(index)) + gap;
    }

    bool overflowed(unsigned index) const { return *canary(index) != canary_value; }

private:
    static constexpr size_t guard = 256 << 10;
    // An odd number of cache lines, so that the stacks' tops spread over the cache's sets.
    static constexpr size_t gap = 3 * 64;
    static constexpr uint64_t canary_value = 0x5ca1ab1e0ddba115;

    static size_t length(unsigned count) { return guard + count * (gap + size); }

    uint64_t* canary(unsigned index) const {
        return reinterpret_cast<uint64_t*>(base_ + length(index));
    }

    void unmap() {
        if (count_ != 0) munmap(base_, length(count_));
        count_ = 0;
    }

    char* base_ = nullptr;
    unsigned count_ = 0;
};

}  // namespace symheap_cpu
