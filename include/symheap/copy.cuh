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

// Both take an aligned element of 1, 2, 4 or 8 bytes.
SYMHEAP_FN u64 load_element(const char* from, u32 width) {
  return width == 8   ? reinterpret_cast<const Unit<u64>*>(from)->bits
         : width == 4 ? reinterpret_cast<const Unit<u32>*>(from)->bits
         : width == 2 ? reinterpret_cast<const Unit<unsigned short>*>(from)->bits
                      : static_cast<unsigned char>(*from);
}
SYMHEAP_FN void store_element(char* to, u32 width, u64 value) {
  if (width == 8) reinterpret_cast<Unit<u64>*>(to)->bits = value;
  else if (width == 4) reinterpret_cast<Unit<u32>*>(to)->bits = static_cast<u32>(value);
  else if (width == 2) reinterpret_cast<Unit<unsigned short>*>(to)->bits = static_cast<unsigned short>(value);
  else *to = static_cast<char>(value);
}

// Reads up to 8 bytes, and each aligned element among them whole.
SYMHEAP_FN u64 load_bytes(const char* from, u32 len) {
  u64 value = 0;
  SYMHEAP_NO_UNROLL
  for (u32 done = 0, width; done < len; done += width, from += width) {
    width = widest(from, len - done);
    value |= load_element(from, width) << 8 * done;
  }
  return value;
}

// Writes up to 8 bytes, and each aligned element among them whole.
SYMHEAP_FN void store_bytes(char* to, u32 len, u64 value) {
  SYMHEAP_NO_UNROLL
  for (u32 width; len != 0; len -= width, to += width, value >>= 8 * width % 64) {
    width = widest(to, len);
    store_element(to, width, value);
  }
}

// It takes many loads in flight to fill a link, so each whole warp takes four rows of 32 pieces at a
// time, and a lone thread four pieces.
template <class Group> SYMHEAP_FN void copy_pieces(Piece* to, const Piece* from, u64 count) {
  constexpr u32 row = Group::width;
  constexpr u32 tile = 4 * row;
  const u32 rank = Group::rank(), size = Group::size();
  const u32 tiles = size < row ? 0 : static_cast<u32>(least(count / tile, 1 << 30));
  SYMHEAP_NO_UNROLL
  for (u64 i = u64{tiles} * tile + rank; i < count; i += size) to[i] = from[i];
  const u32 takers = Group::size() / row, taker = Group::rank() / row, first = taker * tile + Group::rank() % row;
  if (taker >= takers) return;
  to += first, from += first;
  SYMHEAP_NO_UNROLL
  for (int left = static_cast<int>(tiles - taker); left > 0; left -= takers) {
    const Piece a = from[0], b = from[row], c = from[2 * row], d = from[3 * row];
    to[0] = a, to[row] = b, to[2 * row] = c, to[3 * row] = d;
    const u64 step = u64{here(takers)} * tile;
    to += step, from += step;
  }
}

// Makes each piece of the last `16 - skew` bytes of one and the first `skew` of the next.
template <class Group> SYMHEAP_FN void copy_skewed_pieces(Piece* to, const Piece* from, u64 count, u32 skew) {
  const u32 bits = skew % 8 * 8;
  const auto join = [=](u64 low, u64 high) { return low >> bits | high << 1 << (63 - bits); };
  const Piece* end = from + count;
  const u32 rank = Group::rank(), size = Group::size();
  SYMHEAP_NO_UNROLL
  for (to += rank, from += rank; from < end; to += size, from += size) {
    const Piece a = from[0], b = from[1];
    const u64 first = skew < 8 ? a.low : a.high, second = skew < 8 ? a.high : b.low, third = skew < 8 ? b.low : b.high;
    *to = Piece{join(first, second), join(second, third)};
  }
}

