#include "rules/rule.h"

namespace crl::rules {
namespace {

Wording word(const Subject& subject) {
  return {"several threads store the same value to " + subject.store +
              ", so their order does not matter",
          "no change is needed on the hardware; a relaxed cuda::atomic_ref store makes it defined "
          "C++ too"};
}

}  // namespace

RuleLogic benignSameValue() { return {{Hazard::SameValue}, word}; }

}  // namespace crl::rules
