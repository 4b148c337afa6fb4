#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "project/parsing/parse_observer.h"
#include "project/recovery/parser_files.h"
#include "project/setup/toolchain.h"

namespace clang {
class CompilerInstance;
class FrontendAction;
}  // namespace clang

namespace crl {

/// One run of Clang. First say what comes before the main file, in order; then parse or precompile.
/// The AST lives as long as this does.
class Compilation {
 public:
  Compilation(const Frontend& frontend, const CompileFlags& flags,
              llvm::IntrusiveRefCntPtr<ParserFiles> files);
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation();

  /// Makes a file of the text, and returns its path.
  std::string addText(llvm::StringRef name, llvm::StringRef text);
  void include(const std::string& header);
  /// Each builds on the one before, which has to have the name that it had then.
  void usePrecompiled(llvm::StringRef name, llvm::StringRef bytes);

  void configure(ParseOptions options) { observer_.configure(std::move(options)); }

  /// False if Clang could not start.
  bool parse(const std::string& path);
  /// Empty if the header has errors.
  std::string precompile(const std::string& path);

  /// After the parse, builds the body of a device function that it left. The log gets the errors.
  void instantiate(const clang::FunctionDecl& function);

  const ParseLog& log() const { return observer_.log(); }
  clang::ASTContext& context() const;
  clang::Sema& sema() const;
  const clang::SourceManager& sources() const;

 private:
  bool start(const std::string& path, std::unique_ptr<clang::FrontendAction> frontendAction);

  llvm::IntrusiveRefCntPtr<ParserFiles> files_;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> texts_;
  ParseObserver observer_;
  /// What the parse of the last precompiled header noted, by the ids that it has in there.
  ParseObserver::Notes<std::uint64_t> inherited_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<clang::FrontendAction> action_;
};

}  // namespace crl
