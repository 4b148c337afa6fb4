#pragma once

#include <llvm/ADT/StringRef.h>

#include <set>
#include <string>
#include <vector>

namespace crl {

struct Include {
  std::string name;
  bool angled = false;
};

/// A kernel's definition as it is written.
struct KernelSite {
  std::string name;
  unsigned begin = 0;  ///< The offsets of `__global__`, of the name and of the opening brace.
  unsigned nameAt = 0;
  unsigned end = 0;
};

/// What the tokens of one file show, under every `#if` alike.
struct SourceFacts {
  std::vector<Include> includes;
  std::size_t leadingIncludes = 0;  ///< How many come before all else but the include guard.
  bool hasGuard = false;            ///< Or `#pragma once`.
  std::vector<KernelSite> kernels;
  std::vector<std::string> macros;        ///< Those that it defines or undefines.
  std::vector<std::string> kernelMacros;  ///< Those whose replacement holds `__global__`.
  bool declaresTextureReference = false;
  bool usesConcepts = false;
};

// These take text that a NUL follows.

SourceFacts scanSource(llvm::StringRef text);

/// Whether one of the names occurs outside comments, strings and directives.
bool usesAnyOf(llvm::StringRef text, const std::set<std::string>& names);

/// Those of the names that occur outside comments and strings.
std::set<std::string> namesAmong(llvm::StringRef text, const std::set<std::string>& names);

}  // namespace crl
