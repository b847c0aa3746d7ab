// CUB's device-wide algorithms and Thrust, checked against the standard library.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <vector>

#include "../program/check.cuh"

int main() {
    const int count = 20000;
    std::vector<int> wanted(count), found(count);
    for (int i = 0; i < count; i++) wanted[i] = i * 7919 % 10007;
    thrust::device_vector<int> keys(wanted), sorted(count);
    CHECK(thrust::reduce(keys.begin(), keys.end()) == std::accumulate(wanted.begin(), wanted.end(), 0));

    int *from = keys.data().get(), *to = sorted.data().get();
    size_t bytes = 0;
    OK(cub::DeviceRadixSort::SortKeys(nullptr, bytes, from, to, count));
    OK(cub::DeviceRadixSort::SortKeys(managed<char>(bytes), bytes, from, to, count));
    OK(cub::DeviceScan::InclusiveSum(nullptr, bytes, to, from, count));
    OK(cub::DeviceScan::InclusiveSum(managed<char>(bytes), bytes, to, from, count));
    thrust::copy(keys.begin(), keys.end(), found.begin());
    std::sort(wanted.begin(), wanted.end());
    std::partial_sum(wanted.begin(), wanted.end(), wanted.begin());
    CHECK(found == wanted);
}
