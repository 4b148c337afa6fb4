#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <string>
#include <vector>

#include "policy/settings.h"
#include "project/setup/request.h"
#include "report/report.h"

namespace crl {

struct Output {
  ReportWriter writer = writeText;
  std::string path = "-";
};

struct Options {
  bool help = false;
  bool version = false;
  bool servesEditor = false;
  std::string explain;  ///< The page to print.
  std::string exportDirectory;

  LintRequest request;  ///< Lacks what `settings` holds.
  Settings settings;
  std::optional<std::string> projectFile;  ///< Empty for none at all.
  bool ignoreBaseline = false;
  std::string newBaseline;
  bool fix = false;
  bool unsafeFixes = false;
  bool allowsEmpty = false;

  Output output;
  std::vector<Output> extraOutputs;
  std::optional<bool> colour;
  bool allStores = false;
  bool dumpsModels = false;
  bool audits = false;
  bool quiet = false;
};

/// `arguments` are those of `main`.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<char*> arguments);

std::string helpText();

}  // namespace crl
