#include "model/term_pool.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>

#include "model/logic.h"

namespace crl {
namespace {

unsigned traitsOfApply(const Symbol& symbol, unsigned arguments) {
  const unsigned all = (arguments & ~kAddress) | symbol.traits;
  switch (symbol.role) {
    case Role::ThreadIdx:
      return all | kThread;
    case Role::BlockIdx:
      return all | kBlock;
    case Role::Shape:
    case Role::Parameter:
      return all | kParameter;
    case Role::Counter:
      return all | kCounter;
    case Role::Placeholder:
      return all | kPlaceholder;
    case Role::Bound:
      return all | kBound;
    case Role::Address:
      return all | kAddress;
    case Role::Memory:  // Memory may hold anything, wherever it is read.
      return (all & ~(kApproximate | kUnknown)) | kData;
    case Role::Forwarded:
      return all | kForwarded | kData | kWritten;
    case Role::AtomicResult:
      return (all & ~(kApproximate | kUnknown)) | kData | kWritten | kAtomicResult;
    case Role::Operation:
      if ((all & kData) != 0 && (all & kUnknown) == 0) return all & ~kApproximate;
      return (all & kVarying) != 0 ? all | kApproximate : all;
    case Role::Rank:
      return all | kData | kWritten | kApproximate | kUnknown;
    case Role::Unknown:
      return all | kApproximate | kUnknown | kMayAgree;
  }
  return all;
}

std::int64_t divideBound(std::int64_t bound, std::int64_t divisor) {
  return std::abs(bound) >= kUnbounded ? bound : floorDivide(bound, divisor);
}

Interval rangeOfIte(const Node& node, Interval a, Interval b) {
  Interval range = a.hull(b);
  const Term test = node.operands[0];
  const Term x = node.operands[1];
  const Term y = node.operands[2];
  if (!test.is(Op::AtMostZero) || (x.is(Op::Constant) && y.is(Op::Constant))) return range;
  if (test == le(x, y) || test == lt(x, y)) range.high = std::min(a.high, b.high);
  if (test == le(y, x) || test == lt(y, x)) range.low = std::max(a.low, b.low);
  return range;
}

/// The node's range, given a way to get those of its operands.
template <typename RangeOf>
Interval rangeOf(const Node& node, RangeOf of) {
  const auto operand = [&](std::size_t i) { return of(node.operands[i]); };
  const auto exactly = [](std::int64_t v) { return Interval{v, v} * Interval{1, 1}; };
  switch (node.op) {
    case Op::Constant:
      return exactly(node.value);
    case Op::Apply:
      return node.symbol->range;
    case Op::Sum: {
      Interval sum = exactly(node.value);
      for (std::size_t i = 0; i < node.operands.size(); ++i) {
        sum = sum + operand(i) * exactly(node.coefficients[i]);
      }
      return sum;
    }
    case Op::Product: {
      Interval product{1, 1};
      for (const Term factor : node.operands) product = product * of(factor);
      return product;
    }
    case Op::Div: {
      const Interval a = operand(0);
      const std::int64_t least = std::max<std::int64_t>(operand(1).low, 1);
      const std::int64_t most = std::max(operand(1).high, least);
      return {divideBound(a.low, a.low < 0 ? least : most),
              divideBound(a.high, a.high < 0 ? most : least)};
    }
    case Op::Mod: {
      const Interval divisor = operand(1);
      const std::int64_t high =
          divisor.boundedAbove() ? std::max<std::int64_t>(divisor.high - 1, 0) : kUnbounded;
      return {0, operand(0).low >= 0 ? std::min(high, operand(0).high) : high};
    }
    case Op::BitAnd: {
      Interval range;
      for (const Term side : node.operands) {
        if (of(side).low >= 0) range = {0, std::min(range.high, of(side).high)};
      }
      return range;
    }
    case Op::BitXor: {
      const Interval both = operand(0).hull(operand(1));
      if (both.low < 0) return {};
      return {0, both.boundedAbove() ? static_cast<std::int64_t>(llvm::NextPowerOf2(both.high)) - 1
                                     : kUnbounded};
    }
    case Op::Pow2: {
      const auto power = [](std::int64_t e) {
        return std::int64_t{1} << std::clamp<long>(e, 0, 62);
      };
      return {std::min(power(operand(0).low), kUnbounded / 2), power(operand(0).high)};
    }
    case Op::Ite:
      return rangeOfIte(node, operand(1), operand(2));
    case Op::Least:
      return Interval::atLeast(0);
    default:
      return {0, 1};
  }
}

std::int64_t presumedLowOf(const Node& node) {
  if (node.op == Op::Apply) {
    const std::int64_t least =
        (node.traits & (kVarying | kData | kBound | kAddress)) == 0 && node.range.high > 1 ? 1 : 0;
    return node.range.boundedBelow() && node.range.low < 0 ? node.range.low
                                                           : std::max(node.range.low, least);
  }
  const auto presumed = [](Term t) {
    return Interval{std::min(t->presumedLow, t->range.high), t->range.high};
  };
  return rangeOf(node, presumed).low;
}

}  // namespace

bool TermPool::areAlike(const Node& a, const Node& b) {
  return a.op == b.op && a.value == b.value && a.symbol == b.symbol && a.operands == b.operands &&
         a.coefficients == b.coefficients;
}

TermPool::TermPool() : false_(intern(Op::Constant, {}, 0)), true_(intern(Op::Constant, {}, 1)) {}

Term TermPool::constant(std::int64_t value) {
  if (value < 0 || value >= std::ssize(small_)) return intern(Op::Constant, {}, value);
  Term& known = small_[value];
  if (!known.exists()) known = intern(Op::Constant, {}, value);
  return known;
}

const Symbol* TermPool::declare(Symbol symbol) { return &symbols_.emplace_back(std::move(symbol)); }

Term TermPool::apply(const Symbol* symbol, llvm::ArrayRef<Term> arguments) {
  if (symbol->range.low == symbol->range.high) return constant(symbol->range.low);
  return intern(Op::Apply, arguments, 0, {}, symbol);
}

Term TermPool::operation(llvm::StringRef name, llvm::ArrayRef<Term> arguments, Interval range) {
  const Symbol*& symbol = operations_[name];
  if (symbol == nullptr) symbol = declare({Role::Operation, name.str(), range});
  return apply(symbol, arguments);
}

TermPool::Marks::Marks(Term whole) : pool_(whole.pool()), walk_(++pool_.walks_) {
  if (pool_.openWalks_ == pool_.lastWalks_.size()) pool_.lastWalks_.emplace_back();
  std::vector<std::uint64_t>& last = pool_.lastWalks_[pool_.openWalks_++];
  // A term is younger than its parts.
  if (last.size() <= whole->age) last.resize(pool_.nodes_.size());
  lastWalks_ = last.data();
}

Term TermPool::intern(Op op, llvm::ArrayRef<Term> operands, std::int64_t value,
                      llvm::ArrayRef<std::int64_t> coefficients, const Symbol* symbol) {
  work_ += 1 + operands.size();
  Node node;
  node.op = op;
  node.value = value;
  node.symbol = symbol;
  node.operands = operands;
  node.coefficients = coefficients;
  constexpr std::uint64_t kMix = 0x9E3779B97F4A7C15ULL;
  std::uint64_t hash = (static_cast<std::uint64_t>(value) * 16 + static_cast<unsigned>(op)) * kMix;
  const auto mix = [&](std::uint64_t part) { hash = (llvm::rotl(hash, 23) ^ part) * kMix; };
  mix(reinterpret_cast<std::uintptr_t>(symbol));
  for (const Term operand : operands) mix(reinterpret_cast<std::uintptr_t>(operand.node()));
  for (const std::int64_t coefficient : coefficients) mix(coefficient);
  Entry entry{&node, static_cast<unsigned>(hash >> 32U)};
  if (const auto known = nodes_.find(entry); known != nodes_.end()) return Term(known->node);

  constexpr std::uint32_t kLargest = 1U << 20U;
  unsigned traits = 0;
  for (const Term operand : operands) {
    traits |= operand->traits;
    node.size = std::min(node.size + operand->size, kLargest);
  }
  if (op == Op::Apply) traits = traitsOfApply(*symbol, traits);
  if (op == Op::Least || op == Op::Mod || op >= Op::AtMostZero) traits &= ~kAddress;
  node.traits = traits;
  node.pool = this;
  node.range = rangeOf(node, [](Term t) { return t->range; });
  node.presumedLow = presumedLowOf(node);
  node.age = nodes_.size();
  if (!operands.empty()) node.operands = operands.copy(memory_);
  if (!coefficients.empty()) node.coefficients = coefficients.copy(memory_);
  entry.node = new (memory_.Allocate<Node>()) Node(node);
  nodes_.insert(entry);
  return Term(entry.node);
}

}  // namespace crl
