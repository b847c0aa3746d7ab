// What the CPU device says of itself. The values are in cpu-device/src/cuda_runtime/properties.rs.
#pragma once

#include "calls.h"

// The field of cudaDeviceProp, its attribute, and the attribute's number.
#define SYMHEAP_CPU_PROPERTIES(X)                                         \
    X(maxThreadsPerBlock, MaxThreadsPerBlock, 1)                          \
    X(maxThreadsDim[0], MaxBlockDimX, 2)                                  \
    X(maxThreadsDim[1], MaxBlockDimY, 3)                                  \
    X(maxThreadsDim[2], MaxBlockDimZ, 4)                                  \
    X(maxGridSize[0], MaxGridDimX, 5)                                     \
    X(maxGridSize[1], MaxGridDimY, 6)                                     \
    X(maxGridSize[2], MaxGridDimZ, 7)                                     \
    X(sharedMemPerBlock, MaxSharedMemoryPerBlock, 8)                      \
    X(totalConstMem, TotalConstantMemory, 9)                              \
    X(warpSize, WarpSize, 10)                                             \
    X(regsPerBlock, MaxRegistersPerBlock, 12)                             \
    X(multiProcessorCount, MultiProcessorCount, 16)                       \
    X(integrated, Integrated, 18)                                         \
    X(canMapHostMemory, CanMapHostMemory, 19)                             \
    X(concurrentKernels, ConcurrentKernels, 31)                           \
    X(ECCEnabled, EccEnabled, 32)                                         \
    X(pciBusID, PciBusId, 33)                                             \
    X(pciDeviceID, PciDeviceId, 34)                                       \
    X(memoryBusWidth, GlobalMemoryBusWidth, 37)                           \
    X(l2CacheSize, L2CacheSize, 38)                                       \
    X(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, 39)       \
    X(asyncEngineCount, AsyncEngineCount, 40)                             \
    X(unifiedAddressing, UnifiedAddressing, 41)                           \
    X(pciDomainID, PciDomainId, 50)                                       \
    X(major, ComputeCapabilityMajor, 75)                                  \
    X(minor, ComputeCapabilityMinor, 76)                                  \
    X(streamPrioritiesSupported, StreamPrioritiesSupported, 78)           \
    X(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, 81)   \
    X(regsPerMultiprocessor, MaxRegistersPerMultiprocessor, 82)           \
    X(managedMemory, ManagedMemory, 83)                                   \
    X(concurrentManagedAccess, ConcurrentManagedAccess, 89)               \
    X(cooperativeLaunch, CooperativeLaunch, 95)                           \
    X(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, 97)           \
    X(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, 106)        \
    X(clusterLaunch, ClusterLaunch, 120)

#define SYMHEAP_CPU_PROPERTY(field, attribute, number) cudaDevAttr##attribute = number,
typedef enum cudaDeviceAttr {
    SYMHEAP_CPU_PROPERTIES(SYMHEAP_CPU_PROPERTY) cudaDevAttrClockRate = 13
} cudaDeviceAttr;
#undef SYMHEAP_CPU_PROPERTY

#ifdef __cplusplus
extern "C"
#endif
__attribute__((visibility("default"))) cudaError_t
cudaDeviceGetAttribute(int* answer, cudaDeviceAttr asked, int device) __asm__("symheap_cudaDeviceGetAttribute");

typedef struct CUuuid_st {
    char bytes[16];
} cudaUUID_t;

typedef struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    size_t totalGlobalMem, totalConstMem;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
    int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor;
    int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
    int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
    int pciDomainID, pciBusID, pciDeviceID, memoryBusWidth, l2CacheSize, asyncEngineCount;
    int integrated, canMapHostMemory, concurrentKernels, ECCEnabled, unifiedAddressing;
    int streamPrioritiesSupported, managedMemory, concurrentManagedAccess;
    int cooperativeLaunch, clusterLaunch;
} cudaDeviceProp;

static inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    symheap_cuda_facts facts;
    int value = 0;
    const cudaError_t error = symheap_cuda_describe(properties ? &facts : NULL, device);
    if (error != cudaSuccess || !properties) return error;
    __builtin_memcpy(properties->name, facts.name, sizeof facts.name);
    __builtin_memcpy(properties->uuid.bytes, facts.uuid, sizeof facts.uuid);
    properties->totalGlobalMem = facts.memory;
#define SYMHEAP_CPU_PROPERTY(field, attribute, number) \
    cudaDeviceGetAttribute(&value, cudaDevAttr##attribute, device); \
    properties->field = value;
    SYMHEAP_CPU_PROPERTIES(SYMHEAP_CPU_PROPERTY)
#undef SYMHEAP_CPU_PROPERTY
    return cudaSuccess;
}

#undef SYMHEAP_CPU_PROPERTIES
