// The memory behind `extern __shared__`, fenced at the size that the launch asked for.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

namespace symheap_cpu {

// Its address never changes, since kernels remember it. The pages around it fault, and the rest of
// its last page holds a pattern that a stray store spoils.
class DynamicSharedMemory {
public:
    DynamicSharedMemory() = default;
    DynamicSharedMemory(const DynamicSharedMemory&) = delete;
    ~DynamicSharedMemory() {
        if (start_) munmap(start_ - margin, 2 * margin);
    }

    bool resize(size_t bytes) {
        if (!start_) {
            void* mapping = mmap(nullptr, 2 * margin, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (mapping == MAP_FAILED) return false;
            start_ = static_cast<char*>(mapping) + margin;
        }
        if (bytes == size_) return true;
        const size_t page = getpagesize(), open = (bytes + page - 1) / page * page;
        if (open < open_ && mprotect(start_ + open, open_ - open, PROT_NONE) != 0) return false;
        if (open > open_ && mprotect(start_, open, PROT_READ | PROT_WRITE) != 0) return false;
        size_ = bytes, open_ = open;
        repair();
        return true;
    }

    char* start() const { return start_; }
    size_t size() const { return size_; }

    bool is_near(uintptr_t address) const {
        return address - reinterpret_cast<uintptr_t>(start_ - margin) < 2 * margin;
    }

    bool was_overrun() const {
        const char* const slack = start_ + size_;
        return size_ < open_ && (*slack != pattern || memcmp(slack, slack + 1, open_ - size_ - 1) != 0);
    }

    void repair() { memset(start_ + size_, pattern, open_ - size_); }

private:
    static constexpr size_t margin = 1 << 20;
    static constexpr char pattern = char(0xa5);

    char* start_ = nullptr;
    size_t size_ = 0, open_ = 0;
};

}  // namespace symheap_cpu
