#include "model/store_class.h"

namespace crl {
namespace {

template <typename Enum, typename... Names>
std::string_view pick(Enum value, Names... names) {
  return std::array{std::string_view(names)...}[static_cast<std::size_t>(value)];
}

}  // namespace

std::string_view nameOf(Rule rule) {
  return pick(rule, "benign-same-value", "word-width-safe", "missing-sync", "needs-atomic",
              "sub-word-hazard", "divergent-barrier");
}

std::string_view nameOf(StoreClass storeClass) {
  return pick(storeClass, "race-free", "atomic", "benign-same-value", "undecided",
              "word-width-safe", "missing-sync", "needs-atomic", "sub-word-hazard");
}

std::string_view nameOf(Level level) { return pick(level, "note", "warning", "error"); }

std::string_view nameOf(Certainty certainty) {
  return pick(certainty, "input-dependent", "certain");
}

std::optional<Rule> ruleNamed(std::string_view name) {
  for (const Rule rule : kRules) {
    if (nameOf(rule) == name) return rule;
  }
  return std::nullopt;
}

}  // namespace crl
