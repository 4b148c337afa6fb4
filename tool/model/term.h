#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMapInfo.h>

#include <cstdint>
#include <optional>
#include <string>

#include "model/interval.h"

namespace crl {

class TermPool;
struct Node;

/// What a term depends on. A term has the traits of all its parts.
enum Trait : std::uint16_t {
  kThread = 1U << 0U,
  kBlock = 1U << 1U,
  kCounter = 1U << 2U,
  kParameter = 1U << 3U,    ///< Scalar arguments and the launch shape.
  kData = 1U << 4U,         ///< The contents of memory.
  kWritten = 1U << 5U,      ///< Memory that the kernel itself changes.
  kApproximate = 1U << 6U,  ///< Cannot be given any value we like, nor be computed.
  kUnknown = 1U << 7U,      ///< Comes from code that was not understood.
  kAddress = 1U << 8U,
  kPlaceholder = 1U << 9U,
  kForwarded = 1U << 10U,
  kAtomicResult = 1U << 11U,
  kBound = 1U << 12U,
  kMayAgree = 1U << 13U,  ///< Threads may have the same value although its term says otherwise.

  kVarying = kThread | kBlock | kCounter | kPlaceholder,
};

enum class Role : std::uint8_t {
  ThreadIdx,
  BlockIdx,
  Shape,         ///< A block or grid dimension that is not constant.
  Parameter,     ///< A scalar argument.
  Counter,       ///< The number of completed iterations of a loop.
  Placeholder,   ///< A variable's value at the top of an iteration, while its form is sought.
  Bound,         ///< The variable of a `Least` or of a loop-carried value.
  Address,       ///< Where an object starts. Arguments tell apart the pointers of one table.
  Memory,        ///< Contents at (offset, ...). Further arguments say when, and in which block.
  Forwarded,     ///< (offset, value): a load whose value an earlier store gives.
  AtomicResult,  ///< What an atomic reads. See `AtomicArgument`.
  Rank,          ///< (amount, member, total): the sum of the amounts of a group's earlier members.
  Operation,     ///< A pure function that is not integer arithmetic.
  Unknown,       ///< A value that we cannot follow. The name is the reason.
};

/// Where the arguments of an `AtomicResult` start.
enum AtomicArgument : std::uint8_t {
  kAtomicOffset,
  kAtomicOperand,
  kAtomicComparand,  ///< Or the limit of an `atomicInc`. Otherwise the operand again.
  kAtomicThreadIds,
  kAtomicBlockIds = kAtomicThreadIds + 3,
  kAtomicCounters = kAtomicBlockIds + 3,
};

/// The name of the operation that draws from a generator.
inline constexpr const char* kRandomNumber = "a random number";

/// A variable, or an uninterpreted function when a term gives it arguments.
struct Symbol {
  Role role = Role::Unknown;
  std::string name;
  Interval range{};
  int index = -1;            ///< The axis of an id, the loop of a counter, else the object.
  std::int64_t width = 0;    ///< Bytes, for loads and parts of values.
  std::uint16_t traits = 0;  ///< Beyond those that the role implies.
  bool isDerived = false;    ///< An argument or a sum that is tied to others in unfollowed ways.
  bool isReason = false;     ///< The name is a phrase that tells users why a value is not exact.
  /// An argument from a member, a getter or a formula. As a size it is as good as any other, but
  /// as an offset it may well be tied to others.
  bool isIndirect = false;
  mutable std::string holder;  ///< The first variable that held a value which is not exact for it.
};

enum class Op : std::uint8_t {
  Constant,
  Apply,    ///< A symbol with its arguments, if any.
  Sum,      ///< value + coefficients . operands
  Product,  ///< Of atoms.
  Div,      ///< Rounds down.
  Mod,      ///< Has the divisor's sign.
  BitAnd,
  BitXor,
  Pow2,
  Ite,
  Least,  ///< (variable, condition): the least natural number that meets the condition.
  // Conditions. As numbers they are 0 or 1.
  AtMostZero,
  IsZero,
  NonZero,
  And,
  Or,
};

/// An immutable expression over the mathematical integers. Terms of one pool are hash-consed, so
/// equal structure means equal identity. See arithmetic.h and logic.h for building them.
class Term {
 public:
  Term() = default;
  explicit Term(const Node* node) : node_(node) {}

  /// Terms do not convert to `bool`, because `!` and `&&` build conditions.
  bool exists() const { return node_ != nullptr; }
  const Node* operator->() const { return node_; }
  const Node* node() const { return node_; }
  bool operator==(const Term&) const = default;

  /// Orders by age, which unlike an address is the same in every run.
  bool operator<(Term other) const;
  Term operator[](std::size_t index) const;
  bool is(Op op) const;
  bool is(Role role) const;
  bool has(unsigned traits) const;
  bool isCondition() const;
  /// A symbol with no arguments.
  bool isVariable() const;
  bool equals(std::int64_t value) const;
  bool isFalse() const { return equals(0); }
  bool isTrue() const { return equals(1); }
  std::optional<std::int64_t> constant() const;
  TermPool& pool() const;

 private:
  const Node* node_ = nullptr;
};

struct Node {
  Op op = Op::Constant;
  std::uint16_t traits = 0;
  std::uint32_t age = 0;
  std::uint32_t size = 1;  ///< As a tree; saturates.
  std::int64_t value = 0;
  const Symbol* symbol = nullptr;
  llvm::ArrayRef<Term> operands;
  llvm::ArrayRef<std::int64_t> coefficients;
  Interval range;
  std::int64_t presumedLow = 0;  ///< The lower bound if sizes are positive and data not negative.
  TermPool* pool = nullptr;
  mutable Term negation;
};

inline bool Term::operator<(Term other) const { return node_->age < other->age; }
inline Term Term::operator[](std::size_t index) const { return node_->operands[index]; }
inline bool Term::is(Op op) const { return node_->op == op; }
inline bool Term::is(Role role) const { return is(Op::Apply) && node_->symbol->role == role; }
inline bool Term::has(unsigned traits) const { return (node_->traits & traits) != 0; }
inline bool Term::isCondition() const { return node_->op >= Op::AtMostZero; }
inline bool Term::isVariable() const { return is(Op::Apply) && node_->operands.empty(); }
inline bool Term::equals(std::int64_t value) const {
  return is(Op::Constant) && node_->value == value;
}
inline std::optional<std::int64_t> Term::constant() const {
  return is(Op::Constant) ? std::optional(node_->value) : std::nullopt;
}
inline TermPool& Term::pool() const { return *node_->pool; }

/// A long term is shown only by its number in the pool.
std::string toString(Term term);

}  // namespace crl

template <>
struct llvm::DenseMapInfo<crl::Term> {
  using Pointer = DenseMapInfo<const crl::Node*>;
  static crl::Term getEmptyKey() { return crl::Term(Pointer::getEmptyKey()); }
  static crl::Term getTombstoneKey() { return crl::Term(Pointer::getTombstoneKey()); }
  static unsigned getHashValue(crl::Term term) { return Pointer::getHashValue(term.node()); }
  static bool isEqual(crl::Term a, crl::Term b) { return a == b; }
};
