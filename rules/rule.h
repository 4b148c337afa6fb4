#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <string>
#include <string_view>
#include <vector>
#include "model/conflict.h"
#include "rules/wording.h"

namespace crl {

/// What a rule's source file gives: `rules/some-name.cpp` defines `RuleLogic someName()` in the
/// namespace `crl::rules`, and the build finds it by its page, `rules/some-name.md`.
struct RuleLogic {
  /// Those that it reports. Where two rules list one, the rule with the shorter list takes it.
  std::vector<Hazard> hazards;
  Wording (*word)(const Subject&) = nullptr;
};

struct Rule : RuleLogic {
  std::string name;
  std::string_view page;  ///< In Markdown.

  /// That of its certain findings, unless the user sets another.
  Level defaultLevel() const;
  /// The paragraph under the page's title, on one line.
  std::string summary() const;
};

/// In the order of their hazards.
llvm::ArrayRef<Rule> allRules();
/// Null if there is none.
const Rule* ruleNamed(std::string_view name);
const Rule& ruleFor(Hazard hazard, llvm::ArrayRef<Rule> rules = allRules());

}  // namespace crl
