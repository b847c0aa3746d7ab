#include <symheap.cuh>

using Word = unsigned long long;

// Every block waits for the signal of each round, and counts the wrong words that came with it.
// The first round's data comes from a host, and the second's from block 0 of the previous PE.
__global__ void await_rounds(symheap::Pe pe, Word* inbox, Word count, Word* flags, Word* wrong) {
  const int next = (pe.rank() + 1) % pe.size();
  if (blockIdx.x == 0) pe.signal(flags + 2, 1, symheap::SignalOp::Add, next);
  for (int round = 0; round < 2; round++) {
    pe.wait_until(flags + round, symheap::Compare::Eq, 1);
    Word found = 0;
    for (Word i = 0; i < count; i++) found += inbox[round * count + i] != i + 1;
    wrong[2 * blockIdx.x + round] = found;
    if (round == 0 && blockIdx.x == 0) {
      pe.put_signal(inbox + count, inbox, count, flags + 1, 1, symheap::SignalOp::Add, next);
    }
  }
}
