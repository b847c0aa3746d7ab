// The CUDA runtime API on the CPU device, with its overloads for C++.
#pragma once

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

#define SYMHEAP_CPU_FORM static inline cudaError_t
#define SYMHEAP_CPU_TYPED template <class T> SYMHEAP_CPU_FORM

SYMHEAP_CPU_TYPED cudaMalloc(T** pointer, size_t bytes) {
    return cudaMalloc((void**)pointer, bytes);
}
SYMHEAP_CPU_TYPED cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t stream) {
    return cudaMallocAsync((void**)pointer, bytes, stream);
}
SYMHEAP_CPU_TYPED cudaMallocManaged(T** pointer, size_t bytes,
                                    unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void**)pointer, bytes, flags);
}
SYMHEAP_CPU_TYPED cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
    return cudaMallocPitch((void**)pointer, pitch, width, height);
}
SYMHEAP_CPU_TYPED cudaHostAlloc(T** pointer, size_t bytes, unsigned flags) {
    return cudaHostAlloc((void**)pointer, bytes, flags);
}
SYMHEAP_CPU_TYPED cudaMallocHost(T** pointer, size_t bytes, unsigned flags = 0) {
    return cudaHostAlloc((void**)pointer, bytes, flags);
}
SYMHEAP_CPU_TYPED cudaHostGetDevicePointer(T** on_device, void* on_host, unsigned flags) {
    return cudaHostGetDevicePointer((void**)on_device, on_host, flags);
}

// Before CUDA 13, these two took a device's number.
static inline cudaMemLocation symheap_cuda_location(int device) {
    return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
SYMHEAP_CPU_FORM cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                               int device) {
    return cudaMemAdvise(pointer, bytes, advice, symheap_cuda_location(device));
}
SYMHEAP_CPU_FORM cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                      SYMHEAP_CPU_STREAM) {
    return cudaMemPrefetchAsync(pointer, bytes, symheap_cuda_location(device), 0, stream);
}

// A device variable is an ordinary one, so its symbol is its address, and only this file knows its size.
#define SYMHEAP_CPU_WITHIN(call)                                 \
    (offset <= sizeof symbol && bytes <= sizeof symbol - offset) \
        ? call                                                   \
        : symheap_cuda_fail(cudaErrorInvalidValue)
#define SYMHEAP_CPU_SYMBOL (const void*)__builtin_addressof(symbol)
SYMHEAP_CPU_TYPED cudaMemcpyToSymbol(const T& symbol, const void* from,
                                     SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyHostToDevice)) {
    return SYMHEAP_CPU_WITHIN(cudaMemcpyToSymbol(SYMHEAP_CPU_SYMBOL, from, bytes, offset, kind));
}
SYMHEAP_CPU_TYPED cudaMemcpyToSymbolAsync(const T& symbol, const void* from,
                                          SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyHostToDevice),
                                          SYMHEAP_CPU_STREAM) {
    return SYMHEAP_CPU_WITHIN(
        cudaMemcpyToSymbolAsync(SYMHEAP_CPU_SYMBOL, from, bytes, offset, kind, stream));
}
SYMHEAP_CPU_TYPED cudaMemcpyFromSymbol(void* to, const T& symbol,
                                       SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyDeviceToHost)) {
    return SYMHEAP_CPU_WITHIN(cudaMemcpyFromSymbol(to, SYMHEAP_CPU_SYMBOL, bytes, offset, kind));
}
SYMHEAP_CPU_TYPED cudaMemcpyFromSymbolAsync(void* to, const T& symbol,
                                            SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyDeviceToHost),
                                            SYMHEAP_CPU_STREAM) {
    return SYMHEAP_CPU_WITHIN(
        cudaMemcpyFromSymbolAsync(to, SYMHEAP_CPU_SYMBOL, bytes, offset, kind, stream));
}
SYMHEAP_CPU_TYPED cudaGetSymbolAddress(void** pointer, const T& symbol) {
    return cudaGetSymbolAddress(pointer, SYMHEAP_CPU_SYMBOL);
}
SYMHEAP_CPU_TYPED cudaGetSymbolSize(size_t* bytes, const T& symbol) {
    if (!bytes) return symheap_cuda_fail(cudaErrorInvalidValue);
    *bytes = sizeof symbol;
    return cudaSuccess;
}
// A temporary, such as `&variable`, is no symbol; a copy to it would be lost without a word.
template <class T, class... Rest>
cudaError_t cudaMemcpyToSymbol(T* const&& not_a_variable, Rest...) = delete;
template <class T, class... Rest>
cudaError_t cudaMemcpyToSymbolAsync(T* const&& not_a_variable, Rest...) = delete;

SYMHEAP_CPU_FORM cudaEventCreate(cudaEvent_t* event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}
SYMHEAP_CPU_FORM cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                      cudaGraphNode_t*, char*, size_t) {
    return cudaGraphInstantiateWithFlags(executable, graph);
}

SYMHEAP_CPU_TYPED cudaLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments,
                                   size_t shared_bytes = 0, SYMHEAP_CPU_STREAM) {
    return cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared_bytes, stream);
}
SYMHEAP_CPU_TYPED cudaLaunchCooperativeKernel(T* kernel, dim3 grid, dim3 block, void** arguments,
                                              size_t shared_bytes = 0, SYMHEAP_CPU_STREAM) {
    return cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared_bytes,
                                       stream);
}
SYMHEAP_CPU_TYPED cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
    return cudaFuncGetAttributes(attributes, (const void*)kernel);
}
SYMHEAP_CPU_TYPED cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
SYMHEAP_CPU_TYPED cudaFuncSetCacheConfig(T* kernel, cudaFuncCache preference) {
    return cudaFuncSetCacheConfig((const void*)kernel, preference);
}
SYMHEAP_CPU_TYPED cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T* kernel, int threads,
                                                                size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads,
                                                         shared_bytes);
}
SYMHEAP_CPU_TYPED cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, T* kernel,
                                                     size_t shared_bytes = 0, int limit = 0) {
    int fit;
    if (!threads) return symheap_cuda_fail(cudaErrorInvalidValue);
    *threads = limit > 0 && limit < 1024 ? limit : 1024;
    cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, kernel, *threads, shared_bytes);
    if (!error) error = cudaDeviceGetAttribute(blocks, cudaDevAttrMultiProcessorCount, 0);
    if (!error) *blocks *= fit;
    return error;
}

#undef SYMHEAP_CPU_SYMBOL
#undef SYMHEAP_CPU_WITHIN
#undef SYMHEAP_CPU_TYPED
#undef SYMHEAP_CPU_FORM
}
#endif
