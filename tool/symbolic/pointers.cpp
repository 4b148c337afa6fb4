#include "symbolic/pointers.h"

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

/// Each object that a pointer may point to gets an access of its own.
constexpr std::size_t kMostTargets = 16;

void addTargets(Term pointer, Term condition, llvm::SmallVector<Target, 1>& targets) {
  if (condition.isFalse()) return;
  const Term base =
      Polynomial(pointer).part([](const Monomial& m) { return m.term.has(kAddress); });
  const Term offset = pointer - base;
  if (base.is(Role::Address)) {
    targets.push_back({condition, base, offset});
  } else if (base.is(Op::Ite) && targets.size() < kMostTargets) {
    for (const auto& [side, when] : {std::pair(base[1], base[0]), std::pair(base[2], !base[0])}) {
      if (!side.equals(0)) addTargets(side + offset, condition && when, targets);
    }
  } else if (!pointer.is(Op::Constant)) {
    targets.push_back({condition, {}, pointer});
  }
}

}  // namespace

llvm::SmallVector<Target, 1> targetsOf(Term pointer) {
  llvm::SmallVector<Target, 1> targets;
  TermPool& pool = pointer.pool();
  if (pointer.is(Role::Address)) return {{pool.boolean(true), pointer, pool.constant(0)}};
  addTargets(pointer, pool.boolean(true), targets);
  return targets;
}

}  // namespace crl
