// Stream capture and replay.
#pragma once

#include "check.cuh"

inline cudaStreamCaptureStatus capture_status(cudaStream_t stream) {
    cudaStreamCaptureStatus status;
    OK(cudaStreamIsCapturing(stream, &status));
    return status;
}

static __global__ void raise_flag(volatile int* flag) { *flag = 1; }

inline void graphs() {
    int *digits = managed<int>(), *flag = managed<int>(), *seen, calls = 0;
    OK(cudaMallocHost(&seen, sizeof(int)));
    const cudaStream_t origin = new_stream(), branch = new_stream();
    const cudaEvent_t fork = new_event(), join = new_event();
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    OK(cudaMemsetAsync(flag, 0, sizeof(int), origin));
    append<<<1, 1, 0, origin>>>(digits, 1);
    OK(cudaEventRecord(fork, origin));
    OK(cudaStreamWaitEvent(branch, fork));
    CHECK(capture_status(branch) == cudaStreamCaptureStatusActive);
    // The branches run at once: the one that was captured first waits for the other.
    await_flag<<<1, 1, 0, branch>>>(flag);
    append<<<1, 1, 0, branch>>>(digits, 2);
    raise_flag<<<1, 1, 0, origin>>>(flag);
    OK(cudaEventRecord(join, branch));
    OK(cudaStreamWaitEvent(origin, join));
    append<<<1, 1, 0, origin>>>(digits, 3);
    OK(cudaMemcpyAsync(seen, digits, sizeof(int), cudaMemcpyDefault, origin));
    OK(cudaLaunchHostFunc(origin, [](void* count) { ++*(int*)count; }, &calls));
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    OK(cudaStreamEndCapture(origin, &graph));
    OK(cudaDeviceSynchronize());
    CHECK(*digits == 0 && capture_status(branch) == cudaStreamCaptureStatusNone);
    OK(cudaGraphInstantiate(&replay, graph, nullptr, nullptr, 0));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphUpload(replay, origin));

    // Launches of one graph follow each other, whatever their streams.
    Gate gate;
    gate.hold(origin);
    append<<<1, 1, 0, origin>>>(digits, 9);
    OK(cudaGraphLaunch(replay, origin));
    OK(cudaGraphLaunch(replay, branch));
    append<<<1, 1, 0, branch>>>(digits, 8);
    OK(cudaGraphExecDestroy(replay));
    gate.open();
    OK(cudaStreamSynchronize(branch));
    CHECK(*digits == 91231238 && *seen == 9123123 && calls == 2);
}

inline void bad_captures() {
    int *digits = managed<int>(), *memory;
    const cudaStream_t stream = new_stream(), other = new_stream();
    const cudaEvent_t inside = new_event(), outside = new_event();
    OK(cudaEventRecord(outside, other));
    cudaGraph_t graph;
    const auto begin = [&](cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
        OK(cudaStreamBeginCapture(stream, mode));
        OK(cudaEventRecord(inside, stream));
    };
#define SPOILS(error, ...)                                                      \
    begin();                                                                    \
    REFUSED(error, __VA_ARGS__);                                                \
    CHECK(capture_status(stream) == cudaStreamCaptureStatusInvalidated);        \
    REFUSED(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph)); \
    CHECK(graph == nullptr)
    SPOILS(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(stream));
    SPOILS(cudaErrorStreamCaptureUnsupported, cudaDeviceSynchronize());
    SPOILS(cudaErrorStreamCaptureUnsupported, cudaMalloc(&memory, 4));
    SPOILS(cudaErrorStreamCaptureImplicit, cudaMemset(digits, 0, 4));
    SPOILS(cudaErrorStreamCaptureIsolation, cudaStreamWaitEvent(stream, outside));
    SPOILS(cudaErrorCapturedEvent, cudaEventQuery(inside));
    SPOILS(cudaErrorStreamCaptureUnmatched, (cudaStreamWaitEvent(other, inside), cudaStreamEndCapture(other, &graph)));

    begin();
    cudaStreamCaptureStatus status;
    REFUSED(cudaErrorStreamCaptureImplicit, cudaStreamIsCapturing(0, &status));
    REFUSED(cudaErrorIllegalState, cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaStreamWaitEvent(other, inside));
    append<<<1, 1, 0, other>>>(digits, 1);
    REFUSED(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(stream, &graph));
    REFUSED(cudaErrorIllegalState, cudaStreamEndCapture(stream, &graph));
    REFUSED(cudaErrorStreamCaptureUnsupported, cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));

    begin(cudaStreamCaptureModeRelaxed);
    OK(cudaMalloc(&memory, 4));
    OK(cudaStreamEndCapture(stream, &graph));
    begin();
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    OK(cudaThreadExchangeStreamCaptureMode(&mode));
    OK(cudaMalloc(&memory, 4));
    OK(cudaThreadExchangeStreamCaptureMode(&mode));
    OK(cudaStreamEndCapture(stream, &graph));
    CHECK(*digits == 0 && mode == cudaStreamCaptureModeRelaxed);
}
