// What a block's OS thread does while all its CUDA threads wait.
#pragma once

#include <sched.h>
#include <stdint.h>
#include <time.h>

#include <symheap/cpu/abi.h>

namespace symheap_cpu {

class Backoff {
public:
    // A time slice that was spent in a spin counts as this many polls.
    static constexpr unsigned polls_in_a_slice = 64;

    void reset() { polls_ = idle_since_ = 0; }

    // Follows a round of `polls` polls in which no wait ended. If threads `synchronised` in it,
    // they may be at work, and a nap would hold them up. Returns whether it left the core.
    bool idle(unsigned polls, bool synchronised) {
        if (synchronised) idle_since_ = 0;
        polls_ += polls;
        if (polls_ < burst) {
            pause();
            return false;
        }
        give_way();
        polls_ = 0;
        return true;
    }

private:
    // Polls come in bursts even between naps, since a wait does its chores only every so often.
    static constexpr uint64_t burst = 32;
    // Threads that poll less often than this are computing in between.
    static constexpr uint64_t slowest_poll_ns = 1000;
    static constexpr uint64_t nap_after_ns = 4000000;
    static constexpr uint64_t longest_nap_ns = 1000000;

    void give_way() {
        const uint64_t time = nanoseconds();
        if (idle_since_ == 0 || time - resumed_ > polls_ * slowest_poll_ns) idle_since_ = time;
        const uint64_t waited = time - idle_since_;
        if (waited < nap_after_ns) {
            sched_yield();
        } else {
            // A nap adds little to the wait so far.
            const uint64_t length = waited / 64 < longest_nap_ns ? waited / 64 : longest_nap_ns;
            const timespec nap{0, long(length)};
            nanosleep(&nap, nullptr);
        }
        resumed_ = nanoseconds();
    }

    static void pause() {
#if defined(__x86_64__)
        __builtin_ia32_pause();
#elif defined(__aarch64__)
        asm volatile("isb");
#endif
    }

    uint64_t polls_ = 0, idle_since_ = 0, resumed_ = 0;
};

}  // namespace symheap_cpu
