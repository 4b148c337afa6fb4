#include "project/planning/plan.h"

#include <algorithm>

namespace crl {

std::vector<Unit> takeOutermost(std::vector<Unit>& candidates) {
  // A file reaches all that its includes reach, so in this order includers come first.
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const Unit& unit) { return unit.reach.size(); });
  std::set<std::string> included;
  std::vector<Unit> outermost;
  std::vector<Unit> rest;
  for (Unit& unit : candidates) {
    const bool isIncluded = included.contains(unit.path);
    for (const std::string& file : unit.reach) {
      if (file != unit.path) included.insert(file);
    }
    (isIncluded ? rest : outermost).push_back(std::move(unit));
  }
  candidates = std::move(rest);
  return outermost;
}

}  // namespace crl
