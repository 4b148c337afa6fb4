#include "project/parsing/parse_observer.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

#include "frontend/census/code.h"
#include "frontend/library/library_table.h"
#include "project/recovery/lost_code.h"
#include "project/recovery/operator_mends.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using clang::SourceLocation;
using llvm::StringRef;

bool isInSystemHeader(const clang::Decl& declaration) {
  return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

/// The prover knows library functions by name. Clang itself keeps the bodies of those that are
/// constexpr or have a deduced return type.
bool needsLibraryBody(const FunctionDecl& function) {
  // Whether these are empty decides whether a class can be __shared__.
  if (llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function))
    return function.param_empty();
  return isBodyNeeded(function);
}

/// The executor runs the device code of libraries as it is.
bool isOnlyForExecutor(const FunctionDecl& function) {
  return function.hasAttr<clang::CUDADeviceAttr>() && isInSystemHeader(function) &&
         !needsLibraryBody(function) && !function.isConstexpr() &&
         !function.getReturnType()->isUndeducedType();
}

}  // namespace

class ParseObserver::IncludeListener : public clang::PPCallbacks {
 public:
  IncludeListener(ParseObserver& observer, const clang::Preprocessor& preprocessor)
      : observer_(observer), log_(observer.parseLog_), preprocessor_(preprocessor) {}

  bool FileNotFound(StringRef name) override {
    // The lexer stands at the start of the next line.
    auto* lexer = static_cast<clang::Lexer*>(preprocessor_.getCurrentFileLexer());
    SourceLocation at = lexer ? lexer->getSourceLocation() : SourceLocation();
    if (at.isValid()) {
      const auto [file, offset] = preprocessor_.getSourceManager().getDecomposedLoc(at);
      const std::size_t start =
          preprocessor_.getSourceManager().getBufferData(file).take_front(offset).rfind(name);
      if (start != StringRef::npos)
        at = preprocessor_.getSourceManager().getComposedLoc(file, start);
    }
    log_.missingHeaders.push_back({locate(at, preprocessor_.getSourceManager()), name.str()});
    return true;
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/,
                        SourceLocation /*location*/) override {
    if (reason == LexedFileChangeReason::EnterFile && !clang::SrcMgr::isSystem(kind) &&
        preprocessor_.getSourceManager().getFileEntryRefForID(file)) {
      log_.userFiles.push_back(file);
    }
  }

  void FileChanged(SourceLocation /*location*/, FileChangeReason /*reason*/,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
    observer_.isInUserFile_ = !clang::SrcMgr::isSystem(kind);
  }

  void SourceRangeSkipped(clang::SourceRange range, SourceLocation /*endif*/) override {
    if (!preprocessor_.getSourceManager().isInSystemHeader(range.getBegin()))
      log_.inactiveRanges.push_back(range);
  }

 private:
  ParseObserver& observer_;
  ParseLog& log_;
  const clang::Preprocessor& preprocessor_;
};

class ParseObserver::DeclarationListener : public clang::SemaConsumer {
 public:
  explicit DeclarationListener(ParseObserver& observer) : observer_(observer) {}

  void InitializeSema(clang::Sema& sema) override { observer_.sema_ = &sema; }
  void ForgetSema() override { observer_.sema_ = nullptr; }

  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    FunctionDecl* function = declaration->getAsFunction();
    if (!function) return false;
    if (isInSystemHeader(*function))
      return !needsLibraryBody(*function) &&
             (observer_.options_.skipsDeviceCode || !isOnlyForExecutor(*function));
    noteIfKernel(*function);
    if (observer_.options_.skipsDeviceCode && runsOnDevice(*function)) return true;
    if (function->isDependentContext()) observer_.sharedObjects_.noteTemplate(*function);
    return false;
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    // The errors that Clang would look for in these, at great cost, leave the AST as it is.
    observer_.sema_->DeclsToCheckForDeferredDiags.clear();
    for (clang::Decl* declaration : group) {
      auto* function = llvm::dyn_cast<FunctionDecl>(declaration);
      if (function && function->isTemplateInstantiation()) {
        noteIfKernel(*function);
      } else if (observer_.sema_->CurContext->isFileContext() &&
                 !observer_.sema_->inTemplateInstantiation()) {
        observer_.sharedObjects_.disguiseTemplates();
      }
    }
    return true;
  }

  // Many are named only in branches that no launch takes, so the analysis asks for those it needs.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl* function) override {
    auto& pending = observer_.sema_->PendingInstantiations;
    if ((runsOnDevice(*function) || isOnlyForExecutor(*function)) &&
        !function->hasAttr<clang::CUDAGlobalAttr>() && !pending.empty() &&
        pending.back().first == function) {
      pending.pop_back();
    }
  }

  // The default hands the declarations of a precompiled header on to HandleTopLevelDecl.
  void HandleInterestingDecl(clang::DeclGroupRef /*group*/) override {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    // Clang would load each of these from a precompiled header, only to warn about it.
    auto& unused = observer_.sema_->UnusedFileScopedDecls;
    unused.erase(unused.begin(nullptr, /*LocalOnly=*/true), unused.end());
    observer_.sema_->UndefinedButUsed.clear();
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->noload_decls()) {
      if (!declaration->isImplicit() && !declaration->isFromASTFile() &&
          !isInSystemHeader(*declaration)) {
        observer_.parseLog_.declarations.push_back(declaration);
      }
    }
  }

 private:
  void noteIfKernel(FunctionDecl& function) {
    if (function.hasAttr<clang::CUDAGlobalAttr>() && !isInSystemHeader(function))
      observer_.parseLog_.kernels.push_back(&function);
  }

  ParseObserver& observer_;
};

std::unique_ptr<clang::ASTConsumer> ParseObserver::attach(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<IncludeListener>(*this, preprocessor));
  preprocessor.setTokenWatcher([this, &preprocessor](const clang::Token& token) {
    noteToken(token);
    if (!options_.operatorMends.empty()) mendOperator(token, options_.operatorMends, preprocessor);
  });
  return std::make_unique<DeclarationListener>(*this);
}

void ParseObserver::noteToken(const clang::Token& token) {
  sharedObjects_.afterToken();
  if (!isInUserFile_ || token.isAnnotation()) return;
  parseLog_.hasLaunch |= token.is(clang::tok::lesslessless);
  const clang::IdentifierInfo* name = token.getIdentifierInfo();
  parseLog_.tokens.push_back(
      {token.getLocation(),
       name ? name->getName() : StringRef(clang::tok::getPunctuatorSpelling(token.getKind()))});
}

ParseObserver::Notes<clang::Decl*> ParseObserver::notes() const {
  return {{parseLog_.declarations, {parseLog_.kernels.begin(), parseLog_.kernels.end()}}};
}

void ParseObserver::finish(clang::ASTContext& context, const Notes<clang::Decl*>& inherited) {
  const auto& [declarations, kernels] = inherited;
  parseLog_.declarations.insert(parseLog_.declarations.begin(), declarations.begin(),
                                declarations.end());
  for (clang::Decl* kernel : kernels) parseLog_.kernels.push_back(kernel->getAsFunction());
  if (parseLog_.errors.empty()) parseLog_.tokens.clear();
  parseLog_.lostNames = namesInLostCode(parseLog_, context.getSourceManager());
  // A walk over the whole unit would load all of the precompiled prelude.
  context.setTraversalScope(parseLog_.declarations);
}

}  // namespace crl
