#include "project/planning/editing.h"

#include <llvm/Support/Path.h>

#include "files/open_buffers.h"

namespace crl {
namespace {

bool readsOpenBuffer(llvm::StringRef line) {
  return line.consume_front("#import \"") && openBufferOf(line.rsplit('"').first.str()) != nullptr;
}

/// Of a header's includers, the best is its own source file, and then one that is being edited.
void keepOneUnit(Plan& plan) {
  const auto rank = [&](const Unit& unit) {
    const auto hasSameStem = [&](const std::string& named) {
      return llvm::sys::path::stem(named) == llvm::sys::path::stem(unit.path);
    };
    return std::tuple(!plan.named.contains(unit.path), llvm::none_of(plan.named, hasSameStem),
                      openBufferOf(unit.path) == nullptr, unit.reach.size());
  };
  if (plan.units.empty()) return;
  plan.units = {std::ranges::min(plan.units, {}, rank)};
}

}  // namespace

void fitToEditing(Plan& plan, const LintRequest& request) {
  if (request.focus) keepOneUnit(plan);
  for (Unit& unit : llvm::concat<Unit>(plan.units, plan.reserves)) {
    std::vector<std::string>& lines = unit.leadingIncludes;
    lines.erase(llvm::find_if(lines, readsOpenBuffer), lines.end());
    unit.focus = request.focus;
  }
}

}  // namespace crl
