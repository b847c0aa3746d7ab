// The runtime's own kernels, which find what a launch has changed and merge two PEs' changes. Each
// block has SYMHEAP_GRID_THREADS threads, and takes one piece.
#pragma once

#include "share.cuh"

namespace symheap_grid {

constexpr unsigned page = 256, threads = SYMHEAP_GRID_THREADS, lanes = threads < 32 ? threads : 32;
constexpr Word no_conflict = ~0ull;

// Up to 64 pages of an array, in pinned memory. Each address is aligned to a word.
struct Piece {
    unsigned char *mine, *twin, *theirs;
    Word bytes;
    Use use;
    Word unit;  // the bytes that are merged as one
    Word result;
};

__device__ inline Word& word_at(unsigned char* bytes, unsigned offset) {
    return *reinterpret_cast<Word*>(bytes + offset);
}

__global__ void snapshot(Piece* pieces) {
    const Piece piece = pieces[blockIdx.x];
#ifdef SYMHEAP_CPU_DEVICE
    if (threads == 1) return void(memcpy(piece.twin, piece.mine, piece.bytes));
#endif
    const unsigned bytes = unsigned(piece.bytes), whole = bytes & ~7u;
    for (unsigned at = 8 * threadIdx.x; at < whole; at += 8 * threads)
        word_at(piece.twin, at) = word_at(piece.mine, at);
    for (unsigned at = whole + threadIdx.x; at < bytes; at += threads) piece.twin[at] = piece.mine[at];
}

// Makes the bitwise or, or the least, of the threads' values the piece's result.
template <bool least>
__device__ inline void conclude(Piece& piece, Word value) {
    if constexpr (threads > 1) {
        __shared__ Word all;
        if (threadIdx.x == 0) all = value;
        __syncthreads();
        if (least) atomicMin(&all, value);
        else atomicOr(&all, value);
        __syncthreads();
        value = all;
    }
    if (threadIdx.x == 0) piece.result = value;
}

// The result has a bit for each page that differs from its twin.
__global__ void compare(Piece* pieces) {
    const Piece piece = pieces[blockIdx.x];
    const unsigned bytes = unsigned(piece.bytes), whole = bytes & ~7u;
    Word changed = 0;
    for (unsigned first = threadIdx.x / lanes * page; first < whole; first += threads / lanes * page) {
        const unsigned end = first + page < whole ? first + page : whole;
        unsigned at = first + 8 * (threadIdx.x % lanes);
        while (at < end && word_at(piece.mine, at) == word_at(piece.twin, at)) at += 8 * lanes;
        changed |= Word(at < end) << (first / page);
    }
    for (unsigned at = whole + threadIdx.x; at < bytes; at += threads)
        changed |= Word(piece.mine[at] != piece.twin[at]) << (at / page);
    conclude<false>(pieces[blockIdx.x], changed);
}

// Takes their changes to some units. Returns the first that both have changed, and differently.
template <class Unit>
__device__ inline Word merge_units(const Piece& piece, unsigned first, unsigned end) {
    Word conflict = no_conflict;
    for (unsigned at = end; at > first;) {
        at -= sizeof(Unit);
        Unit& mine = *reinterpret_cast<Unit*>(piece.mine + at);
        const Unit twin = *reinterpret_cast<Unit*>(piece.twin + at);
        const Unit theirs = *reinterpret_cast<Unit*>(piece.theirs + at);
        if (mine != twin && theirs != twin && mine != theirs) conflict = at;
        mine = mine == twin ? theirs : mine;
    }
    return conflict;
}

// All ones in each unit of the word that is not zero.
template <class Unit>
__device__ inline Word nonzero(Word word) {
    constexpr Word ones = Unit(~0u), low = ~0ull / ones * (ones >> 1);
    return (((((word & low) + low) | word) & ~low) >> (8 * sizeof(Unit) - 1)) * ones;
}

template <class Unit>
__device__ inline Word merge_stores(const Piece& piece) {
    const unsigned bytes = unsigned(piece.bytes), whole = bytes & ~7u;
    Word conflict = no_conflict;
    for (unsigned at = 8 * threadIdx.x; at < whole; at += 8 * threads) {
        const Word mine = word_at(piece.mine, at), twin = word_at(piece.twin, at);
        const Word theirs = word_at(piece.theirs, at);
        const Word my_bytes = nonzero<Unit>(mine ^ twin), their_bytes = nonzero<Unit>(theirs ^ twin);
        if ((my_bytes & their_bytes & (mine ^ theirs)) == 0)
            word_at(piece.mine, at) = (mine & ~their_bytes) | (theirs & their_bytes);
        else
            conflict = min(conflict, merge_units<Unit>(piece, at, at + 8));
    }
    return threadIdx.x == 0 ? min(conflict, merge_units<Unit>(piece, whole, bytes)) : conflict;
}

template <class T>
__device__ inline void merge_totals(const Piece& piece) {
    T* const mine = reinterpret_cast<T*>(piece.mine);
    const T *twin = reinterpret_cast<T*>(piece.twin), *theirs = reinterpret_cast<T*>(piece.theirs);
    // Flipping the sign bit orders signed numbers as unsigned ones.
    const bool is_signed = piece.use == SignedMin || piece.use == SignedMax;
    const bool least = piece.use == SignedMin || piece.use == UnsignedMin;
    const T sign = T(is_signed) << (8 * sizeof(T) - 1);
    for (unsigned i = threadIdx.x; i < piece.bytes / sizeof(T); i += threads) {
        if (piece.use == Add) mine[i] += theirs[i] - twin[i];
        else if (theirs[i] == twin[i]) continue;
        else if (mine[i] == twin[i] || ((theirs[i] ^ sign) < (mine[i] ^ sign)) == least) mine[i] = theirs[i];
    }
}

// Adds their changes to mine. The result is the offset of the first conflict.
__global__ void merge(Piece* pieces) {
    const Piece piece = pieces[blockIdx.x];
    Word conflict = no_conflict;
    if (piece.use == Write && piece.unit == 1) conflict = merge_stores<unsigned char>(piece);
    else if (piece.use == Write) conflict = merge_stores<unsigned>(piece);
    else if (piece.unit == 4) merge_totals<unsigned>(piece);
    else merge_totals<Word>(piece);
    conclude<true>(pieces[blockIdx.x], conflict);
}

}  // namespace symheap_grid
