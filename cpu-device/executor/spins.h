// The threads of a block that spin on its shared memory and do nothing else.
#pragma once

#include <stdint.h>
#include <string.h>

#include <symheap/cpu/abi.h>

namespace symheap_cpu {

// Only the block's own threads write that memory. So once all that can run are in such spins, and
// each has looked again, none will ever leave.
class Spins {
public:
    void clear() {
        if (inside_ != 0) memset(looks_, 0, sizeof looks_);
        inside_ = convinced_ = 0;
    }

    // The thread has looked in vain, and is one of `runnable`. Returns whether all are stuck.
    bool are_hopeless(unsigned rank, unsigned runnable) {
        if (looks_[rank] == 0) looks_[rank] = 1, ++inside_;
        if (inside_ != runnable) return false;
        counting_ = true;
        if (looks_[rank] < enough && ++looks_[rank] == enough) ++convinced_;
        return convinced_ == runnable;
    }

    void leave(unsigned rank) {
        if (looks_[rank] == 0) return;
        looks_[rank] = 0;
        --inside_;
        if (!counting_) return;
        for (uint8_t& looks : looks_) looks = looks != 0;
        counting_ = false;
        convinced_ = 0;
    }

private:
    // A look may predate the last write, and a spin's own compare-swap may write a few times.
    static constexpr uint8_t enough = 32;

    unsigned inside_ = 0, convinced_ = 0;
    bool counting_ = false;
    uint8_t looks_[max_threads] = {};  // 0 outside a spin
};

}  // namespace symheap_cpu
