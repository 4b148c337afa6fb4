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

void applyRuleLevels(const RuleLevels& levels, std::vector<Finding>& findings) {
  std::erase_if(findings, [&](const Finding& finding) { return isOff(levels, finding.rule); });
  for (Finding& finding : findings) {
    const bool isLowered =
        finding.level == Level::Note && ruleNamed(finding.rule)->defaultLevel() != Level::Note;
    if (levels.contains(finding.rule) && !isLowered) finding.level = *levels.at(finding.rule);
  }
}

}  // namespace crl
