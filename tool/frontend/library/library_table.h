#pragma once

#include "frontend/library/library_call.h"

namespace crl {

/// Whether the compiler, the Toolkit or the standard library declares `function`.
bool isLibraryFunction(const clang::FunctionDecl& function);

/// A function's name as the table spells it: "operator+=", or the class's name for a constructor.
std::string plainName(const clang::FunctionDecl& function);

/// The table's entry for a library function. Its effect is null if there is none.
LibraryEntry libraryEntry(const clang::FunctionDecl& function);
LibraryEntry libraryEntry(llvm::StringRef name);

/// Whether a library function only wraps inline PTX, so that its body says best what it does.
bool isThinWrapper(const clang::FunctionDecl& function);

/// Whether a function in a system header is of a library that the table knows nothing about, so
/// that only its body can say what it does.
bool isThirdParty(const clang::FunctionDecl& function);

/// Whether the user's declaration is one of a built-in function, and does not only start like one.
bool hasBuiltInName(const clang::FunctionDecl& function);

/// Whether the analysis looks at the body of a library function.
bool isBodyNeeded(const clang::FunctionDecl& function);

/// The effect of a library function that has no entry and is not inlined.
Effect defaultEffect(const clang::FunctionDecl& function);

}  // namespace crl
