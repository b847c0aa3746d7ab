// A file in which stream 0 is each thread's own, as with `--default-stream per-thread`.
#include <string.h>

#include <thread>

#include "../program/check.cuh"

// With the legacy stream, the second thread would wait for the gate for ever.
void per_thread() {
    int *digits = managed<int>(), *apart = managed<int>(), word = 0;
    Gate gate;
    gate.hold(0);
    append<<<1, 1>>>(digits, 1);
    std::thread([&] {
        OK(cudaMemset(apart, 0, 4));
        append<<<1, 1>>>(apart, 9);
        OK(cudaMemcpy(&word, apart, 4, cudaMemcpyDeviceToHost));
        OK(cudaStreamSynchronize(0));
    }).join();
    CHECK(word == 9 && *digits == 0 && cudaStreamQuery(cudaStreamPerThread) == cudaErrorNotReady);
    gate.open();
    OK(cudaStreamSynchronize(0));
    CHECK(*digits == 1);
}
