#pragma once

namespace clang {
class VarDecl;
}

namespace crl {

/// Makes a `__shared__` variable pose as a `__device__` one, which Clang lets have a constructor.
void disguiseShared(clang::VarDecl& variable);

/// Sees through that disguise.
bool isShared(const clang::VarDecl& variable);

}  // namespace crl
