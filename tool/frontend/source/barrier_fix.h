#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <optional>

#include "model/finding.h"

namespace clang {
class ASTContext;
class Stmt;
}  // namespace clang

namespace crl {

/// The edits that put a call of `barrier` before each of `statements`, which are children of
/// blocks. None if one of them starts inside a macro, or they are in several files.
std::optional<Fix> suggestBarriers(llvm::ArrayRef<const clang::Stmt*> statements,
                                   const std::string& barrier, const clang::ASTContext& context);

}  // namespace crl
