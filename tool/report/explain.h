#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace crl {

/// What the manual says of a rule, a class, an assumption or a kind of gap. Empty for any other
/// name.
std::string explanationOf(llvm::StringRef name);

/// All that have an explanation.
std::vector<std::string> explainedNames();

}  // namespace crl
