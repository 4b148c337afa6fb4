#pragma once

#include <llvm/Support/LSP/Protocol.h>

#include "files/source_text.h"

// The protocol counts lines from 0, and columns in UTF-16 units.

namespace crl {

/// A location with no extent takes the word that starts there, so that an editor can underline it.
llvm::lsp::Range rangeToShow(const Location& location, const SourceText& source);

llvm::lsp::Range rangeToEdit(const Location& location, const SourceText& source);

/// A position outside the text is moved to the nearest one inside.
std::size_t offsetOf(llvm::lsp::Position position, const SourceText& source);

}  // namespace crl
