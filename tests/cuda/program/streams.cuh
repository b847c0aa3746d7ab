// Memory, streams, events and device queries.
#pragma once

#include <thread>

#include "check.cuh"

inline cudaMemoryType type_of(const void* pointer) {
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

inline void memory() {
    char *rows, *pinned, *mapped, pageable[4][8] = {"one", "two", "three", "four"}, back[4][8];
    size_t pitch;
    OK(cudaMallocPitch(&rows, &pitch, 8, 4));
    OK(cudaMallocHost(&pinned, 32));
    OK(cudaHostGetDevicePointer(&mapped, pinned, 0));
    CHECK(type_of(rows + 9) == cudaMemoryTypeDevice && type_of(mapped) == cudaMemoryTypeHost);
    CHECK(type_of(managed<int>()) == cudaMemoryTypeManaged && type_of(back) == cudaMemoryTypeUnregistered);

    // A pageable source is read by the call, and a pinned one when the stream gets there.
    const cudaStream_t stream = new_stream();
    Gate gate;
    gate.hold(stream);
    OK(cudaMemcpy2DAsync(rows, pitch, pageable, 8, 8, 4, cudaMemcpyHostToDevice, stream));
    OK(cudaMemcpyAsync(rows, pinned, 4, cudaMemcpyDefault, stream));
    OK(cudaMemset2DAsync(rows + pitch + 1, pitch, '-', 2, 2, stream));
    strcpy(pageable[3], "late");
    strcpy(pinned, "new");
    gate.open();
    OK(cudaMemcpy2DAsync(back, 8, rows, pitch, 8, 4, cudaMemcpyDeviceToHost, stream));
    CHECK(!strcmp(back[0], "new") && !strcmp(back[1], "t--") && !strcmp(back[2], "t--ee") && !strcmp(back[3], "four"));

    int* lent;
    OK(cudaMallocAsync(&lent, sizeof(int), stream));
    OK(cudaMemsetAsync(lent, 0, sizeof(int), stream));
    append<<<1, 1, 0, stream>>>(lent, 7);
    OK(cudaMemcpyAsync(pinned, lent, sizeof(int), cudaMemcpyDeviceToHost, stream));
    OK(cudaFreeAsync(lent, stream));
    OK(cudaStreamSynchronize(stream));
    CHECK(*(int*)pinned == 7);

    OK(cudaHostRegister(back, sizeof back, cudaHostRegisterDefault));
    CHECK(type_of(back[3]) == cudaMemoryTypeHost);
    REFUSED(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(back[1], 1, 0));
    OK(cudaHostUnregister(back));
    REFUSED(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(back));

    REFUSED(cudaErrorInvalidValue, cudaMemcpy(pinned + 1, rows, 32, cudaMemcpyDeviceToHost));
    REFUSED(cudaErrorInvalidValue, cudaMemset(nullptr, 0, 1));
    REFUSED(cudaErrorInvalidPitchValue, cudaMemcpy2D(back, 4, rows, pitch, 8, 2, cudaMemcpyDeviceToHost));
    REFUSED(cudaErrorInvalidMemcpyDirection, cudaMemcpy(back, rows, 1, cudaMemcpyKind(7)));
    REFUSED(cudaErrorMemoryAllocation, cudaMalloc(&lent, size_t(1) << 60));
    REFUSED(cudaErrorInvalidValue, cudaFree(pinned));
    OK(cudaFreeHost(pinned));
    OK(cudaFree(rows));
    REFUSED(cudaErrorInvalidValue, cudaFree(rows));
    OK(cudaFree(nullptr));
}

__device__ int relayed[2];

// The calls that are forms of others, and the hints.
inline void forms() {
    int *here = managed<int>(2), *there, version, can;
    size_t bytes;
    unsigned flags;
    const cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    OK(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    OK(cudaRuntimeGetVersion(&version));
    OK(cudaStreamGetFlags(stream, &flags));
    OK(cudaGetSymbolSize(&bytes, relayed));
    OK(cudaDeviceCanAccessPeer(&can, 0, 0));
    CHECK(version == CUDART_VERSION && flags == cudaStreamNonBlocking && bytes == 8 && !can);
    REFUSED(cudaErrorInvalidDevice, cudaDeviceEnablePeerAccess(1, 0));
    const cudaMemLocation first = {cudaMemLocationTypeDevice, 0}, absent = {cudaMemLocationTypeDevice, 9};
    OK(cudaMemAdvise(here, 8, cudaMemAdviseSetReadMostly, first));
    REFUSED(cudaErrorInvalidDevice, cudaMemPrefetchAsync(here, 8, absent, 0, stream));
    OK(cudaFuncSetCacheConfig(append, cudaFuncCachePreferShared));

    here[0] = 5;
    OK(cudaMalloc(&there, 4));
    OK(cudaMemcpyToSymbolAsync(relayed, here, 4, 4, cudaMemcpyDefault, stream));
    OK(cudaMemcpyFromSymbolAsync(there, relayed, 4, 4, cudaMemcpyDeviceToDevice, stream));
    OK(cudaMemcpyPeerAsync(here + 1, 0, there, 0, 4, stream));
    OK(cudaStreamSynchronize(stream));
    CHECK(here[1] == 5 && strlen(cudaGetErrorString(cudaErrorNotReady)) > 0);
    CHECK(!strcmp(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady"));
}

// What CUDA's documentation says of empty, null and unusual arguments.
inline void edges() {
    int *memory = managed<int>(), *lent, word = 0;
    REFUSED(cudaErrorInvalidValue, cudaMallocManaged(&memory, 0));
    REFUSED(cudaErrorInvalidValue, cudaMalloc(nullptr, 4));
    OK(cudaMalloc(&memory, 0));
    CHECK(memory == nullptr);
    OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDefault));
    OK(cudaFreeHost(nullptr));
    REFUSED(cudaErrorInvalidMemcpyDirection, cudaMemcpyToSymbol(relayed, &word, 4, 0, cudaMemcpyDeviceToHost));
    REFUSED(cudaErrorInvalidMemcpyDirection, cudaMemcpyFromSymbolAsync(&word, relayed, 4, 0, cudaMemcpyHostToHost));
    REFUSED(cudaErrorInvalidDevice, cudaDeviceEnablePeerAccess(0, 0));

    // An event that has never been recorded has ended, but at no time.
    const cudaEvent_t unused = new_event();
    float milliseconds;
    OK(cudaEventQuery(unused));
    OK(cudaEventSynchronize(unused));
    REFUSED(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, unused, unused));

    // Stream-ordered memory is freed with no wait for the device, and outlives a reset.
    const cudaStream_t stream = new_stream();
    OK(cudaMallocAsync(&memory, 4, stream));
    OK(cudaMallocAsync(&lent, 4, stream));
    OK(cudaStreamSynchronize(stream));
    REFUSED(cudaErrorInvalidValue, cudaMemPrefetchAsync(lent, 4, {cudaMemLocationTypeDevice, 0}, 0, stream));
    Gate gate;
    gate.hold(stream);
    OK(cudaFree(memory));
    gate.open();
    OK(cudaDeviceReset());
    OK(cudaFree(lent));
}

inline void default_stream() {
    int *digits = managed<int>(), *apart = managed<int>();
    const cudaStream_t first = new_stream(), second = new_stream(), loose = new_stream(cudaStreamNonBlocking);
    Gate gate;
    gate.hold(first);
    append<<<1, 1, 0, first>>>(digits, 1);
    OK(cudaStreamDestroy(first));
    append<<<1, 1>>>(digits, 2);
    append<<<1, 1, 0, second>>>(digits, 3);
    append<<<1, 1, 0, cudaStreamLegacy>>>(digits, 4);
    append<<<1, 1, 0, cudaStreamPerThread>>>(digits, 5);
    append<<<1, 1, 0, loose>>>(apart, 9);
    OK(cudaStreamSynchronize(loose));
    CHECK(*apart == 9 && *digits == 0);
    CHECK(cudaStreamQuery(second) == cudaErrorNotReady && cudaStreamQuery(0) == cudaErrorNotReady);
    OK(cudaGetLastError());
    std::thread([] { OK(cudaStreamQuery(cudaStreamPerThread)); }).join();
    gate.open();
    OK(cudaStreamSynchronize(cudaStreamPerThread));
    CHECK(*digits == 12345);
}

inline void events() {
    int* digits = managed<int>();
    const cudaStream_t first = new_stream(cudaStreamNonBlocking), second = new_stream(cudaStreamNonBlocking);
    const cudaEvent_t start = new_event(), end = new_event(), untimed = new_event(cudaEventDisableTiming);
    OK(cudaStreamWaitEvent(second, untimed));
    OK(cudaEventRecord(start, first));
    OK(cudaEventSynchronize(start));
    Gate gate;
    gate.hold(first);
    append<<<1, 1, 0, first>>>(digits, 1);
    OK(cudaEventRecord(end, first));
    OK(cudaEventRecord(untimed, first));
    OK(cudaStreamWaitEvent(second, untimed));
    // The wait is for the record that came before it.
    OK(cudaEventRecord(untimed, cudaStreamPerThread));
    OK(cudaLaunchHostFunc(second, [](void* data) { *(int*)data = *(int*)data * 10 + 2; }, digits));
    OK(cudaStreamAddCallback(second, [](cudaStream_t, cudaError_t status, void* data) {
        volatile char deep[100000] = {};
        CHECK(deep[0] == 0 && status == cudaSuccess && cudaDeviceSynchronize() == cudaErrorNotPermitted);
        *(int*)data = *(int*)data * 10 + 3;
    }, digits, 0));
    append<<<1, 1, 0, second>>>(digits, 4);
    float milliseconds;
    CHECK(cudaEventQuery(end) == cudaErrorNotReady && cudaEventElapsedTime(&milliseconds, start, end) == cudaErrorNotReady);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    CHECK(*digits == 0);
    gate.open();
    OK(cudaStreamSynchronize(second));
    CHECK(*digits == 1234);
    OK(cudaEventElapsedTime(&milliseconds, start, end));
    CHECK(milliseconds >= 5);
    REFUSED(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, untimed));
    OK(cudaEventDestroy(end));
    OK(cudaStreamDestroy(first));
#ifdef SYMHEAP_CPU_DEVICE
    REFUSED(cudaErrorInvalidResourceHandle, cudaEventQuery(end));
    REFUSED(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(first));
#endif
}