// Reads each piece once, where `copy_skewed_pieces` would have two threads read halves of a word.
template <class Group> SYMHEAP_FN void unpack_pieces(char* to, const Piece* from, u64 count) {
  const Piece* end = from + count;
  const u32 rank = Group::rank(), size = Group::size();
  SYMHEAP_NO_UNROLL
  for (to += 16 * rank, from += rank; from < end; to += 16 * (size - 1), from += size) {
    Piece piece = *from;
    SYMHEAP_NO_UNROLL
    for (u32 left = 16, width; left != 0; left -= width, to += width) {
      // The two sides differ in their alignment to 8 bytes, and are alike to 4 at best.
      width = widest(to, left < 4 ? left : 4);
      if (width == 4) reinterpret_cast<Unit<u32>*>(to)->bits = static_cast<u32>(piece.low);
      else if (width == 2) reinterpret_cast<Unit<unsigned short>*>(to)->bits = static_cast<unsigned short>(piece.low);
      else *to = static_cast<char>(piece.low);
      piece = Piece{piece.low >> 8 * width | piece.high << (64 - 8 * width), piece.high >> 8 * width};
    }
  }
}

// Copies `len` bytes a word at a time: the first `lead`, and the rest after a `gap`. Words begin
// `phase` bytes before the first.
template <class Group> SYMHEAP_FN void move_edges(char* to, const char* from, u32 lead, u64 gap, u32 len, u32 phase) {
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
template <class Group> SYMHEAP_COLD_FN void copy(void* destination, const void* source, u64 len, Whole whole) {
  char* to = static_cast<char*>(destination);
  const char* from = static_cast<const char*>(source);
  const bool unpacks = whole == Whole::From && (past_boundary(to) ^ past_boundary(from)) % 8 != 0;
  const u32 start = past_boundary(unpacks ? from : to), phase = start % 8;
  u32 lead = (16 - start) % 16;
  const u32 skew = past_boundary(from + lead);
  if (lead < skew) lead += 16;
  const u32 margins = lead + (16 - skew) % 16;
  const u64 pieces = len >= 16 && len > margins ? (len - margins) / 16 : 0;
  compiler_barrier();  // the pieces alias the caller's own types
  if (len != pieces * 16) move_edges<Group>(to, from, lead, pieces * 16, static_cast<u32>(len - pieces * 16), phase);
  Piece* first = reinterpret_cast<Piece*>(to + lead);
  const Piece* origin = reinterpret_cast<const Piece*>(from + lead - skew);
  if (unpacks) unpack_pieces<Group>(to + lead, origin, pieces);
  else if (skew == 0) copy_pieces<Group>(first, origin, pieces);
  else copy_skewed_pieces<Group>(first, origin, pieces, skew);
  compiler_barrier();
}

template <class W> SYMHEAP_FN void copy_unit(char* to, const char* from) {
  *reinterpret_cast<Unit<W>*>(to) = *reinterpret_cast<const Unit<W>*>(from);
}

// A shorter `copy`, for two sides that lie equally far past a multiple of 16.
template <class Group> SYMHEAP_FN void copy_aligned_alike(char* to, const char* from, u32 len) {
  const u32 rank = Group::rank();
  u32 step = rank == 0 ? 0 : 16 * rank - past_boundary(from);
  compiler_barrier();  // the units alias the caller's own types
  SYMHEAP_NO_UNROLL
  for (int left = static_cast<int>(len - step); left > 0; left -= step) {
    to += step, from += step;
    const u32 bits = past_boundary(from) | 16 | 1u << (31 - __clz(left)), width = bits & (0 - bits);
    if (width == 16) copy_unit<Piece>(to, from);
    else if (width == 8) copy_unit<u64>(to, from);
    else if (width == 4) copy_unit<u32>(to, from);
    else if (width == 2) copy_unit<unsigned short>(to, from);
    else *to = *from;
    step = past_boundary(from + width) != 0 ? width : width + 16 * (Group::size() - 1);
  }
  compiler_barrier();
}

}  // namespace detail
}  // namespace symheap
