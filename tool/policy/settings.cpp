#include "policy/settings.h"

#include <llvm/ADT/StringExtras.h>
#include "rules/rule.h"

namespace crl {
namespace {

constexpr Dim3 kWidestBlock = {kLargestBlock, kLargestBlock, 64};
constexpr Dim3 kWidestGrid = {0x7FFFFFFF, 0xFFFF, 0xFFFF};

llvm::Expected<Dim3> parseDim3(llvm::StringRef text, const Dim3& largest) {
  llvm::SmallVector<llvm::StringRef, 3> parts;
  text.split(parts, ',');
  Dim3 extents = {1, 1, 1};
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    if (axis == extents.size() || !llvm::to_integer(parts[axis].trim(), extents[axis], 10) ||
        extents[axis] < 1) {
      return llvm::createStringError("expected X[,Y[,Z]] with positive numbers, not '" + text +
                                     "'");
    }
    if (extents[axis] > largest[axis]) {
      return llvm::createStringError(parts[axis].trim() + " is over CUDA's limit of " +
                                     llvm::Twine(largest[axis]));
    }
  }
  return extents;
}

template <typename Map>
void replaceEntries(Map& map, const Map& newer) {
  for (const auto& [key, value] : newer) map[key] = value;
}

}  // namespace

Settings overlay(Settings below, const Settings& above) {
  if (!above.file.empty()) below.file = above.file;
  llvm::append_range(below.excludes, above.excludes);
  llvm::append_range(below.compilerFlags, above.compilerFlags);
  if (!above.buildDir.empty()) below.buildDir = above.buildDir;
  if (!above.baseline.empty()) below.baseline = above.baseline;
  if (above.failOn) below.failOn = above.failOn;
  replaceEntries(below.levels, above.levels);
  llvm::append_range(below.pathLevels, above.pathLevels);
  replaceEntries(below.kernelLevels, above.kernelLevels);
  if (above.onlyRules) below.onlyRules = above.onlyRules;
  below.disabledRules.insert(above.disabledRules.begin(), above.disabledRules.end());
  if (above.stated.shape.block) below.stated.shape.block = above.stated.shape.block;
  if (above.stated.shape.grid) below.stated.shape.grid = above.stated.shape.grid;
  replaceEntries(below.stated.kernels, above.stated.kernels);
  return below;
}

RuleLevels levelsAt(const Settings& settings, const std::string& file, const std::string& kernel) {
  RuleLevels levels = settings.levels;
  for (const PathLevels& special : settings.pathLevels) {
    if (special.paths.match(file)) replaceEntries(levels, special.levels);
  }
  if (const auto own = settings.kernelLevels.find(kernel); own != settings.kernelLevels.end())
    replaceEntries(levels, own->second);
  for (const Rule& rule : allRules()) {
    const bool isChosen = settings.onlyRules && settings.onlyRules->contains(rule.name);
    if (isChosen && isOff(settings.levels, rule.name) && isOff(levels, rule.name))
      levels.erase(rule.name);
    if ((settings.onlyRules && !isChosen) || settings.disabledRules.contains(rule.name))
      levels[rule.name] = std::nullopt;
  }
  return levels;
}

llvm::Expected<Dim3> parseBlockDim(llvm::StringRef text) {
  llvm::Expected<Dim3> block = parseDim3(text, kWidestBlock);
  if (block && (*block)[0] * (*block)[1] * (*block)[2] > kLargestBlock) {
    return llvm::createStringError("a block has at most 1024 threads, and '" + text + "' has more");
  }
  return block;
}

llvm::Expected<Dim3> parseGridDim(llvm::StringRef text) { return parseDim3(text, kWidestGrid); }

llvm::Expected<FailOn> parseFailOn(llvm::StringRef text) {
  FailOn failOn;
  bool hasLevel = false;
  for (llvm::StringRef word : llvm::split(text, ',')) {
    word = word.trim();
    if (word == "undecided") {
      failOn.undecided = true;
      continue;
    }
    failOn.level = levelNamed(word);
    if ((!failOn.level && text != "never") || std::exchange(hasLevel, true)) {
      return llvm::createStringError(
          "expected note, warning, error, undecided, a level with undecided, or never, not '" +
          text + "'");
    }
  }
  return failOn;
}

llvm::Expected<std::string> parseRule(llvm::StringRef text) {
  std::vector<std::string> names;
  for (const Rule& rule : allRules()) {
    if (text == rule.name || text == checkNameOf(rule.name)) return rule.name;
    names.push_back(rule.name);
  }
  return llvm::createStringError("unknown rule '" + text + "'; the rules are " +
                                 llvm::join(names, ", "));
}

}  // namespace crl
