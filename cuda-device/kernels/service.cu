// Carries out the host's atomics and copies on device memory when no waiting kernel gets to them first.
//
// The first block to start has one thread serve the queue, which cuts a long copy into pieces for the
// warps of all blocks but their first. No thread waits for a block that has not started.
#include <symheap/service.cuh>

namespace {

using namespace symheap;
using namespace symheap::detail;

// Where a piece of what is left starts in the copy. Pieces meet between the words that are to move whole.
SYMHEAP_FN u64 start_of(const ServiceState* service, u64 piece) {
  const u64 phase = (service->whole + service->copied) % 16;
  return piece == 0 ? service->copied : service->copied + piece * SYMHEAP_COPY_PIECE_BYTES - phase;
}

struct CopyByWarps {
  static SYMHEAP_FN bool advance(State* state) {
    ServiceState* service = &state->service;
    const u64 len = service->len;
    if (len - service->copied <= 16 || blockDim.x <= 32) {
      while (!CopyAlone::advance(state)) continue;
      return true;
    }
    const u64 pieces = (len + 2 * SYMHEAP_COPY_PIECE_BYTES - 1 - start_of(service, 1)) / SYMHEAP_COPY_PIECE_BYTES;
    service->unfinished = pieces;
    // Release: pairs with the fence in `take_piece`.
    gpu_store_release(&service->untaken, pieces);
    // Acquire: pairs with the fence in `copy_piece`.
    while (gpu_load_acquire(&service->unfinished) != 0) pause(false);
    return true;
  }
};

constexpr int NO_PIECE = -1, QUEUE_IS_SERVED = -2;

SYMHEAP_FN int take_piece(ServiceState* service, u64 number) {
  if (gpu_load(&service->stage) > 2 * number) return QUEUE_IS_SERVED;
  if (static_cast<int>(gpu_load(&service->untaken)) <= 0) return NO_PIECE;
  const int untaken = static_cast<int>(gpu_fetch_add(&service->untaken, ~0ull));
  fence_ordering();
  return untaken > 0 ? untaken - 1 : NO_PIECE;
}

SYMHEAP_FN void copy_piece(ServiceState* service, u64 piece) {
  const u64 start = start_of(service, piece), end = least(start_of(service, piece + 1), service->len);
  copy<Warp>(reinterpret_cast<char*>(service->to + start), reinterpret_cast<const char*>(service->from + start), end - start, service->whole < 16 ? Whole::To : Whole::From);
  Warp::sync();
  if (lane() != 0) return;
  fence_ordering();
  gpu_fetch_add(&service->unfinished, ~0ull);
}

}  // namespace

// `number` counts the service kernels from 1. Asking for one block at a time keeps ptxas from spilling.
extern "C" __global__ void __launch_bounds__(128, 1) symheap_service(State* state, u64 number) {
  ServiceState* service = &state->service;
  if (threadIdx.x == 0 && gpu_fetch_max(&service->stage, 2 * number) < 2 * number) {
    store(&pinned_state(state)->services_started.word, number);
    // Pairs with the fence in `ServiceQueue::take_launch`: what this kernel misses gets a new one.
    fence_full();
    while (!serve<CopyByWarps>(state)) pause(false);
    gpu_raise(&service->stage, 2 * number + 1);
  }
  while (threadIdx.x >= 32) {
    const int piece = Warp::from_leader(lane() == 0 ? take_piece(service, number) : NO_PIECE);
    if (piece == QUEUE_IS_SERVED) return;
    if (piece == NO_PIECE) pause(true);
    else copy_piece(service, piece);
  }
}
