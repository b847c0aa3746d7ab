// Applies the host's atomics on device memory when no waiting kernel gets to them first.
#include <symheap/service.cuh>

extern "C" __global__ void symheap_service(symheap::detail::State* state) {
  using namespace symheap::detail;
  u64* started = &pinned_state(state)->services_started.word;
  store(started, load(started) + 1);
  // Pairs with the fence in `AtomicQueue::submit`: what this kernel misses gets a new one.
  fence_full();
  while (!serve(state)) pause(0);
}
