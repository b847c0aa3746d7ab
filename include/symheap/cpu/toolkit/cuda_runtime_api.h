// The CUDA runtime API on the CPU device, for C and C++: here, the calls that are forms of others.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "../qualifiers.h"
#include "../runtime/calls.h"
#include "../runtime/properties.h"

#define SYMHEAP_CPU_FORM static inline cudaError_t

SYMHEAP_CPU_FORM symheap_cuda_answer(int* answer, int value) {
    if (!answer) return symheap_cuda_fail(cudaErrorInvalidValue);
    *answer = value;
    return cudaSuccess;
}

SYMHEAP_CPU_FORM symheap_cuda_check_device(int device) {
    symheap_cuda_facts facts;
    return symheap_cuda_describe(&facts, device);
}

SYMHEAP_CPU_FORM cudaRuntimeGetVersion(int* version) {
    return symheap_cuda_answer(version, CUDART_VERSION);
}
SYMHEAP_CPU_FORM cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

// Every device number stands for the same device, so each reaches all the others.
SYMHEAP_CPU_FORM cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    const cudaError_t error = symheap_cuda_check_device(device < 0 || device > peer ? device : peer);
    if (error != cudaSuccess) return error;
    return peer < 0 ? symheap_cuda_check_device(peer) : symheap_cuda_answer(can, device != peer);
}

// Hints, which change no result.
SYMHEAP_CPU_FORM cudaSetDeviceFlags(unsigned flags) {
    return flags > 0xff ? symheap_cuda_fail(cudaErrorInvalidValue) : cudaSuccess;
}
SYMHEAP_CPU_FORM cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
    return cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                preference == cudaFuncCachePreferShared ? 100 : -1);
}
SYMHEAP_CPU_FORM cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                               cudaMemLocation location) {
    cudaPointerAttributes attributes;
    const cudaError_t error = cudaPointerGetAttributes(&attributes, pointer);
    if (error != cudaSuccess) return error;
    // A __managed__ variable looks like pageable memory.
    if (!pointer || !bytes || advice > cudaMemAdviseUnsetAccessedBy ||
        attributes.type == cudaMemoryTypeDevice)
        return symheap_cuda_fail(cudaErrorInvalidValue);
    return symheap_cuda_check_device(location.type == cudaMemLocationTypeDevice ? location.id : 0);
}
SYMHEAP_CPU_FORM cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location,
                                      unsigned flags, SYMHEAP_CPU_STREAM) {
    if (flags) return symheap_cuda_fail(cudaErrorInvalidValue);
    const cudaError_t error = cudaStreamGetFlags(stream, &flags);
    return error ? error : cudaMemAdvise(pointer, bytes, cudaMemAdviseSetAccessedBy, location);
}

SYMHEAP_CPU_FORM cudaMallocHost(void** pointer, size_t bytes) {
    return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}
SYMHEAP_CPU_FORM cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    size_t bytes;
    if (!pitch) return symheap_cuda_fail(cudaErrorInvalidValue);
    *pitch = (width + 511) / 512 * 512;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes))
        return symheap_cuda_fail(cudaErrorMemoryAllocation);
    return cudaMalloc(pointer, bytes);
}
SYMHEAP_CPU_FORM cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
    cudaPointerAttributes attributes;
    const cudaError_t error = cudaPointerGetAttributes(&attributes, on_host);
    if (error != cudaSuccess) return error;
    if (!on_device || flags || attributes.type != cudaMemoryTypeHost)
        return symheap_cuda_fail(cudaErrorInvalidValue);
    *on_device = on_host;
    return cudaSuccess;
}

SYMHEAP_CPU_FORM cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}
SYMHEAP_CPU_FORM cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                 SYMHEAP_CPU_STREAM) {
    return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}
SYMHEAP_CPU_FORM cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                     size_t bytes, SYMHEAP_CPU_STREAM) {
    int can;
    const cudaError_t error = cudaDeviceCanAccessPeer(&can, to_device, from_device);
    return error ? error : cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}
SYMHEAP_CPU_FORM cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                                size_t bytes) {
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, cudaStreamLegacy);
}
SYMHEAP_CPU_FORM cudaMemset(void* to, int value, size_t bytes) {
    return cudaMemset2D(to, bytes, value, bytes, 1);
}
SYMHEAP_CPU_FORM cudaMemsetAsync(void* to, int value, size_t bytes, SYMHEAP_CPU_STREAM) {
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

// A device variable is an ordinary one, so its symbol is its address.
#define SYMHEAP_CPU_SYMBOL_COPY(default_kind) \
    size_t bytes, size_t offset SYMHEAP_CPU_OR(0), cudaMemcpyKind kind SYMHEAP_CPU_OR(default_kind)
// The kind of a copy whose usual kind is `usual`; or none, which a copy refuses, if it is the wrong way.
static inline cudaMemcpyKind symheap_cuda_kind(cudaMemcpyKind kind, cudaMemcpyKind usual) {
    return kind == usual || kind >= cudaMemcpyDeviceToDevice ? kind : (cudaMemcpyKind)7;
}
SYMHEAP_CPU_FORM cudaMemcpyToSymbol(const void* symbol, const void* from,
                                    SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyHostToDevice)) {
    kind = symheap_cuda_kind(kind, cudaMemcpyHostToDevice);
    return cudaMemcpy((char*)symbol + offset, from, bytes, kind);
}
SYMHEAP_CPU_FORM cudaMemcpyToSymbolAsync(const void* symbol, const void* from,
                                         SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyHostToDevice),
                                         SYMHEAP_CPU_STREAM) {
    kind = symheap_cuda_kind(kind, cudaMemcpyHostToDevice);
    return cudaMemcpyAsync((char*)symbol + offset, from, bytes, kind, stream);
}
SYMHEAP_CPU_FORM cudaMemcpyFromSymbol(void* to, const void* symbol,
                                      SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyDeviceToHost)) {
    kind = symheap_cuda_kind(kind, cudaMemcpyDeviceToHost);
    return cudaMemcpy(to, (const char*)symbol + offset, bytes, kind);
}
SYMHEAP_CPU_FORM cudaMemcpyFromSymbolAsync(void* to, const void* symbol,
                                           SYMHEAP_CPU_SYMBOL_COPY(cudaMemcpyDeviceToHost),
                                           SYMHEAP_CPU_STREAM) {
    kind = symheap_cuda_kind(kind, cudaMemcpyDeviceToHost);
    return cudaMemcpyAsync(to, (const char*)symbol + offset, bytes, kind, stream);
}
SYMHEAP_CPU_FORM cudaGetSymbolAddress(void** pointer, const void* symbol) {
    if (!symbol) return symheap_cuda_fail(cudaErrorInvalidSymbol);
    if (!pointer) return symheap_cuda_fail(cudaErrorInvalidValue);
    *pointer = (void*)symbol;
    return cudaSuccess;
}

SYMHEAP_CPU_FORM cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = -1;
    return cudaSuccess;
}
SYMHEAP_CPU_FORM cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}
SYMHEAP_CPU_FORM cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}
SYMHEAP_CPU_FORM cudaEventCreate(cudaEvent_t* event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}
SYMHEAP_CPU_FORM cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                      unsigned long long flags SYMHEAP_CPU_OR(0)) {
    return cudaGraphInstantiateWithFlags(executable, graph, flags);
}
