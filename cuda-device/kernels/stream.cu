// The kernels that carry out operations in a stream's order. Each runs as one block.
// src/stream_operation.rs says what an operation's fields mean, and which kernel takes it.
#include <string.h>

#include <symheap.cuh>

#include "data_types.h"

namespace symheap::stream {

using detail::DataType;
using detail::u64;

enum class Opcode : unsigned char {
  Put, Get, PutStrided, GetStrided, PutValue, Signal, Wait, Quiet,
  Sync, Barrier, Broadcast, FixedCollect, AllToAll, Reduce, ReduceScatter,
};

struct StreamOperation {
  char* dest;
  const char* source;
  u64 count;
  long long dest_stride, source_stride;
  u64* word;
  u64 value;
  int pe, team;
  Opcode opcode;
  unsigned char op, data_type, size, is_nonblocking, is_narrow;
  unsigned short traps;
};

// Only a shuffled job makes use of a signal's narrower promise.
SYMHEAP_FN bool is_narrow(Pe pe, const StreamOperation& operation) { return operation.is_narrow != 0 && detail::is_shuffled(pe.state); }

SYMHEAP_FN Status send_signal(Pe pe, const StreamOperation& operation) {
  return detail::signal(pe.state, operation.word, static_cast<SignalOp>(operation.op), operation.value, operation.pe, operation.dest,
                        is_narrow(pe, operation) ? operation.count : detail::ALL_PUTS);
}

SYMHEAP_FN Status transfer(Pe pe, const StreamOperation& operation) {
  const bool puts = operation.opcode == Opcode::Put;
  const Status status = detail::transfer<Block>(pe.state, puts ? detail::Direction::Put : detail::Direction::Get,
                                                puts ? operation.dest : operation.source, puts ? operation.source : operation.dest,
                                                operation.count, operation.pe, operation.is_nonblocking == 0);
  return status == Status::Ok && operation.word != nullptr && Block::rank() == 0 ? send_signal(pe, operation) : status;
}

// The fence puts the signal after the puts of earlier kernels, which other threads made.
SYMHEAP_FN Status signal(Pe pe, const StreamOperation& operation) {
  const Status status = is_narrow(pe, operation) ? Status::Ok : pe.fence();
  return status == Status::Ok ? send_signal(pe, operation) : status;
}

template <class T> SYMHEAP_FN Status strided_as(Pe pe, const StreamOperation& operation) {
  const T *dest = reinterpret_cast<T*>(operation.dest), *source = reinterpret_cast<const T*>(operation.source);
  const bool puts = operation.opcode == Opcode::PutStrided;
  const long long remote_stride = puts ? operation.dest_stride : operation.source_stride;
  const long long local_stride = puts ? operation.source_stride : operation.dest_stride;
  // The host sends these as plain transfers, which spares a copy of that code for each size.
  if (operation.count <= 1 || (remote_stride == 1 && local_stride == 1)) return Status::BadStride;
  return detail::strided<Block>(pe.state, puts ? detail::Direction::Put : detail::Direction::Get, puts ? dest : source,
                                remote_stride, puts ? source : dest, local_stride, operation.count, operation.pe);
}

struct Pair {
  u64 halves[2];
};

SYMHEAP_FN Status strided(Pe pe, const StreamOperation& operation) {
  return operation.size == 1   ? strided_as<unsigned char>(pe, operation)
         : operation.size == 2 ? strided_as<unsigned short>(pe, operation)
         : operation.size == 4 ? strided_as<unsigned>(pe, operation)
         : operation.size == 8 ? strided_as<u64>(pe, operation)
                               : strided_as<Pair>(pe, operation);
}

template <class T> SYMHEAP_FN Status put_value_as(Pe pe, const StreamOperation& operation) {
  return pe.put_value(reinterpret_cast<T*>(operation.dest), static_cast<T>(operation.value), operation.pe);
}

SYMHEAP_FN Status put_value(Pe pe, const StreamOperation& operation) {
  return operation.size == 1   ? put_value_as<unsigned char>(pe, operation)
         : operation.size == 2 ? put_value_as<unsigned short>(pe, operation)
         : operation.size == 4 ? put_value_as<unsigned>(pe, operation)
                               : put_value_as<u64>(pe, operation);
}

SYMHEAP_FN Status quiet(Pe pe, const StreamOperation&) { return pe.quiet(); }

// Numbers of every type are handled as 64 bits: code for each would be several times as long.
struct Format {
  DataType type;
  unsigned size;

