# cmake -B build -DCMAKE_PREFIX_PATH=<where symheap is installed> && cmake --build build
# symheap run -n 3 build/experts_fp8                 # on GPUs
# symheap run -n 3 --device cpu build/experts_fp8    # with none
cmake_minimum_required(VERSION 3.18)
project(experts_fp8 LANGUAGES CXX)

# The CPU device needs these two: PTX, which "90-real" would leave out, and the shared CUDA runtime.
set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs to compile for")
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
enable_language(CUDA)

find_package(symheap REQUIRED)
add_executable(experts_fp8 experts_fp8.cu)
target_compile_features(experts_fp8 PRIVATE cuda_std_17)
target_link_libraries(experts_fp8 PRIVATE symheap::shmem)
