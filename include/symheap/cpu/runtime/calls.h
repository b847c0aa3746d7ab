// The calls that libshmem serves. There each has `symheap_` before its name, so that none clashes
// with NVIDIA's library.
#pragma once

#include "types.h"

#ifdef __cplusplus
#define SYMHEAP_CPU_OR(value) = value
extern "C" {
#else
#define SYMHEAP_CPU_OR(value)
#endif

#pragma GCC visibility push(default)
#define SYMHEAP_CPU_CALL(name, ...) cudaError_t name(__VA_ARGS__) __asm__("symheap_" #name)
#define SYMHEAP_CPU_STREAM cudaStream_t stream SYMHEAP_CPU_OR(0)
#define SYMHEAP_CPU_SYMBOL_COPY(default_kind) \
    size_t bytes, size_t offset SYMHEAP_CPU_OR(0), cudaMemcpyKind kind SYMHEAP_CPU_OR(default_kind)

SYMHEAP_CPU_CALL(cudaGetLastError, void);
SYMHEAP_CPU_CALL(cudaPeekAtLastError, void);
const char* cudaGetErrorName(cudaError_t error) __asm__("symheap_cudaGetErrorName");
const char* cudaGetErrorString(cudaError_t error) __asm__("symheap_cudaGetErrorString");

SYMHEAP_CPU_CALL(cudaGetDeviceCount, int* count);
SYMHEAP_CPU_CALL(cudaGetDevice, int* device);
SYMHEAP_CPU_CALL(cudaSetDevice, int device);
SYMHEAP_CPU_CALL(cudaDeviceSynchronize, void);
SYMHEAP_CPU_CALL(cudaDeviceReset, void);
SYMHEAP_CPU_CALL(cudaDeviceEnablePeerAccess, int peer, unsigned flags);
SYMHEAP_CPU_CALL(cudaDeviceDisablePeerAccess, int peer);
SYMHEAP_CPU_CALL(cudaDeviceCanAccessPeer, int* can, int device, int peer);
SYMHEAP_CPU_CALL(cudaRuntimeGetVersion, int* version);
SYMHEAP_CPU_CALL(cudaDriverGetVersion, int* version);
SYMHEAP_CPU_CALL(cudaSetDeviceFlags, unsigned flags);
SYMHEAP_CPU_CALL(cudaGetDeviceFlags, unsigned* flags);
SYMHEAP_CPU_CALL(cudaDeviceSetLimit, cudaLimit limit, size_t value);
SYMHEAP_CPU_CALL(cudaDeviceGetLimit, size_t* value, cudaLimit limit);
SYMHEAP_CPU_CALL(cudaDeviceSetCacheConfig, cudaFuncCache preference);
SYMHEAP_CPU_CALL(cudaProfilerStart, void);
SYMHEAP_CPU_CALL(cudaProfilerStop, void);

SYMHEAP_CPU_CALL(cudaMalloc, void** pointer, size_t bytes);
SYMHEAP_CPU_CALL(cudaMallocAsync, void** pointer, size_t bytes, cudaStream_t stream);
SYMHEAP_CPU_CALL(cudaMallocManaged, void** pointer, size_t bytes,
                 unsigned flags SYMHEAP_CPU_OR(cudaMemAttachGlobal));
SYMHEAP_CPU_CALL(cudaMallocPitch, void** pointer, size_t* pitch, size_t width, size_t height);
SYMHEAP_CPU_CALL(cudaMallocHost, void** pointer, size_t bytes);
SYMHEAP_CPU_CALL(cudaHostAlloc, void** pointer, size_t bytes, unsigned flags);
SYMHEAP_CPU_CALL(cudaFree, void* pointer);
SYMHEAP_CPU_CALL(cudaFreeAsync, void* pointer, cudaStream_t stream);
SYMHEAP_CPU_CALL(cudaFreeHost, void* pointer);
SYMHEAP_CPU_CALL(cudaHostRegister, void* pointer, size_t bytes, unsigned flags);
SYMHEAP_CPU_CALL(cudaHostUnregister, void* pointer);
SYMHEAP_CPU_CALL(cudaHostGetDevicePointer, void** on_device, void* on_host, unsigned flags);
SYMHEAP_CPU_CALL(cudaMemAdvise, const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                 cudaMemLocation location);
SYMHEAP_CPU_CALL(cudaMemPrefetchAsync, const void* pointer, size_t bytes, cudaMemLocation location,
                 unsigned flags, SYMHEAP_CPU_STREAM);
SYMHEAP_CPU_CALL(cudaMemGetInfo, size_t* available, size_t* total);
SYMHEAP_CPU_CALL(cudaPointerGetAttributes, cudaPointerAttributes* attributes, const void* pointer);

SYMHEAP_CPU_CALL(cudaMemcpy, void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
SYMHEAP_CPU_CALL(cudaMemcpyAsync, void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                 SYMHEAP_CPU_STREAM);
SYMHEAP_CPU_CALL(cudaMemcpyPeer, void* to, int to_device, const void* from, int from_device,
                 size_t bytes);
SYMHEAP_CPU_CALL(cudaMemcpyPeerAsync, void* to, int to_device, const void* from, int from_device,
                 size_t bytes, SYMHEAP_CPU_STREAM);
SYMHEAP_CPU_CALL(cudaMemset, void* to, int value, size_t bytes);
SYMHEAP_CPU_CALL(cudaMemsetAsync, void* to, int value, size_t bytes, SYMHEAP_CPU_STREAM);
SYMHEAP_CPU_CALL(cudaMemcpy2D, void* to, size_t to_pitch, const void* from, size_t from_pitch,
                 size_t width, size_t height, cudaMemcpyKind kind);
SYMHEAP_CPU_CALL(cudaMemcpy2DAsync, void* to, size_t to_pitch, const void* from, size_t from_pitch,
                 size_t width, size_t height, cudaMemcpyKind kind, SYMHEAP_CPU_STREAM);
SYMHEAP_CPU_CALL(cudaMemset2D, void* to, size_t pitch, int value, size_t width, size_t height);
SYMHEAP_CPU_CALL(cudaMemset2DAsync, void* to, size_t pitch, int value, size_t width, size_t height,
                 SYMHEAP_CPU_STREAM);

SYMHEAP_CPU_CALL(cudaMemcpyToSymbol, const void* symbol, const void* from,
                 SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyHostToDevice));
SYMHEAP_CPU_CALL(cudaMemcpyToSymbolAsync, const void* symbol, const void* from,
                 SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyHostToDevice), SYMHEAP_CPU_STREAM);
