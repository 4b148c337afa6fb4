#pragma once

#include <llvm/Support/Error.h>

#include "model/lint_result.h"
#include "project/setup/request.h"

namespace crl {

/// Finds, parses and analyses the CUDA files of a request.
///
/// An error is one line for the user about bad input: a missing path, a file that is not CUDA, a
/// broken database or no Toolkit. Trouble within one file is in that file's report instead.
/// This forks workers, so call it before any thread is started.
llvm::Expected<LintResult> lintProject(const LintRequest& request);

}  // namespace crl
