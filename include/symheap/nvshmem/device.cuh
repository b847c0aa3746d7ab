// nvshmem.h's kernel calls, over symheap::Pe. They return no status, so one that fails traps.
#pragma once

#include <symheap.cuh>

// The PE's handle, which the host stores here. `nvshmemx_cumodule_init` finds it by this name.
#if defined(SYMHEAP_CPU_PROGRAM)
static void* symheap_nv_handle;
#elif defined(SYMHEAP_CPU_DEVICE)
extern "C" {
__attribute__((used, visibility("default"))) void* symheap_nv_handle;
}
#elif defined(__CUDACC_RDC__) && defined(__CUDACC_RTC__)
extern "C" {
inline __constant__ void* symheap_nv_handle;
}
#elif defined(__CUDACC_RDC__)
// One for all the units that are linked together, and not for those of another shared object.
extern "C" {
inline __constant__ __attribute__((visibility("hidden"))) void* symheap_nv_handle;
}
#else
// nvcc keeps it local to the unit.
extern "C" {
__constant__ void* symheap_nv_handle;
}
#endif

#define SYMHEAP_NV_FN static SYMHEAP_FN

namespace symheap {
namespace nv {

#ifdef SYMHEAP_CPU_DEVICE
SYMHEAP_NV_FN bool in_a_kernel() { return symheap_cpu::in_kernel(); }
SYMHEAP_NV_FN void trap(const char* reason) {
  if (in_a_kernel()) symheap_cpu::trap(reason);
  fprintf(stderr, "symheap: host code made an NVSHMEM call that only kernels have\n");
  abort();
}
#else
SYMHEAP_NV_FN bool in_a_kernel() { return true; }
SYMHEAP_NV_FN void trap(const char*) { __trap(); }
#endif

template <class G> SYMHEAP_NV_FN Pe pe() {
  if (symheap_nv_handle == nullptr || !in_a_kernel()) {
    trap("made an NVSHMEM call with no PE: the first nvshmem_malloc or barrier must come before the launch");
  }
  return Pe::from_handle(symheap_nv_handle);
}

SYMHEAP_NV_FN int require(Status status) {
  if (status == Status::Aborted) trap("was in an NVSHMEM call when the job failed");
  if (status != Status::Ok) trap("made an NVSHMEM call with a wrong argument");
  return NVSHMEMX_SUCCESS;
}

// For a wait or test whose `result` is `doubtful` when it has failed, but not only then.
template <class G, class T> SYMHEAP_NV_FN T unless_failed(T result, detail::As<T> doubtful) {
  if (result != doubtful) return result;
  const Pe on = pe<G>();
  const detail::u64 faults = detail::gpu_load(&on.state->faults.word);
  if (faults != 0 && faults > detail::load(&detail::pinned_state(on.state)->faults_read.word)) require(Status::BadOperation);
  if (on.aborted()) require(Status::Aborted);
  return result;
}

// Elements are moved as their bits, so that types of one size share their code.
template <int Size> struct Bits { using type = typename detail::Unsigned<Size>::type; };
template <> struct Bits<16> {
  struct type { detail::u64 halves[2]; };
};
template <int Size> SYMHEAP_NV_FN typename Bits<Size>::type* bits(const void* pointer) {
  return static_cast<typename Bits<Size>::type*>(const_cast<void*>(pointer));
}

// Programs run one kernel with and without peers, and so name their own PE with ordinary memory.
SYMHEAP_NV_FN bool is_local(Pe on, const void* remote, int target) {
  detail::SymAddr at;
  return target == on.rank() && remote != nullptr && detail::locate(on.state, remote, 0, &at, 0) == Status::NotSymmetric;
}

template <class G, int Size>
SYMHEAP_NV_FN void transfer(bool get, bool blocking, void* dest, const void* source, size_t count, int target) {
  const Pe on = pe<G>();
  if (is_local(on, get ? source : dest, target)) {
    G::sync();
    detail::copy<G>(dest, source, count * Size);
    return G::sync();
  }
  const auto to = bits<Size>(dest), from = bits<Size>(source);
  if (get) require(blocking ? on.get<G>(to, from, count, target) : on.get_nbi<G>(to, from, count, target));
  else require(blocking ? on.put<G>(to, from, count, target) : on.put_nbi<G>(to, from, count, target));
}

template <class G, int Size>
SYMHEAP_NV_FN void strided(bool get, void* dest, const void* source, ptrdiff_t dst, ptrdiff_t sst, size_t count, int target) {
  const Pe on = pe<G>();
  const auto to = bits<Size>(dest), from = bits<Size>(source);
  require(get ? on.get_strided<G>(to, from, dst, sst, count, target) : on.put_strided<G>(to, from, dst, sst, count, target));
}

// These go below symheap::Pe, whose signals follow all earlier puts. NVSHMEM's follow only their own data.
template <class G, int Size>
SYMHEAP_NV_FN void put_signal(bool blocking, void* dest, const void* source, size_t count, uint64_t* word, uint64_t value,
                              int op, int target) {
  require(detail::put_signal<G>(pe<G>().state, dest, source, detail::bytes_of<typename Bits<Size>::type>(count), word, value,
                                static_cast<SignalOp>(op), target, blocking, true));
}

template <class G> SYMHEAP_NV_FN void signal(uint64_t* word, uint64_t value, int op, int target) {
  require(detail::signal(pe<G>().state, word, static_cast<SignalOp>(op), value, target, nullptr, 0));
}

template <class G, class T> SYMHEAP_NV_FN void put_value(T* dest, T value, int target) {
  if (is_local(pe<G>(), dest, target)) *dest = value;
  else require(pe<G>().put_value(bits<sizeof(T)>(dest), detail::bit_cast<detail::Word<T>>(value), target));
}

// The calls that return a value go below symheap::Pe, which would give zero for a failure.
template <class G, class T> SYMHEAP_NV_FN T get_value(const T* source, int target) {
  if (is_local(pe<G>(), source, target)) return *source;
  detail::State* state = pe<G>().state;
  detail::Word<T> word = 0;
  require(detail::get_word(state, source, target, &word));
  T value;
  detail::copy_bytes(&value, &word, sizeof value);
  return value;
}

template <class G, class T>
SYMHEAP_NV_FN void apply(int op, const T* word, T operand, T expected, int target, detail::Word<T>* old) {
  using Word = detail::Word<T>;
  require(detail::atomic(pe<G>().state, word, static_cast<detail::AtomicOp>(op), detail::bit_cast<Word>(operand),
                         detail::bit_cast<Word>(expected), target, old));
}

template <class G, class T> SYMHEAP_NV_FN T fetch(int op, const T* word, T operand, T expected, int target) {
  detail::Word<T> old = 0;
  apply<G>(op, word, operand, expected, target, &old);
  return detail::bit_cast<T>(old);
}

template <class G, class T> SYMHEAP_NV_FN void update(int op, T* word, T operand, int target) {
  apply<G>(op, word, operand, operand, target, nullptr);
}

template <class G> SYMHEAP_NV_FN void fence() { require(pe<G>().fence()); }
template <class G> SYMHEAP_NV_FN void quiet() { require(pe<G>().quiet()); }
template <class G> SYMHEAP_NV_FN void global_exit(int status) { require(pe<G>().global_exit(status)); }

template <class G> SYMHEAP_NV_FN int sync_team(int team, bool completes) {
  const Pe on = pe<G>();
  return require(completes ? on.barrier<G>(team) : on.sync<G>(team));
}

template <class G, int Size, int Movement>
SYMHEAP_NV_FN int move(int team, void* dest, const void* source, size_t count, int root) {
  const Pe on = pe<G>();
  const auto to = bits<Size>(dest), from = bits<Size>(source);
  return require(Movement == SYMHEAP_NV_BROADCAST  ? on.broadcast<G>(team, to, from, count, root)
                 : Movement == SYMHEAP_NV_FCOLLECT ? on.fcollect<G>(team, to, from, count)
                                                   : on.alltoall<G>(team, to, from, count));
}

template <class G, bool Scatters, class T> SYMHEAP_NV_FN int reduce(int team, T* dest, const T* source, size_t count, int op) {
  const Pe on = pe<G>();
  return require(Scatters ? on.reduce_scatter<G>(team, dest, source, count, static_cast<Reduction>(op))
                          : on.reduce<G>(team, dest, source, count, static_cast<Reduction>(op)));
}

}  // namespace nv
}  // namespace symheap

#undef SYMHEAP_NV_FN
