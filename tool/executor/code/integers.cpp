#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "executor/code/arithmetic.h"

namespace crl::executor {
namespace {

using Bits = Operation::Bits;
using Function = decltype(Operation::function);

/// The number that the operand's bits stand for.
__int128 valueOf(Bits x, const Operation& o) {
  return o.isSigned ? __int128{llvm::SignExtend64(x, o.bits)} : __int128{lowBits(x, o.bits)};
}

Bits highHalf(Bits a, Bits b, const Operation& o) {
  using Wide = unsigned __int128;
  return static_cast<Wide>(valueOf(a, o)) * static_cast<Wide>(valueOf(b, o)) >> o.bits;
}

Bits quotient(Bits a, Bits b, Bits /*unused*/, const Operation& o) {
  if (valueOf(b, o) == 0) return ~Bits{0};
  if (!o.isSigned) return lowBits(a, o.bits) / lowBits(b, o.bits);
  return valueOf(b, o) == -1 ? -a : llvm::SignExtend64(a, o.bits) / llvm::SignExtend64(b, o.bits);
}

/// PTX clamps the amount, and LLVM leaves a larger one undefined.
unsigned amount(Bits b, const Operation& o) { return std::min<Bits>(lowBits(b, 32), o.bits); }

Bits extractField(Bits a, Bits position, Bits length, const Operation& o) {
  position &= 0xff;
  length = std::min<Bits>(length & 0xff, o.bits);
  if (length == 0) return 0;
  const auto field = static_cast<Bits>(valueOf(a, o) >> std::min<Bits>(position, o.bits));
  return o.isSigned ? llvm::SignExtend64(field, length) : lowBits(field, length);
}

Bits fieldMask(Bits position, Bits length, Bits /*unused*/, const Operation& o) {
  length = amount(length, o);
  position = amount(position, o);
  return length == 0 || position >= o.bits ? 0 : lowBits(~Bits{0}, length) << position;
}

Bits permuteBytes(Bits a, Bits b, Bits selectors, const Operation& /*unused*/) {
  const Bits bytes = b << 32 | lowBits(a, 32);
  Bits result = 0;
  for (unsigned i = 0; i < 4; ++i, selectors >>= 4) {
    const Bits byte = bytes >> (selectors & 7) * 8 & 0xff;
    result |= ((selectors & 8) != 0 ? (byte >> 7) * 0xff : byte) << i * 8;
  }
  return result;
}

Bits lookUp(Bits a, Bits b, Bits c, const Operation& o) {
  Bits result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if ((o.mode >> row & 1) != 0)
      result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
  }
  return result;
}

Bits highestBit(Bits a, Bits /*unused*/, Bits /*unused*/, const Operation& o) {
  const __int128 value = valueOf(a, o);
  return llvm::bit_width(static_cast<Bits>(value < 0 ? ~value : value)) - Bits{1};
}

Bits nthSetBit(Bits mask, Bits base, Bits offset, const Operation& /*unused*/) {
  auto left = static_cast<std::int32_t>(offset);
  const int step = left < 0 ? -1 : 1;
  for (auto at = static_cast<std::int32_t>(base); at >= 0 && at < 32; at += step) {
    const bool isSet = (mask >> at & 1) != 0;
    if (left == 0) return isSet ? at : ~Bits{0};
    if (!isSet) continue;
    left -= step;
    if (left == 0) return at;
  }
  return ~Bits{0};
}

#define CRL_PURE(expression)                                                    \
  []([[maybe_unused]] Bits a, [[maybe_unused]] Bits b, [[maybe_unused]] Bits c, \
     [[maybe_unused]] const Operation& o) -> Bits { return expression; }

const llvm::StringMap<Function>& functions() {
  static const llvm::StringMap<Function> table{
      {"add", CRL_PURE(a + b)},
      {"sub", CRL_PURE(a - b)},
      {"mul", CRL_PURE(a * b)},
      {"mul.hi", CRL_PURE(highHalf(a, b, o))},
      {"mul.wide", CRL_PURE(static_cast<Bits>(valueOf(a, o)) * static_cast<Bits>(valueOf(b, o)))},
      {"div", quotient},
      {"rem", CRL_PURE(valueOf(b, o) == 0 ? -1 : a - quotient(a, b, 0, o) * b)},
      {"min", CRL_PURE(std::min(valueOf(a, o), valueOf(b, o)))},
      {"max", CRL_PURE(std::max(valueOf(a, o), valueOf(b, o)))},
      {"abs", CRL_PURE(std::max(valueOf(a, o), -valueOf(a, o)))},
      {"neg", CRL_PURE(-a)},
      {"sad", CRL_PURE(c + std::max(valueOf(a, o) - valueOf(b, o), valueOf(b, o) - valueOf(a, o)))},
      {"hadd", CRL_PURE((valueOf(a, o) + valueOf(b, o)) >> 1)},
      {"rhadd", CRL_PURE((valueOf(a, o) + valueOf(b, o) + 1) >> 1)},
      {"extend", CRL_PURE(valueOf(a, o))},
      {"and", CRL_PURE(a & b)},
      {"or", CRL_PURE(a | b)},
      {"xor", CRL_PURE(a ^ b)},
      {"not", CRL_PURE(~a)},
      {"cnot", CRL_PURE(lowBits(a, o.bits) == 0)},
      {"lop3", lookUp},
      {"shl", CRL_PURE(amount(b, o) == 64 ? 0 : a << amount(b, o))},
      {"shr", CRL_PURE(valueOf(a, o) >> amount(b, o))},
      {"shf.l", CRL_PURE((static_cast<unsigned __int128>(b) << o.bits | lowBits(a, o.bits))
                             << amount(c, o) >>
                         o.bits)},
      {"shf.r", CRL_PURE((static_cast<unsigned __int128>(b) << o.bits | lowBits(a, o.bits)) >>
                         amount(c, o))},
      {"popc", CRL_PURE(llvm::popcount(lowBits(a, o.bits)))},
      {"clz", CRL_PURE(o.bits - llvm::bit_width(lowBits(a, o.bits)))},
      {"ctz", CRL_PURE(std::min<int>(llvm::countr_zero(a), o.bits))},
      {"ffs", CRL_PURE(lowBits(a, o.bits) == 0 ? 0 : llvm::countr_zero(a) + 1)},
      {"brev", CRL_PURE(llvm::reverseBits(a) >> (64 - o.bits))},
      {"bswap", CRL_PURE(llvm::byteswap(a) >> (64 - o.bits))},
      {"bfe", extractField},
      {"bmsk", fieldMask},
      {"bfind", highestBit},
      {"fns", nthSetBit},
      {"prmt", permuteBytes},
      {"eq", CRL_PURE(lowBits(a ^ b, o.bits) == 0)},
      {"ne", CRL_PURE(lowBits(a ^ b, o.bits) != 0)},
      {"lt", CRL_PURE(valueOf(a, o) < valueOf(b, o))},
      {"le", CRL_PURE(valueOf(a, o) <= valueOf(b, o))},
      {"gt", CRL_PURE(valueOf(a, o) > valueOf(b, o))},
      {"ge", CRL_PURE(valueOf(a, o) >= valueOf(b, o))},
      // What only atomics do to the old value `a`.
      {"exch", CRL_PURE(b)},
      {"cas", CRL_PURE(lowBits(a ^ b, o.bits) == 0 ? c : a)},
      {"inc", CRL_PURE(valueOf(a, o) >= valueOf(b, o) ? 0 : a + 1)},
      {"dec", CRL_PURE(valueOf(a, o) == 0 || valueOf(a, o) > valueOf(b, o) ? b : a - 1)},
  };
  return table;
}

#undef CRL_PURE

}  // namespace

Operation integerOperation(llvm::StringRef name, unsigned bits, bool isSigned) {
  const bool compares = llvm::is_contained({"eq", "ne", "lt", "le", "gt", "ge"}, name);
  return {.function = functions().lookup(name),
          .bits = static_cast<std::uint8_t>(bits),
          .resultBits = static_cast<std::uint8_t>(compares ? 1 : bits),
          .isSigned = isSigned};
}

}  // namespace crl::executor
