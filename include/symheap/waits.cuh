// Waits and tests on this PE's words.
#pragma once

#include "words.cuh"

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

template <class T> __host__ __device__ constexpr bool is_signed() {
  if constexpr (is_integer<T>()) return T(-1) < T(1);
  else return false;
}

template <class T> SYMHEAP_FN T value_for(T value, u64) { return value; }
template <class T> SYMHEAP_FN T value_for(const T* values, u64 index) { return values[index]; }

// The words of a wait or test.
struct WordSet {
  const void* first;
  u64 count;
  const int* ignored;

  SYMHEAP_FN bool watches(u64 index) const { return ignored == nullptr || ignored[index] == 0; }

  // The first watched word from `index` on, in steps of `step`; `count` or more if there is none.
  SYMHEAP_FN u64 next_watched(u64 index, u32 step = 1) const {
    SYMHEAP_NO_UNROLL
    while (index < count && !watches(index)) index += step;
    return index;
  }
};

// A cursor says which word to read next. `note` takes whether that holds, and tells how to go on.
// A hang report shows word `named(set)`.
enum class Next { Read, Idle, Done };

struct OneWord {
  static constexpr Awaited awaited = Awaited::All;
  static constexpr u64 index = 0;

  SYMHEAP_FN Next start(State*, WordSet) { return Next::Read; }
  SYMHEAP_FN Next note(WordSet, bool holds) { return holds ? Next::Done : Next::Idle; }
  SYMHEAP_FN u64 named(WordSet) const { return 0; }
};

// Takes every `step`th word from `index` on.
struct AllWords {
  static constexpr Awaited awaited = Awaited::All;
  u64 index;
  u32 step;

  SYMHEAP_FN Next start(State*, WordSet set) { return (index = set.next_watched(index, step)) < set.count ? Next::Read : Next::Done; }
  SYMHEAP_FN Next note(WordSet set, bool holds) { return holds ? (index += step, start(nullptr, set)) : Next::Idle; }
  SYMHEAP_FN u64 named(WordSet) const { return index; }
};

// Starts at a word that looks random, so that repeated calls come to every one that holds.
struct AnyWord {
  static constexpr Awaited awaited = Awaited::Any;
  u64 index = 0, first = 0;

  SYMHEAP_FN void move_to(WordSet set, u64 from) {
    if ((index = set.next_watched(from)) >= set.count) index = named(set);
  }
  SYMHEAP_FN Next start(State* state, WordSet set) {
    move_to(set, __umul64hi(gpu_fetch_add(&state->searches.word, 1) * 0x9e3779b97f4a7c15, set.count));
    first = index;
    return index < set.count ? Next::Read : Next::Done;
  }
  SYMHEAP_FN Next note(WordSet set, bool holds) {
    if (holds) return Next::Done;
    const u64 before = index;
    move_to(set, index + 1);
    // The pass ends where it began, even if the program has left that word out meanwhile.
    const bool has_passed = index > before ? before < first && first <= index : before < first || first <= index;
    return index >= set.count ? Next::Done : has_passed ? Next::Idle : Next::Read;
  }
  SYMHEAP_FN u64 named(WordSet set) const { return set.next_watched(0); }
};

template <class Index> struct SomeWords {
  static constexpr Awaited awaited = Awaited::Some;
  Index* indices;
  u64 index = 0, found = 0;

  SYMHEAP_FN Next start(State*, WordSet set) { return (index = named(set)) < set.count ? Next::Read : Next::Done; }
  SYMHEAP_FN Next note(WordSet set, bool holds) {
    if (holds) indices[found++] = static_cast<Index>(index);
    if ((index = set.next_watched(index + 1)) < set.count) return Next::Read;
    return found != 0 || start(nullptr, set) == Next::Done ? Next::Done : Next::Idle;
  }
  SYMHEAP_FN u64 named(WordSet set) const { return set.next_watched(0); }
};

// A wait's requests: its question, and the read of a word in the host heap.
struct WaitPlan : Plan {
  static constexpr bool takes_one_step = true;

  const State* state;
  Question about;
  bool counts_elements;  // the first two lengths of `about` do, since the bytes would take registers throughout
  u64 index;
  u32 width;
  u64 reply = 0;

