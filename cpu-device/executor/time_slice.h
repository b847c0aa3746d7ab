// How long a thread that has been preempted runs before it is preempted again.
#pragma once

#include <stdint.h>

namespace symheap_cpu {

// A spin should cost little, and work should seldom be interrupted. A thread whose state comes
// round again is taken to spin. That is only a hint: no result depends on it.
class TimeSlice {
public:
    static constexpr long shortest_ns = 5000, first_ns = 40000;

    void reset() { preemptions_ = 0; }

    // Returns whether the thread seems to spin.
    bool note_preemption(uint32_t state) {
        if (preemptions_++ == 0) states_ = doublings_ = 0;
        for (unsigned i = 0; i < states_ && i < remembered; ++i)
            if (recent_[i] == state) return doublings_ = 0, true;
        recent_[states_++ % remembered] = state;
        doublings_ += doublings_ < most_doublings;
        return false;
    }

    // Now and then a slice is much longer, in case a signal alone takes all of a short one.
    long nanoseconds() const {
        if (preemptions_ == 0) return first_ns;
        return shortest_ns << doublings_ << __builtin_ctz(preemptions_ | 1 << 22) / 2;
    }

private:
    static constexpr unsigned remembered = 8, most_doublings = 5;

    uint32_t recent_[remembered];
    unsigned preemptions_, states_, doublings_;
};

}  // namespace symheap_cpu
