#pragma once

#include <llvm/Support/Error.h>

#include <string>

#include "model/finding.h"

namespace crl {

/// The text of a project file with one more item in a kernel's entry. Its comments and its layout
/// stay as they are. The text has to be valid YAML.
std::string withFact(llvm::StringRef text, const std::string& kernel, const FactHint& fact);

/// Adds the fact to the file, or makes the file. One that is not valid before and after is left
/// alone.
llvm::Error stateFact(const std::string& file, const std::string& kernel, const FactHint& fact);

}  // namespace crl