SYMHEAP_CPU_CALL(cudaMemcpyFromSymbol, void* to, const void* symbol,
                 SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyDeviceToHost));
SYMHEAP_CPU_CALL(cudaMemcpyFromSymbolAsync, void* to, const void* symbol,
                 SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyDeviceToHost), SYMHEAP_CPU_STREAM);
SYMHEAP_CPU_CALL(cudaGetSymbolAddress, void** pointer, const void* symbol);

SYMHEAP_CPU_CALL(cudaStreamCreate, cudaStream_t* stream);
SYMHEAP_CPU_CALL(cudaStreamCreateWithFlags, cudaStream_t* stream, unsigned flags);
SYMHEAP_CPU_CALL(cudaStreamCreateWithPriority, cudaStream_t* stream, unsigned flags, int priority);
SYMHEAP_CPU_CALL(cudaStreamDestroy, cudaStream_t stream);
SYMHEAP_CPU_CALL(cudaStreamGetFlags, cudaStream_t stream, unsigned* flags);
SYMHEAP_CPU_CALL(cudaStreamGetPriority, cudaStream_t stream, int* priority);
SYMHEAP_CPU_CALL(cudaStreamGetId, cudaStream_t stream, unsigned long long* id);
SYMHEAP_CPU_CALL(cudaDeviceGetStreamPriorityRange, int* least, int* greatest);
SYMHEAP_CPU_CALL(cudaStreamQuery, cudaStream_t stream);
SYMHEAP_CPU_CALL(cudaStreamSynchronize, cudaStream_t stream);
SYMHEAP_CPU_CALL(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event,
                 unsigned flags SYMHEAP_CPU_OR(0));
SYMHEAP_CPU_CALL(cudaStreamAddCallback, cudaStream_t stream, cudaStreamCallback_t callback,
                 void* data, unsigned flags);
