// Runs one block at a time on one OS thread.
//
// A fiber runs threads one after another until one of them has to wait. That thread keeps the
// fiber, and a new fiber goes on with the rest. So a kernel that never waits needs one fiber.

#include <stdio.h>
#include <stdlib.h>

#include <new>

#include <symheap/cpu/abi.h>

#include "backoff.h"
#include "context.h"
#include "places.h"
#include "run_queue.h"
#include "spins.h"
#include "stacks.h"
#include "vigil.h"

namespace symheap_cpu {

// Mirrored by `Launch` in src/executor.rs.
struct Launch {
    RunThreads run;
    const char* arguments;
    Index grid_size, block_size;
    const bool* failed;                  // set when any block of the grid fails
    void (*stalled)(const void* owner);  // the block may be waiting for one that has not begun
    const void* owner;
    uint64_t* grid_arrivals;
};

namespace {

constexpr size_t max_dynamic_shared = 256 << 10;

struct Thread {
    uint64_t offered;  // in an exchange, its value; in a convergence, the place of its call
    WarpExchange received;
    unsigned mask;
    uint16_t source, fiber;
};

// Sets of lanes.
struct Warp {
    unsigned live, exchanging, converging;
};

unsigned lowest(unsigned lanes) { return __builtin_ctz(lanes); }
unsigned lane_bit(unsigned rank) { return 1u << rank % warp_lanes; }
unsigned first_lanes(unsigned count) { return count >= warp_lanes ? ~0u : (1u << count) - 1; }

class Executor final : public Block {
public:
    explicit Executor(Vigil& vigil) : vigil_(vigil) {}

    // Runs the blocks from `block` up to `end`. Returns why one failed, or null.
    const char* run(const Launch& launch, uint64_t block, uint64_t end) {
        launch_ = &launch;
        size = launch.block_size;
        grid_size = launch.grid_size;
        dynamic_shared = shared_;
        grid_arrivals = launch.grid_arrivals;
        count_ = size.x * size.y * size.z;
        if (!stacks_.reserve(count_)) return "there is no memory for the threads' stacks";
        failure_[0] = 0;
        while (block < end && !failure_[0]) {
            index = {unsigned(block), 0, 0};
            if (block >= grid_size.x) {
                const uint64_t row = block / grid_size.x;
                index = {unsigned(block % grid_size.x), unsigned(row % grid_size.y),
                         unsigned(row / grid_size.y)};
            }
            const unsigned in_row = grid_size.x - index.x;
            following = (end - block < in_row ? unsigned(end - block) : in_row) - 1;
            block += following + 1;
            started_ = fibers_ = spare_count_ = 0;
            tracking_ = false;
            running = true;
            home_.switch_to(contexts_[fiber_ = new_fiber()]);
            running = false;
            block -= following;
        }
        vigil_.end();
        return failure_[0] ? failure_ : nullptr;
    }

    unsigned barrier(unsigned rank, bool vote, Place place) override {
        enter(rank);
        if (vigil_.arrivals() == 0) vigil_.open(place);
        else if (!may_meet(place, vigil_.place())) report_parting(rank, place);
        vigil_.arrive(rank);
        ayes_ += vote;
        settle_barrier();
        run_next();
        // The next barrier cannot complete before every live thread has read this.
        return last_ayes_;
    }

    WarpExchange exchange(unsigned rank, unsigned mask, uint64_t value, unsigned source) override {
        enter(rank);
        if (!(mask & lane_bit(rank))) trap(rank, "gave a warp operation a mask without its lane");
        Thread& thread = threads_[rank];
        thread.offered = value;
        thread.mask = mask;
        thread.source = source % warp_lanes;
        warps_[rank / warp_lanes].exchanging |= lane_bit(rank);
        settle_exchange(rank / warp_lanes, mask);
        run_next();
        return thread.received;
    }

    unsigned converge(unsigned rank) override {
        enter(rank);
        Warp& warp = warps_[rank / warp_lanes];
        Thread* const lanes = threads_ + rank / warp_lanes * warp_lanes;
        Thread& thread = threads_[rank];
        thread.offered = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
        warp.converging |= lane_bit(rank);
        // Each lane that can run gets one turn in which to arrive; the first back closes the group.
        runnable_.push_back(rank);
        run_next();
        if (warp.converging & lane_bit(rank)) {
            unsigned group = 0;
            for (unsigned rest = warp.converging; rest; rest &= rest - 1)
                if (lanes[lowest(rest)].offered == thread.offered) group |= rest & -rest;
            for (unsigned rest = group; rest; rest &= rest - 1)
                lanes[lowest(rest)].received.lanes = group;
            warp.converging &= ~group;
        }
        return thread.received.lanes;
    }

    void spin(unsigned rank, Place place) override {
        enter(rank);
        if (spins_.are_hopeless(rank, runnable_.size() + 1)) report_deadlock(place);
        poll(rank, false);
    }