  SYMHEAP_FN Question question() const {
    Question question = about;
    if (!counts_elements) return question;
    question.first_len = product(here(about.first_len), width), question.second_len = bytes_of<int>(here(about.second_len));
    return question;
  }
  SYMHEAP_FN RequestShape shape() const { return RequestShape{1, Needs::Reply, true, -1}; }
  SYMHEAP_FN Entry compose(u64, u32, u32 buffer) const {
    const char* word = static_cast<const char*>(about.first) + here(index) * width;
    return Entry{head_for(state, Kind::GetBounced, word, static_cast<int>(here(state)->info.rank)), bounced_bytes(width) | buffer};
  }
  SYMHEAP_FN void read(u64, const char* data) { reply = first_word(data); }
};

SYMHEAP_COLD_FN Reply request_for_wait(State* state, u32 steps, Question question, u64 index, u32 width, bool counts_elements = false) {
  WaitPlan plan{{}, state, question, counts_elements, index, width};
  const Status status = run_steps<Step::Ask | Step::Move | Step::Learn>(state, steps, plan);
  return Reply{status, plan.reply};
}

// The steps that a wait needs of the proxy: Step::Move for each read of the host heap, Step::Ask and Step::Learn once.
struct WaitRoute {
  Status status;
  u32 steps;
};

SYMHEAP_COLD_FN WaitRoute find_wait_route(Link link, const void* words, u64 len, u32 width, Compare compare) {
  if (lacks_state(link)) return WaitRoute{Status::Aborted, 0};
  State* state = link.state;
  SymAddr at{Segment::Device, 0};
  Status status = !exists(compare) ? Status::BadOperation : len != 0 ? locate(state, words, len, &at) : Status::Ok;
  if (status == Status::Ok && at.offset % width != 0) status = Status::Misaligned;
  if (status != Status::Ok) return WaitRoute{report(state, status, Call::Wait, static_cast<int>(state->info.rank), words, len), 0};
  return WaitRoute{status, step_if(at.segment != Segment::Device, Step::Move) | step_if(is_checked(state), Step::Ask | Step::Learn)};
}

enum class Patience {
  Wait,
  Test,
  Fetch,  // one read, which acquires whatever it finds
};

