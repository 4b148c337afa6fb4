#pragma once

#include <llvm/Support/Error.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "lsp/verdicts.h"

namespace crl {

/// Lints one file as the command line does, and prints nothing.
using Linter =
    std::function<llvm::Expected<LintOutcome>(const std::string& path, std::optional<Focus> focus)>;

enum class Depth : std::uint8_t {
  Prepare,  ///< Precompiles what the file starts with, and has no verdicts.
  Quick,    ///< Analyses the kernels that the latest edits bear on.
  Full,
};

/// Verdicts, with the text of their document that they are about.
struct Checked {
  Verdicts verdicts;
  SourceText text;
  bool isQuick = false;
  Doubts doubts;  ///< Of all checks since the document was opened.
};

/// Runs in a process of its own. `buffers` has the text of each open file, `path` among them.
Verdicts check(const Linter& linter, const std::string& path, Depth depth,
               std::map<std::string, std::string> buffers, std::optional<Checked> earlier);

}  // namespace crl
