// Carries out one turn of the model test. tests/model defines POOL_BYTES and the numbers.
#include <symheap.cuh>

#ifndef POOL_BYTES  // compiled alone, to check it with NVIDIA's compilers
#define POOL_BYTES 16
#endif

using u64 = unsigned long long;
using byte = unsigned char;

enum Kind : u64 {
  Put, PutLater, PutSignal, PutSignalLater, Get, GetLater, Signal, Fence, Quiet, PutValue, GetValue,
  Fetch, Swap, CompareSwap, FetchAdd, FetchAnd, FetchOr, FetchXor, Set, Add, And, Or, Xor,
};

struct Instruction {
  Kind kind;
  u64 pe;
  byte* remote;
  byte* local;  // null for private memory
  u64 in_pool, bytes, value, expected;
  u64* flag;
  u64 signal;
};

// In no symmetric heap, so the proxy reaches it only through bounce cells.
__device__ __align__(16) byte private_pool[POOL_BYTES];

template <class T> __device__ void on_word(symheap::Pe pe, const Instruction& op, T* old) {
  T* word = reinterpret_cast<T*>(op.remote);
  const T value = static_cast<T>(op.value);
  const int to = static_cast<int>(op.pe);
  if (op.kind == PutValue) pe.put_value(word, value, to);
  if (op.kind == GetValue) *old = pe.get_value(word, to);
  if constexpr (sizeof(T) >= 4) {
    switch (op.kind) {
      case Fetch: *old = pe.fetch(word, to); break;
      case Swap: *old = pe.swap(word, value, to); break;
      case CompareSwap: *old = pe.compare_swap(word, static_cast<T>(op.expected), value, to); break;
      case FetchAdd: *old = pe.fetch_add(word, value, to); break;
      case FetchAnd: *old = pe.fetch_and(word, value, to); break;
      case FetchOr: *old = pe.fetch_or(word, value, to); break;
      case FetchXor: *old = pe.fetch_xor(word, value, to); break;
      case Set: pe.set(word, value, to); break;
      case Add: pe.add(word, value, to); break;
      case And: pe.bit_and(word, value, to); break;
      case Or: pe.bit_or(word, value, to); break;
      case Xor: pe.bit_xor(word, value, to); break;
      default: break;
    }
  }
}

__device__ __noinline__ void by_one_thread(symheap::Pe pe, const Instruction& op, byte* old) {
  if (op.kind == Signal) pe.signal(op.flag, op.value, static_cast<symheap::SignalOp>(op.signal), op.pe);
  else if (op.bytes == 1) on_word(pe, op, old);
  else if (op.bytes == 4) on_word(pe, op, reinterpret_cast<unsigned*>(old));
  else on_word(pe, op, reinterpret_cast<u64*>(old));
}

template <class Group>
__device__ void interpret(symheap::Pe pe, const Instruction* script, u64 count, byte* pool, u64 bytes) {
  for (u64 i = Group::rank(); i < bytes; i += Group::size()) private_pool[i] = pool[i];
  Group::sync();
  for (u64 i = 0; i < count; ++i) {
    const Instruction& op = script[i];
    byte* local = op.local != nullptr ? op.local : private_pool + op.in_pool;
    const auto signal = static_cast<symheap::SignalOp>(op.signal);
    const int to = static_cast<int>(op.pe);
    switch (op.kind) {
      case Put: pe.put<Group>(op.remote, local, op.bytes, to); break;
      case PutLater: pe.put_nbi<Group>(op.remote, local, op.bytes, to); break;
      case PutSignal: pe.put_signal<Group>(op.remote, local, op.bytes, op.flag, op.value, signal, to); break;
      case PutSignalLater: pe.put_signal_nbi<Group>(op.remote, local, op.bytes, op.flag, op.value, signal, to); break;
      case Get: pe.get<Group>(local, op.remote, op.bytes, to); break;
      case GetLater: pe.get_nbi<Group>(local, op.remote, op.bytes, to); break;
      case Fence: pe.fence<Group>(); break;
      case Quiet: pe.quiet<Group>(); break;
      default:
        if (Group::rank() == i % Group::size()) by_one_thread(pe, op, local);
        Group::sync();
    }
  }
  pe.quiet<Group>();
  for (u64 i = Group::rank(); i < bytes; i += Group::size()) pool[i] = private_pool[i];
}

#define KERNEL(name, Group)                                                                    \
  __global__ void name(symheap::Pe pe, const Instruction* script, u64 count, byte* pool, u64 bytes) { \
    interpret<symheap::Group>(pe, script, count, pool, bytes);                                 \
  }
KERNEL(by_thread, Thread)
KERNEL(by_warp, Warp)
KERNEL(by_block, Block)
