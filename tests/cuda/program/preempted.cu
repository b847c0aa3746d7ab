// Threads are preempted in a program that has its own uses for the signals that do it.
#include <signal.h>
#include <unistd.h>

#include "check.cuh"

static volatile sig_atomic_t urgent_signals;

// The threads are mostly in the allocator while they wait for the last.
__global__ void allocate(volatile int* turn) {
    while (*turn != int(blockDim.x - 1 - threadIdx.x)) {
        void* volatile block = malloc(5000 + threadIdx.x);
        free(block);
    }
    *turn = *turn + 1;
    __syncthreads();
}

static void take_turns() {
    int* turn = managed<int>();
    allocate<<<1, 6>>>(turn);
    // No tick interrupts a host function's sleep.
    OK(cudaLaunchHostFunc(0, [](void*) { CHECK(usleep(5000) == 0); }, nullptr));
    OK(cudaDeviceSynchronize());
    CHECK(*turn == 6);
}

int main(int argc, char**) {
    signal(SIGSEGV, [](int) { _exit(42); });
    take_turns();
    signal(SIGURG, [](int) { urgent_signals = urgent_signals + 1; });
    take_turns();
    raise(SIGURG);
    CHECK(urgent_signals == 1);
    if (argc == 1) return 0;
    allocate<<<1, 1>>>(nullptr);
    cudaDeviceSynchronize();
}
