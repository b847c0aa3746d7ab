// The self-test's kernels. kernels.rs puts `Op` and the constants in capitals before this text.
#include <symheap.cuh>

using symheap::Block;
using symheap::Compare;
using symheap::Pe;
using symheap::SignalOp;
using symheap::Status;
using u8 = unsigned char;
using u32 = unsigned;
using u64 = unsigned long long;

// script.rs describes the fields.
struct Step {
  u64 op, pe, remote, local, len, word, value, comparand, compare, signal;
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
    case 0: return work(u8{});
    case 1: return work(static_cast<unsigned short>(0));
    case 2: return work(float{});
    case 3: return work(double{});
    case 4: return work(u32{});
    case 5: return work(int{});
    case 6: return work(u64{});
    default: return work(0ll);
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

struct Operands {
  u8 *data, *words, *signals, *source, *sink;
  u32 type;
};

template <class Group> __device__ u64 perform(Pe pe, const Step& step, const Operands& on) {
  const int peer = static_cast<int>(step.pe);
  const SignalOp how = static_cast<SignalOp>(step.signal);
  u8 *remote = on.data + step.remote, *source = on.source + step.local, *sink = on.sink + step.local;
  u64* signal = reinterpret_cast<u64*>(on.signals + step.word);
  switch (static_cast<Op>(step.op)) {
    case Op::Put: return bits(pe.put<Group>(remote, source, step.len, peer));
    case Op::PutNbi: return bits(pe.put_nbi<Group>(remote, source, step.len, peer));
    case Op::Get: return bits(pe.get<Group>(sink, remote, step.len, peer));
    case Op::GetNbi: return bits(pe.get_nbi<Group>(sink, remote, step.len, peer));
    case Op::PutSignal: return bits(pe.put_signal<Group>(remote, source, step.len, signal, step.value, how, peer));
    case Op::PutSignalNbi:
      return bits(pe.put_signal_nbi<Group>(remote, source, step.len, signal, step.value, how, peer));
    case Op::Signal: return Group::rank() == 0 ? bits(pe.signal(signal, step.value, how, peer)) : 0;
    case Op::WaitSignal: return bits(pe.wait_until<Group>(signal, Compare::Ge, step.value));
    case Op::Fence: return bits(pe.fence<Group>());
    case Op::Quiet: return bits(pe.quiet<Group>());
    case Op::Barrier: return bits(pe.barrier<Group>());
    case Op::Sync: return bits(pe.sync<Group>());
    default:
      return with_type(on.type, [&](auto type) -> u64 {
        using T = decltype(type);
        T* word = reinterpret_cast<T*>(on.words + step.word);
        if constexpr (sizeof(T) >= 4) {
          if (static_cast<Op>(step.op) == Op::Wait) {
            return bits(pe.wait_until<Group>(word, static_cast<Compare>(step.compare), of<T>(step.value)));
          }
        }
        return Group::rank() == 0 ? on_word(pe, step, word) : 0;
      });
  }
}

__device__ uint4 private_memory[PRIVATE_BYTES / 16];

// Allocations are padded, so a length may be rounded up.
__device__ void copy_by_block(void* to, const void* from, u32 len) {
  __syncthreads();
  for (u32 i = threadIdx.x; i < (len + 15) / 16; i += blockDim.x) {
    static_cast<uint4*>(to)[i] = static_cast<const uint4*>(from)[i];
  }
  __syncthreads();
}

// Carries out a script, on `local` itself (`copy_in` 0), or on a copy in private (1) or shared memory.
template <class Group>
__global__ void play(Pe pe, const Step* steps, u64* returned, u32 count, u8* data, u8* words, u32 type, u8* signals,
                     u8* local, u32 local_len, u32 source_len, u32 copy_in) {
  __shared__ uint4 shared_memory[SHARED_BYTES / 16];
  u8* buffer = copy_in == 0 ? local : reinterpret_cast<u8*>(copy_in == 1 ? private_memory : shared_memory);
  if (copy_in != 0) copy_by_block(buffer, local, local_len);
  // The group that holds thread 40 acts, so that a warp's leader is not the block's.
  if (threadIdx.x - Group::rank() <= 40 && 40 < threadIdx.x - Group::rank() + Group::size()) {
    const Operands on{data, words, signals, buffer, buffer + source_len, type};
    for (u32 i = 0; i < count; ++i) {
      const u64 value = perform<Group>(pe, steps[i], on);
      if (Group::rank() == 0) returned[i] = value;
    }
  }
  if (copy_in != 0) copy_by_block(local, buffer, local_len);
}

// Every thread updates PE 0's counters, as `hammer` in cases/stress.rs does from the host.
__global__ void contend(Pe pe, u64* started, u64* wide, u32* narrow, u32 bursts, u32 burst_len, u32 guarded) {
  if (blockIdx.x == 0 && threadIdx.x == 0) pe.signal(started, 1, SignalOp::Set, pe.rank());
  for (u32 burst = 0; burst < bursts; ++burst) {
    for (u32 i = 0; i < burst_len; ++i) {
      pe.add(&wide[0], 1, 0);
      pe.add(&narrow[1], 1, 0);
    }
    pe.signal(&wide[0], 1, SignalOp::Add, 0);
    const u64 ticket = guarded ? pe.fetch_add(&wide[1], 1, 0) : pe.get_value(&wide[1], 0);
    if (!guarded) pe.put_value(&wide[1], ticket + 1, 0);
    pe.add(&wide[2], ticket, 0);
    if (threadIdx.x != 0) continue;
    for (u32 guess = 0, seen; (seen = pe.compare_swap(&narrow[2], guess, guess + 1, 0)) != guess; guess = seen) {
      if (pe.aborted()) return;
    }
  }
}

static_assert(FLOOD_VALUES > 2 * symheap::detail::SYMHEAP_RING_SLOTS, "the flood must lap the ring");

// Puts `first + i` in each `values[i]` on `peer`. Each thread's last goes from its stack, by a cell.
__global__ void flood(Pe pe, u64* values, u64 first, int peer) {
  const u32 threads = gridDim.x * blockDim.x;
  u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  for (; i + threads < FLOOD_VALUES; i += threads) pe.put_value(&values[i], first + i, peer);
  const u64 last = first + i;
  pe.put(&values[i], &last, 1, peer);
}

// Holds every multiprocessor until hosts have raised `words[1]`. Blocks count themselves in `words[0]`.
__global__ void __launch_bounds__(1024) occupy(Pe pe, u64* words, u64 goal) {
  if (threadIdx.x == 0) atomicAdd(&words[0], 1ull);
  pe.wait_until<Block>(&words[1], Compare::Ge, goal);
}
