#pragma once

#include "model/conflict.h"

namespace crl {

/// A conflict together with the source text of its accesses, each in quotes.
struct Subject {
  const Conflict& conflict;
  std::string store;  ///< Or the barrier's call.
  std::string other;
};

struct Wording {
  std::string message;  ///< Which threads meet where, and what goes wrong.
  std::string remedy;
};

// One source file for each rule.
Wording wordBenignSameValue(const Subject& subject);
Wording wordWordWidthSafe(const Subject& subject);
Wording wordMissingSync(const Subject& subject);
Wording wordNeedsAtomic(const Subject& subject);
Wording wordSubWordHazard(const Subject& subject);
Wording wordDivergentBarrier(const Subject& subject);

}  // namespace crl
