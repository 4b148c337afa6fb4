#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include "model/stated_facts.h"

namespace crl {

/// Reads a condition in C's syntax, such as "pitch >= width && n % blockDim.x == 0".
llvm::Expected<Formula> parseCondition(llvm::StringRef text);

/// Reads an argument or a part of one, such as "params.sizes[0]".
llvm::Expected<std::string> parseName(llvm::StringRef text);

}  // namespace crl
