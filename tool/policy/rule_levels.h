#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.h"

namespace crl {

/// The level that the user gave a rule. No level turns the rule off.
using RuleLevels = std::map<Rule, std::optional<Level>>;

/// The level of a rule's certain findings, unless the user sets another.
Level defaultLevelOf(Rule rule);

std::optional<Level> levelNamed(std::string_view name);

/// A rule's name in clang-tidy and in suppression comments.
std::string checkNameOf(Rule rule);

/// The names of all rules, for a message.
std::string ruleNames();

/// Drops the findings of rules that are off, and gives the others the level of their rule.
/// A finding that the analysis lowered to a note stays one.
void applyRuleLevels(const RuleLevels& levels, std::vector<Finding>& findings);

}  // namespace crl
