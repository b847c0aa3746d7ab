// Runs one block at a time on one OS thread.
//
// A fiber runs threads one after another until one of them has to wait, or is preempted. That thread
// keeps the fiber, and a new fiber goes on with the rest. So most kernels need one fiber.

#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

#include <new>

#include <symheap/cpu/abi.h>

#include "backoff.h"
#include "context.h"
#include "dynamic_shared.h"
#include "path.h"
#include "source_locations.h"
#include "run_queue.h"
#include "signals.h"
#include "stacks.h"
#include "time_slice.h"
#include "watchdog.h"
#include "warps.h"

extern "C" __attribute__((visibility("default"))) void __libc_start_main();

namespace symheap_cpu {

// Part of `FailureCause` in cuda-device/src/error.rs.
enum class FailureCause : int { IllegalAddress = 700, Assert = 710 };

// Mirrored by `Launch` in src/executor.rs.
struct Launch {
    RunThreads run;
    const char* arguments;
    Index grid_size, block_size;
    const bool* failed;                  // set when any block of the grid fails
    void (*stalled)(const void* owner);  // the block may be waiting for one that has not begun
    const void* owner;
    uint64_t* grid_arrivals;
    unsigned shared_bytes;
};

namespace {

class Executor final : public Block, Signals {
public:
    explicit Executor(BlockWatchdog& watchdog) : watchdog_(watchdog) {}

    using Signals::stop_ticks;

    // Runs the blocks from `first` up to `end`. Returns why one failed, or null, and sets `cause` if
    // CUDA has a code for that.
    const char* run(const Launch& launch, uint64_t first, uint64_t end, FailureCause* cause) {
        if (first >= end) return nullptr;
        if (!shared_.resize(launch.shared_bytes)) return "there is no memory for a block to share";
        launch_ = &launch;
        cause_ = cause;
        size = launch.block_size;
        grid_size = launch.grid_size;
        dynamic_shared = shared_.start();
        grid_arrivals = launch.grid_arrivals;
        code = nullptr;
        count_ = size.x * size.y * size.z;
        failure_[0] = 0;
        const uint64_t row = first / grid_size.x;
        index = {unsigned(first % grid_size.x), unsigned(row % grid_size.y), unsigned(row / grid_size.y)};
        blocks_left_ = end - first;
        set_busy(true);
        running = true;
        for (bool more = true; more; more = !failure_[0] && next_block()) {
            started_ = fibers_ = spare_count_ = 0;
            tracking_ = false;
            if (!new_fiber() || !stacks_.guard(fiber_)) describe_failure(no_stack);
            else home_.switch_to(contexts_[fiber_]);
        }
        running = false;
        watchdog_.end();
        if (shared_.was_overrun()) {
            shared_.repair();
            if (!failure_[0]) describe_shared_overrun();
        }
        return failure_[0] ? failure_ : nullptr;
    }

    void admit(const Code& kernel) override {
        const Busy busy(*this);
        code_begin_ = reinterpret_cast<uintptr_t>(kernel.begin);
        code_end_ = reinterpret_cast<uintptr_t>(kernel.end);
        // A static program ends with the C library, which has locks, and which begins with its start-up.
        const auto c_library = reinterpret_cast<uintptr_t>(&__libc_start_main);
        if (is_kernel_code(c_library) && getauxval(AT_BASE) == 0) code_end_ = c_library;
        if (!start_ticks()) fail("there is no timer for a block's threads to take turns by");
        // Relaxed: every executor stores the same address, and before its own threads need it.
        if (kernel.step) __atomic_store_n(kernel.step, &step, __ATOMIC_RELAXED);
        code = &kernel;
    }

    unsigned barrier(bool vote, SourceLocation location) override {
        const Busy busy(*this);
        enter();
        paths_[fiber_].steps = 0;
        if (watchdog_.arrivals() == 0) watchdog_.open(location);
        else if (!is_same_barrier(location, watchdog_.location())) report_divergent_barriers(location);
        watchdog_.arrive(running_);
        true_votes_ += vote;
        warp().enter_barrier(lane());
        settle_barrier();
        run_next();
        // The next barrier cannot complete before every live thread has read this.
        return last_true_votes_;
    }

    WarpExchange exchange(unsigned mask, uint64_t value, unsigned source) override {
        const Busy busy(*this);
        enter();
        paths_[fiber_].steps = 0;
        if (!(mask & Warp::bit(lane()))) trap("gave a warp operation a mask without its lane");
        synchronised_ |= warp().exchange(lane(), mask, value, source);
        run_next();
        return warp().received(lane());
    }

    void begin_path(const void* frame) override {
        const Busy busy(*this);
        paths_[fiber_].begin(static_cast<const Path::FrameRecord*>(frame));
    }

