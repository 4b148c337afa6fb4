#include "rules/rule.h"

namespace crl::rules {
namespace {

Wording word(const Subject& subject) {
  return {"two threads store different values to " + subject.store +
              "; the value cannot tear, but which one stays is arbitrary",
          "let one thread store it, give each its own element, or pick the winner with atomicMin "
          "or atomicMax"};
}

}  // namespace

RuleLogic wordWidthSafe() { return {{Hazard::ArbitraryWinner}, word}; }

}  // namespace crl::rules
