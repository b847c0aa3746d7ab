// Instantiates every call of the kernel API, for every group and width. It is only compiled.
#include <symheap.cuh>

using symheap::Compare;
using symheap::Pe;
using symheap::SignalOp;
using Word = unsigned long long;

template <class Group, class T> __device__ void by_group(Pe pe, T* remote, T* local, Word* flag, int peer) {
  pe.put<Group>(remote, local, 100, peer);
  pe.put_nbi<Group>(remote, local, 100, peer);
  pe.get<Group>(local, remote, 100, peer);
  pe.get_nbi<Group>(local, remote, 100, peer);
  pe.put_signal<Group>(remote, local, 100, flag, 1, SignalOp::Set, peer);
  pe.put_signal_nbi<Group>(remote, local, 100, flag, 1, SignalOp::Add, peer);
  pe.wait_until<Group>(remote, Compare::Ge, 1);
  pe.fence<Group>();
  pe.quiet<Group>();
  pe.barrier<Group>();
  pe.put_strided<Group>(remote, local, 2, 3, 100, peer);
  pe.get_strided<Group>(local, remote, 2, 3, 100, peer);
  flag[1] = pe.signal_fetch<Group>(flag) + pe.signal_wait_until<Group>(flag, Compare::Ne, 0);
}

template <class Group, class T>
__device__ void watches(Pe pe, T* words, Word count, const int* ignored, Compare compare, const T* values, Word* found) {
  pe.wait_until_all<Group>(words, count, ignored, compare, 1);
  pe.wait_until_all_vector<Group>(words, count, ignored, compare, values);
  found[0] = pe.wait_until_any<Group>(words, count, ignored, compare, 1);
  found[1] = pe.wait_until_any_vector<Group>(words, count, ignored, compare, values);
  found[2] = pe.wait_until_some<Group>(words, count, found + 10, ignored, compare, 1);
  found[3] = pe.wait_until_some_vector<Group>(words, count, found + 10, ignored, compare, values);
  found[4] = pe.test_all<Group>(words, count, ignored, compare, 1);
  found[5] = pe.test_all_vector<Group>(words, count, ignored, compare, values);
  found[6] = pe.test_any<Group>(words, count, ignored, compare, 1);
  found[7] = pe.test_any_vector<Group>(words, count, ignored, compare, values);
  found[8] = pe.test_some<Group>(words, count, found + 10, ignored, compare, 1);
  found[9] = pe.test_some_vector<Group>(words, count, found + 10, ignored, compare, values);
}

template <class Group, class T> __device__ void on_team(Pe pe, int team, T* to, T* from, Word count, symheap::Reduction op) {
  pe.sync<Group>(team);
  pe.broadcast<Group>(team, to, from, count, pe.translate(symheap::WORLD_TEAM, 0, team));
  pe.fcollect<Group>(team, to, from + pe.team_rank(team), count);
  pe.alltoall<Group>(team, to, from, count / pe.team_size(team));
  pe.alltoallv<Group>(team, to, from, count, nullptr, reinterpret_cast<Word*>(to));
  pe.reduce<Group>(team, to, from, count, op);
  pe.reduce_scatter<Group>(team, to, from, count, op);
}

template <class T> __device__ void by_value(Pe pe, T* word, Word* flag) {
  const int peer = (pe.rank() + 1) % pe.size();
  pe.put_value(word, pe.get_value(word, peer), peer);
  while (!pe.test(word, Compare::Eq, 1) && !pe.aborted()) pe.signal(flag, 1, SignalOp::Add, peer);
  if (pe.peer_ptr(word, peer) == nullptr) pe.global_exit(3);
}

template <class T> __device__ void exchanges(Pe pe, T* word, int peer) {
  pe.set(word, pe.swap(word, pe.fetch(word, peer), peer), peer);
}

template <class T> __device__ void updates(Pe pe, T* word, int peer) {
  pe.add(word, pe.fetch_add(word, pe.compare_swap(word, 1, 2, peer), peer), peer);
  pe.bit_and(word, pe.fetch_and(word, 1, peer), peer);
  pe.bit_or(word, pe.fetch_or(word, 1, peer), peer);
  pe.bit_xor(word, pe.fetch_xor(word, 1, peer), peer);
}

template <class Group, class T>
__global__ void in_group(Pe pe, T* remote, T* local, Word* words, const int* ignored, Word count, int peer) {
  by_group<Group>(pe, remote, local, words, peer);
  watches<Group>(pe, words, count, ignored, static_cast<Compare>(peer), words + 1, words + 2);
  on_team<Group>(pe, peer, remote, local, count, static_cast<symheap::Reduction>(peer));
}

template <class... T> __global__ void alone(Pe pe, Word* word, int peer) {
  (by_value(pe, reinterpret_cast<T*>(word), word), ...);
  exchanges(pe, reinterpret_cast<float*>(word), peer);
  exchanges(pe, reinterpret_cast<double*>(word), peer);
  updates(pe, reinterpret_cast<int*>(word), peer);
  updates(pe, reinterpret_cast<unsigned long*>(word), peer);
}