// Run with one multiprocessor, which the gate holds until both kernels are queued.
inline void priorities() {
    int least, greatest, priority, *digits = managed<int>();
    cudaStream_t urgent;
    OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    OK(cudaStreamCreateWithPriority(&urgent, cudaStreamDefault, greatest - 9));
    OK(cudaStreamGetPriority(urgent, &priority));
    CHECK(priority == greatest && greatest < least);
    Gate gate;
    gate.hold(urgent);
    cudaStream_t also_urgent;
    OK(cudaStreamCreateWithPriority(&also_urgent, cudaStreamDefault, greatest));
    append<<<1, 1, 0, new_stream()>>>(digits, 2);
    append<<<1, 1, 0, also_urgent>>>(digits, 1);
    gate.open();
    OK(cudaDeviceSynchronize());
    CHECK(*digits == 12);
}

inline void devices() {
    int count, device, multiprocessors;
    cudaDeviceProp properties;
    OK(cudaGetDeviceCount(&count));
    OK(cudaSetDevice(count - 1));
    REFUSED(cudaErrorInvalidDevice, cudaSetDevice(count));
    REFUSED(cudaErrorInvalidDevice, cudaGetDeviceProperties(&properties, -1));
    OK(cudaGetDevice(&device));
    OK(cudaGetDeviceProperties(&properties, device));
    OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CHECK(device == count - 1 && properties.multiProcessorCount == multiprocessors && properties.warpSize == 32);
    if (count > 1) {
        REFUSED(cudaErrorPeerAccessNotEnabled, cudaDeviceDisablePeerAccess(0));
        OK(cudaDeviceEnablePeerAccess(0, 0));
        REFUSED(cudaErrorPeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(0, 0));
        OK(cudaDeviceDisablePeerAccess(0));
    }
    size_t available, total;
    int* memory = managed<int>();
    OK(cudaMemGetInfo(&available, &total));
    CHECK(available < total && total == properties.totalGlobalMem);
    OK(cudaDeviceReset());
    CHECK(type_of(memory) == cudaMemoryTypeUnregistered);
    printf("%d x %s with %d multiprocessors\n", count, properties.name, multiprocessors);
}
