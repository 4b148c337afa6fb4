#include "project/planning/shard.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <map>

namespace crl {

void keepShard(Plan& plan, Shard shard) {
  if (shard.count == 1) return;
  std::map<std::string, unsigned> ids;
  for (const std::string& file : plan.kernelFiles) ids[file] = 0;
  for (const Unit& unit : llvm::concat<Unit>(plan.units, plan.reserves)) ids[unit.path] = 0;
  for (auto [index, entry] : llvm::enumerate(ids)) entry.second = index;

  llvm::IntEqClasses groups(ids.size());
  for (const Unit& unit : llvm::concat<Unit>(plan.units, plan.reserves)) {
    for (const std::string& file : unit.reach) {
      if (plan.kernelFiles.contains(file)) groups.join(ids[unit.path], ids[file]);
    }
  }
  groups.compress();

  // The largest group goes to the emptiest shard, and so on.
  std::vector<std::size_t> sizes(groups.getNumClasses());
  for (const Unit& unit : plan.units) ++sizes[groups[ids[unit.path]]];
  auto order = llvm::to_vector(llvm::seq(sizes.size()));
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t group) { return sizes[group]; });
  std::vector<std::size_t> loads(std::min<std::size_t>(shard.count, sizes.size()));
  std::vector<bool> isOurs(sizes.size());
  for (const std::size_t group : order) {
    const auto emptiest = std::ranges::min_element(loads);
    *emptiest += sizes[group];
    isOurs[group] = emptiest - loads.begin() + 1 == shard.index;
  }
  const auto isForeign = [&](const Unit& unit) { return !isOurs[groups[ids[unit.path]]]; };
  std::erase_if(plan.units, isForeign);
  std::erase_if(plan.reserves, isForeign);
}

}  // namespace crl