    unsigned converge(const void* frame, SourceLocation location) override {
        const Busy busy(*this);
        enter();
        if (!paths_[fiber_].stop_at(static_cast<const Path::FrameRecord*>(frame))) {
            warn_of_unknown_path(location);
            return Warp::bit(lane());
        }
        warp().converge(lane(), paths_[fiber_]);
        synchronised_ = true;
        run_next();
        return warp().received(lane()).lanes;
    }

    void poll(bool meant) override {
        const Busy busy(*this);
        enter();
        if (meant) watchdog_.note_progress();
        paths_[fiber_].steps += steps_in_a_poll;
        give_way(1);
    }

    void preempt() override {
        enter();
        progressed |= !slices_[running_].note_preemption(interrupted_state_);
        is_slicing_ = true;
        give_way(Backoff::polls_in_a_slice);
    }

    [[noreturn]] void trap(const char* reason) override {
        set_busy(true);
        const unsigned thread = starting_ ? rank : running_;
        fail("thread (%u, %u, %u) of block (%u, %u, %u) %s", thread % size.x, thread / size.x % size.y,
             thread / size.x / size.y, index.x, index.y, index.z, reason);
    }

    [[noreturn]] void fail_assertion(const char* reason) override {
        set_busy(true);
        *cause_ = FailureCause::Assert;
        trap(reason);
    }

private:
    static constexpr char no_stack[] = "there is no memory for the threads' stacks";
    static constexpr unsigned steps_in_a_poll = 1024;
    static constexpr long longest_prompt_ns = 2000000;

    // Spans a call from a kernel, in which its thread is not preempted. A static library's code lies
    // among the kernel's, so an instruction's address does not tell.
    struct Busy {
        explicit Busy(Executor& executor) : executor(executor) { executor.set_busy(true); }
        ~Busy() { executor.set_busy(false); }
        Executor& executor;
    };

    void set_busy(bool is_busy) {
        // The fences pair with the signal handlers, on this same thread.
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        is_busy_ = is_busy;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    }

    Warp& warp() { return warps_[running_ / warp_lanes]; }
    unsigned lane() const { return running_ % warp_lanes; }
    bool is_kernel_code(uintptr_t address) const { return code_begin_ <= address && address < code_end_; }
    uint64_t turn() const { return switches_ * max_threads + rank; }

    // A thread that has the same turn at two ticks is preempted, unless it is in a library, whose
    // locks it may hold. Prompt ticks follow either case, and die away unless they preempt.
    void on_tick(const Interrupted& at, bool is_steady) override {
        if (!running) return stop_ticks();
        const bool is_same_turn = ticked_turn_ == turn();
        ticked_turn_ = turn();
        if (is_same_turn && code && !is_busy_ && is_kernel_code(at.instruction)) {
            const Busy busy(*this);
            interrupted_state_ = at.registers;
            unblock();
            code->preempt(this);
        } else if (is_same_turn && is_steady && code && !code->step) {
            tick_in(prompt_ns_ = TimeSlice::shortest_ns);
        } else if (prompt_ns_ < longest_prompt_ns) {
            tick_in(prompt_ns_ += is_same_turn ? prompt_ns_ / 16 : prompt_ns_);
        }
    }

    void on_fault(const Interrupted& at, uintptr_t address) override {
        if (!running) return;
        unblock();  // a tick's handler may have been what overflowed
        if (shared_.is_near(address)) set_busy(true), describe_shared_overrun(), leave();
        if (!stacks_.is_exhausted_at(fiber_, address) && !stacks_.is_exhausted_at(fiber_, at.stack)) return;
        if (is_busy_ || is_kernel_code(at.instruction)) trap("overflowed its stack of 1 MiB");
        // The library may hold a lock, so the process cannot go on.
        dprintf(STDERR_FILENO, "symheap: a kernel's thread overflowed its stack of 1 MiB in a library call\n");
    }

    // Code that is compiled to be followed calls this in each basic block, on any thread.
    __attribute__((noinline)) static void step() {
        auto* const self = static_cast<Executor*>(current);
        if (!self || !self->running || self->is_busy_ || !self->paths_[self->fiber_].is_known()) return;
        const auto* const frame = static_cast<const Path::FrameRecord*>(__builtin_frame_address(0));
        const Busy busy(*self);
        Path& path = self->paths_[self->fiber_];
        path.step(frame->caller, frame->return_address);
        // Such code spends most of its time here, where no tick would preempt it.
        if (path.steps % 4096 != 0) return;
        // Its variables are on the stack. Valgrind would object to a look at those that are not set.
        const auto* const first = reinterpret_cast<const uint64_t*>(frame + 1);
        const auto* const end = reinterpret_cast<const uint64_t*>(self->stacks_.top(self->fiber_));
        self->interrupted_state_ = end - first > 2048 || RUNNING_ON_VALGRIND ? path.steps : hash_words(first, end);
        self->code->preempt(self);
    }

