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

}  // namespace

Settings overlay(Settings project, const Settings& commandLine) {
  llvm::append_range(project.excludes, commandLine.excludes);
  llvm::append_range(project.compilerFlags, commandLine.compilerFlags);
  if (!commandLine.buildDir.empty()) project.buildDir = commandLine.buildDir;
  if (!commandLine.baseline.empty()) project.baseline = commandLine.baseline;
  if (commandLine.failOn) project.failOn = commandLine.failOn;
  for (const auto& [rule, level] : commandLine.levels) project.levels[rule] = level;
  const StatedShape& shape = commandLine.stated.shape;
  if (shape.block) project.stated.shape.block = shape.block;
  if (shape.grid) project.stated.shape.grid = shape.grid;
  return project;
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
  const std::optional<Level> level = levelNamed(text);
  if (level || text == "never") return FailOn{level};
  return llvm::createStringError("expected note, warning, error or never, not '" + text + "'");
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
