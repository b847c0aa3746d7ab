// Fence and quiet, and the end of the job.
#pragma once

#include "requests.cuh"

namespace symheap {
namespace detail {

SYMHEAP_FN Status fence(State* state) {
  fence_ordering();
  if (!SYMHEAP_RARELY(outstanding(state, &state->ring_tail))) return Status::Ok;
  const u32 step = is_mixed(state) ? Step::Complete : Step::Move;
  return request<Step::Move | Step::Complete>(state, step, Entry{pack(Kind::Fence), 0});
}

SYMHEAP_FN Status quiet(State* state) {
  fence_full();
  return SYMHEAP_RARELY(outstanding(state, &state->ring_tail)) ? request<Step::Complete>(state) : Status::Ok;
}

// The proxy ends the job, and only then this wait.
SYMHEAP_FN Status global_exit(State* state, int status) {
  request<Step::Move>(state, Step::Move, Entry{pack(Kind::Exit), static_cast<u32>(status)});
  return wait(state, [] { return waiting_for_proxy(Awaited::Reply); }, [] { return false; });
}

}  // namespace detail
}  // namespace symheap
