// The ranks of the threads that can run, in turn.
#pragma once

#include <stdint.h>

#include <symheap/cpu/abi.h>

namespace symheap_cpu {

class RunQueue {
public:
    // Stands for all the threads that have not begun.
    static constexpr unsigned unstarted = max_threads;

    void clear() { head_ = tail_ = 0; }
    unsigned size() const { return tail_ - head_; }
    void push_back(unsigned rank) { ranks_[tail_++ % max_threads] = rank; }
    void push_front(unsigned rank) { ranks_[--head_ % max_threads] = rank; }
    unsigned front() const { return ranks_[head_ % max_threads]; }
    unsigned pop() { return ranks_[head_++ % max_threads]; }

private:
    unsigned head_, tail_;
    uint16_t ranks_[max_threads];
};

}  // namespace symheap_cpu
