// One call a kernel, for the heavier of symheap::Pe's point-to-point calls. It is only compiled.
#include <symheap.cuh>

using namespace symheap;
using Word = unsigned long long;

#define KERNEL(name, ...) \
  extern "C" __global__ void name(Pe pe, Word* word, Word* other, Word* signal, const int* ignored, Word count, int peer) { \
    (void)word, (void)other, (void)signal, (void)ignored, (void)count; \
    __VA_ARGS__; \
  }

KERNEL(put_value, pe.put_value(word, count, peer))
KERNEL(compare_swap, *other = pe.compare_swap(word, count, 2, peer))
KERNEL(block_get, pe.get<Block>(other, word, count, peer))
KERNEL(block_put_signal, pe.put_signal<Block>(word, other, count, signal, 1, SignalOp::Add, peer))
KERNEL(warp_put_signal, pe.put_signal_nbi<Warp>(word, other, count, signal, 1, SignalOp::Set, peer))
KERNEL(block_put_strided, pe.put_strided<Block>(word, other, 3, 2, count, peer))
KERNEL(block_wait_all, pe.wait_until_all<Block>(word, count, nullptr, Compare::Ge, peer))
KERNEL(wait_any, *other = pe.wait_until_any(word, count, ignored, Compare::Ge, peer))
KERNEL(wait_some, *word = pe.wait_until_some(word, count, other, ignored, Compare::Ge, peer))
KERNEL(block_barrier, pe.barrier<Block>(peer))
