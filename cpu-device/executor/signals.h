// The signals by which an executor takes its OS thread back from a kernel: timers' ticks, and faults.
#pragma once

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include <symheap/cpu/abi.h>

namespace symheap_cpu {

template <class Word>
uint32_t hash_words(const Word* first, const Word* end) {
    uint64_t hash = 0;
    for (; first != end; ++first) hash = (hash ^ hash >> 32 ^ *first) * 0x9e3779b97f4a7c15;
    return uint32_t(hash >> 32);
}

// What a signal interrupted.
struct Interrupted {
    uintptr_t instruction, stack;
    uint32_t registers;  // a hash of the integer ones

    explicit Interrupted(const void* context) {
        const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
        instruction = machine.gregs[REG_RIP], stack = machine.gregs[REG_RSP];
        const auto *first = machine.gregs + REG_R8, *end = machine.gregs + REG_RIP;
#elif defined(__aarch64__)
        instruction = machine.pc, stack = machine.sp;
        const auto *first = machine.regs, *end = machine.regs + 31;
#else
#error "the CPU device runs on x86-64 and AArch64"
#endif
        registers = hash_words(first, end);
    }
};

// One OS thread's share of the two signals. Handlers run on that thread, and may switch fibers.
// Signals that are not meant for it go to the program's handler.
class Signals {
public:
    Signals(const Signals&) = delete;

protected:
    Signals() = default;
    ~Signals() {
        if (current != this) return;
        for (unsigned i = 0; i < timer_count_; ++i) timer_delete(timers_[i]);
        if (fault_stack_.ss_sp) sigaltstack(&former_stack_, nullptr);
        free(fault_stack_.ss_sp);
        current = nullptr;
    }

    // These are not pure, since that would need the C++ runtime.
    virtual void on_tick(const Interrupted&, bool /* is_steady */) {}
    // Returns only if the fault is not one that fails a kernel.
    virtual void on_fault(const Interrupted&, uintptr_t /* address */) {}

    // Makes the thread tick whenever it has used a little processor time.
    bool start_ticks() {
        // The program may have put its own handler in place since the last launch.
        install(tick_signal, handle_tick, 0, former_tick_);
        if (is_ticking_) return true;
        if (!prepare_thread()) return false;
        is_ticking_ = true;
        set(timers_[Steady], steady_period_ns, steady_period_ns);
        return true;
    }

    void stop_ticks() {
        if (!is_ticking_) return;
        is_ticking_ = false;
        set(timers_[Steady], 0, 0);
        set(timers_[Prompt], 0, 0);
    }

    // Asks for one more tick. The steady ones come only as often as the OS counts processor time.
    void tick_in(long delay_ns) {
        asked_at_ = nanoseconds();
        set(timers_[Prompt], delay_ns, 0);
    }

    // A tick's handler calls this before it switches fibers. Until then no second tick can come,
    // which would take the handler for what was interrupted.
    static void unblock() {
        sigset_t both;
        sigemptyset(&both), sigaddset(&both, tick_signal), sigaddset(&both, SIGSEGV);
        pthread_sigmask(SIG_UNBLOCK, &both, nullptr);
    }

    static inline thread_local Signals* current;

private:
    using Handler = void (*)(int, siginfo_t*, void*);
    enum Timer { Steady, Prompt };

    // Debuggers pass it on in silence, and it does nothing by default.
    static constexpr int tick_signal = SIGURG;
    static constexpr long steady_period_ns = 2000000;
    // A tick as late as this was held up by a debugger, whose next step should not lose the thread.
    static constexpr uint64_t stale_ns = 50000000;
    static constexpr size_t fault_stack_size = 256 << 10;

    bool prepare_thread() {
        current = this;
        for (; timer_count_ < 2; ++timer_count_) {
            sigevent event{};
            event.sigev_notify = SIGEV_THREAD_ID;
            event.sigev_signo = tick_signal;
            event.sigev_value.sival_ptr = timers_ + timer_count_;
            event._sigev_un._tid = syscall(SYS_gettid);
            const clockid_t clock = timer_count_ == Steady ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
            if (timer_create(clock, &event, timers_ + timer_count_) != 0) return false;
        }
        if (fault_stack_.ss_sp) return true;
        fault_stack_ = {malloc(fault_stack_size), 0, fault_stack_size};
        if (!fault_stack_.ss_sp) return false;
        sigaltstack(&fault_stack_, &former_stack_);
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, [] { install(SIGSEGV, handle_fault, SA_ONSTACK | SA_NODEFER, former_fault_); });
        unblock();
        return true;
    }

    static void set(timer_t timer, long first_ns, long period_ns) {
        const itimerspec times{{0, period_ns}, {0, first_ns}};
        timer_settime(timer, 0, &times, nullptr);
    }

    static void install(int signal, Handler handler, int flags, Handler& former) {
        struct sigaction action {}, old;
        sigaction(signal, nullptr, &old);
        if (old.sa_sigaction == handler) return;
        // Relaxed: the address guards no data.
        __atomic_store_n(&former, old.sa_sigaction, __ATOMIC_RELAXED);
        action.sa_sigaction = handler;
        action.sa_flags = SA_SIGINFO | SA_RESTART | flags;
        sigaction(signal, &action, nullptr);
    }

    // Returns whether the program had a handler. One that takes a single argument ignores the rest.
    static bool pass_on(const Handler& former, int signal, siginfo_t* info, void* context) {
        const Handler handler = __atomic_load_n(&former, __ATOMIC_RELAXED);
        if (reinterpret_cast<uintptr_t>(handler) <= reinterpret_cast<uintptr_t>(SIG_IGN)) return false;
        handler(signal, info, context);
        return true;
    }

    static void handle_tick(int signal, siginfo_t* info, void* context) {
        Signals* const self = info->si_code == SI_TIMER ? current : nullptr;
        const void* const timer = info->si_value.sival_ptr;
        if (self && (timer == self->timers_ + Steady || timer == self->timers_ + Prompt)) {
            const int error = errno;
            const bool is_steady = timer == self->timers_ + Steady;
            if (is_steady || nanoseconds() - self->asked_at_ < stale_ns) self->on_tick(Interrupted(context), is_steady);
            errno = error;
        } else if (info->si_errno != passed_on) {
            // The program's handler may in turn call the one that it replaced, which is this.
            info->si_errno = passed_on;
            pass_on(former_tick_, signal, info, context);
        }
    }

    static void handle_fault(int signal, siginfo_t* info, void* context) {
        const bool was_sent = info->si_code <= 0;
        if (current && !was_sent)
            current->on_fault(Interrupted(context), reinterpret_cast<uintptr_t>(info->si_addr));
        if (pass_on(former_fault_, signal, info, context)) return;
        // The access faults again on return.
        ::signal(signal, SIG_DFL);
        if (was_sent) raise(signal);
    }

    static constexpr int passed_on = -1;
    static inline Handler former_tick_, former_fault_;

    timer_t timers_[2];
    unsigned timer_count_ = 0;
    volatile bool is_ticking_ = false;
    uint64_t asked_at_ = 0;
    stack_t fault_stack_{}, former_stack_{};
};

}  // namespace symheap_cpu