  SYMHEAP_FN explicit Format(unsigned code)
      : type(static_cast<DataType>(code)),
        size(type < DataType::F16 ? 1 << code % 4 : type < DataType::F32 ? 2 : type == DataType::F32 ? 4 : 8) {}

  SYMHEAP_FN u64 load(const char* at) const {
    return size == 1   ? *reinterpret_cast<const unsigned char*>(at)
           : size == 2 ? *reinterpret_cast<const unsigned short*>(at)
           : size == 4 ? *reinterpret_cast<const unsigned*>(at)
                       : *reinterpret_cast<const u64*>(at);
  }

  SYMHEAP_FN void store(char* at, u64 bits) const {
    if (size == 1) *at = static_cast<char>(bits);
    else if (size == 2) *reinterpret_cast<unsigned short*>(at) = static_cast<unsigned short>(bits);
    else if (size == 4) *reinterpret_cast<unsigned*>(at) = static_cast<unsigned>(bits);
    else *reinterpret_cast<u64*>(at) = bits;
  }

  // Flipping this bit gives signed integers the order of unsigned ones.
  SYMHEAP_FN u64 sign() const { return type < DataType::U8 ? 1ull << (8 * size - 1) : 0; }

  template <class T> static SYMHEAP_FN T apply(Reduction op, T a, T b) {
    detail::Packet<T, 1> result{{a}};
    result.absorb(op, {{b}});
    return result.elements[0];
  }

  SYMHEAP_FN float wide(u64 bits) const {
    const auto low = static_cast<unsigned short>(bits);
    return type == DataType::F16 ? float(detail::Half(low)) : float(detail::BFloat16(low));
  }

