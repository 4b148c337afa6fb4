#include "analysis/query/evidence.h"

#include "model/rewrite.h"

namespace crl {
namespace {

/// Nested choices that are split to find an exact case. Deeper ones count as inexact.
constexpr int kMostChoices = 3;
/// Each choice that is split builds the condition twice more.
constexpr unsigned kLargestSplit = 20'000;
constexpr const char* kBeyondBudget = "its index arithmetic is beyond the solver's budget";

Term exactPart(Term condition, llvm::function_ref<bool(Term)> isInexact, int choices) {
  TermPool& pool = condition.pool();
  if (!isInexact(condition)) return condition;
  if (condition.is(Op::And) || condition.is(Op::Or)) {
    Terms parts;
    for (const Term part : condition->operands) {
      parts.push_back(exactPart(part, isInexact, choices));
      if (condition.is(Op::And) && parts.back().isFalse()) break;
    }
    return rebuild(pool, condition, parts);
  }
  if (choices == 0 || condition->size > kLargestSplit) return pool.boolean(false);
  Term test;
  walk(condition, [&](Term part) {
    if (test.exists() || !isInexact(part)) return false;
    if (part.is(Op::Ite) && !isInexact(part[0]) && !part[0].has(kBound)) test = part[0];
    return true;
  });
  if (!test.exists()) return pool.boolean(false);
  const auto side = [&](bool value) {
    return exactPart(Substitution(test, pool.boolean(value))(condition), isInexact, choices - 1);
  };
  return (test && side(true)) || (!test && side(false));
}

Term without(Term condition, unsigned traits) {
  return crl::exactPart(condition, [&](Term term) { return term.has(traits); });
}

/// The part of `query` whose approximation keeps it from having an exact solution, as far as a
/// short search tells.
Term obstacleIn(Solver& solver, const Query& query, Term extra) {
  // Each costs a query, and only decides how the reason is worded.
  constexpr std::size_t kMostTried = 3;
  Terms inexact = conjunctsOf(query.rest);
  llvm::erase_if(inexact, [](Term part) { return !part.has(kApproximate); });
  if (!query.core.has(kApproximate) && inexact.size() > 1 && !solver.hasFailed()) {
    const Term exact = query.core && extra && beyond(query.rest, allOf(extra.pool(), inexact));
    for (const Term part : llvm::ArrayRef(inexact).take_front(kMostTried)) {
      if (solver.refutesQuickly(exact && without(part, kApproximate))) return part;
    }
  }
  return query.core && query.rest;
}

}  // namespace

Term exactPart(Term condition, llvm::function_ref<bool(Term)> isInexact) {
  return exactPart(condition, isInexact, kMostChoices);
}

std::string phraseFor(const Symbol& cause) {
  if (cause.role == Role::Unknown || cause.isReason)
    return (cause.holder.empty() ? "" : "'" + cause.holder + "', that is, on ") + cause.name;
  return (cause.name == "convert" ? "a conversion" : "'" + cause.name + "'") +
         ", in arithmetic that is not on integers";
}

std::string approximationIn(Term term) {
  const Terms causes = collect(term, kApproximate, [](Term part) {
    return part.is(Op::Apply) &&
           llvm::none_of(part->operands, [](Term t) { return t.has(kApproximate); });
  });
  if (causes.empty()) return kBeyondBudget;
  return "it depends on " + phraseFor(*causes[0]->symbol);
}

Evidence weigh(Solver& solver, const Query& query, Term unless) {
  const Term extra = unless.exists() ? unless : query.core.pool().boolean(true);
  if (solver.solve({query.core, query.rest && extra}) == Outcome::Impossible) return {};
  bool gaveUp = false;
  for (const Certainty certainty : {Certainty::Certain, Certainty::InputDependent}) {
    const unsigned traits = certainty == Certainty::Certain ? kApproximate | kData : kApproximate;
    const Term core = without(query.core, traits);
    if (core.isFalse()) continue;
    const Query exact{core, without(query.rest, traits) && extra};
    const Outcome outcome = solver.solve(exact);
    if (outcome == Outcome::Possible) return {outcome, certainty, exact, {}};
    gaveUp |= outcome == Outcome::Unknown;
  }
  return {.outcome = Outcome::Unknown,
          .certainty = Certainty::InputDependent,
          .reason = gaveUp ? kBeyondBudget : approximationIn(obstacleIn(solver, query, extra))};
}

}  // namespace crl
