// The kernels of families.rs. They reach symmetric memory only by calls, so it may be either heap.
#if defined(SYMHEAP_CPU_DEVICE) && !defined(__clang__)
#pragma GCC optimize("Og")  // compiling this takes far longer than running it
#endif
#define SYMHEAP_OUTLINE  // nvcc and NVRTC would take longer still
#include <symheap.cuh>

using namespace symheap;
using u8 = unsigned char;
using u32 = unsigned;
using u64 = unsigned long long;

enum class Family : u32 { Alignments, Strided, WaitSets, Collectives, Reductions, Refusals };
constexpr u32 AREA_BYTES = 96 << 10;

// For each block: what it copies in and out by, and a buffer outside the heaps.
__device__ uint4 private_areas[2][2][AREA_BYTES / 16];

__device__ inline u32 noise(u32 owner, u32 index) {
  const u32 mixed = (index + 1) * 0x9e3779b1u + owner * 0x85ebca6bu;
  return (mixed ^ mixed >> 15) * 0x2c1b3c6du >> 8;
}

// Like bfloat16, but it rounds towards zero.
struct Short {
  unsigned short bits;
  Short() = default;
  __device__ explicit Short(float value) { bits = static_cast<unsigned short>(__float_as_uint(value) >> 16); }
  __device__ operator float() const { return __uint_as_float(static_cast<u32>(bits) << 16); }
};

template <u32 N> struct Bytes { u8 bytes[N]; };

#define CHECK(...) check(__LINE__, __VA_ARGS__)
#define DOES(...) check(__LINE__, (__VA_ARGS__) == Status::Ok)
// `VALUE` is an expression in `i`.
#define FILL(at, count, VALUE) fill(at, count, [&](u32 i) { return (void)i, VALUE; })
#define HOLDS(at, count, VALUE) holds(__LINE__, at, count, [&](u32 i) { return (void)i, VALUE; })

