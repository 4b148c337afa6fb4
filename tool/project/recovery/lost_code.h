#pragma once

#include <llvm/ADT/StringSet.h>

#include "project/recovery/parse_log.h"

namespace crl {

/// The names in the host code that errors keep from being run, and in the functions that it calls.
/// A kernel among them may have launches that the AST lacks.
llvm::StringSet<> namesInLostCode(const ParseLog& log, const clang::SourceManager& sources);

}  // namespace crl