// Words, and what they are compared with: `Values` is one `T`, or a pointer to one for each.
template <class T, class Values> class WaitSet {
 public:
  SYMHEAP_FN WaitSet(Link link, const T* words, u64 count, const int* ignored, Compare compare, Values values)
      : state_(link.state), set_{words, count, ignored}, compare_(compare), values_(values), route_{Status::Ok, 0} {
    const bool is_plain = is_quickly_own(link, words, bytes_of<T>(count), sizeof(T)) & exists(compare);
    if (SYMHEAP_RARELY(!is_plain)) route_ = find_wait_route(link, words, bytes_of<T>(count), sizeof(T), compare);
  }

  // Whether the only word holds. Each of these is one thread's call.
  template <Patience How> SYMHEAP_FN Result<bool> one() {
    OneWord cursor;
    return search<How>(cursor);
  }

  // The only word's value: now, or once it holds.
  template <Patience How> SYMHEAP_FN Result<Word<T>> value() {
    const Status status = one<How>().status;
    return {status, status == Status::Ok || How == Patience::Fetch ? last_bits_ : Word<T>{}};
  }

  // Thread `rank` of `threads` takes its share of the words, unless the proxy is needed.
  template <Patience How> SYMHEAP_FN Result<bool> all(u32 rank = 0, u32 threads = 1) {
    if (route_.steps != 0 && rank != 0) return {route_.status, true};
    AllWords cursor{rank, route_.steps != 0 ? 1 : threads};
    return search<How>(cursor);
  }

  template <Patience How> SYMHEAP_FN Result<u64> any() {
    AnyWord cursor;
    const Result<bool> done = search<How>(cursor);
    return {done.status, done.value && cursor.index < set_.count ? cursor.index : NO_INDEX};
  }

  template <Patience How, class Index> SYMHEAP_FN Result<u64> some(Index* indices) {
    SomeWords<Index> cursor{indices};
    const Status status = search<How>(cursor, indices, bytes_of<Index>(set_.count)).status;
    return {status, status == Status::Ok ? cursor.found : 0};
  }

 private:
  SYMHEAP_FN const Word<T>* word(u64 index) const { return static_cast<const Word<T>*>(set_.first) + index; }

  // Reads words until the cursor is done, or for a test until it would idle, and tells which.
  // All that needs the proxy is one place in the loop, so that its code is there once.
  template <Patience How, class Cursor> SYMHEAP_FN Result<bool> search(Cursor& cursor, const void* indices = nullptr, u64 indices_len = 0) {
    if (SYMHEAP_RARELY(route_.status != Status::Ok)) return {route_.status, false};
    // The host must allow the call before the cursor reads `ignored`.
    u32 needed = route_.steps;
    Next next = (needed & Step::Ask) != 0 ? Next::Read : cursor.start(state_, set_);
    Waiter waiter;
    SYMHEAP_NO_UNROLL
    for (;;) {
      const bool is_over = next != Next::Read;
      const u32 steps = needed == 0 ? 0 : (needed & Step::Ask) != 0 ? Step::Ask : needed & (is_over ? Step::Learn : Step::Move);
      Word<T> bits = 0;
      if (SYMHEAP_RARELY(steps != 0)) {
        const Question question{Topic::Wait, 0, set_.first, set_.count, set_.ignored, set_.count, indices, indices_len};
        const Reply reply = request_for_wait(state_, steps, question, cursor.index, sizeof(T), true);
        if (reply.status != Status::Ok) return {reply.status, false};
        bits = static_cast<Word<T>>(reply.value);
        if ((here(needed) & Step::Ask) != 0) {
          needed -= Step::Ask, next = cursor.start(state_, set_);
          continue;
        }
      }
      if (next != Next::Read) break;
      const bool is_on_device = (needed & Step::Move) == 0;
      const auto is_holding = [&] { return How != Patience::Fetch && holds(bit_cast<T>(bits), compare_, value_for<T>(values_, cursor.index)); };
      if (is_on_device && How != Patience::Fetch) bits = load(word(cursor.index));
      // Acquire: pairs with the release of a signal, or the fence before a put or atomic. It empties
      // the multiprocessor's cache, so only a word that holds is read so. That value is the one
      // which counts: ptxas 13.0 loses the condition of an acquire whose value is unused.
      if (is_on_device && (How == Patience::Fetch || is_holding())) bits = load_acquire(word(cursor.index));
      const u64 index = cursor.index;
      next = cursor.note(set_, is_holding());
      last_bits_ = bits;
      if (How == Patience::Wait && next == Next::Idle) {
        // In the host heap only the word just read is at hand.
        const auto describe = [&] {
          const u64 named = is_on_device ? cursor.named(set_) : index;
          return about(Cursor::awaited, named, is_on_device ? load(word(named)) : bits);
        };
        if (!waiter.idle(state_, describe)) return {Status::Aborted, false};
        next = Next::Read;
      }
    }
    if (next == Next::Done) How == Patience::Wait ? waiter.end() : wait_ended();
    const bool goes_on = How == Patience::Wait || next == Next::Done || give_way(state_);
    return {goes_on ? Status::Ok : Status::Aborted, next == Next::Done};
  }

  SYMHEAP_FN WaitInfo about(Awaited awaited, u64 index, Word<T> held) const {
    const u64 what = waiting_on_words(awaited, set_.count, compare_, sizeof(T), is_signed<T>(), !is_integer<T>());
    return WaitInfo{what, word(index), held, bit_cast<Word<T>>(value_for<T>(values_, index))};
  }

  State* state_;
  WordSet set_;
  Compare compare_;
  Values values_;
  WaitRoute route_;
  Word<T> last_bits_ = 0;
};

// The group's threads share out the words.
template <class Group, Patience How, class Set> SYMHEAP_FN Result<bool> all_hold(Set set) {
  Group::sync();
  const Result<bool> share = set.template all<How>(Group::rank(), Group::size());
  if (How == Patience::Wait) return {agree<Group>(share.status), true};
  return {share.status, !Group::any(!share.value)};
}

}  // namespace detail
}  // namespace symheap
