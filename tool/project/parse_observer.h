#pragma once

#include <functional>
#include <memory>

#include "project/parse_log.h"
#include "project/shared_objects.h"

namespace clang {
class ASTConsumer;
class ASTContext;
class DiagnosticConsumer;
class Preprocessor;
class Sema;
}  // namespace clang

namespace crl {

/// Whether the analysis, or Clang itself, may need a function's body. Clang never asks about
/// constexpr functions, or about those with a deduced return type.
bool needsBody(const clang::Decl& function);

/// Steers one parse past missing headers and nvcc's dialect, and keeps its log.
class ParseObserver {
 public:
  ParseObserver();
  ParseObserver(const ParseObserver&) = delete;
  ParseObserver& operator=(const ParseObserver&) = delete;
  ~ParseObserver();

  clang::DiagnosticConsumer& diagnostics() { return *errorListener; }
  std::unique_ptr<clang::ASTConsumer> attach(clang::Preprocessor& preprocessor,
                                             std::function<void(clang::ASTContext&)> whenParsed);

  const ParseLog& log() const { return parseLog; }
  /// Whether an error came from a name that a system header has taken too.
  bool sawClashWithLibrary() const { return hasClash; }

 private:
  class ErrorListener;
  class IncludeListener;
  class DeclarationListener;

  ParseLog parseLog;
  SharedObjects sharedObjects;
  bool hasClash = false;
  clang::Sema* sema = nullptr;
  std::unique_ptr<clang::DiagnosticConsumer> errorListener;
};

}  // namespace crl
