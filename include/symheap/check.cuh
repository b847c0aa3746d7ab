// In a job that runs with --check, a kernel asks its host about each call, and waits for the answer.
// Only the host knows the allocations. runtime/src/tools/check/kernels.rs answers.
#pragma once

#include "address.cuh"
#include "group.cuh"

namespace symheap {
namespace detail {

SYMHEAP_FN bool is_checked(const State* state) { return state->info.checked != 0; }

template <class Index> SYMHEAP_FN u64 pack_index(const Index& index) {
  return index.x | static_cast<u64>(index.y) << 32 | static_cast<u64>(index.z) << 48;
}

// Each operand is an address and an extent. A strided one has `elements` of `element` bytes.
SYMHEAP_SLOW_FN Status ask_host(State* state, Topic topic, int pe, const void* first, u64 first_len, const void* second,
                               u64 second_len, u64 elements, u32 element) {
  SYMHEAP_OWN_REGISTERS(ask_host);
  u64 answer = 0;
  const Status asked = round_trip(state, &answer, [=](u32 buffer) {
    CheckQuestion* question = reinterpret_cast<CheckQuestion*>(bounce_data(state, buffer));
    store(&question->topic, static_cast<u64>(topic));
    store(&question->pe, static_cast<u64>(pe));
    store(&question->addresses[0], reinterpret_cast<u64>(first));
    store(&question->addresses[1], reinterpret_cast<u64>(second));
    store(&question->extents[0], first_len);
    store(&question->extents[1], second_len);
    store(&question->elements, elements);
    store(&question->element, static_cast<u64>(element));
    store(&question->block, pack_index(blockIdx));
    store(&question->thread, pack_index(threadIdx));
    return send_with_bounce(state, -1, buffer, {Entry{pack(Kind::Question), buffer}});
  });
  if (asked != Status::Ok || answer == 0) return asked;
  // The host has the details.
  return report(state, Status::CheckFailed, Call::Put, 0, nullptr, 0);
}

// Whether a call, whose addresses are in their heaps, may go ahead.
template <class Group>
SYMHEAP_FN Status ask(State* state, Topic topic, int pe, const void* first, u64 first_len, const void* second = nullptr,
                      u64 second_len = 0, u64 elements = 0, u32 element = 0) {
  if (!is_checked(state)) return Status::Ok;
  return by_leader<Group>([=] { return ask_host(state, topic, pe, first, first_len, second, second_len, elements, element); });
}

// Follows a call from which the program may have learned that a put was delivered.
template <class Group> SYMHEAP_FN void note_learning(State* state) { ask<Group>(state, Topic::Learned, 0, nullptr, 0); }

}  // namespace detail
}  // namespace symheap