template <class G> struct Exercise {
  Pe pe;
  int team, me, members;
  u8 *to, *from, *stage, *outside;
  u32* failed_line;

  __device__ int next() const { return (me + 1) % members; }
  __device__ int previous() const { return (me + members - 1) % members; }

  // The first failure is kept, and the calls go on, so that no member is left waiting.
  __device__ void check(u32 line, bool is_true) {
    if (!is_true) atomicCAS(failed_line, 0u, line);
  }

  __device__ __noinline__ void write(void* at, u32 len) {
    if (at == outside) {
      G::sync();
      for (u32 i = G::rank(); i < len; i += G::size()) outside[i] = stage[i];
    } else {
      DOES(pe.put<G>(static_cast<u8*>(at), stage, len, pe.rank()));
    }
    DOES(pe.quiet<G>());
  }

  __device__ __noinline__ const void* read(const void* at, u32 len) {
    if (at != outside) DOES(pe.get<G>(stage, static_cast<const u8*>(at), len, pe.rank()));
    return at == outside ? outside : stage;
  }

  template <class T, class Value> __device__ void fill(T* at, u32 count, Value value) {
    for (u32 i = G::rank(); i < count; i += G::size()) reinterpret_cast<T*>(stage)[i] = static_cast<T>(value(i));
    write(at, count * sizeof(T));
  }

  template <class T, class Value> __device__ void holds(u32 line, const T* at, u32 count, Value value) {
    const T* found = static_cast<const T*>(read(at, count * sizeof(T)));
    for (u32 i = G::rank(); i < count; i += G::size()) check(line, found[i] == static_cast<T>(value(i)));
    G::sync();
  }

  // Every skew between the two sides, short and long, with gaps that must stay as they are.
  __device__ void alignments() {
    constexpr u32 CASES = 32, ROOM = 2304;
    const auto start = [](u32 n) { return n * 7 / 2 % 16; };
    const auto origin = [=](u32 n) { return (start(n) + n / 2) % 16; };
    const auto len = [](u32 n) { return n % 2 ? 2200 + n : n * 2; };
    const auto inside = [=](u32 i) { return i % ROOM - start(i / ROOM) < len(i / ROOM); };
    FILL(to, CASES * ROOM, 0xee);
    FILL(outside, ROOM, noise(me, i));
    DOES(pe.barrier<G>());
    for (u32 n = 0; n < CASES; ++n) DOES(pe.put_nbi<G>(to + n * ROOM + start(n), outside + origin(n), len(n), next()));
    DOES(pe.barrier<G>());
    HOLDS(to, CASES * ROOM, inside(i) ? noise(previous(), i % ROOM - start(i / ROOM) + origin(i / ROOM)) : 0xee);
  }

  // Puts `count` elements of `N` bytes to the next PE, and gets them back one element further on.
  template <u32 N> __device__ void strided(u8* local, u32 far, u32 near, u32 count) {
    Bytes<N>*there = reinterpret_cast<Bytes<N>*>(to), *here = reinterpret_cast<Bytes<N>*>(local);
    const u32 far_len = count * far * N + 1, near_len = (count * near + 1) * N;
    FILL(to, far_len, 0xee);
    FILL(local, near_len, noise(me, i));
    DOES(pe.barrier<G>());
    DOES(pe.put_strided<G>(there, here, far, near, count, next()));
    DOES(pe.barrier<G>());
    HOLDS(to, far_len, i / N % far == 0 && i / N / far < count ? noise(previous(), i / N / far * near * N + i % N) : 0xee);
    DOES(pe.get_strided<G>(here + 1, there, near, far, count, next()));
    HOLDS(local, near_len, noise(me, i >= N && (i / N - 1) % near == 0 && (i / N - 1) / near < count ? i - N : i));
    DOES(pe.sync<G>());
  }

  __device__ void strided() {
    for (u32 n = 0; n < 6; ++n) {
      // Dense; over several bounce buffers; and wider than one.
      strided<4>(n % 2 ? from : outside, n < 2 ? 1 : n < 4 ? 57 : 2100, 2 + n % 3, n < 4 ? 80 : 3);
    }
    for (u32 n = 0; n < 3; ++n) strided<3>(n == 1 ? from : outside, 3, 1, n == 2 ? 0 : 9);
  }

  __device__ void wait_sets(bool in_device_heap) {
    constexpr u32 COUNT = 35, FIRST = 21;
    constexpr Compare Ge = Compare::Ge, Eq = Compare::Eq;
    int* words = reinterpret_cast<int*>(to);
    u64 *signal = reinterpret_cast<u64*>(from), *indices = reinterpret_cast<u64*>(outside) + 2 * COUNT;
    int *values = reinterpret_cast<int*>(outside), *fifths = values + COUNT, *all = fifths + COUNT;
    for (u32 i = G::rank(); i < COUNT; i += G::size()) values[i] = i, fifths[i] = i % 5 == 4, all[i] = 7;
    FILL(words, COUNT, -1);
    FILL(signal, 1, 0);

    CHECK(pe.test_any<G>(words, COUNT, nullptr, Ge, 0) == NO_INDEX && pe.test_some<G>(words, COUNT, indices, fifths, Ge, 0) == 0);
    CHECK(pe.test_all<G>(words, COUNT, nullptr, Compare::Lt, 0) && pe.test_all<G>(words, 0, nullptr, Eq, 9));
    DOES(pe.wait_until_all<G>(words, COUNT, all, Eq, 9));
    CHECK(pe.wait_until_any<G>(words, COUNT, all, Eq, 9) == NO_INDEX && pe.wait_until_some<G>(words, 0, indices, nullptr, Eq, 9) == 0);
    DOES(pe.sync<G>());

    if (G::rank() == 0) DOES(pe.put_value(words + FIRST, FIRST, next()));
    CHECK(pe.wait_until_any_vector<G>(words, COUNT, fifths, Eq, values) == FIRST);
    CHECK(pe.wait_until_some_vector<G>(words, COUNT, indices, nullptr, Eq, values) == 1 && indices[0] == FIRST);
    CHECK(pe.test_any_vector<G>(words, FIRST, nullptr, Eq, values) == NO_INDEX && pe.test<G>(words + FIRST, Eq, FIRST));
    DOES(pe.sync<G>());

    // Runs of adjacent values, and lanes that put none.
    for (u32 i = G::rank(); i < COUNT; i += G::size()) {
      if (!fifths[i]) DOES(pe.put_value(words + i, i, next()));
    }
    DOES(pe.wait_until_all_vector<G>(words, COUNT, fifths, Eq, values));
    CHECK(!pe.test_all_vector<G>(words, COUNT, nullptr, Eq, values));
    CHECK(pe.test_some_vector<G>(words, COUNT, indices, nullptr, Eq, values) == COUNT / 5 * 4);
    for (u32 i = 0; i < COUNT / 5 * 4; ++i) CHECK(indices[i] == i + i / 4);
    u32 returned = 0;
    for (u32 i = 0; i < 12; ++i) returned |= 1u << pe.wait_until_any<G>(words, 5, nullptr, Ge, 0) % 32;
    CHECK(returned == 0xf);

    if (G::rank() == 0) DOES(pe.signal(signal, 5ull << 40, SignalOp::Add, next()));
    CHECK(pe.signal_wait_until<G>(signal, Compare::Gt, 0) == 5ull << 40 && pe.signal_fetch<G>(signal) == 5ull << 40);
    DOES(pe.barrier<G>());
    CHECK(pe.peer_ptr(words, me) == (in_device_heap ? words : nullptr));
    CHECK(pe.peer_ptr(words, members) == nullptr && pe.peer_ptr(values, me) == nullptr);
    if (const int* mapped = pe.peer_ptr(words + 2, next())) CHECK(*mapped == 2);
    DOES(pe.sync<G>());
  }

  // Each call writes where the last one's result is still being checked on a slower member.
  __device__ void collectives() {
    const int first = team == WORLD_TEAM ? 0 : pe.size() - 1, step = team == WORLD_TEAM ? 1 : -1;
    CHECK(members == (team == WORLD_TEAM || pe.size() < 3 ? pe.size() : 3) && first + me * step == pe.rank());
    CHECK(pe.translate(team, next(), WORLD_TEAM) == first + next() * step && pe.translate(team, members, WORLD_TEAM) == -1);
    CHECK(pe.translate(WORLD_TEAM, 0, team) == (members == pe.size() ? first : -1));
    CHECK(pe.translate(SHARED_TEAM, pe.team_rank(SHARED_TEAM), team) == me);
    for (u32 n = 0; n < 3; ++n) {
      const u32 len = n < 2 ? n * 3 : (AREA_BYTES / 8 - 1) / members, all = len * members, root = (n + 1) % members;
      u8* source = n == 1 ? outside : from;
      FILL(source, all, noise(me + n, i));
      FILL(to, all + 1, 0xee);
      DOES(pe.broadcast<G>(team, to, source, len, root));
      HOLDS(to, all + 1, i < len ? noise(root + n, i) : 0xee);
      DOES(pe.fcollect<G>(team, to, source, len));
      HOLDS(to, all + 1, i < all ? noise(i / len + n, i % len) : 0xee);
      DOES(pe.alltoall<G>(team, to, source, len));
      HOLDS(to, all + 1, i < all ? noise(i / len + n, me * len + i % len) : 0xee);
      DOES(pe.fcollect<G>(team, to, to + me * len, len));
      DOES(pe.broadcast<G>(team, to, to, all, root));
      HOLDS(to, all + 1, i < all ? noise(i / len + n, i) : 0xee);
    }
  }

  // Floats of many sizes, so that a sum in another order comes out differently.
  template <class T> static __device__ T operand(u32 member, u32 i) {
    const int value = static_cast<int>(noise(member, i)) - (1 << 23);
    if constexpr (sizeof(T) == 2 || sizeof(T) == 8) return T(static_cast<float>(value) / static_cast<float>(1 + noise(i, member) % 999));
    else return static_cast<T>(value);
  }

  template <class T> static __device__ T combined(Reduction op, T all, T one) {
    if (op == Reduction::Min || op == Reduction::Max) return (one < all) == (op == Reduction::Min) ? one : all;
    if constexpr (!detail::is_integer<T>()) {
      return op == Reduction::Sum ? all + one : all * one;
    } else {
      const u32 a = all, b = one, results[] = {a + b, a * b, 0, 0, a & b, a | b, a ^ b};
      return static_cast<T>(results[static_cast<u32>(op)]);
    }
  }

  // Node by node. A 16-bit float is rounded only at the end.
  template <class T> __device__ T serial(Reduction op, u32 i) const {
    const auto wide = [&](u32 member) {
      if constexpr (sizeof(T) == 2) return static_cast<float>(operand<T>(member, i));
      else return operand<T>(member, i);
    };
    const detail::TeamState* layout = detail::find_team(pe.state, team);
    const u32 node_size = pe.peer_ptr(to, pe.rank()) != nullptr ? static_cast<u32>(layout->node_size) : 1;
    const u32 spacing = node_size == 1 ? 1 : static_cast<u32>(layout->node_spacing);
    auto all = wide(0);
    for (u32 node = 0; node < members / node_size; ++node) {
      const u32 first = spacing == 1 ? node * node_size : node;
      auto part = wide(first);
      for (u32 place = 1; place < node_size; ++place) part = combined(op, part, wide(first + place * spacing));
      all = node == 0 ? part : combined(op, all, part);
    }
    return static_cast<T>(all);
  }

  // `shift` misaligns the buffers.
  template <class T> __device__ __noinline__ void reduce(Reduction op, u32 count, u32 shift, bool in_place, bool scatter) {
    T *source = reinterpret_cast<T*>(from) + shift, *result = in_place ? source : reinterpret_cast<T*>(to) + shift;
    const u32 first = scatter ? me * count : 0, operands = scatter ? members * count : count;
    if (!in_place) FILL(result + count, 1, operand<T>(me, count));
    FILL(source, operands + 1, operand<T>(me, i));
    DOES(scatter ? pe.reduce_scatter<G>(team, result, source, count, op) : pe.reduce<G>(team, result, source, count, op));
    HOLDS(result, count + 1, i < count ? serial<T>(op, first + i) : operand<T>(me, i));
  }

  __device__ void reductions() {
    for (u32 op = 0; op < 7; ++op) reduce<int>(static_cast<Reduction>(op), op == 0 ? 4501 : 1 + op * 3, op / 4, op % 2 == 0, false);
    reduce<signed char>(Reduction::Min, 4203, 0, false, false);
    reduce<double>(Reduction::Sum, 0, 0, false, false);
    reduce<double>(Reduction::Sum, 2100, 1, false, false);
    reduce<double>(Reduction::Product, 7, 0, true, false);
    reduce<double>(Reduction::Sum, 2201 / members, 0, false, true);
    reduce<Short>(Reduction::Sum, 2051, 0, true, false);

    // With nothing in between, so that a member can get a call ahead.
    int* words = reinterpret_cast<int*>(to);
    FILL(words, 8, me + i);
    for (u32 i = 0; i < 8; ++i) DOES(pe.reduce<G>(team, words + i, words + i, 1, Reduction::Sum));
    HOLDS(words, 8, members * (members - 1) / 2 + members * i);
  }

  __device__ void refusals() {
    double* numbers = reinterpret_cast<double*>(to);
    FILL(to, 64, 0xee);
    CHECK(pe.barrier<G>(63) == Status::NoSuchTeam && pe.fcollect<G>(-1, to, from, 1) == Status::NoSuchTeam);
    CHECK(pe.team_rank(1024) == -1 && pe.team_size(63) == -1 && pe.translate(WORLD_TEAM, 0, -1) == -1);
    CHECK(pe.broadcast<G>(team, to, from, 1, members) == Status::NoSuchPe);
    CHECK(pe.broadcast<G>(team, outside, from, 1, 0) == Status::NotSymmetric);
    CHECK(pe.alltoall<G>(team, to, to, 1) == Status::Overlap && pe.fcollect<G>(team, to, from, ~0ull / 2) == Status::OutOfRange);
    CHECK(pe.reduce<G>(team, numbers, numbers, 1, Reduction::Xor) == Status::BadOperation);
    CHECK(pe.reduce<G>(team, numbers + 1, numbers, 2, Reduction::Sum) == Status::Overlap);
    CHECK(pe.reduce<G>(team, numbers, reinterpret_cast<double*>(from + 4), 1, Reduction::Sum) == Status::Misaligned);
    CHECK(pe.reduce<G>(1024, numbers, numbers, 1, Reduction::Sum) == Status::NoSuchTeam);
    CHECK(pe.put_strided<G>(to, from, 0, 1, 2, next()) == Status::BadStride);
    CHECK(pe.put_strided<G>(to, from, 1ll << 62, 1, 5, next()) == Status::OutOfRange);
    CHECK(pe.wait_until<G>(to, static_cast<Compare>(6), 0) == Status::BadOperation);
    CHECK(pe.signal(numbers, 1, static_cast<SignalOp>(2), next()) == Status::BadOperation);
    DOES(pe.barrier<G>());
    HOLDS(to, 64, 0xee);
  }
};

// In each block, the group that holds thread `actor` acts: in the first on the world, in the second on `split`.
template <class G>
__global__ void exercise(Pe pe, Family family, u32 actor, int split, u8* areas, u32 in_device_heap, u32* failed_line) {
  if (actor - (Block::rank() - G::rank()) >= G::size()) return;
  const int team = blockIdx.x == 0 ? WORLD_TEAM : split;
  u8 *to = areas + 2 * blockIdx.x * AREA_BYTES, *stage = reinterpret_cast<u8*>(private_areas[blockIdx.x]);
  Exercise<G> on{pe, team, pe.team_rank(team), pe.team_size(team), to, to + AREA_BYTES, stage, stage + AREA_BYTES, failed_line};
  switch (family) {
    case Family::Alignments: return on.alignments();
    case Family::Strided: return on.strided();
    case Family::WaitSets: return on.wait_sets(in_device_heap != 0);
    case Family::Collectives: return on.collectives();
    case Family::Reductions: return on.reductions();
    case Family::Refusals: return on.refusals();
  }
}
