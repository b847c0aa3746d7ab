// One collective of the kernel API, by one group. `kind` is a `Kind` of tests/device_collectives/model.rs.
#include <cuda_bf16.h>

#include <symheap.cuh>

using namespace symheap;

template <class Group, class T>
__global__ void collective(Pe pe, int team, int kind, int detail, T* to, const T* from, size_t count, size_t* to_counts, const size_t* from_counts) {
  if (threadIdx.x != Group::rank()) return;
  const Status status = kind == 0   ? pe.barrier<Group>(team)
                        : kind == 1 ? pe.broadcast<Group>(team, to, from, count, detail)
                        : kind == 2 ? pe.fcollect<Group>(team, to, from, count)
                        : kind == 3 ? pe.alltoall<Group>(team, to, from, count)
                        : kind == 4 ? pe.alltoallv<Group>(team, to, from, count, to_counts, from_counts)
                        : kind == 5 ? pe.reduce<Group>(team, to, from, count, static_cast<Reduction>(detail))
                                    : pe.reduce_scatter<Group>(team, to, from, count, static_cast<Reduction>(detail));
  if (status != Status::Ok) __trap();
}
