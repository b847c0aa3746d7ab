// What only a program that nvcc built asks of the CUDA runtime. It runs the cases that its
// arguments name. Build it with per_thread.cu.
#include <string.h>

#include "../program/check.cuh"

void per_thread();

__device__ int counter = 3;
static __constant__ int factors[2] = {1, 2};
__managed__ int shared_with_host = 10;

__global__ void mix() { shared_with_host += counter++ * factors[1]; }

void variables() {
    CHECK(shared_with_host == 10);
    shared_with_host = 100;
    int word = 7, *address;
    size_t bytes;
    OK(cudaMemcpyToSymbol(factors, &word, 4, 4));
    mix<<<1, 1>>>();
    OK(cudaMemcpyFromSymbol(&word, shared_with_host, 4));
    CHECK(word == 121 && shared_with_host == 121);
    OK(cudaGetSymbolSize(&bytes, factors));
    OK(cudaGetSymbolAddress((void**)&address, counter));
    OK(cudaMemcpy(&word, address, 4, cudaMemcpyDefault));
    CHECK(bytes == 8 && word == 4);
    REFUSED(cudaErrorInvalidValue, cudaFree(address));
    REFUSED(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(word, &word, 4));
    // The host's shadow of a variable is not the variable.
    REFUSED(cudaErrorInvalidValue, cudaMemcpy(&counter, &word, 4, cudaMemcpyHostToDevice));

    OK(cudaDeviceReset());
    mix<<<1, 1>>>();
    OK(cudaDeviceSynchronize());
    CHECK(shared_with_host == 16);
}

__global__ void __launch_bounds__(128) bounded(int* architecture) {
    __shared__ volatile int words[256];
#ifdef __CUDA_ARCH__
    words[threadIdx.x] = __CUDA_ARCH__;
#endif
    *architecture = words[threadIdx.x];
}

void attributes() {
    cudaFuncAttributes of;
    int blocks, threads, *architecture = managed<int>();
    bounded<<<1, 1>>>(architecture);
    OK(cudaDeviceSynchronize());
    OK(cudaFuncGetAttributes(&of, bounded));
    CHECK(of.ptxVersion * 10 == *architecture && of.maxThreadsPerBlock == 128 && of.sharedSizeBytes == 1024);
    CHECK(of.maxDynamicSharedSizeBytes == 47 << 10 && of.preferredShmemCarveout == -1);
    OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, bounded));
    CHECK(threads == 128);
    bounded<<<1, 129>>>(architecture);
    CHECK(cudaGetLastError() != cudaSuccess);
    printf("compute_%d\n", of.ptxVersion);
}

