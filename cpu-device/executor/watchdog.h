// The barrier or spin in which a block's threads wait, as the watchdog's thread sees it.
#pragma once

#include <stdint.h>

#include <symheap/cpu/abi.h>

namespace symheap_cpu {

// Mirrored by `BlockWatchdog` in src/watchdog.rs. Only the block's OS thread writes it. Relaxed: the
// watchdog uses only what has stood still for seconds.
class BlockWatchdog {
public:
    void begin(Index block, unsigned threads) {
        set(block_.x, block.x), set(block_.y, block.y), set(block_.z, block.z);
        set(threads_, threads);
    }

    void open(SourceLocation location) {
        set(location_.file, location.file), set(location_.line, location.line);
        note_progress();
    }

    // Restarts the time that the watchdog holds against the block.
    void note_progress() { set(events_, events_ + 1); }

    // Whether all the threads that can run have just had a turn in which they only polled.
    void spin(bool is_spinning) {
        set(is_spinning_, unsigned(is_spinning));
        if (!is_spinning && arrivals_ == 0) note_progress();
    }

    void arrive(unsigned rank) {
        set(arrived_[arrivals_], uint16_t(rank));
        set(arrivals_, arrivals_ + 1);
    }

    void release() { set(arrivals_, 0u); }

    // The kernel's code, which holds the file's name, may be unloaded after this.
    void end() { release(), spin(false), open({}); }

    SourceLocation location() const { return location_; }
    unsigned arrivals() const { return arrivals_; }
    unsigned arrived(unsigned order) const { return arrived_[order]; }

private:
    template <class T>
    static void set(T& field, T value) {
        __atomic_store_n(&field, value, __ATOMIC_RELAXED);
    }

    SourceLocation location_;  // of the first thread to arrive
    Index block_;
    unsigned threads_, events_, arrivals_, is_spinning_;
    uint16_t arrived_[max_threads];
};

}  // namespace symheap_cpu
