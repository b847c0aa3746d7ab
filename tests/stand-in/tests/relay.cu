#include <symheap.cuh>

// Waits until a host says go, sends its words to the next PE, and waits for those sent to it.
__global__ void relay(symheap::Pe pe, unsigned long long* words, unsigned long long* flags) {
  using symheap::Block;
  const int next = (pe.rank() + 1) % pe.size();
  pe.wait_until<Block>(flags, symheap::Compare::Eq, 1);
  pe.put_signal<Block>(words + 100, words, 100, flags + 1, 1, symheap::SignalOp::Add, next);
  pe.wait_until<Block>(flags + 1, symheap::Compare::Eq, 1);
}
