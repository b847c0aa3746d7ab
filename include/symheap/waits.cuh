// Waits and tests on this PE's words.
#pragma once

#include "operations.cuh"

namespace symheap {

// What a wait or test for any of several words returns if it finds none.
constexpr unsigned long long NO_INDEX = ~0ull;

namespace detail {

template <class T> SYMHEAP_FN bool holds(T left, Compare compare, T right) {
  switch (compare) {
    case Compare::Eq: return left == right;
    case Compare::Ne: return left != right;
    case Compare::Gt: return left > right;
    case Compare::Ge: return left >= right;
    case Compare::Lt: return left < right;
    default: return left <= right;
  }
}

SYMHEAP_FN bool exists(Compare compare) { return static_cast<u32>(compare) <= static_cast<u32>(Compare::Le); }

SYMHEAP_SLOW_FN Status check_wait_set(State* state, const void* words, u64 len, u32 width, Compare compare) {
  SYMHEAP_OWN_REGISTERS(check_wait_set);
  const int pe = static_cast<int>(state->info.rank);
  if (!exists(compare)) return report(state, Status::BadOperation, Call::Wait, pe, words, len);
  return resolve(state, Call::Wait, words, len, width, pe).status;
}

// Reads a checked word of this PE, so that what was delivered before it is seen too. Fails only
// once the job has, which also ends a wait.
template <class W> SYMHEAP_FN bool observe(State* state, const void* word, bool in_device_heap, W* value) {
  // Acquire: pairs with the release in `signal`, or the fence before a put or atomic.
  const Reply reply = in_device_heap ? Reply{Status::Ok, load_acquire(static_cast<const W*>(word))}
                                     : request_word(state, Call::Wait, word, sizeof(W), static_cast<int>(state->info.rank));
  *value = static_cast<W>(reply.value);
  return reply.status == Status::Ok;
}

template <class T> __host__ __device__ constexpr bool is_signed() {
  if constexpr (is_integer<T>()) return T(-1) < T(1);
  else return false;
}

template <class T> SYMHEAP_FN T value_for(T value, u64) { return value; }
template <class T> SYMHEAP_FN T value_for(const T* values, u64 index) { return values[index]; }

// Words, and what they are compared with: `Values` is one `T`, or a pointer to one for each.
template <class T, class Values> class WaitSet {
 public:
  SYMHEAP_FN WaitSet(State* state, const T* words, u64 count, const int* ignored, Compare compare, Values values)
      : state_(state), words_(words), count_(count), ignored_(ignored), compare_(compare), values_(values) {
    const u64 offset = reinterpret_cast<u64>(words) - state->info.device_base, end = state->info.device_len;
    in_device_heap_ = offset >= SYMHEAP_RESERVED_BYTES && offset < end;
    const bool is_right = in_device_heap_ && bytes_of<T>(count) <= end - offset && offset % sizeof(T) == 0 && exists(compare);
    status_ = is_right ? Status::Ok : check_wait_set(state, words, bytes_of<T>(count), sizeof(T), compare);
  }

  // The group's threads share out the words.
  template <class Group, bool Blocking> SYMHEAP_FN bool all() {
    if (!may_begin<Group>()) return false;
    u64 next = Group::rank();
    Group::sync();
    return learn<Group>(!Group::any(!poll(Blocking, Awaited::All, next, [&] {
      while (next < count_ && (!watches(next) || holds_at(next))) next += Group::size();
      return next >= count_;
    })));
  }

  template <class Group> SYMHEAP_FN Status await_all() {
    if (all<Group, true>()) return Status::Ok;
    return status_ != Status::Ok ? status_ : Status::Aborted;
  }

  template <class Group, bool Blocking> SYMHEAP_FN u64 any() {
    return may_begin<Group>() ? learn<Group>(by_leader<Group>([&] { return find_any(*this, Blocking); })) : NO_INDEX;
  }

  template <class Group, bool Blocking, class Index> SYMHEAP_FN u64 some(Index* indices) {
    if (may_begin<Group>()) ask_about<Group>(Topic::WaitForSome, indices);
    return status_ != Status::Ok ? 0 : learn<Group>(by_leader<Group>([&] { return find_some(*this, Blocking, indices); }));
  }

  // The first word's value, once it holds.
  template <class Group> SYMHEAP_FN T await_value() {
    if (!may_begin<Group>()) return T{};
    const auto seen = by_leader<Group>([&] { return poll(true, Awaited::All, 0, [&] { return holds_at(0); }) ? seen_ : Word<T>{}; });
    return learn<Group>(bit_cast<T>(seen));
  }

  // The first word's value now. Callers poll with this, so it lets others run.
  template <class Group> SYMHEAP_FN T fetch() {
    if (!may_begin<Group>()) return T{};
    return learn<Group>(bit_cast<T>(by_leader<Group>([&] {
      give_way(state_);
      return read(0) ? seen_ : Word<T>{};
    })));
  }

 private:
  // `array` has an element for each word.
  template <class Group, class Element> SYMHEAP_FN void ask_about(Topic topic, const Element* array) {
    status_ = ask<Group>(state_, topic, 0, words_, bytes_of<T>(count_), array, bytes_of<Element>(count_));
  }

  template <class Group> SYMHEAP_FN bool may_begin() {
    if (status_ == Status::Ok) ask_about<Group>(Topic::Wait, ignored_);
    return status_ == Status::Ok;
  }

  template <class Group, class Result> SYMHEAP_FN Result learn(Result result) {
    note_learning<Group>(state_);
    return result;
  }

  // Starts at a word that looks random, so that repeated calls come to every one that holds.
  static SYMHEAP_SLOW_FN u64 find_any(WaitSet& set, bool blocking) {
    SYMHEAP_OWN_REGISTERS(find_any);
    u64 index = __umul64hi(gpu_fetch_add(&set.state_->searches.word, 1) * 0x9e3779b97f4a7c15, set.count_);
    bool found = false;
    set.poll(blocking, Awaited::Any, 0, [&] {
      bool watching = false;
      SYMHEAP_NO_UNROLL
      for (u64 left = set.count_; left != 0 && !found; --left) {
        if (++index == set.count_) index = 0;
        if (set.watches(index)) watching = true, found = set.holds_at(index);
      }
      return found || !watching;
    });
    return found ? index : NO_INDEX;
  }

  template <class Index> static SYMHEAP_SLOW_FN u64 find_some(WaitSet& set, bool blocking, Index* indices) {
    SYMHEAP_OWN_REGISTERS(find_some<Index>);
    u64 found = 0;
    set.poll(blocking, Awaited::Some, 0, [&] {
      bool watching = false;
      SYMHEAP_NO_UNROLL
      for (u64 index = 0; index < set.count_; ++index) {
        watching |= set.watches(index);
        if (set.watches(index) && set.holds_at(index)) indices[found++] = static_cast<Index>(index);
      }
      return found != 0 || !watching;
    });
    return found;
  }

  SYMHEAP_FN bool watches(u64 index) const { return ignored_ == nullptr || ignored_[index] == 0; }

  SYMHEAP_FN bool read(u64 index) { return observe(state_, words_ + index, in_device_heap_, &seen_); }

  SYMHEAP_FN bool holds_at(u64 index) { return read(index) && holds(bit_cast<T>(seen_), compare_, value_for<T>(values_, index)); }

  // Names the first watched word from `index` on, of which a wait that goes on has one.
  SYMHEAP_FN WaitInfo about(Awaited awaited, u64 index) {
    if (awaited != Awaited::All) {
      SYMHEAP_NO_UNROLL
      while (index + 1 < count_ && !watches(index)) ++index;
      read(index);
    }
    const u64 what = waiting_on_words(awaited, count_, compare_, sizeof(T), is_signed<T>(), !is_integer<T>());
    return WaitInfo{what, words_ + index, seen_, bit_cast<Word<T>>(value_for<T>(values_, index))};
  }

  template <class Done> SYMHEAP_FN bool poll(bool blocking, Awaited awaited, const u64& index, Done done) {
    if (blocking) return wait(state_, [&] { return about(awaited, index); }, done) == Status::Ok;
    const bool is_done = done();
    is_done ? wait_ended() : give_way(state_);
    return is_done;
  }

  State* state_;
  const T* words_;
  u64 count_;
  const int* ignored_;
  Compare compare_;
  Values values_;
  bool in_device_heap_;
  Status status_;
  Word<T> seen_ = 0;
};

}  // namespace detail
}  // namespace symheap
