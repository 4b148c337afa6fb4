#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <set>
#include <string>
#include <vector>

namespace crl {

/// What marks the code that Kokkos runs on the device.
inline constexpr llvm::StringRef kKokkosMarks[] = {"KOKKOS_LAMBDA", "KOKKOS_CLASS_LAMBDA",
                                                   "KOKKOS_FUNCTION", "KOKKOS_INLINE_FUNCTION",
                                                   "KOKKOS_FORCEINLINE_FUNCTION"};

struct Include {
  std::string name;
  bool angled = false;
};

/// A kernel's definition as it is written.
struct KernelSite {
  std::string name;
  unsigned begin = 0;  ///< The offsets of `__global__`, of the name and of the head's last token.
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
  std::vector<std::string> switches;      ///< Those that an `#if` within a device function tests.
  bool declaresTextureReference = false;
  bool usesKokkos = false;
  bool usesConcepts = false;
};

/// The head of a function, by the indices of its tokens.
struct Declarator {
  std::size_t name = 0;
  std::size_t end = 0;  ///< The `{` or `;` after it, or the last token if it is cut off.
  bool isDefinition = false;
};

/// Reads from the first of the tokens, of which there must be one, to the end of the declarator.
Declarator scanDeclarator(llvm::ArrayRef<llvm::StringRef> tokens);

/// Whether a word of a condition is a macro that a build for CUDA may set.
bool isBuildSwitch(llvm::StringRef word);

/// Empty for a file that cannot be read; parsing it will say why.
std::string textOrNothing(const std::string& path);

// These take text that a NUL follows.

SourceFacts scanSource(llvm::StringRef text);

/// Whether one of the names occurs outside comments, strings and directives.
bool usesAnyOf(llvm::StringRef text, const std::set<std::string>& names);

/// Those of the names that the text may declare: it defines them as macros, or has them in its
/// code.
std::set<std::string> namesSuppliedBy(llvm::StringRef text, const std::set<std::string>& names);

}  // namespace crl