    void end_spin(unsigned rank) override {
        if (tracking_) spins_.leave(rank);
        progressed = true;
    }

    void poll(unsigned rank, bool meant) override {
        enter(rank);
        if (meant) vigil_.excuse();
        if (++polls_ > runnable_.size()) end_round();
        runnable_.push_back(rank);
        run_next();
    }

    void trap(unsigned rank, const char* reason) override {
        snprintf(failure_, sizeof failure_, "thread (%u, %u, %u) of block (%u, %u, %u) %s",
                 rank % size.x, rank / size.x % size.y, rank / size.x / size.y, index.x, index.y,
                 index.z, reason);
        leave();
    }

private:
    static void fiber_main(void* self) { static_cast<Executor*>(self)->run_threads(); }

    [[noreturn]] void run_threads() {
        for (;;) {
            starting_ = true;
            launch_->run(this, launch_->arguments, started_);
            check_stack();
            if (!tracking_) leave();
            if (starting_) {
                starting_ = false;
                retire(started_, count_);
                started_ = count_;
            } else {
                retire(running_, running_ + 1);
            }
            if (live_ == 0) leave();
            if (runnable_.size() == 0 || runnable_.front() != RunQueue::unstarted) break;
            runnable_.pop();
        }
        spare_[spare_count_++] = fiber_;
        run_next();
        __builtin_unreachable();
    }

    // Ends the block, abandoning whatever is on its fibers.
    [[noreturn]] void leave() {
        contexts_[fiber_].switch_to(home_);
        __builtin_unreachable();
    }

    // What this block waits for may never come once another has failed.
    void leave_if_failed() {
        // Relaxed: the flag guards no data.
        if (__atomic_load_n(launch_->failed, __ATOMIC_RELAXED)) leave();
    }

    unsigned new_fiber() {
        const unsigned fiber = spare_count_ ? spare_[--spare_count_] : fibers_++;
        contexts_[fiber].prepare(stacks_.claim(fiber), Stacks::size, fiber_main, this);
        return fiber;
    }

    void check_stack() {
        if (!stacks_.overflowed(fiber_)) return;
        snprintf(failure_, sizeof failure_,
                 "a thread of block (%u, %u, %u) overflowed its stack of %zu KiB", index.x, index.y,
                 index.z, Stacks::size >> 10);
        leave();
    }

    // Begins each call from a thread. At its first, the threads before it have run to their end.
    void enter(unsigned rank) {
        if (!starting_) return;
        starting_ = false;
        if (!tracking_) begin_tracking();
        retire(started_, rank);
        started_ = rank + 1;
        threads_[rank].fiber = fiber_;
        if (started_ == count_) return;
        // A warp begins as a whole, so that its lanes find each other converged.
        if (started_ % warp_lanes) runnable_.push_front(RunQueue::unstarted);
        else runnable_.push_back(RunQueue::unstarted);
    }

    void begin_tracking() {
        tracking_ = true;
        live_ = count_;
        ayes_ = polls_ = 0;
        vigil_.begin(index, count_);
        spins_.clear();
        synchronised_ = reported_stall_ = false;
        runnable_.clear();
        for (unsigned first = 0; first < count_; first += warp_lanes)
            warps_[first / warp_lanes] = {first_lanes(count_ - first), 0, 0};
    }

    // The threads from `begin` up to `end` have exited, and nothing waits for them any more.
    void retire(unsigned begin, unsigned end) {
        progressed = true;
        if (begin == end) return;
        for (unsigned number = begin / warp_lanes; number * warp_lanes < end; ++number) {
            const unsigned first = number * warp_lanes;
            Warp& warp = warps_[number];
            warp.live &= ~first_lanes(end - first) | first_lanes(begin > first ? begin - first : 0);
            for (unsigned rest = warp.exchanging; rest; rest &= (rest - 1) & warp.exchanging)
                settle_exchange(number, threads_[first + lowest(rest)].mask);
        }
        live_ -= end - begin;
        settle_barrier();
    }

    void settle_barrier() {
        if (vigil_.arrivals() != live_) return;
        leave_if_failed();
        if (live_ != count_ && live_ != 0) warn_of_absentees();
        for (unsigned i = 0; i < live_; ++i) runnable_.push_back(vigil_.arrived(i));
        last_ayes_ = ayes_;
        ayes_ = 0;
        vigil_.release();
        synchronised_ = true;
    }

