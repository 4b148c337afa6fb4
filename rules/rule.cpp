#include "rules/rule.h"
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <algorithm>
#include "rule_list.h"

namespace crl {

Level Rule::defaultLevel() const {
  Level highest = hazards.empty() ? Level::Error : Level::Note;
  for (const Hazard hazard : hazards) highest = std::max(highest, levelOf({.hazard = hazard}));
  return highest;
}

std::string Rule::summary() const {
  std::string text = llvm::StringRef(page).split('\n').second.ltrim().split("\n\n").first.str();
  std::ranges::replace(text, '\n', ' ');
  return text;
}

llvm::ArrayRef<Rule> allRules() {
  static const std::vector<Rule> kRules = [] {
    std::vector<Rule> rules = rules::listedByTheBuild();
    std::ranges::stable_sort(
        rules, {}, [](const Rule& rule) { return std::pair(rule.hazards.empty(), rule.hazards); });
    return rules;
  }();
  return kRules;
}

const Rule* ruleNamed(std::string_view name) {
  const auto* found =
      llvm::find_if(allRules(), [&](const Rule& rule) { return rule.name == name; });
  return found != allRules().end() ? found : nullptr;
}

const Rule& ruleFor(Hazard hazard, llvm::ArrayRef<Rule> rules) {
  return *std::ranges::min_element(rules, {}, [&](const Rule& rule) {
    return std::pair(!llvm::is_contained(rule.hazards, hazard), rule.hazards.size());
  });
}

}  // namespace crl
