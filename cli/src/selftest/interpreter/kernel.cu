// The kernel that carries out a script. kernel.rs puts `Op` and the constants in capitals before this text.
// ONLY_UNSIGNED_RMA halves the code, by leaving out waits, barriers and all words but u8, u32 and u64.
#define SYMHEAP_OUTLINE  // inline, its hundred calls would take over a minute to compile
#include <symheap.cuh>

using symheap::Block;
using symheap::Compare;
using symheap::Pe;
using symheap::SignalOp;
using symheap::Status;
using u8 = unsigned char;
using u32 = unsigned;
using u64 = unsigned long long;

// step.rs describes the fields. Here `remote`, `local_array` and `word` are addresses.
struct Step {
  u64 op, pe;
  u8 *remote, *local_array;
  u64 local, len;
  void* word;
  u64 value, comparand, compare, signal, caller, then_sync, returned;
};

template <class T> union Bits {
  u64 bits;
  T value;
};

template <class T> __device__ T of(u64 bits) { return Bits<T>{bits}.value; }

template <class T> __device__ u64 bits(T value) {
  Bits<T> both{0};
  both.value = value;
  return both.bits;
}

__device__ u64 bits(Status status) { return static_cast<u64>(status); }

// Calls `work` with a value of the type that has this `Word::CODE`.
template <class Work> __device__ u64 with_type(u32 code, Work work) {
  switch (code) {
#ifndef ONLY_UNSIGNED_RMA
    case 1: return work(static_cast<unsigned short>(0));
    case 2: return work(float{});
    case 3: return work(double{});
    case 5: return work(int{});
    case 7: return work(0ll);
#endif
    case 0: return work(u8{});
    case 4: return work(u32{});
    default: return work(u64{});
  }
}

constexpr u64 NO_SUCH_CALL = ~0ull;

// The calls that one thread makes alone.
template <class T> __device__ __noinline__ u64 on_word(Pe pe, const Step& step, T* word) {
  const Op op = static_cast<Op>(step.op);
  const int peer = static_cast<int>(step.pe);
  const T value = of<T>(step.value);
  if (op == Op::PutValue) return bits(pe.put_value(word, value, peer));
  if (op == Op::GetValue) return bits(pe.get_value(word, peer));
  if constexpr (sizeof(T) >= 4) {
    if (op == Op::Fetch) return bits(pe.fetch(word, peer));
    if (op == Op::Set) return bits(pe.set(word, value, peer));
    if (op == Op::Swap) return bits(pe.swap(word, value, peer));
    if (op == Op::Test) return pe.test(word, static_cast<Compare>(step.compare), value);
    if constexpr (T(1) / T(2) == T(0)) {
      if (op == Op::CompareSwap) return bits(pe.compare_swap(word, of<T>(step.comparand), value, peer));
      if (op == Op::Add) return bits(pe.add(word, value, peer));
      if (op == Op::And) return bits(pe.bit_and(word, value, peer));
      if (op == Op::Or) return bits(pe.bit_or(word, value, peer));
      if (op == Op::Xor) return bits(pe.bit_xor(word, value, peer));
      if (op == Op::FetchAdd) return bits(pe.fetch_add(word, value, peer));
      if (op == Op::FetchAnd) return bits(pe.fetch_and(word, value, peer));
      if (op == Op::FetchOr) return bits(pe.fetch_or(word, value, peer));
      if (op == Op::FetchXor) return bits(pe.fetch_xor(word, value, peer));
    }
  }
  return NO_SUCH_CALL;
}

// Returns the call's result to at least the thread for which `is_caller` holds.
template <class Group> __device__ u64 perform(Pe pe, const Step& step, u8* private_memory, u32 word_type, bool is_caller) {
  const int peer = static_cast<int>(step.pe);
  const SignalOp how = static_cast<SignalOp>(step.signal);
  u8 *remote = step.remote, *local = (step.local_array ? step.local_array : private_memory) + step.local;
  u64* signal = static_cast<u64*>(step.word);
  switch (static_cast<Op>(step.op)) {
    case Op::Put: return bits(pe.put<Group>(remote, local, step.len, peer));
    case Op::PutNbi: return bits(pe.put_nbi<Group>(remote, local, step.len, peer));
    case Op::Get: return bits(pe.get<Group>(local, remote, step.len, peer));
    case Op::GetNbi: return bits(pe.get_nbi<Group>(local, remote, step.len, peer));
    case Op::PutSignal: return bits(pe.put_signal<Group>(remote, local, step.len, signal, step.value, how, peer));
    case Op::PutSignalNbi:
      return bits(pe.put_signal_nbi<Group>(remote, local, step.len, signal, step.value, how, peer));
    case Op::Signal: return is_caller ? bits(pe.signal(signal, step.value, how, peer)) : 0;
    case Op::Fence: return bits(pe.fence<Group>());
    case Op::Quiet: return bits(pe.quiet<Group>());
#ifndef ONLY_UNSIGNED_RMA
    case Op::WaitSignal: return bits(pe.wait_until<Group>(signal, Compare::Ge, step.value));
    case Op::Barrier: return bits(pe.barrier<Group>());
    case Op::Sync: return bits(pe.sync<Group>());
#endif
    default:
      return with_type(word_type, [&](auto type) -> u64 {
        using T = decltype(type);
        T* word = static_cast<T*>(step.word);
#ifndef ONLY_UNSIGNED_RMA
        if constexpr (sizeof(T) >= 4) {
          if (static_cast<Op>(step.op) == Op::Wait) {
            return bits(pe.wait_until<Group>(word, static_cast<Compare>(step.compare), of<T>(step.value)));
          }
        }
#endif
        return is_caller ? on_word(pe, step, word) : 0;
      });
  }
}

__device__ uint4 device_memory[PRIVATE_BYTES / 16];

// Allocations are padded, so a length may be rounded up.
__device__ void copy_by_block(void* to, const void* from, u32 len) {
  __syncthreads();
  for (u32 i = threadIdx.x; i < (len + 15) / 16; i += blockDim.x) {
    static_cast<uint4*>(to)[i] = static_cast<const uint4*>(from)[i];
  }
  __syncthreads();
}

// Carries out a script on a copy of its private memory, which lies in no symmetric heap.
template <class Group>
__global__ void play(Pe pe, Step* steps, u32 count, u32 word_type, u8* private_memory, u32 bytes, u32 is_shared) {
  __shared__ uint4 shared_memory[SHARED_BYTES / 16];
  u8* copy = reinterpret_cast<u8*>(is_shared ? shared_memory : device_memory);
  copy_by_block(copy, private_memory, bytes);
  // The group that holds thread 40 acts, so that a warp's leader is not the block's.
  if (threadIdx.x - Group::rank() <= 40 && 40 < threadIdx.x - Group::rank() + Group::size()) {
    for (u32 i = 0; i < count; ++i) {
      const bool is_caller = Group::rank() == steps[i].caller % Group::size();
      const u64 value = perform<Group>(pe, steps[i], copy, word_type, is_caller);
      if (is_caller) steps[i].returned = value;
      if (steps[i].then_sync) Group::sync();
    }
  }
  copy_by_block(private_memory, copy, bytes);
}
