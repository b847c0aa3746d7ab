// Where a thread is in its kernel: the calls that it is in, and which turn of each loop.
#pragma once

#include <stdint.h>
#include <stdlib.h>

namespace symheap_cpu {

// A file that calls __activemask() is compiled without optimisation, so that its code lies in the
// source's order and no call is merged or copied, and with a call to `step` in each basic block.
// Lanes at the same place are then those that a warp, reconverging after each branch, has together.
class Path {
public:
    // What a frame pointer points to.
    struct FrameRecord {
        const FrameRecord* caller;
        uintptr_t return_address;
    };

    Path() = default;
    Path(const Path&) = delete;
    ~Path() { free(calls_.items), free(loops_.items); }

    void forget() { is_known_ = false, steps = 0; }
    bool is_known() const { return is_known_; }

    // A thread begins, in the function whose frame is `root`.
    void begin(const FrameRecord* root) {
        calls_.count = loops_.count = 0;
        steps = 0;
        is_known_ = calls_.push({root, root->return_address, 0, 0});
    }

    // The function whose frame is `frame` enters the basic block at `block`.
    void step(const FrameRecord* frame, uintptr_t block) {
        ++steps;
        return_to(frame);
        if (calls_.last().frame != frame)
            is_known_ &= calls_.push({frame, frame->return_address, 0, loops_.count});
        Call& call = calls_.last();
        if (block <= call.block) turn(call.first_loop, block, call.block);
        call.block = block;
    }

    // Ends the path at `frame`. Returns whether every function on it was compiled to be followed.
    bool stop_at(const FrameRecord* frame) {
        if (!is_known_) return false;
        return_to(frame);
        for (unsigned i = 1; i < calls_.count; ++i)
            if (calls_.items[i].frame->caller != calls_.items[i - 1].frame) return false;
        return calls_.last().frame == frame;
    }

    // Negative if this path stops before `other` does, and zero if they stop at the same place.
    int compare(const Path& other) const {
        for (unsigned depth = 0; depth < calls_.count && depth < other.calls_.count; ++depth) {
            if (const int turns = compare_turns(other, depth)) return turns;
            if (const int blocks = order(calls_.items[depth].block, other.calls_.items[depth].block))
                return blocks;
            if (const int sites = order(call_site(depth), other.call_site(depth))) return sites;
        }
        return 0;
    }

    uint64_t steps;  // basic blocks since the thread last met others

private:
    struct Call {
        const FrameRecord* frame;
        uintptr_t return_address, block;
        unsigned first_loop;
    };

    // What is known of a loop from the jumps back to `head`, the furthest of which was from `latch`.
    struct Loop {
        uintptr_t head, latch;
        uint64_t turns;
    };

    // The library links no C++ runtime.
    template <class T>
    struct Stack {
        T* items = nullptr;
        unsigned count = 0, capacity = 0;

        T& last() { return items[count - 1]; }
        bool push(const T& item) {
            if (count == capacity) {
                void* larger = realloc(items, (2 * capacity + 8) * sizeof(T));
                if (!larger) return false;
                items = static_cast<T*>(larger), capacity = 2 * capacity + 8;
            }
            items[count++] = item;
            return true;
        }
    };

    static int order(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

    // Drops the calls that have returned. A later call from the same caller has the same frame.
    void return_to(const FrameRecord* frame) {
        for (; calls_.count > 1; --calls_.count) {
            const Call& call = calls_.last();
            if (call.frame > frame) break;
            if (call.frame == frame && call.return_address == frame->return_address) break;
            loops_.count = call.first_loop;
        }
    }

    // Counts a jump back, after which the loops that it spans begin anew.
    void turn(unsigned first_loop, uintptr_t head, uintptr_t latch) {
        Loop turned{head, latch, 1};
        unsigned kept = first_loop;
        for (unsigned i = first_loop; i < loops_.count; ++i) {
            const Loop loop = loops_.items[i];
            if (loop.head == head) turned = {head, loop.latch > latch ? loop.latch : latch, loop.turns + 1};
            else if (loop.head < head || loop.latch > latch) loops_.items[kept++] = loop;
        }
        loops_.count = kept;
        is_known_ &= loops_.push(turned);
    }

    uintptr_t call_site(unsigned depth) const {
        return depth + 1 < calls_.count ? calls_.items[depth + 1].return_address : 0;
    }

    unsigned end_of_loops(unsigned depth) const {
        return depth + 1 < calls_.count ? calls_.items[depth + 1].first_loop : loops_.count;
    }

    Loop loop_at(unsigned depth, uintptr_t head) const {
        for (unsigned i = calls_.items[depth].first_loop; i < end_of_loops(depth); ++i)
            if (loops_.items[i].head == head) return loops_.items[i];
        return {head, head, 0};
    }

    // Compares the turns of the outermost loop that both paths are in, and in different turns of.
    int compare_turns(const Path& other, unsigned depth) const {
        const uintptr_t mine = calls_.items[depth].block, theirs = other.calls_.items[depth].block;
        const Path* const both[] = {this, &other};
        int result = 0;
        uintptr_t furthest = 0;
        for (const Path* path : both) {
            for (unsigned i = path->calls_.items[depth].first_loop; i < path->end_of_loops(depth); ++i) {
                const uintptr_t head = path->loops_.items[i].head;
                const Loop a = loop_at(depth, head), b = other.loop_at(depth, head);
                const uintptr_t latch = a.latch > b.latch ? a.latch : b.latch;
                const bool has_both = head <= mine && mine <= latch && head <= theirs && theirs <= latch;
                if (has_both && a.turns != b.turns && latch > furthest)
                    furthest = latch, result = order(a.turns, b.turns);
            }
        }
        return result;
    }

    bool is_known_ = false;
    Stack<Call> calls_;
    Stack<Loop> loops_;
};

}  // namespace symheap_cpu
