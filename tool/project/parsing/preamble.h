#pragma once

#include <string>
#include <vector>

#include "project/parsing/compilation.h"
#include "project/workers/unit_outcome.h"

// What a compilation reads before the main file: the prelude, the flags, and a precompiled prefix.

namespace crl {

/// What a unit has to know about the text that its precompiled prefix spares it.
struct PrefixSummary {
  std::vector<MissingHeader> missingHeaders;
  std::vector<UnseenKernel> unseen;
  std::vector<std::string> filesRead;
};

/// Returns the path of the header with one layer of the prelude.
std::string addLayerText(Compilation& compilation, unsigned layer);

/// Reads the first `layers`, as text where they are not precompiled.
void usePrelude(Compilation& compilation, unsigned layers,
                llvm::ArrayRef<llvm::StringRef> precompiled);

/// The -D and -U as directives, so that they follow the prelude whether that is text or not.
std::string macroText(const CompileFlags& flags);

void useFlags(Compilation& compilation, const CompileFlags& flags);

/// The bytes of a prefix, from its `#include` lines and what precompiling them gave.
std::string packPrefix(const PrefixSummary& summary, const std::string& text,
                       const std::string& precompiled);

/// Takes the place of `useFlags`, with the same flags as the prefix was made with.
PrefixSummary usePrefix(Compilation& compilation, const CompileFlags& flags, llvm::StringRef bytes);

}  // namespace crl