    static void fiber_main(void* self) { static_cast<Executor*>(self)->run_threads(); }

    [[noreturn]] void run_threads() {
        for (;;) {
            starting_ = true;
            rank = started_, limit = count_;
            ++switches_;
            paths_[fiber_].forget();
            set_busy(false);
            launch_->run(this, launch_->arguments, started_);
            set_busy(true);
            if (!tracking_) {
                if (next_block()) continue;
                leave();
            }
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

    bool next_block() {
        if (blocks_left_ <= 1) return false;
        --blocks_left_;
        if (++index.x < grid_size.x) return true;
        index.x = 0;
        if (++index.y == grid_size.y) index.y = 0, ++index.z;
        return true;
    }

    // Ends the block, abandoning whatever is on its fibers.
    [[noreturn]] void leave() {
        contexts_[fiber_].switch_to(home_);
        __builtin_unreachable();
    }

    template <class... Values>
    void describe_failure(const char* format, Values... values) {
        if constexpr (sizeof...(values) == 0) snprintf(failure_, sizeof failure_, "%s", format);
        else snprintf(failure_, sizeof failure_, format, values...);
    }

    template <class... Values>
    [[noreturn]] __attribute__((cold)) void fail(const char* format, Values... values) {
        describe_failure(format, values...);
        leave();
    }

    void describe_shared_overrun() {
        *cause_ = FailureCause::IllegalAddress;
        describe_failure("a thread used an illegal address, outside the launch's %zu bytes of dynamic shared memory",
                         shared_.size());
    }

    // What this block waits for may never come once another has failed.
    void leave_if_failed() {
        // Relaxed: the flag guards no data.
        if (__atomic_load_n(launch_->failed, __ATOMIC_RELAXED)) leave();
    }

    // Makes a fiber that will start threads the next to run.
    bool new_fiber() {
        const unsigned fiber = spare_count_ ? spare_[--spare_count_] : fibers_++;
        if (!stacks_.claim(fiber)) return false;
        contexts_[fiber_ = fiber].prepare(stacks_.top(fiber), fiber_main, this);
        return true;
    }

    // Begins each call from a thread. At its first, the threads before it have run to their end.
    void enter() {
        if (!starting_) return;
        starting_ = false;
        running_ = rank;
        limit = running_ + 1;
        if (!tracking_) begin_tracking();
        retire(started_, running_);
        started_ = running_ + 1;
        fiber_of_[running_] = fiber_;
        slices_[running_].reset();
        if (started_ == count_) return;
        // A warp begins as a whole, so that its lanes find each other together.
        if (started_ % warp_lanes) runnable_.push_front(RunQueue::unstarted);
        else runnable_.push_back(RunQueue::unstarted);
    }

    void begin_tracking() {
        tracking_ = true;
        live_ = count_;
        true_votes_ = polls_ = turns_ = 0;
        watchdog_.begin(index, count_);
        synchronised_ = reported_stall_ = false;
        runnable_.clear();
        for (unsigned first = 0; first < count_; first += warp_lanes)
            warps_[first / warp_lanes].begin(runnable_, first, count_ - first);
    }

    // The threads from `begin` up to `end` have exited, and nothing waits for them any more.
    void retire(unsigned begin, unsigned end) {
        progressed = true;
        if (begin == end) return;
        for (unsigned first = begin / warp_lanes * warp_lanes; first < end; first += warp_lanes)
            warps_[first / warp_lanes].retire(begin > first ? begin - first : 0,
                                              end - first < warp_lanes ? end - first : warp_lanes);
        live_ -= end - begin;
        settle_barrier();
    }

    void settle_barrier() {
        if (watchdog_.arrivals() != live_) return;
        leave_if_failed();
        if (live_ != count_ && live_ != 0) warn_of_exited_threads(watchdog_.location(), live_, count_, index);
        for (unsigned i = 0; i < live_; ++i) runnable_.push_back(watchdog_.arrived(i));
        for (unsigned first = 0; first < count_; first += warp_lanes) warps_[first / warp_lanes].leave_barrier();
        last_true_votes_ = true_votes_;
        true_votes_ = 0;
        watchdog_.release();
        watchdog_.spin(false);
        synchronised_ = true;
    }

    void give_way(unsigned polls) {
        warp().note_poll(lane(), paths_[fiber_]);
        polls_ += polls;
        if (++turns_ > runnable_.size()) end_round();
        runnable_.push_back(running_);
        run_next();
    }

    // Threads have given way as often as there are threads that can run.
    void end_round() {
        leave_if_failed();
        watchdog_.spin(!progressed && !synchronised_);
        if (progressed) {
            backoff_.reset();
        } else if (backoff_.idle(polls_, synchronised_) && !reported_stall_) {
            reported_stall_ = true;
            launch_->stalled(launch_->owner);
        }
        polls_ = turns_ = 0;
        progressed = synchronised_ = false;
    }

    // Returns when the calling thread's turn comes again.
    void run_next() {
        if (runnable_.size() == 0) report_deadlock();
        const unsigned from = fiber_;
        running_ = runnable_.pop();
        const bool is_new = running_ == RunQueue::unstarted;
        if (!is_new) fiber_ = fiber_of_[running_], rank = running_, limit = running_ + 1;
        if ((is_new && !new_fiber()) || !stacks_.guard(fiber_)) fail(no_stack);
        ++switches_;
        if (is_slicing_) begin_slice(is_new);
        if (fiber_ != from) contexts_[from].switch_to(contexts_[fiber_]);
    }

    // Where one thread had to be preempted, the next is likely to need it too.
    void begin_slice(bool is_new) {
        is_slicing_ = false;
        if (code->step) return;
        ticked_turn_ = is_new ? (switches_ + 1) * max_threads + started_ : turn();
        tick_in(prompt_ns_ = is_new ? TimeSlice::first_ns : slices_[running_].nanoseconds());
    }

    [[noreturn]] __attribute__((cold)) void report_divergent_barriers(SourceLocation location) {
        char reason[sizeof failure_ - 128];
        snprintf(reason, sizeof reason,
                 "reached __syncthreads() at %s:%u, while %u of its block wait in the one at %s:%u",
                 location.file, location.line, watchdog_.arrivals(), watchdog_.location().file,
                 watchdog_.location().line);
        trap(reason);
    }

    [[noreturn]] __attribute__((cold)) void report_deadlock() {
        char where[sizeof failure_ / 2] = "";
        if (watchdog_.arrivals() != 0 && watchdog_.location().file)
            snprintf(where, sizeof where, " at %s:%u", watchdog_.location().file, watchdog_.location().line);
        fail("block (%u, %u, %u) is deadlocked: %u of its threads wait in __syncthreads()%s and %u in "
             "warp operations that the other lanes of their masks will never join",
             index.x, index.y, index.z, watchdog_.arrivals(), where, live_ - watchdog_.arrivals());
    }

    const Launch* launch_;
    uint64_t blocks_left_;
    unsigned count_, started_, live_;
    unsigned running_, fiber_;
    bool starting_;  // the running fiber is going through threads that have not had to wait
    bool tracking_;  // some thread has had to wait; until then the warps and the queue are not kept up
    bool synchronised_, reported_stall_;
    unsigned turns_, polls_, true_votes_, last_true_votes_;
    unsigned fibers_, spare_count_;

    volatile bool is_busy_ = true;
    bool is_slicing_ = false;
    uintptr_t code_begin_ = 0, code_end_ = 0;
    uint64_t switches_ = 0, ticked_turn_ = 0;
    long prompt_ns_ = longest_prompt_ns;
    uint32_t interrupted_state_;  // a hash

    BlockWatchdog& watchdog_;
    Backoff backoff_;
    DynamicSharedMemory shared_;
    Context home_;
    char failure_[1024];
    FailureCause* cause_;
    RunQueue runnable_;
    Warp warps_[max_threads / warp_lanes];
    // By rank.
    uint16_t fiber_of_[max_threads];
    TimeSlice slices_[max_threads];
    // By fiber.
    uint16_t spare_[max_threads];
    Context contexts_[max_threads];
    Path paths_[max_threads];
    Stacks stacks_;
};

}  // namespace

extern "C" Block* symheap_cpu_executor_new(BlockWatchdog* watchdog) {
    void* memory = aligned_alloc(alignof(Executor), sizeof(Executor));
    return memory ? new (memory) Executor(*watchdog) : nullptr;
}

extern "C" void symheap_cpu_executor_free(Block* executor) {
    static_cast<Executor*>(executor)->stop_ticks();
    static_cast<Executor*>(executor)->~Executor();
    free(executor);
}

extern "C" void symheap_cpu_executor_rest(Block* executor) {
    static_cast<Executor*>(executor)->stop_ticks();
}

extern "C" const char* symheap_cpu_run_blocks(Block* executor, const Launch* launch,
                                              uint64_t first, uint64_t end, FailureCause* cause) {
    return static_cast<Executor*>(executor)->run(*launch, first, end, cause);
}

}  // namespace symheap_cpu
