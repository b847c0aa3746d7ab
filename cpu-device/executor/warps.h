// The lanes of a block's warps that wait for each other, and what they exchange.
#pragma once

#include <stdint.h>

#include <symheap/cpu/abi.h>

#include "path.h"
#include "run_queue.h"

namespace symheap_cpu {

class Warp {
public:
    // Lanes that have met go to `runnable`, as ranks counted from `first`.
    void begin(RunQueue& runnable, unsigned first, unsigned lanes) {
        runnable_ = &runnable;
        first_ = first;
        live_ = lanes >= warp_lanes ? ~0u : bit(lanes) - 1;
        exchanging_ = converging_ = in_barrier_ = lagging_ = 0;
    }

    const WarpExchange& received(unsigned lane) const { return lanes_[lane].received; }

    // The lanes from `begin` up to `end` have exited, and nothing waits for them any more.
    void retire(unsigned begin, unsigned end) {
        live_ &= ~unsigned((uint64_t(1) << end) - (uint64_t(1) << begin));
        for (unsigned rest = exchanging_; rest; rest &= (rest - 1) & exchanging_)
            settle_exchange(lanes_[lowest(rest)].mask);
        settle_convergence();
    }

    void enter_barrier(unsigned lane) {
        in_barrier_ |= bit(lane);
        settle_convergence();
    }

    void leave_barrier() { in_barrier_ = 0; }

    // Returns whether the exchange is complete.
    bool exchange(unsigned lane, unsigned mask, uint64_t value, unsigned source) {
        lanes_[lane].offered = value;
        lanes_[lane].mask = mask;
        lanes_[lane].source = source % warp_lanes;
        exchanging_ |= bit(lane);
        const bool is_complete = settle_exchange(mask);
        settle_convergence();
        return is_complete;
    }

    // The lane waits for the others that will come to the end of its path.
    void converge(unsigned lane, Path& path) {
        lanes_[lane].path = &path;
        converging_ |= bit(lane);
        settle_convergence();
    }

    // The lane gives way. If it has gone much further than those that converge, it is on another
    // branch, where it may be waiting for them.
    void note_poll(unsigned lane, const Path& path) {
        if (!converging_) return;
        for (unsigned rest = converging_; rest; rest &= rest - 1)
            if (path.steps < lanes_[lowest(rest)].path->steps + longest_detour) return;
        lagging_ |= bit(lane);
        settle_convergence();
    }

    static unsigned bit(unsigned lane) { return 1u << lane; }

private:
    // In basic blocks.
    static constexpr uint64_t longest_detour = 1 << 17;

    struct Lane {
        uint64_t offered;
        WarpExchange received;
        unsigned mask, source;
        Path* path;
    };

    static unsigned lowest(unsigned lanes) { return __builtin_ctz(lanes); }

    // Completes the exchange over `mask` if all its live lanes are in it.
    bool settle_exchange(unsigned mask) {
        const unsigned group = mask & live_;
        if (group & ~exchanging_) return false;
        unsigned ballot = 0;
        for (unsigned rest = group; rest; rest &= rest - 1) {
            const Lane& lane = lanes_[lowest(rest)];
            if ((lane.mask & live_) != group) return false;
            ballot |= unsigned(lane.offered != 0) << lowest(rest);
        }
        for (unsigned rest = group; rest; rest &= rest - 1) {
            Lane& lane = lanes_[lowest(rest)];
            const Lane& source = group >> lane.source & 1 ? lanes_[lane.source] : lane;
            lane.received = {source.offered, ballot, group};
            runnable_->push_back(first_ + lowest(rest));
        }
        exchanging_ &= ~group;
        lagging_ &= ~group;
        return true;
    }

    // Once no lane is on its way, those that are furthest behind go on. They may join the others later.
    void settle_convergence() {
        if (!converging_ || live_ & ~(converging_ | exchanging_ | in_barrier_ | lagging_)) return;
        unsigned group = converging_ & -converging_;
        for (unsigned rest = converging_ & ~group; rest; rest &= rest - 1) {
            const int order = lanes_[lowest(rest)].path->compare(*lanes_[lowest(group)].path);
            if (order <= 0) group = (order == 0 ? group : 0) | (rest & -rest);
        }
        for (unsigned rest = group; rest; rest &= rest - 1) {
            lanes_[lowest(rest)].received.lanes = group;
            lanes_[lowest(rest)].path->steps = 0;
            runnable_->push_back(first_ + lowest(rest));
        }
        converging_ &= ~group;
        lagging_ = 0;
    }

    RunQueue* runnable_;
    unsigned first_;
    unsigned live_, exchanging_, converging_, in_barrier_, lagging_;  // sets of lanes
    Lane lanes_[warp_lanes];
};

}  // namespace symheap_cpu
