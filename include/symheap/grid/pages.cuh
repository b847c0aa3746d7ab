// The runtime's own kernels, which find what a launch has changed and merge two PEs' changes. Each
// block has SYMHEAP_GRID_THREADS threads, and takes one piece.
#pragma once

#include "share.cuh"

namespace symheap_grid {

constexpr unsigned page = 256, threads = SYMHEAP_GRID_THREADS, lanes = threads < 32 ? threads : 32;
// What a merge finds is an offset in its piece. With `mixed`, two PEs changed different bytes of the
// element there; without, they changed that byte to different values.
constexpr Word no_conflict = ~0ull, mixed = 1ull << 32;

// Up to 64 pages of an array, in pinned memory. Each address is aligned to a word.
struct Piece {
    unsigned char *mine, *snapshot, *theirs;
    Word bytes;
    Use use;
    Word element;  // the bytes of one
    Word phase;    // the bytes of the first element that lie before the piece
    Word result;
};

__device__ inline Word& word_at(unsigned char* bytes, unsigned offset) {
    return *reinterpret_cast<Word*>(bytes + offset);
}

__global__ void snapshot(Piece* pieces) {
    const Piece piece = pieces[blockIdx.x];
#ifdef SYMHEAP_CPU_DEVICE
    if (threads == 1) return void(memcpy(piece.snapshot, piece.mine, piece.bytes));
#endif
    const unsigned bytes = unsigned(piece.bytes), whole = bytes & ~7u;
    for (unsigned at = 8 * threadIdx.x; at < whole; at += 8 * threads)
        word_at(piece.snapshot, at) = word_at(piece.mine, at);
    for (unsigned at = whole + threadIdx.x; at < bytes; at += threads) piece.snapshot[at] = piece.mine[at];
}

enum class Fold { bit_or, bit_xor, least };

// Folds the threads' values into the piece's result.
template <Fold fold>
__device__ inline void conclude(Piece& piece, Word value) {
    if constexpr (threads > 1) {
        __shared__ Word all;
        if (threadIdx.x == 0) all = fold == Fold::least ? ~0ull : 0;
        __syncthreads();
        if (fold == Fold::least) atomicMin(&all, value);
        else if (fold == Fold::bit_or) atomicOr(&all, value);
        else atomicXor(&all, value);
        __syncthreads();
        value = all;
    }
    if (threadIdx.x == 0) piece.result = value;
}

// The result has a bit for each page that differs from its snapshot.
__global__ void compare(Piece* pieces) {
    const Piece piece = pieces[blockIdx.x];
    const unsigned bytes = unsigned(piece.bytes), whole = bytes & ~7u;
    Word changed = 0;
    for (unsigned first = threadIdx.x / lanes * page; first < whole; first += threads / lanes * page) {
        const unsigned end = first + page < whole ? first + page : whole;
        unsigned at = first + 8 * (threadIdx.x % lanes);
        while (at < end && word_at(piece.mine, at) == word_at(piece.snapshot, at)) at += 8 * lanes;
        changed |= Word(at < end) << (first / page);
    }
    for (unsigned at = whole + threadIdx.x; at < bytes; at += threads)
        changed |= Word(piece.mine[at] != piece.snapshot[at]) << (at / page);
    conclude<Fold::bit_or>(pieces[blockIdx.x], changed);
}

// One to one for each offset, so a change to a single word always changes a digest.
__device__ inline Word scramble(Word word, unsigned offset) {
    word = (word ^ (offset + 1) * 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 32) * 0x94d049bb133111eb;
    return word ^ word >> 32;
}

// The result is a hash of the piece, which needs no snapshot.
__global__ void digest(Piece* pieces) {
    const Piece piece = pieces[blockIdx.x];
    const unsigned bytes = unsigned(piece.bytes), whole = bytes & ~7u;
    Word hash = 0;
    for (unsigned at = 8 * threadIdx.x; at < whole; at += 8 * threads) hash ^= scramble(word_at(piece.mine, at), at);
    for (unsigned at = whole + threadIdx.x; at < bytes; at += threads) hash ^= scramble(piece.mine[at], at);
    conclude<Fold::bit_xor>(pieces[blockIdx.x], hash);
}

// The first element that both have changed, and differently. It and the piece are multiples of `Unit`.
template <class Unit>
__device__ inline Word find_mixed(const Piece& piece) {
    const Word end = piece.phase + piece.bytes;
    for (Word first = threadIdx.x * piece.element; first < end; first += threads * piece.element) {
        const Word low = max(first, piece.phase) - piece.phase, high = min(first + piece.element, end) - piece.phase;
        Unit my_change = 0, their_change = 0, difference = 0;
        for (Word at = low; at < high; at += sizeof(Unit)) {
            const Unit mine = *reinterpret_cast<Unit*>(piece.mine + at), before = *reinterpret_cast<Unit*>(piece.snapshot + at);
            const Unit theirs = *reinterpret_cast<Unit*>(piece.theirs + at);
            my_change |= mine ^ before, their_change |= theirs ^ before, difference |= mine ^ theirs;
        }
        if (my_change != 0 && their_change != 0 && difference != 0) return mixed | low;
    }
    return no_conflict;
}

// Takes their changes to some bytes. Returns the first that both have changed, and differently.
__device__ inline Word merge_bytes(const Piece& piece, unsigned first, unsigned end) {
    Word conflict = no_conflict;
    for (unsigned at = end; at-- > first;) {
        const unsigned char mine = piece.mine[at], before = piece.snapshot[at], theirs = piece.theirs[at];
        if (mine != before && theirs != before && mine != theirs) conflict = at;
        if (mine == before) piece.mine[at] = theirs;
    }
    return conflict;
}

// All ones in each byte of the word that is not zero.
__device__ inline Word nonzero(Word word) {
    constexpr Word low = 0x7f7f7f7f7f7f7f7f;
    return (((((word & low) + low) | word) & ~low) >> 7) * 0xff;
}

__device__ inline Word merge_stores(const Piece& piece) {
    const unsigned bytes = unsigned(piece.bytes), whole = bytes & ~7u;
    Word conflict = no_conflict;
    for (unsigned at = 8 * threadIdx.x; at < whole; at += 8 * threads) {
        const Word mine = word_at(piece.mine, at), before = word_at(piece.snapshot, at);
        const Word theirs = word_at(piece.theirs, at);
        const Word my_bytes = nonzero(mine ^ before), their_bytes = nonzero(theirs ^ before);
        if ((my_bytes & their_bytes & (mine ^ theirs)) == 0)
            word_at(piece.mine, at) = (mine & ~their_bytes) | (theirs & their_bytes);
        else
            conflict = min(conflict, merge_bytes(piece, at, at + 8));
    }
    return threadIdx.x == 0 ? min(conflict, merge_bytes(piece, whole, bytes)) : conflict;
}

template <class T>
__device__ inline void merge_totals(const Piece& piece) {
    T* const mine = reinterpret_cast<T*>(piece.mine);
    const T *before = reinterpret_cast<T*>(piece.snapshot), *theirs = reinterpret_cast<T*>(piece.theirs);
    // Flipping the sign bit orders signed numbers as unsigned ones.
    const bool is_signed = piece.use == SignedMin || piece.use == SignedMax;
    const bool least = piece.use == SignedMin || piece.use == UnsignedMin;
    const T sign = T(is_signed) << (8 * sizeof(T) - 1);
    for (unsigned i = threadIdx.x; i < piece.bytes / sizeof(T); i += threads) {
        if (piece.use == Add) mine[i] += theirs[i] - before[i];
        else if (theirs[i] == before[i]) continue;
        else if (mine[i] == before[i] || ((theirs[i] ^ sign) < (mine[i] ^ sign)) == least) mine[i] = theirs[i];
    }
}

// Adds their changes to mine. The result is the first conflict, or failing that the first mixed element.
__global__ void merge(Piece* pieces) {
    const Piece piece = pieces[blockIdx.x];
    Word conflict = no_conflict;
    if (piece.use == Write) {
        if ((piece.element | piece.bytes) % 8 == 0) conflict = find_mixed<Word>(piece);
        else if ((piece.element | piece.bytes) % 4 == 0) conflict = find_mixed<unsigned>(piece);
        else if (piece.element != 1) conflict = find_mixed<unsigned char>(piece);
        if constexpr (threads > 1) __syncthreads();
        conflict = min(conflict, merge_stores(piece));
    } else if (piece.element == 4) merge_totals<unsigned>(piece);
    else merge_totals<Word>(piece);
    conclude<Fold::least>(pieces[blockIdx.x], conflict);
}

// The bytes of what a parameter points to, or 0.
template <class T, Word bytes = sizeof(T)>
__device__ constexpr Word pointee_bytes(T**, int) { return bytes; }
__device__ constexpr Word pointee_bytes(const void*, long) { return 0; }

template <class T> struct Plain { using type = T; };
template <class T> struct Plain<T&> { using type = char; };

template <class... Types>
struct Parameters {
    __device__ static Word pointee(Word index) {
        const Word sizes[] = {pointee_bytes(static_cast<typename Plain<Types>::type*>(nullptr), 0)..., 0};
        return index <= sizeof...(Types) ? sizes[index] : 0;
    }
};

template <class... Types>
__device__ Parameters<Types...> parameters_of(void (*)(Types...));

// The runtime defines this after the source: `Parameters::pointee` for the kernel that it lists at
// index `kernel`.
__device__ Word pointee(Word kernel, Word parameter);

// Takes a kernel's index in `phase` and a parameter's in `element`. The result is `pointee` of them.
__global__ void measure(Piece* pieces) {
    Piece& piece = pieces[blockIdx.x];
    if (threadIdx.x == 0) piece.result = pointee(piece.phase, piece.element);
}

}  // namespace symheap_grid
