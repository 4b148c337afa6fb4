#include "policy/rule_levels.h"

namespace crl {

Level defaultLevelOf(Rule rule) {
  if (rule == Rule::BenignSameValue) return Level::Note;
  return rule == Rule::WordWidthSafe ? Level::Warning : Level::Error;
}

std::optional<Level> levelNamed(std::string_view name) {
  for (const Level level : {Level::Note, Level::Warning, Level::Error}) {
    if (nameOf(level) == name) return level;
  }
  return std::nullopt;
}

std::string checkNameOf(Rule rule) { return std::string("cuda-race-").append(nameOf(rule)); }

std::string ruleNames() {
  std::string names;
  for (const Rule rule : kRules) names.append(names.empty() ? "" : ", ").append(nameOf(rule));
  return names;
}

void applyRuleLevels(const RuleLevels& levels, std::vector<Finding>& findings) {
  for (const auto& setting : levels) {
    const Rule rule = setting.first;
    const std::optional<Level> level = setting.second;
    if (!level) {
      std::erase_if(findings, [&](const Finding& finding) { return finding.rule == rule; });
      continue;
    }
    for (Finding& finding : findings) {
      const bool lowered = finding.level == Level::Note && defaultLevelOf(rule) != Level::Note;
      if (finding.rule == rule && !lowered) finding.level = *level;
    }
  }
}

}  // namespace crl
