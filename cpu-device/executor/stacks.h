// The stacks of one OS thread's fibers, each above a guard that faults.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

#include <symheap/cpu/abi.h>

// Valgrind takes a switch between stacks that it has not been told of for a huge frame.
#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_STACK_REGISTER(low, high) 0
#define VALGRIND_STACK_DEREGISTER(name)
#endif

// Tests set these, to stand for a kernel before Linux 6.13 and for a process with many fibers.
#ifndef SYMHEAP_CPU_MARKED_GUARDS
#define SYMHEAP_CPU_MARKED_GUARDS 1
#endif
#ifndef SYMHEAP_CPU_PROTECTED_GUARDS
#define SYMHEAP_CPU_PROTECTED_GUARDS 16384
#endif

namespace symheap_cpu {

// Kernels are compiled to touch each page of a large frame, so none steps over a guard.
class Stacks {
public:
    // Twice CUDA's limit, since a host compiler's frames are larger, and signals need room too.
    static constexpr size_t size = 1 << 20;

    Stacks() = default;
    Stacks(const Stacks&) = delete;
    ~Stacks() {
        for (unsigned index = 0; index < count_; ++index) {
            VALGRIND_STACK_DEREGISTER(stacks_[index].valgrind_name);
            munmap(stacks_[index].guard, guard_size + size);
            if (stacks_[index].kind == Guard::Protected) count_protected(-1);
        }
    }

    // Returns whether there is memory for the stack. Stacks are first claimed in order.
    bool claim(unsigned index) { return index < count_ || map(stacks_[index]); }

    // Stacks are of slightly different sizes, so that their tops spread over the cache's sets.
    char* top(unsigned index) const { return stacks_[index].guard + guard_size + size - index % 64 * 3 * 64; }

    // Precedes each switch to the stack. Returns whether its guard is in place.
    bool guard(unsigned index) {
        Stack& stack = stacks_[index];
        if (stack.kind != Guard::Roving || roving_ == stack.guard) return true;
        if (roving_) mprotect(roving_, guard_size, PROT_READ | PROT_WRITE);
        roving_ = stack.guard;
        return mprotect(roving_, guard_size, PROT_NONE) == 0;
    }

    // Whether the address is in the stack's guard, or too near it for a signal's frame to fit.
    bool is_exhausted_at(unsigned index, uintptr_t address) const {
        return address - reinterpret_cast<uintptr_t>(stacks_[index].guard) < 2 * guard_size;
    }

private:
    static constexpr size_t guard_size = 64 << 10;
    static constexpr int guard_install = 102;  // MADV_GUARD_INSTALL, which older headers lack

    // Linux 6.13 marks guards in the page table. Before it, each takes two of the 65,530 mappings
    // that a process may have, so past a budget only the stack in use has one.
    enum class Guard { Marked, Protected, Roving };

    struct Stack {
        char* guard;
        Guard kind;
        unsigned valgrind_name;
    };

    static int count_protected(int change) {
        static int count;
        // Relaxed: the count guards no data.
        return __atomic_add_fetch(&count, change, __ATOMIC_RELAXED);
    }

    bool map(Stack& stack) {
        void* mapping = mmap(nullptr, guard_size + size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (mapping == MAP_FAILED) return false;
        ++count_;
        stack.guard = static_cast<char*>(mapping);
        stack.valgrind_name =
            VALGRIND_STACK_REGISTER(stack.guard + guard_size, stack.guard + guard_size + size);
        // A huge page would commit whole stacks at the first touch.
        madvise(mapping, guard_size + size, MADV_NOHUGEPAGE);
        if (SYMHEAP_CPU_MARKED_GUARDS && madvise(mapping, guard_size, guard_install) == 0) {
            stack.kind = Guard::Marked;
        } else if (count_protected(1) <= SYMHEAP_CPU_PROTECTED_GUARDS &&
                   mprotect(mapping, guard_size, PROT_NONE) == 0) {
            stack.kind = Guard::Protected;
        } else {
            count_protected(-1);
            stack.kind = Guard::Roving;
        }
        return true;
    }

    unsigned count_ = 0;
    char* roving_ = nullptr;
    Stack stacks_[max_threads];
};

}  // namespace symheap_cpu