SYMHEAP_CPU_CALL(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void* data);

SYMHEAP_CPU_CALL(cudaEventCreate, cudaEvent_t* event);
SYMHEAP_CPU_CALL(cudaEventCreateWithFlags, cudaEvent_t* event, unsigned flags);
SYMHEAP_CPU_CALL(cudaEventDestroy, cudaEvent_t event);
SYMHEAP_CPU_CALL(cudaEventRecord, cudaEvent_t event, SYMHEAP_CPU_STREAM);
SYMHEAP_CPU_CALL(cudaEventRecordWithFlags, cudaEvent_t event, SYMHEAP_CPU_STREAM,
                 unsigned flags SYMHEAP_CPU_OR(0));
SYMHEAP_CPU_CALL(cudaEventQuery, cudaEvent_t event);
SYMHEAP_CPU_CALL(cudaEventSynchronize, cudaEvent_t event);
SYMHEAP_CPU_CALL(cudaEventElapsedTime, float* milliseconds, cudaEvent_t start, cudaEvent_t end);

SYMHEAP_CPU_CALL(cudaLaunchKernel, const void* kernel, dim3 grid, dim3 block, void** arguments,
                 size_t shared_bytes, cudaStream_t stream);
SYMHEAP_CPU_CALL(cudaLaunchCooperativeKernel, const void* kernel, dim3 grid, dim3 block,
                 void** arguments, size_t shared_bytes, cudaStream_t stream);
SYMHEAP_CPU_CALL(cudaFuncSetAttribute, const void* kernel, cudaFuncAttribute attribute, int value);
SYMHEAP_CPU_CALL(cudaFuncGetAttributes, cudaFuncAttributes* attributes, const void* kernel);
SYMHEAP_CPU_CALL(cudaFuncSetCacheConfig, const void* kernel, cudaFuncCache preference);
SYMHEAP_CPU_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, const void* kernel,
                 int threads, size_t shared_bytes);
SYMHEAP_CPU_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int* blocks,
                 const void* kernel, int threads, size_t shared_bytes, unsigned flags);

SYMHEAP_CPU_CALL(cudaStreamBeginCapture, cudaStream_t stream, cudaStreamCaptureMode mode);
SYMHEAP_CPU_CALL(cudaStreamEndCapture, cudaStream_t stream, cudaGraph_t* graph);
SYMHEAP_CPU_CALL(cudaStreamIsCapturing, cudaStream_t stream, cudaStreamCaptureStatus* status);
SYMHEAP_CPU_CALL(cudaThreadExchangeStreamCaptureMode, cudaStreamCaptureMode* mode);
SYMHEAP_CPU_CALL(cudaGraphInstantiate, cudaGraphExec_t* executable, cudaGraph_t graph,
                 unsigned long long flags SYMHEAP_CPU_OR(0));
SYMHEAP_CPU_CALL(cudaGraphInstantiateWithFlags, cudaGraphExec_t* executable, cudaGraph_t graph,
                 unsigned long long flags SYMHEAP_CPU_OR(0));
SYMHEAP_CPU_CALL(cudaGraphUpload, cudaGraphExec_t executable, cudaStream_t stream);
SYMHEAP_CPU_CALL(cudaGraphLaunch, cudaGraphExec_t executable, cudaStream_t stream);
SYMHEAP_CPU_CALL(cudaGraphDestroy, cudaGraph_t graph);
SYMHEAP_CPU_CALL(cudaGraphExecDestroy, cudaGraphExec_t executable);

// For these headers' own use.
void symheap_cuda_choose_cpu(void);
// Makes `error` the thread's last, and returns it.
cudaError_t symheap_cuda_fail(cudaError_t error);
cudaError_t symheap_cuda_describe(symheap_cuda_facts* facts, int device);
void symheap_cuda_register(const void* kernel, const void* record, const char* name);
size_t symheap_cuda_push_configuration(dim3 grid, dim3 block, size_t shared_bytes,
                                       cudaStream_t stream);
void symheap_cuda_end_configuration(size_t depth);
cudaError_t symheap_cuda_launch_configured(const void* kernel, void** arguments);

#undef SYMHEAP_CPU_CALL
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