// NVIDIA's header says where each field lies.
void properties() {
    struct {
        cudaDeviceProp of;
        int after = 7;
    } found;
    OK(cudaGetDeviceProperties(&found.of, 0));
    CHECK(found.after == 7 && !strncmp(found.of.name, "CPU device", 10) && found.of.maxTexture1D == 0);
    int value;
#define SAME(field, attribute)                                      \
    OK(cudaDeviceGetAttribute(&value, cudaDevAttr##attribute, 0)); \
    CHECK(value > 0 && size_t(found.of.field) == size_t(value))
    SAME(maxThreadsPerBlock, MaxThreadsPerBlock);
    SAME(maxThreadsDim[0], MaxBlockDimX);
    SAME(maxThreadsDim[2], MaxBlockDimZ);
    SAME(maxGridSize[0], MaxGridDimX);
    SAME(maxGridSize[2], MaxGridDimZ);
    SAME(sharedMemPerBlock, MaxSharedMemoryPerBlock);
    SAME(totalConstMem, TotalConstantMemory);
    SAME(warpSize, WarpSize);
    SAME(memPitch, MaxPitch);
    SAME(regsPerBlock, MaxRegistersPerBlock);
    SAME(textureAlignment, TextureAlignment);
    SAME(multiProcessorCount, MultiProcessorCount);
    SAME(canMapHostMemory, CanMapHostMemory);
    SAME(concurrentKernels, ConcurrentKernels);
    SAME(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
    SAME(asyncEngineCount, AsyncEngineCount);
    SAME(unifiedAddressing, UnifiedAddressing);
    SAME(major, ComputeCapabilityMajor);
    SAME(streamPrioritiesSupported, StreamPrioritiesSupported);
    SAME(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
    SAME(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
    SAME(managedMemory, ManagedMemory);
    SAME(concurrentManagedAccess, ConcurrentManagedAccess);
    SAME(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem);
    SAME(cooperativeLaunch, CooperativeLaunch);
    SAME(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
    SAME(hostRegisterSupported, HostRegisterSupported);
    SAME(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
    SAME(memoryPoolsSupported, MemoryPoolsSupported);
}

void extended_launches() {
    int* digits = managed<int>();
    cudaLaunchAttribute list[2];
    list[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    list[0].val.programmaticStreamSerializationAllowed = 1;
    list[1].id = cudaLaunchAttributeCooperative;
    list[1].val.cooperative = 1;
    cudaLaunchConfig_t config = {1, 1, 0, new_stream(), list, 2};
    OK(cudaLaunchKernelEx(&config, append, digits, 4));
    config.gridDim = 100000;
    REFUSED(cudaErrorCooperativeLaunchTooLarge, cudaLaunchKernelEx(&config, append, digits, 5));
    cudaKernel_t handle;
    int two = 2;
    void* arguments[] = {&digits, &two};
    OK(cudaGetKernel(&handle, append));
    OK(cudaLaunchKernel((const void*)handle, 1, 1, arguments, 0, 0));
    OK(cudaDeviceSynchronize());
    CHECK(*digits == 42);
}

void host_memory() {
    static int registered[2];
    int* pinned;
    OK(cudaMallocHost(&pinned, 4));
    OK(cudaHostRegister(registered, sizeof registered, 0));
    *pinned = 1;
    append<<<1, 1>>>(pinned, 2);
    append<<<1, 1>>>(registered + 1, 3);
    OK(cudaHostUnregister(registered));
    CHECK(*pinned == 12 && registered[1] == 3);
}

void unsupported() {
    cudaIpcMemHandle_t handle;
    for (int i = 0; i < 2; i++) REFUSED(cudaErrorNotSupported, cudaIpcGetMemHandle(&handle, managed<int>()));
}

__global__ void fetch(float* out, cudaTextureObject_t texture) { *out = tex1Dfetch<float>(texture, 0); }

void textures() {
    fetch<<<1, 1>>>(managed<float>(), 0);
    CHECK(cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess);
}

void fails_with(cudaError_t error, int* pointer) {
    append<<<1, 1>>>(pointer, 1);
    CHECK(cudaDeviceSynchronize() == error && cudaGetLastError() == error);
}

void unregistered() {
    static int word;
    OK(cudaHostRegister(&word, sizeof word, 0));
    OK(cudaHostUnregister(&word));
    fails_with(cudaErrorIllegalAddress, &word);
}

void freed() {
    int* memory = managed<int>();
    mix<<<1, 1>>>();  // loads the module, which might otherwise take the freed addresses
    OK(cudaFree(memory));
    fails_with(cudaErrorIllegalAddress, memory);
}

void pageable() { fails_with(cudaErrorIllegalAddress, new int); }
void overrun() { fails_with(cudaErrorIllegalAddress, managed<int>(64) + 64); }
void misaligned() { fails_with(cudaErrorMisalignedAddress, (int*)(managed<char>(8) + 1)); }

int main(int argc, char** argv) {
#define CASE(function) {#function, function}
    const struct {
        const char* name;
        void (*run)();
    } cases[] = {CASE(variables),    CASE(attributes), CASE(properties), CASE(extended_launches),
                 CASE(host_memory),  CASE(per_thread), CASE(unsupported), CASE(pageable),
                 CASE(unregistered), CASE(freed),      CASE(overrun),    CASE(misaligned),
                 CASE(textures)};
    int ran = 0;
    for (int i = 1; i < argc; i++) {
        for (const auto& it : cases) {
            if (!strcmp(argv[i], it.name)) it.run(), ran++;
        }
    }
    return ran != argc - 1;
}
