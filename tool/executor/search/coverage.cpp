#include "executor/search/coverage.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

#include "executor/code/symbols.h"

namespace crl::executor {
namespace {

/// A condition is computed shortly before its branch.
constexpr std::uint32_t kInstructionsBeforeBranch = 6;
/// A loop that ends after so many is not what makes a run too long.
constexpr std::uint32_t kUsualTrips = 8;

bool isMask(const Instruction& instruction) {
  return instruction.op == Op::Pure &&
         instruction.operation.function ==
             integerOperation("and", instruction.operation.bits).function;
}

}  // namespace

bool accessesSharedMemory(const Site& site) {
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(site.origin);
  const llvm::Value* address = update != nullptr ? update->getPointerOperand()
                                                 : llvm::getLoadStorePointerOperand(site.origin);
  return address != nullptr &&
         llvm::getUnderlyingObject(address)->getType()->getPointerAddressSpace() == kSharedSpace;
}

BranchCoverage::BranchCoverage(const Program& program)
    : program_(program),
      reached_(program.sites.size()),
      branches_(program.branches.size()),
      trips_(program.loops.size()),
      leavesLoop_(program.branches.size()) {
  for (const Loop& loop : program.loops) {
    for (const std::uint32_t exit : loop.exits) leavesLoop_[exit] = true;
  }
}

bool BranchCoverage::add(const RunOutcome& outcome) {
  bool isNew = false;
  for (auto [known, seen] : llvm::zip(branches_, outcome.branches)) {
    isNew |= (seen.wentThen && !known.wentThen) || (seen.wentElse && !known.wentElse);
    known = {known.wentThen || seen.wentThen, known.wentElse || seen.wentElse,
             known.taint | seen.taint};
  }
  for (auto [known, seen] : llvm::zip(trips_, outcome.trips)) known = std::max(known, seen);
  std::transform(reached_.begin(), reached_.end(), outcome.reached.begin(), reached_.begin(),
                 std::logical_or());
  return isNew;
}

bool BranchCoverage::reachesNewSite(const RunOutcome& outcome,
                                    const std::vector<bool>& wanted) const {
  return llvm::any_of(llvm::seq(reached_.size()), [&](std::size_t site) {
    return wanted[site] && outcome.reached[site] && !reached_[site];
  });
}

llvm::SmallVector<std::uint32_t, 2> BranchCoverage::successorsOf(std::uint32_t at) const {
  const Instruction& instruction = program_.code[at];
  if (instruction.op == Op::Jump) return {instruction.b};
  if (instruction.op == Op::Branch) return {instruction.b, instruction.c};
  const bool ends = instruction.op == Op::Leave || at + 1 == program_.code.size();
  return ends ? llvm::SmallVector<std::uint32_t, 2>() : llvm::SmallVector<std::uint32_t, 2>{at + 1};
}

Frontier BranchCoverage::frontierAt(std::uint32_t branch) const {
  Frontier frontier{branch, branches_[branch].taint};
  const std::uint32_t end = program_.branches[branch].at;
  for (std::uint32_t at = end - std::min(end, kInstructionsBeforeBranch); at < end; ++at) {
    const Instruction& test = program_.code[at];
    for (const Constant& constant : program_.functions.front().constants) {
      if ((test.op == Op::Test || isMask(test)) &&
          (constant.slot == test.a || constant.slot == test.b))
        frontier.constants.push_back(llvm::SignExtend64(constant.bits, test.operation.bits));
    }
  }
  return frontier;
}

std::vector<Frontier> BranchCoverage::frontiers(const std::vector<bool>& wanted) const {
  // Backwards from those sites, through code that has not run.
  std::vector<bool> leadsThere(program_.code.size());
  for (const auto [index, site] : llvm::enumerate(program_.sites))
    leadsThere[site.at] = wanted[index] && !reached_[index];
  const auto hasRun = [&](const Instruction& instruction) {
    return instruction.op == Op::Branch &&
           (branches_[instruction.index].wentThen || branches_[instruction.index].wentElse);
  };
  for (bool hasGrown = llvm::is_contained(leadsThere, true); std::exchange(hasGrown, false);) {
    for (std::uint32_t at = leadsThere.size(); at-- > 0;) {
      if (leadsThere[at] || hasRun(program_.code[at])) continue;
      leadsThere[at] =
          llvm::any_of(successorsOf(at), [&](std::uint32_t next) { return leadsThere[next]; });
      hasGrown |= leadsThere[at];
    }
  }
  std::vector<Frontier> found;
  for (const auto [branch, profile] : llvm::zip(program_.branches, branches_)) {
    const Instruction& instruction = program_.code[branch.at];
    if (profile.wentThen == profile.wentElse ||
        !leadsThere[profile.wentThen ? instruction.c : instruction.b])
      continue;
    found.push_back(frontierAt(instruction.index));
  }
  return found;
}

Taint BranchCoverage::boundOfShortLoop(std::size_t loop, std::uint32_t trips) const {
  if (!program_.loops[loop].affectsOthers || trips_[loop] >= trips) return 0;
  Taint taint = 0;
  for (const std::uint32_t exit : program_.loops[loop].exits) taint |= branches_[exit].taint;
  return (taint & (kArguments | kData)) != 0 ? taint : 0;
}

Taint BranchCoverage::loopBounds() const {
  Taint bounds = 0;
  for (const auto [branch, leavesLoop] : llvm::zip(branches_, leavesLoop_))
    bounds |= leavesLoop ? branch.taint : 0;
  return bounds;
}

std::vector<Frontier> BranchCoverage::unflippedArguments() const {
  const Taint candidates = kArguments & ~loopBounds();
  std::vector<Frontier> found;
  for (const auto [index, branch] : llvm::enumerate(branches_)) {
    if (branch.wentThen != branch.wentElse && llvm::has_single_bit(branch.taint) &&
        (branch.taint & candidates) != 0)
      found.push_back(frontierAt(index));
  }
  return found;
}

bool BranchCoverage::awaitsTicket() const {
  return llvm::any_of(branches_, [](const BranchProfile& branch) {
    return branch.wentThen != branch.wentElse && (branch.taint & kTicket) != 0;
  });
}

Taint BranchCoverage::longLoops(const RunOutcome& outcome) const {
  Taint bounds = 0;
  for (const auto [loop, trips] : llvm::zip(program_.loops, outcome.trips)) {
    for (const std::uint32_t exit : loop.exits) {
      const BranchProfile& profile = outcome.branches[exit];
      const bool hasEnded = profile.wentThen && profile.wentElse;
      if (trips > (hasEnded ? kUsualTrips : 1)) bounds |= profile.taint;
    }
  }
  return bounds;
}

Taint BranchCoverage::unfinishedLoops(const RunOutcome& outcome) const {
  Taint bounds = 0;
  for (const Loop& loop : program_.loops) {
    const auto isTaken = [&](std::uint32_t exit) {
      const BranchProfile& profile = outcome.branches[exit];
      return program_.branches[exit].leavesIfTrue ? profile.wentThen : profile.wentElse;
    };
    if (llvm::any_of(loop.exits, isTaken)) continue;
    for (const std::uint32_t exit : loop.exits) bounds |= outcome.branches[exit].taint;
  }
  return bounds;
}

bool BranchCoverage::isSaturated(const RunOutcome& outcome) const {
  std::vector<bool> seen(program_.code.size());
  for (std::vector<std::uint32_t> open = outcome.stoppedAt; !open.empty();) {
    const std::uint32_t at = open.back();
    open.pop_back();
    if (at >= seen.size() || seen[at]) continue;
    seen[at] = true;
    const Instruction& instruction = program_.code[at];
    if (instruction.op == Op::Effect) {
      const Effect& effect = program_.effects[instruction.index];
      if (!outcome.reached[effect.site] && effect.kind <= EffectKind::Touch) return false;
    }
    if (instruction.op == Op::Branch && !leavesLoop_[instruction.index]) {
      const BranchProfile& profile = outcome.branches[instruction.index];
      if (profile.wentThen != profile.wentElse) {
        open.push_back(profile.wentThen ? instruction.b : instruction.c);
        continue;
      }
    }
    llvm::append_range(open, successorsOf(at));
  }
  return true;
}

}  // namespace crl::executor
