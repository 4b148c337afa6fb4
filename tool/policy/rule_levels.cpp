#include "policy/rule_levels.h"
#include "rules/rule.h"

namespace crl {

std::optional<Level> levelNamed(std::string_view name) {
  for (const Level level : {Level::Note, Level::Warning, Level::Error}) {
    if (nameOf(level) == name) return level;
  }
  return std::nullopt;
}

std::string checkNameOf(const std::string& rule) { return "cuda-race-" + rule; }

bool isOff(const RuleLevels& levels, const std::string& rule) {
  return levels.contains(rule) && !levels.at(rule);
}

bool isLowered(const Finding& finding) {
  return finding.level < ruleNamed(finding.rule)->defaultLevel();
}

Level levelUnder(const RuleLevels& levels, const Finding& finding) {
  const bool stays =
      !levels.contains(finding.rule) || (finding.level == Level::Note && isLowered(finding));
  return stays ? finding.level : *levels.at(finding.rule);
}

}  // namespace crl
