// Copying by a group: neighbouring threads move neighbouring 16-byte pieces, at any alignment. No
// aligned element of up to 8 bytes is split between two accesses to the other PE's memory.
#pragma once

#include "group.cuh"

namespace symheap {
namespace detail {

struct SYMHEAP_MAY_ALIAS alignas(16) Piece {
  u64 low, high;
};

SYMHEAP_FN u32 past_boundary(const void* address) { return static_cast<u32>(reinterpret_cast<u64>(address) % 16); }

// The widest aligned access at `address` that takes at most `len` bytes, of 1 to 8.
SYMHEAP_FN u32 widest(const char* address, u32 len) {
  const u32 bits = past_boundary(address) | 1u << (31 - __clz(static_cast<int>(len)));
  return bits & (0 - bits);
}

template <class W> struct SYMHEAP_MAY_ALIAS Unit {
  W bits;
};

// Reads up to 8 bytes, and each aligned element among them whole.
SYMHEAP_FN u64 load_bytes(const char* from, u32 len) {
  u64 value = 0;
  SYMHEAP_NO_UNROLL
  for (u32 done = 0, width; done < len; done += width, from += width) {
    width = widest(from, len - done);
    const u64 unit = width == 8   ? reinterpret_cast<const Unit<u64>*>(from)->bits
                     : width == 4 ? reinterpret_cast<const Unit<u32>*>(from)->bits
                     : width == 2 ? reinterpret_cast<const Unit<unsigned short>*>(from)->bits
                                  : static_cast<unsigned char>(*from);
    value |= unit << 8 * done;
  }
  return value;
}

// Writes up to 8 bytes, and each aligned element among them whole.
SYMHEAP_FN void store_bytes(char* to, u32 len, u64 value) {
  SYMHEAP_NO_UNROLL
  for (u32 width; len != 0; len -= width, to += width, value >>= 8 * width % 64) {
    width = widest(to, len);
    if (width == 8) reinterpret_cast<Unit<u64>*>(to)->bits = value;
    else if (width == 4) reinterpret_cast<Unit<u32>*>(to)->bits = static_cast<u32>(value);
    else if (width == 2) reinterpret_cast<Unit<unsigned short>*>(to)->bits = static_cast<unsigned short>(value);
    else *to = static_cast<char>(value);
  }
}

// It takes many loads in flight to fill a link, so each whole warp takes four rows of 32 pieces at a
// time, and a lone thread four pieces.
template <class Group> SYMHEAP_FN void copy_pieces(Piece* to, const Piece* from, u64 count) {
  constexpr u32 ROW = Group::WIDTH;
  const u32 rank = Group::rank(), tiled_threads = Group::size() / ROW * ROW;
  const u64 tiled = tiled_threads != 0 ? count / (4 * ROW) * (4 * ROW) : 0;
  SYMHEAP_NO_UNROLL
  for (u64 i = tiled + rank; i < count; i += Group::size()) to[i] = from[i];
  if (rank >= tiled_threads) return;
  const Piece* end = from + tiled;
  const u32 first = rank / ROW * 4 * ROW + rank % ROW;
  SYMHEAP_NO_UNROLL
  for (to += first, from += first; from < end; to += 4 * tiled_threads, from += 4 * tiled_threads) {
    const Piece a = from[0], b = from[ROW], c = from[2 * ROW], d = from[3 * ROW];
    to[0] = a, to[ROW] = b, to[2 * ROW] = c, to[3 * ROW] = d;
  }
}

// Makes each piece of the last `16 - skew` bytes of one and the first `skew` of the next.
template <class Group> SYMHEAP_FN void copy_skewed_pieces(Piece* to, const Piece* from, u64 count, u32 skew) {
  const u32 bits = skew % 8 * 8;
  const auto join = [=](u64 low, u64 high) { return low >> bits | high << 1 << (63 - bits); };
  SYMHEAP_NO_UNROLL
  for (u64 i = Group::rank(); i < count; i += Group::size()) {
    const Piece a = from[i], b = from[i + 1];
    const u64 first = skew < 8 ? a.low : a.high, second = skew < 8 ? a.high : b.low, third = skew < 8 ? b.low : b.high;
    to[i] = Piece{join(first, second), join(second, third)};
  }
}

// Reads each piece once, where `copy_skewed_pieces` would have two threads read halves of a word.
template <class Group> SYMHEAP_FN void unpack_pieces(char* to, const Piece* from, u64 count) {
  SYMHEAP_NO_UNROLL
  for (u64 i = Group::rank(); i < count; i += Group::size()) {
    const Piece piece = from[i];
    if (past_boundary(to) % 4 == 0) {
      Unit<u32>* quarters = reinterpret_cast<Unit<u32>*>(to + 16 * i);
      quarters[0].bits = static_cast<u32>(piece.low), quarters[1].bits = static_cast<u32>(piece.low >> 32);
      quarters[2].bits = static_cast<u32>(piece.high), quarters[3].bits = static_cast<u32>(piece.high >> 32);
    } else {
      store_bytes(to + 16 * i, 8, piece.low), store_bytes(to + 16 * i + 8, 8, piece.high);
    }
  }
}

// Copies `len` bytes a word at a time: the first `lead`, and the rest after a `gap`. Words begin
// `phase` bytes before the first.
template <class Group> SYMHEAP_SLOW_FN void move_edges(char* to, const char* from, u32 lead, u64 gap, u32 len, u32 phase) {
  SYMHEAP_OWN_REGISTERS(move_edges<Group>);
  const u32 loose_end = phase + len, stride = 8 * Group::size();
  SYMHEAP_NO_UNROLL
  for (u32 word = 8 * Group::rank(); word < loose_end; word += stride) {
    const u32 first = word > phase ? word : phase, bytes = static_cast<u32>(least(word + 8, loose_end)) - first;
    const u64 at = first - phase < lead ? first - phase : first - phase + gap;
    store_bytes(to + at, bytes, load_bytes(from + at, bytes));
  }
}

// The side whose aligned elements a copy keeps whole. If the other is aligned alike, it keeps both.
enum class Whole : bool { To, From };

// Touches no byte outside the two ranges: up to 31 at each end go a word at a time.
template <class Group> SYMHEAP_SLOW_FN void copy(void* destination, const void* source, u64 len, Whole whole = Whole::To) {
  SYMHEAP_OWN_REGISTERS(copy<Group>);
  char* to = static_cast<char*>(destination);
  const char* from = static_cast<const char*>(source);
  const bool unpacks = whole == Whole::From && (past_boundary(to) ^ past_boundary(from)) % 8 != 0;
  const u32 start = past_boundary(unpacks ? from : to), phase = start % 8;
  u32 lead = (16 - start) % 16;
  const u32 skew = past_boundary(from + lead);
  if (lead < skew) lead += 16;
  const u32 margins = lead + (16 - skew) % 16;
  const u64 pieces = len > margins ? (len - margins) / 16 : 0;
  compiler_barrier();  // the pieces alias the caller's own types
  if (len != pieces * 16) move_edges<Group>(to, from, lead, pieces * 16, static_cast<u32>(len - pieces * 16), phase);
  Piece* first = reinterpret_cast<Piece*>(to + lead);
  const Piece* origin = reinterpret_cast<const Piece*>(from + lead - skew);
  if (unpacks) unpack_pieces<Group>(to + lead, origin, pieces);
  else if (skew == 0) copy_pieces<Group>(first, origin, pieces);
  else copy_skewed_pieces<Group>(first, origin, pieces, skew);
  compiler_barrier();
}

}  // namespace detail
}  // namespace symheap
