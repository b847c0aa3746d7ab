// Runs one block with no Rust, so that each way of switching stacks can be built and tried.

#include "../../executor/executor.cpp"

#include <symheap/cpu/cuda.h>

// Keeps more values alive across barriers than there are registers that a call preserves.
__global__ void juggle(unsigned long* sum) {
    const volatile unsigned seed = threadIdx.x;
#define EACH(step) step(1) step(2) step(3) step(4) step(5) step(6) step(7) step(8) step(9) step(10)
#define DECLARE(n) unsigned long whole##n = seed * n; double real##n = seed + n;
#define ADVANCE(n) whole##n += seed; real##n += seed;
#define COLLECT(n) *sum += whole##n * real##n;
    EACH(DECLARE)
    for (int round = 0; round < 3; ++round) {
        __syncthreads();
        EACH(ADVANCE)
    }
    EACH(COLLECT)
    // The C library's formatting needs an aligned stack.
    if (threadIdx.x == blockDim.x - 1) printf("%.1f\n", double(*sum));
}

unsigned descend(unsigned depth) {
    volatile unsigned here = depth;
    if (depth != 0) here = descend(depth - 1);
    return here;
}

// The first thread has to be preempted, and then the chosen one overflows its stack.
__global__ void overflow(unsigned long* chosen) {
    static thread_local volatile unsigned long begun;
    if (threadIdx.x == 1) begun = *chosen;
    while (begun != *chosen) {}
    __syncthreads();
    if (threadIdx.x == *chosen) *chosen = descend(1 << 20);
}

SYMHEAP_CPU_KERNEL(juggling, juggle)
SYMHEAP_CPU_KERNEL(overflowing, overflow)

int main() {
    using namespace symheap_cpu;
    unsigned long word = 0, *argument = &word;
    const bool failed = false;
    Launch launch{juggling.run, reinterpret_cast<char*>(&argument), {2, 1, 1}, {100, 1, 1}, &failed,
                  [](const void*) {}, nullptr, nullptr, 0};
    FailureCause cause;
    static BlockWatchdog watchdog;
    Block* executor = symheap_cpu_executor_new(&watchdog);
    if (symheap_cpu_run_blocks(executor, &launch, 0, 2, &cause)) return 1;
    launch.run = overflowing.run;
    for (word = 10; word < 100; word += 80) puts(symheap_cpu_run_blocks(executor, &launch, 0, 1, &cause));
    symheap_cpu_executor_free(executor);
}
