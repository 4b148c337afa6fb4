#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace crl {

/// The exact text of a range, or nothing if the range cuts through a macro.
inline llvm::StringRef spellingOf(clang::SourceRange range, const clang::ASTContext& context) {
  return clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(range),
                                     context.getSourceManager(), context.getLangOpts());
}

/// Whether the text can be rewritten without losing a comment or a directive.
inline bool isPlainCode(llvm::StringRef text) {
  return !text.empty() && llvm::isASCII(text) && !text.contains("//") && !text.contains("/*") &&
         !text.contains('#');
}

}  // namespace crl
