#pragma once

#include <array>
#include <memory>

#include "project/recovery/parse_log.h"
#include "project/recovery/shared_objects.h"

namespace clang {
class ASTConsumer;
class ASTContext;
class DiagnosticConsumer;
class Preprocessor;
class Sema;
class Token;
}  // namespace clang

namespace crl {

struct ParseOptions {
  OperatorMends operatorMends;   ///< From the log of an earlier parse.
  bool skipsDeviceCode = false;  ///< The bodies of kernels and device functions.
};

/// Steers one parse past missing headers and nvcc's dialect, and keeps its log.
class ParseObserver {
 public:
  ParseObserver();
  ParseObserver(const ParseObserver&) = delete;
  ParseObserver& operator=(const ParseObserver&) = delete;
  ~ParseObserver();

  clang::DiagnosticConsumer& diagnostics() { return *errorListener_; }
  std::unique_ptr<clang::ASTConsumer> attach(clang::Preprocessor& preprocessor);

  void configure(ParseOptions options) { options_ = std::move(options); }

  /// The declarations that a later parse must know of if this one is precompiled: those at the
  /// top level, and the kernels.
  template <typename Declaration>
  using Notes = std::array<std::vector<Declaration>, 2>;
  Notes<clang::Decl*> notes() const;

  /// Readies the AST for the analysis, given the notes of the precompiled header before it.
  void finish(clang::ASTContext& context, const Notes<clang::Decl*>& inherited);

  const ParseLog& log() const { return parseLog_; }

 private:
  class ErrorListener;
  class IncludeListener;
  class DeclarationListener;

  void noteToken(const clang::Token& token);

  ParseLog parseLog_;
  SharedObjects sharedObjects_;
  ParseOptions options_;
  clang::Sema* sema_ = nullptr;
  bool isInUserFile_ = false;
  std::unique_ptr<clang::DiagnosticConsumer> errorListener_;
};

}  // namespace crl