    // Completes the exchange over `mask` if all its live lanes are in it.
    void settle_exchange(unsigned number, unsigned mask) {
        Warp& warp = warps_[number];
        const unsigned group = mask & warp.live;
        if (group & ~warp.exchanging) return;
        Thread* const lanes = threads_ + number * warp_lanes;
        unsigned ballot = 0;
        for (unsigned rest = group; rest; rest &= rest - 1) {
            const Thread& lane = lanes[lowest(rest)];
            if ((lane.mask & warp.live) != group) return;
            ballot |= unsigned(lane.offered != 0) << lowest(rest);
        }
        for (unsigned rest = group; rest; rest &= rest - 1) {
            Thread& lane = lanes[lowest(rest)];
            const Thread& source = group >> lane.source & 1 ? lanes[lane.source] : lane;
            lane.received = {source.offered, ballot, group};
            runnable_.push_back(number * warp_lanes + lowest(rest));
        }
        warp.exchanging &= ~group;
        synchronised_ = true;
    }

    // There have been as many polls as there are threads that can run.
    void end_round() {
        leave_if_failed();
        if (progressed) {
            backoff_.reset();
        } else if (backoff_.idle(polls_, synchronised_) && !reported_stall_) {
            reported_stall_ = true;
            launch_->stalled(launch_->owner);
        }
        polls_ = 0;
        progressed = synchronised_ = false;
    }

    // Returns when the calling thread's turn comes again.
    void run_next() {
        check_stack();
        if (runnable_.size() == 0) report_deadlock({});
        const unsigned from = fiber_;
        running_ = runnable_.pop();
        fiber_ = running_ == RunQueue::unstarted ? new_fiber() : threads_[running_].fiber;
        if (fiber_ != from) contexts_[from].switch_to(contexts_[fiber_]);
    }

    __attribute__((cold)) void report_parting(unsigned rank, Place place) {
        char reason[sizeof failure_ - 128];
        snprintf(reason, sizeof reason,
                 "reached __syncthreads() at %s:%u, while %u of its block wait in the one at %s:%u",
                 place.file, place.line, vigil_.arrivals(), vigil_.place().file,
                 vigil_.place().line);
        trap(rank, reason);
    }

    // Today's GPUs let this pass, and many programs count on it.
    __attribute__((cold)) void warn_of_absentees() {
        if (!vigil_.place().file || !is_news(vigil_.place())) return;
        fprintf(stderr,
                "symheap: %s:%u: warning: only %u of the %u threads of block (%u, %u, %u) reached "
                "this __syncthreads(); the others had returned\n",
                vigil_.place().file, vigil_.place().line, live_, count_, index.x, index.y, index.z);
    }

    // All the threads that can run, if any can, are in spins such as the one at `spin`.
    [[noreturn]] void report_deadlock(Place spin) {
        const unsigned spinning = spin.file ? runnable_.size() + 1 : 0;
        const unsigned exchanging = live_ - vigil_.arrivals() - spinning;
        char where[sizeof failure_ / 3] = "", spins[sizeof failure_ / 3] = "", lanes[128] = "";
        if (vigil_.arrivals() != 0 && vigil_.place().file)
            snprintf(where, sizeof where, " at %s:%u", vigil_.place().file, vigil_.place().line);
        if (spinning != 0)
            snprintf(spins, sizeof spins, " and %u spin at %s:%u on shared memory that none can write",
                     spinning, spin.file, spin.line);
        if (exchanging != 0)
            snprintf(lanes, sizeof lanes,
                     " and %u in warp operations that the other lanes of their masks will never join",
                     exchanging);
        snprintf(failure_, sizeof failure_,
                 "block (%u, %u, %u) is deadlocked: %u of its threads wait in __syncthreads()%s%s%s",
                 index.x, index.y, index.z, vigil_.arrivals(), where, lanes, spins);
        leave();
    }

    const Launch* launch_;
    unsigned count_, started_, live_;
    unsigned running_, fiber_;
    bool starting_;  // the running fiber is going through threads that have not had to wait
    bool tracking_;  // some thread has had to wait; until then nothing below is kept up
    bool synchronised_, reported_stall_;
    unsigned polls_, ayes_, last_ayes_;
    Vigil& vigil_;
    Spins spins_;
    unsigned fibers_, spare_count_;
    Backoff backoff_;
    Stacks stacks_;
    Context home_;
    char failure_[1024];
    RunQueue runnable_;
    uint16_t spare_[max_threads];
    Warp warps_[max_threads / warp_lanes];
    Thread threads_[max_threads];
    Context contexts_[max_threads];
    alignas(1024) char shared_[max_dynamic_shared];
};

}  // namespace

extern "C" Block* symheap_cpu_executor_new(Vigil* vigil) {
    void* memory = aligned_alloc(alignof(Executor), sizeof(Executor));
    return memory ? new (memory) Executor(*vigil) : nullptr;
}

extern "C" void symheap_cpu_executor_free(Block* executor) {
    static_cast<Executor*>(executor)->~Executor();
    free(executor);
}

extern "C" const char* symheap_cpu_run_blocks(Block* executor, const Launch* launch,
                                              uint64_t first, uint64_t end) {
    return static_cast<Executor*>(executor)->run(*launch, first, end);
}

}  // namespace symheap_cpu
