// The kernels of stress.rs and driver.rs. This text follows the interpreter's, and uses its headers and names.

// Every thread updates PE 0's counters, as `hammer` in stress.rs does from the host.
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

// Puts `first + i` in each `values[i]` on `peer`. Each thread's last goes from its stack, by a bounce buffer.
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

// Sends `len` bytes, two signals and a fetching atomic to the next PE: first on PE 0, and on the others
// once the previous PE's have come. With no bytes it does nothing.
__global__ void pass_round(Pe pe, unsigned char* data, u64 len, u64* flags) {
  const int next = (pe.rank() + 1) % pe.size();
  for (int turn = 0; turn < 2 && len != 0; ++turn) {
    if (turn != (pe.rank() != 0)) {
      pe.wait_until_all(flags, 3, nullptr, Compare::Eq, 1);
      continue;
    }
    pe.put_signal(data + len + 1, data, len, &flags[0], 1, SignalOp::Set, next);
    pe.signal(&flags[1], 1, SignalOp::Add, next);
    pe.fetch_add(&flags[2], 1, next);
  }
  if (len != 0) pe.quiet();
}
