// A whole CUDA program, which runs the cases that its arguments name.
#include <shmem.h>
#include <shmemx.h>

#include <atomic>

#include "graphs.cuh"
#include "groups.cuh"
#include "launches.cuh"
#include "loops.cuh"
#include "streams.cuh"

// The kernel fails while another waits for it, and more work is queued.
template <class Kernel>
void failure(Kernel kernel, cudaError_t error) {
    int* digits = managed<int>();
    Gate never, gate;
    never.hold(new_stream(cudaStreamNonBlocking));
    gate.hold(0);
    kernel<<<1, 64>>>(digits, 1);
    append<<<1, 1>>>(digits, 1);
    static std::atomic<int> told{-1};
    OK(cudaLaunchHostFunc(0, [](void* data) { *(int*)data = 2; }, digits));
    OK(cudaStreamAddCallback(0, [](cudaStream_t, cudaError_t status, void*) { told = status; }, nullptr, 0));
    OK(cudaGetLastError());
    gate.open();
    while (told == -1) std::this_thread::yield();
    cudaEvent_t event;
    CHECK(told == error && cudaEventCreate(&event) == error);
    CHECK(cudaDeviceSynchronize() == error && cudaGetLastError() == error && cudaGetLastError() == error);
    CHECK(cudaStreamQuery(0) == error && cudaMemset(digits, 0, 4) == error && *digits == 0);
}

__global__ void asserts(int*, int one) { assert(int(threadIdx.x) != 40 + one); }
__global__ void traps(int*, int) { __trap(); }

__global__ void traps_when_told(volatile int* flag) {
    while (!*flag) __nanosleep(100);
    __trap();
}

// With one multiprocessor, in discrete mode. A fill waits for its turn when a kernel fails, and its call
// returns. The memory is then the program's again, so the fill must not happen when the turn comes.
void late_fill() {
    int *digits = managed<int>(), *marker = managed<int>();
    const cudaStream_t last = new_stream(cudaStreamNonBlocking);
    Gate before_failure, after_failure;
    traps_when_told<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(before_failure.flag);
    after_failure.hold(new_stream(cudaStreamNonBlocking));
    std::thread other([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        OK(cudaMemsetAsync(marker, 1, 4, last));
        before_failure.open();
    });
    CHECK(cudaMemset(digits, 1, 4) == cudaErrorLaunchFailure);
    other.join();
    after_failure.open();
    while (!*(volatile int*)marker) std::this_thread::yield();
    CHECK(*digits == 0);
}

__global__ void parts_ways(int*, int one) {
    if (int(threadIdx.x) < 16 * one) {
        __syncthreads();  // the first barrier
    } else {
        __syncthreads();  // the second barrier
    }
}

__global__ void half_a_warp_waits(int*, int) {
    if (threadIdx.x < 16) __syncthreads();
    else __syncwarp();
}

// Nothing will end this, but only its text shows that.
__global__ void spins_in_vain() {
    __shared__ volatile int flag;
    flag = 0;
    while (flag == 0) {}
}

// Only the host could end this, and only a watchdog can see it.
__global__ void holds_up_a_barrier(volatile int* flag) {
    if (blockIdx.x == 1 && (threadIdx.x == 3 || threadIdx.x >= 60))
        while (!*flag) __nanosleep(1000);
    __syncthreads();  // the barrier that is held up
}

void holds_up() {
    holds_up_a_barrier<<<2, 64, 0, new_stream(cudaStreamNonBlocking)>>>(managed<int>());
    spins_in_vain<<<1, 8, 0, new_stream(cudaStreamNonBlocking)>>>();
    OK(cudaDeviceSynchronize());
}

__global__ void leaves_early() {
    if (threadIdx.x >= 16) return;
    __syncthreads();  // the lonely barrier
}

#ifdef SYMHEAP_CPU_DEVICE
// As much as fifty kernels might have between them, which is more than a thread's usual stack.
__global__ void much_shared_memory(int* out) {
    __shared__ volatile int words[50 * 12 * 1024];
    words[*out] = 1;
    *out = words[0];
}
#endif

// The PE's device heap and the program's own calls are on one device.
void in_a_job() {
    shmem_init();
    int *digits = (int*)shmemx_device_malloc(sizeof(int)), count;
    OK(cudaGetDeviceCount(&count));
    CHECK(count == shmem_n_pes() && type_of(digits) == cudaMemoryTypeDevice);
    OK(cudaMemset(digits, 0, sizeof(int)));
    append<<<1, 1>>>(digits, shmem_my_pe() + 1);
    OK(cudaDeviceSynchronize());
    shmem_barrier_all();
    const int next = (shmem_my_pe() + 1) % count;
    CHECK(shmem_int_g(digits, next) == next + 1);

    // As on a GPU, a call with no stream has finished when it returns.
    const size_t size = 8 << 20;
    char* large = (char*)shmemx_device_malloc(2 * size);
    OK(cudaMemset(large, 7, size));
    OK(cudaStreamQuery(0));
    OK(cudaMemcpy(large + size, large, size, cudaMemcpyDeviceToDevice));
    OK(cudaStreamQuery(0));
    REFUSED(cudaErrorInvalidValue, cudaMemset(large, 0, size_t(1) << 40));

    // Finalize waits for what is queued, before the heap goes.
    for (int i = 0; i < 8; i++) OK(cudaMemsetAsync(large, i, 2 * size));
    shmem_finalize();
    OK(cudaStreamQuery(0));
}

void stale_pointers() {
    int on_the_stack = 1, *freed;
    OK(cudaMalloc(&freed, 1 << 20));
    OK(cudaFree(freed));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy(freed, &on_the_stack, 4, cudaMemcpyHostToDevice));
    REFUSED(cudaErrorInvalidValue, cudaMemset(&on_the_stack, 0, 4));
}

void run(const char* name) {
#define CASE(function) \
    if (!strcmp(name, #function)) return function()
#define FAILURE(kernel, error) \
    if (!strcmp(name, #kernel)) return failure(kernel, error)
    CASE(launches);
    CASE(every_thread_once);
    CASE(whole_rows);
    CASE(spins);
    CASE(variables);
    CASE(memory);
    CASE(forms);
    CASE(edges);
    CASE(default_stream);
    CASE(events);
    CASE(priorities);
    CASE(devices);
    CASE(graphs);
    CASE(bad_captures);
    CASE(groups);
    CASE(numbers);
    CASE(in_a_job);
    CASE(stale_pointers);
    CASE(late_fill);
    FAILURE(asserts, cudaErrorAssert);
    FAILURE(traps, cudaErrorLaunchFailure);
    FAILURE(parts_ways, cudaErrorLaunchFailure);
    FAILURE(half_a_warp_waits, cudaErrorLaunchFailure);
    FAILURE(rotate, cudaErrorLaunchFailure);
    if (!strcmp(name, "leaves_early")) return leaves_early<<<8, 64>>>(), OK(cudaDeviceSynchronize());
    if (!strcmp(name, "holds_up")) return holds_up();
    assert(!"the host knows the case");
}

int main(int argc, char** argv) {
    for (int i = 1; i < argc; i++) run(argv[i]);
}
