#pragma once

#include <string>

#include "model/location.h"

namespace clang {
class FunctionDecl;
}

namespace crl {

/// What the linker would match a function by.
std::string signatureOf(const clang::FunctionDecl& function);

/// What a kernel, a functor or a lambda is listed as.
std::string kernelName(const clang::FunctionDecl& function);

/// Where a function's name is written. A kernel is listed there.
Location placeOf(const clang::FunctionDecl& function);

}  // namespace crl
