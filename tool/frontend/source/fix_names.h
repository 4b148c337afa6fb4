#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

#include "frontend/source/statement_site.h"

namespace clang {
class QualType;
}

namespace crl {

/// How to spell a call of CUDA's function `name` on a `target` at the site. Nothing if a macro or
/// an overload of the user's may take the call however it is spelt.
std::optional<std::string> spellingOfAtomic(llvm::StringRef name, clang::QualType target,
                                            const StatementSite& site);

}  // namespace crl
