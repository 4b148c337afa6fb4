#pragma once

#include <llvm/Support/JSON.h>
#include <llvm/Support/LSP/Protocol.h>

#include <map>
#include <set>
#include <string>

#include "lsp/workspace.h"

namespace crl {

/// How the editor knows an open document.
struct DocumentName {
  llvm::lsp::URIForFile uri;
  std::int64_t version = 0;
};

/// The server's one command. Its arguments are a document's URI, a kernel, and a key with its item.
inline constexpr llvm::StringLiteral kStateFactCommand = "cuda-race-lint.stateFact";

/// Words the workspace's present verdicts for the protocol. It is made for one message.
class Presenter {
 public:
  Presenter(const Workspace& workspace, const std::map<std::string, DocumentName>& names);

  std::set<std::string> filesWithFindings() const;
  /// A document's own check has the say. Any other file shows what all checks found in it.
  std::vector<const Finding*> findingsIn(const std::string& path) const;
  /// The file in which a finding's kernel is written.
  std::string fileOfKernel(const Finding& finding) const;
  std::string uriOf(const std::string& path) const;

  llvm::json::Array diagnosticsOf(const std::string& path);
  /// Null where there is no store.
  llvm::json::Value hover(const std::string& path, llvm::lsp::Position position);
  llvm::json::Array codeActions(const std::string& path, llvm::lsp::Range range,
                                bool canStateFacts);

 private:
  bool hasOwnVerdicts(const std::string& path) const;
  std::vector<const Verdicts*> verdictsOn(const std::string& path) const;
  const SourceText& textOf(const std::string& path);
  llvm::json::Value diagnosticOf(const Finding& finding);
  llvm::json::Value editOf(llvm::ArrayRef<Edit> edits);

  const Workspace& workspace_;
  const std::map<std::string, DocumentName>& names_;
  std::map<std::string, Verdicts> verdicts_;
  std::map<std::string, SourceText> saved_;
  std::string pagesDir_;
};

}  // namespace crl