  // For all numbers but F32.
  SYMHEAP_FN u64 combined(Reduction op, u64 a, u64 b) const {
    using detail::bit_cast;
    if (type == DataType::F64) return bit_cast<u64>(apply(op, bit_cast<double>(a), bit_cast<double>(b)));
    if (type >= DataType::F16) {
      const float result = apply(op, wide(a), wide(b));
      return type == DataType::F16 ? detail::Half(result).bits : detail::BFloat16(result).bits;
    }
    const u64 flip = op == Reduction::Min || op == Reduction::Max ? sign() : 0;
    return apply(op, a ^ flip, b ^ flip) ^ flip;
  }
};

template <class Word> SYMHEAP_FN bool observe(Pe pe, const char* at, detail::Target own, u64* bits) {
  Word word;
  const bool is_read = detail::observe(pe.state, at, own.at.segment == detail::Segment::Device, &word);
  *bits = word;
  return is_read;
}

SYMHEAP_FN Status wait(Pe pe, const StreamOperation& operation) {
  const Format format(operation.data_type);
  const unsigned size = format.size;
  const int* ignored = reinterpret_cast<const int*>(operation.word);
  Status status = detail::ask<Thread>(pe.state, detail::Topic::Wait, 0, operation.dest, operation.count * size);
  SYMHEAP_NO_UNROLL
  for (u64 i = 0; i < operation.count && status == Status::Ok; ++i) {
    if (ignored != nullptr && ignored[i] != 0) continue;
    const u64 value = operation.source != nullptr ? format.load(operation.source + i * size) : operation.value;
    const char* at = operation.dest + i * size;
    const auto own = detail::resolve(pe.state, detail::Call::Wait, at, size, size, pe.rank());
    if (own.status != Status::Ok) return own.status;
    u64 seen = 0;
    const auto about = [&] {
      const auto compare = static_cast<Compare>(operation.op);
      return detail::WaitInfo{detail::waiting_on_words(detail::Awaited::All, operation.count, compare, size, format.sign() != 0, false), at, seen, value};
    };
    status = detail::wait(pe.state, about, [&] {
      const bool is_read = size == 2   ? observe<unsigned short>(pe, at, own, &seen)
                           : size == 4 ? observe<unsigned>(pe, at, own, &seen)
                                       : observe<u64>(pe, at, own, &seen);
      return is_read && detail::holds(seen ^ format.sign(), static_cast<Compare>(operation.op), value ^ format.sign());
    });
  }
  detail::note_learning<Thread>(pe.state);
  return status;
}

SYMHEAP_FN void combine_round(const detail::ReduceState& reduction, Format format, Reduction op) {
  // The commonest type goes 16 bytes at a time.
  if (format.type == DataType::F32) return detail::combine<float>(reduction, op, Block::rank(), Block::size());
  SYMHEAP_NO_UNROLL
  for (unsigned at = Block::rank() * format.size; at < reduction.len; at += Block::size() * format.size) {
    u64 all = 0;
    SYMHEAP_NO_UNROLL
    for (unsigned member = 0; member < detail::size_of(reduction.team()); ++member) {
      const u64 operand = format.load(detail::operands(reduction, member) + at);
      all = member == 0 ? operand : format.combined(op, all, operand);
    }
    format.store(reduction.result() + at, all);
  }
}

SYMHEAP_FN Status reduce(Pe pe, const StreamOperation& operation) {
  const Format format(operation.data_type);
  const auto op = static_cast<Reduction>(operation.op);
  return detail::reduce_bytes<Block>(pe.state, operation.team, operation.dest, operation.source,
                                     operation.count * format.size, format.size,
                                     format.type, op, true, operation.opcode == Opcode::ReduceScatter,
                                     [=](const detail::ReduceState& reduction) { combine_round(reduction, format, op); });
}

SYMHEAP_FN Status sync(Pe pe, const StreamOperation& operation) {
  return detail::barrier<Thread>(pe.state, operation.team, operation.opcode == Opcode::Barrier);
}

SYMHEAP_FN Status spread(Pe pe, const StreamOperation& operation) {
  using detail::Pattern;
  const Pattern pattern = operation.opcode == Opcode::Broadcast  ? Pattern::Broadcast
                          : operation.opcode == Opcode::AllToAll ? Pattern::Exchange
                                                                 : Pattern::Concatenate;
  return detail::spread<Block>(pe.state, operation.team, pattern, operation.dest, operation.source, operation.count, operation.pe);
}

// A team's collectives share its state, so those of different streams take turns. Members that take
// them in different orders find a mismatch.
template <class Group, Status (*collective)(Pe, const StreamOperation&)> SYMHEAP_FN Status in_turn(Pe pe, const StreamOperation& operation) {
  detail::TeamState* team = detail::find_team(pe.state, operation.team);
  // Acquire: pairs with the release below.
  const auto take = [=] { return detail::gpu_replace_acquire(&team->taken, 0, 1); };
  const auto about = [=] { return detail::waiting_for(detail::Awaited::Sync, team, detail::load(&team->epoch)); };
  if (team != nullptr && detail::by_leader<Group>([=] { return detail::wait(pe.state, about, take); }) != Status::Ok) {
    return Status::Aborted;
  }
  const Status status = collective(pe, operation);
  if (team != nullptr) {
    Group::sync();
    if (Group::rank() == 0) detail::gpu_store_release(&team->taken, 0);
  }
  return status;
}

#define SYMHEAP_STREAM_KERNEL(name, threads, ...)                                                                  \
  extern "C" __global__ void __launch_bounds__(threads) symheap_stream_##name(Pe pe, StreamOperation operation) { \
    if (__VA_ARGS__(pe, operation) != Status::Ok && operation.traps != 0) __trap();                               \
  }

SYMHEAP_STREAM_KERNEL(transfer, 512, transfer)
SYMHEAP_STREAM_KERNEL(strided, 512, strided)
SYMHEAP_STREAM_KERNEL(value, 1, put_value)
SYMHEAP_STREAM_KERNEL(signal, 1, signal)
SYMHEAP_STREAM_KERNEL(wait, 1, wait)
SYMHEAP_STREAM_KERNEL(quiet, 1, quiet)
SYMHEAP_STREAM_KERNEL(sync, 1, in_turn<Thread, sync>)
SYMHEAP_STREAM_KERNEL(spread, 512, in_turn<Block, spread>)
SYMHEAP_STREAM_KERNEL(reduce, 512, in_turn<Block, reduce>)

// Ends the waits that the driver makes, which nothing else but a write to their words would.
extern "C" __global__ void symheap_stream_trap() { __trap(); }

}  // namespace symheap::stream
