#include "rules/rule.h"

namespace crl::rules {
namespace {

Wording word(const Subject& subject) {
  const Scope scope = subject.conflict.barrier->scope;
  const char* group = scope == Scope::Warp ? "warp" : "block";
  return {std::string("only some threads of the ") + (scope > Scope::Block ? "grid" : group) +
              " reach " + subject.store + ", so it may hang or order nothing",
          "move the barrier out of the branch, or make the condition the same for all of them"};
}

}  // namespace

RuleLogic divergentBarrier() { return {{Hazard::DivergentBarrier}, word}; }

}  // namespace crl::rules
