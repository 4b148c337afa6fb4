#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.h"

namespace crl {

/// The level that the user gave a rule, by its name. No level turns the rule off.
using RuleLevels = std::map<std::string, std::optional<Level>>;

std::optional<Level> levelNamed(std::string_view name);

/// A rule's name in clang-tidy and in suppression comments.
std::string checkNameOf(const std::string& rule);

bool isOff(const RuleLevels& levels, const std::string& rule);

/// Drops the findings of rules that are off, and gives the others the level of their rule.
/// A finding that the analysis lowered to a note stays one.
void applyRuleLevels(const RuleLevels& levels, std::vector<Finding>& findings);

}  // namespace crl
