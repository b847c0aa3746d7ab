// The barrier or spin in which a block's threads wait, as the watchdog's thread sees it.
#pragma once

#include <stdint.h>

#include <symheap/cpu/abi.h>

namespace symheap_cpu {

// Mirrored by `Vigil` in src/vigil.rs. Only the block's OS thread writes it. Relaxed: the
// watchdog uses only what has stood still for seconds.
class Vigil {
public:
    void begin(Index block, unsigned threads) {
        set(block_.x, block.x), set(block_.y, block.y), set(block_.z, block.z);
        set(threads_, threads);
    }

    void open(Place place) {
        set(place_.file, place.file), set(place_.line, place.line);
        excuse();
    }

    // The wait so far is not to be held against the block.
    void excuse() { set(events_, events_ + 1); }

    // Whether all the threads that can run have just had a turn in which they only polled.
    void spin(bool is_spinning) {
        set(is_spinning_, unsigned(is_spinning));
        if (!is_spinning && arrivals_ == 0) excuse();
    }

    void arrive(unsigned rank) {
        set(arrived_[arrivals_], uint16_t(rank));
        set(arrivals_, arrivals_ + 1);
    }

    void release() { set(arrivals_, 0u); }

    // The kernel's code, which holds the file's name, may be unloaded after this.
    void end() { release(), spin(false), open({}); }

    Place place() const { return place_; }
    unsigned arrivals() const { return arrivals_; }
    unsigned arrived(unsigned order) const { return arrived_[order]; }

private:
    template <class T>
    static void set(T& field, T value) {
        __atomic_store_n(&field, value, __ATOMIC_RELAXED);
    }

    Place place_;  // of the first thread to arrive
    Index block_;
    unsigned threads_, events_, arrivals_, is_spinning_;
    uint16_t arrived_[max_threads];
};

}  // namespace symheap_cpu
