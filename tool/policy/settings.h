#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "files/flag_list.h"
#include "files/globs.h"
#include "model/analysis_options.h"
#include "policy/rule_levels.h"

namespace crl {

/// The lowest level that fails a run.
struct FailOn {
  std::optional<Level> level = Level::Warning;  ///< None for "never".
  bool undecided = false;                       ///< So does an undecided store.
};

struct PathLevels {
  Globs paths;
  RuleLevels levels;
};

/// What both the project file and the command line can set.
struct Settings {
  std::string file;  ///< The project file, if there is one.
  bool inherits = false;
  std::vector<std::string> excludes;
  std::vector<FlagList> compilerFlags;
  std::string buildDir;
  std::string baseline;
  std::optional<FailOn> failOn;
  RuleLevels levels;
  std::vector<PathLevels> pathLevels;
  std::map<std::string, RuleLevels> kernelLevels;
  std::optional<std::set<std::string>> onlyRules;  ///< These are on, and all others off.
  std::set<std::string> disabledRules;
  StatedFacts stated;
};

/// Lays the command line's settings over a project file's, or those over its parent's. Lists add
/// up.
Settings overlay(Settings below, const Settings& above);

/// Those for a finding in `file`: the general ones, under those of its path and of its kernel.
RuleLevels levelsAt(const Settings& settings, const std::string& file, const std::string& kernel);

// Each parser's error says what it expected.
llvm::Expected<Dim3> parseBlockDim(llvm::StringRef text);
llvm::Expected<Dim3> parseGridDim(llvm::StringRef text);
llvm::Expected<FailOn> parseFailOn(llvm::StringRef text);
/// Gives the rule's name, also for that of its check.
llvm::Expected<std::string> parseRule(llvm::StringRef text);

/// Stores what a parser returned, or passes its error on.
template <typename Destination, typename Value>
llvm::Error assign(Destination& destination, llvm::Expected<Value> parsed) {
  if (!parsed) return parsed.takeError();
  destination = std::move(*parsed);
  return llvm::Error::success();
}

}  // namespace crl
