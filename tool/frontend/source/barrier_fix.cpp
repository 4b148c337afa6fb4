#include "frontend/source/barrier_fix.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Stmt.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "frontend/source/source_location.h"
#include "frontend/source/statement_site.h"

namespace crl {
namespace {

std::optional<Edit> insertionBefore(const clang::Stmt& statement, const std::string& code,
                                    const clang::ASTContext& context) {
  const clang::SourceManager& sources = context.getSourceManager();
  clang::SourceLocation start = statement.getBeginLoc();
  if (start.isMacroID() &&
      !clang::Lexer::isAtStartOfMacroExpansion(start, sources, context.getLangOpts(), &start))
    return std::nullopt;
  const auto [file, offset] = sources.getDecomposedLoc(start);
  const llvm::StringRef text = sources.getBufferData(file);
  const llvm::StringRef before = text.take_front(offset);
  const llvm::StringRef lead = before.substr(before.rfind('\n') + 1);
  const llvm::StringRef indent = lead.take_while([](char c) { return c == ' ' || c == '\t'; });
  const std::string newline = text.substr(offset).split('\n').first.ends_with("\r") ? "\r\n" : "\n";

  Location at = locationOf(start, context);
  if (at.line == 0) return std::nullopt;
  std::string inserted = code + (lead == indent ? newline + indent.str() : " ");
  // A loop starts with its `#pragma unroll`, which has to keep a line of its own.
  const llvm::StringRef line = text.substr(offset - lead.size() + indent.size());
  if (line.starts_with("#")) {
    const llvm::StringRef loop = line.split('\n').second;
    at.column = 1;
    inserted = loop.take_front(loop.find_first_not_of(" \t")).str() + code + newline;
  }
  at.endLine = at.line;
  at.endColumn = at.column;
  return Edit{at, inserted};
}

/// Whether `statement` is the whole body of a loop, with no braces.
bool isBareBody(const clang::Stmt& statement, const clang::ASTContext& context) {
  const std::optional<StatementSite> site = siteOf(statement, context);
  return !site || site->ancestors.empty() || !llvm::isa<clang::CompoundStmt>(site->ancestors[0]);
}

}  // namespace

std::optional<Fix> suggestBarriers(llvm::ArrayRef<const clang::Stmt*> statements,
                                   const std::string& barrier, const clang::ASTContext& context) {
  Fix fix{.description = "insert " + barrier,
          .doubt = "the barrier is checked only for this race, in this launch of this kernel"};
  for (const clang::Stmt* statement : statements) {
    if (isBareBody(*statement, context)) return std::nullopt;
    const std::optional<Edit> edit = insertionBefore(*statement, barrier + ";", context);
    if (!edit || (!fix.edits.empty() && edit->range.file != fix.edits[0].range.file))
      return std::nullopt;
    fix.edits.push_back(*edit);
  }
  return fix;
}

}  // namespace crl
