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

/// Whether the analysis gave the finding a lower level than its rule has.
bool isLowered(const Finding& finding);

/// The level of the finding's rule, which is not off. One that was lowered to a note stays one.
Level levelUnder(const RuleLevels& levels, const Finding& finding);

}  // namespace crl
