// One call a kernel, so that a kernel's PTX shows what that call does. It is only compiled.
#define SYMHEAP_OUTLINE  // a kernel then holds only the mapped path
#include <symheap.cuh>

using symheap::Block;
using symheap::Compare;
using symheap::SignalOp;
using Word = unsigned long long;

#define PROBE(name, ...) \
  extern "C" __global__ void name(symheap::Pe pe, Word* word, unsigned* half, int peer) { \
    (void)word, (void)half, (void)peer; \
    __VA_ARGS__; \
  }

PROBE(put_value, pe.put_value(word, 1, peer))
PROBE(put_half, pe.put_value(half, 1, peer))
PROBE(get_value, pe.get_value(word, peer))
PROBE(signal_set, pe.signal(word, 1, SignalOp::Set, peer))
PROBE(signal_add, pe.signal(word, 1, SignalOp::Add, peer))
PROBE(wait_until, pe.wait_until(half, Compare::Eq, 1))
PROBE(test, pe.test(half, Compare::Eq, 1))
PROBE(fence, pe.fence())
PROBE(quiet, pe.quiet())
PROBE(signal_fetch, pe.signal_fetch(word))
PROBE(reduce, pe.reduce<Block>(peer, half, half, 9, symheap::Reduction::Sum))
PROBE(fetch, pe.fetch(half, peer))
PROBE(set, pe.set(word, 1, peer))
PROBE(swap, pe.swap(half, 1, peer))
PROBE(compare_swap, pe.compare_swap(word, 1, 2, peer))
PROBE(add, pe.add(half, 1, peer))
PROBE(fetch_add, pe.fetch_add(word, 1, peer))
PROBE(fetch_and, pe.fetch_and(word, 1, peer))
PROBE(fetch_or, pe.fetch_or(word, 1, peer))
PROBE(fetch_xor, pe.fetch_xor(word, 1, peer))
PROBE(block_put_signal, pe.put_signal<Block>(word + 1, word + 9, 8, word, 1, SignalOp::Set, peer))
