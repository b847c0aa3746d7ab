// The buffers that teams take as they need them: one for packets, which a team keeps, and the one for staging.
//
// All members must have the same buffer. So each tries to take it, and they vote in a sync. They do so only
// once all are known to be in the call, and never keep it from one launch to the next. So whoever has the staging buffer is sure to give it back.
#pragma once

#include "call.cuh"

namespace symheap {
namespace detail {

SYMHEAP_FN Directory* directory_of(const Collective& call) { return &reserved(call.state)->directory; }
SYMHEAP_FN u32 number_of(const Collective& call) { return static_cast<u32>(call.team - reserved(call.state)->teams); }

template <class Group> SYMHEAP_FN void clear(void* buffer, u64 len) {
  SYMHEAP_NO_UNROLL
  for (u32 i = Group::rank(); i < len / 16; i += Group::size()) static_cast<Piece*>(buffer)[i] = Piece{};
}

// A buffer is free once the host has given its owner's number to another team, or to none.
SYMHEAP_FN bool try_packet_buffer(const Collective& call, u32 index) {
  Directory* directory = directory_of(call);
  const u64 owner = gpu_load(&directory->packet_owners[index]);
  const bool is_free = owner == 0 || load(&directory->serials[owner % (1 << SYMHEAP_TEAM_BITS)]) != owner;
  // Acquire: pairs with `drop_packet_buffer`.
  return is_free && gpu_replace_acquire(&directory->packet_owners[index], owner, directory->serials[number_of(call)]);
}

SYMHEAP_FN void drop_packet_buffer(const Collective& call) {
  // Release: pairs with `try_packet_buffer`.
  gpu_store_release(&directory_of(call)->packet_owners[call.team->packet_buffer - 1], 0);
  call.team->packet_buffer = 0;
}

// Completes this PE's requests so far, whose sources may lie in a buffer that changes hands. If that fails, so does the next sync.
SYMHEAP_CALLED_FN void complete_requests(State* state) {
  SYMHEAP_OWN_REGISTERS(complete_requests);
  if (outstanding(state, &state->ring_tail)) request<Step::Complete>(state);
}

// Looks for a packet buffer that is free on every member.
// A lease ends before a packet's flag can come round again; a team that finds none asks again sooner.
template <class Group> SYMHEAP_CALLED_FN Status lease_packet_buffer(const Collective& call) {
  SYMHEAP_OWN_REGISTERS(lease_packet_buffer<Group>);
  TeamState* team = call.team;
  const bool leads = Group::rank() == 0;
  bool is_agreed = false;
  SYMHEAP_NO_UNROLL
  for (u32 tries = 0;; ++tries) {
    if (leads && !is_agreed && team->packet_buffer != 0) drop_packet_buffer(call);
    if (is_agreed || tries == SYMHEAP_PACKET_BUFFERS) break;
    const u32 index = (number_of(call) + tries) % SYMHEAP_PACKET_BUFFERS;
    const bool is_taken = Group::any(leads && try_packet_buffer(call, index) && (complete_requests(call.state), true));
    if (is_taken && leads) team->packet_buffer = index + 1;
    if (is_taken) clear<Group>(reserved(call.state)->packet_buffers[index], sizeof(Reserved::packet_buffers[0]));
    if (sync_team<Group>(call, Ordering::Memory, is_taken ? PLAIN_SYNC : OBJECTION) != Status::Ok) return Status::Aborted;
    is_agreed = !call.has_vote(OBJECTION);
  }
  if (leads) team->lease_end = team->epoch + (is_agreed ? 1u << 30 : 1u << 14);
  Group::sync();  // every thread now knows the outcome
  return Status::Ok;
}

// The half of the team's packet buffer for the next sync. A member is at most one sync ahead of another,
// so none still reads that half.
SYMHEAP_FN Slot* next_packets(const Collective& call) {
  return reserved(call.state)->packet_buffers[call.team->packet_buffer - 1][(call.team->epoch + 1) % 2];
}

SYMHEAP_FN char* staging_of(const Collective& call) { return reinterpret_cast<char*>(reserved(call.state)->staging); }

// Where teams overlap, the lower numbers stand back, so the highest soon has it on all its members.
SYMHEAP_FN bool try_staging(const Collective& call) {
  const u64 priority = number_of(call) + 1;
  if (gpu_fetch_max(&directory_of(call)->staging_wanted, priority) > priority) return false;
  // Acquire: pairs with `drop_staging`.
  return gpu_replace_acquire(&directory_of(call)->staging_taken, 0, 1);
}

// Release: pairs with `try_staging`.
SYMHEAP_FN void drop_staging(const Collective& call) { gpu_store_release(&directory_of(call)->staging_taken, 0); }

// Takes the staging buffer on every member, with its first `cleared` bytes zero.
template <class Group> SYMHEAP_CALLED_FN Status lease_staging(const Collective& call, u64 cleared) {
  SYMHEAP_OWN_REGISTERS(lease_staging<Group>);
  const bool leads = Group::rank() == 0;
  SYMHEAP_NO_UNROLL
  for (;;) {
    const bool is_taken = Group::any(leads && try_staging(call));
    if (is_taken) clear<Group>(staging_of(call), cleared);
    if (sync_team<Group>(call, Ordering::Memory, is_taken ? PLAIN_SYNC : OBJECTION) != Status::Ok) return Status::Aborted;
    if (!call.has_vote(OBJECTION)) break;
    if (is_taken && leads) drop_staging(call);
    if (Group::any(leads && !give_way(call.state))) return Status::Aborted;
  }
  if (leads) gpu_compare_swap(&directory_of(call)->staging_wanted, number_of(call) + 1, 0);
  return Status::Ok;
}

}  // namespace detail
}  // namespace symheap
