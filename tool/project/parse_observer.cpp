#include "project/parse_observer.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

namespace crl {
namespace {

namespace diag = clang::diag;
using clang::FunctionDecl;
using clang::SourceLocation;
using llvm::StringRef;

/// nvcc takes these, and Clang builds the right AST in spite of its error.
constexpr unsigned kHarmlessErrors[] = {
    diag::err_missing_dependent_template_keyword,
    diag::err_typename_missing,
    diag::err_cuda_device_exceptions,
    diag::err_cuda_vla,
    diag::err_target_unsupported_type,
    diag::err_shared_var_init,
};

constexpr unsigned kUndeclaredErrors[] = {diag::err_undeclared_var_use, diag::err_unknown_typename};

constexpr unsigned kUnreadableFileErrors[] = {diag::err_unsupported_bom,
                                              diag::err_cannot_open_file};

/// The errors that a name which is declared twice can cause. Their notes point at the other one.
constexpr unsigned kClashErrors[] = {
    diag::err_redefinition,
    diag::err_redefinition_different_kind,
    diag::err_redefinition_different_type,
    diag::err_redefinition_different_typedef,
    diag::err_redefinition_of_enumerator,
    diag::err_redefinition_different_namespace_alias,
    diag::err_conflicting_types,
    diag::err_tag_definition_of_typedef,
    diag::err_use_with_wrong_tag,
    diag::err_using_decl_conflict,
    diag::err_using_decl_conflict_reverse,
    diag::err_ovl_diff_return_type,
    diag::err_cuda_ovl_target,
    diag::err_ambiguous_reference,
    diag::err_ovl_ambiguous_call,
    diag::err_ovl_ambiguous_oper_binary,
};

}  // namespace

bool needsBody(const clang::Decl& declaration) {
  if (!declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation())) {
    return true;
  }
  // Whether these are empty decides whether a class can be __shared__.
  const FunctionDecl* function = declaration.getAsFunction();
  return llvm::isa_and_nonnull<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function) &&
         function->param_empty();
}

class ParseObserver::ErrorListener : public clang::DiagnosticConsumer {
 public:
  explicit ErrorListener(ParseObserver& observer) : observer(observer) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level >= clang::DiagnosticsEngine::Error) {
      mayBeClash = llvm::is_contained(kClashErrors, diagnostic.getID());
      record(diagnostic);
    }
    observer.hasClash |= mayBeClash && diagnostic.getLocation().isValid() &&
                         diagnostic.getSourceManager().isInSystemHeader(diagnostic.getLocation());
  }

 private:
  void record(const clang::Diagnostic& diagnostic) {
    const unsigned id = diagnostic.getID();
    clang::Sema* sema = observer.sema;
    const FunctionDecl* function = sema ? sema->getCurFunctionDecl(/*AllowLambda=*/true) : nullptr;
    if (id == diag::err_shared_var_init && sema) {
      observer.sharedObjects.noteRejection(*llvm::cast<clang::Decl>(sema->CurContext));
    }
    // A call to the wrong side that is reported only at the end has stayed in the AST.
    const bool isLateRemark = id == diag::err_ref_bad_target && !function;
    const bool isUnmended =
        id == diag::err_shared_var_init && sema && sema->inTemplateInstantiation();
    if (isLateRemark || (llvm::is_contained(kHarmlessErrors, id) && !isUnmended)) return;

    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    const StringRef name = message.str().split('\'').second.split('\'').first;
    observer.parseLog.errors.push_back({diagnostic.getLocation(),
                                        message.str().split('\n').first.str(),
                                        llvm::is_contained(kUndeclaredErrors, id) ? name.str() : "",
                                        function, llvm::is_contained(kUnreadableFileErrors, id)});
  }

  ParseObserver& observer;
  bool mayBeClash = false;
};

class ParseObserver::IncludeListener : public clang::PPCallbacks {
 public:
  IncludeListener(ParseLog& log, const clang::Preprocessor& preprocessor)
      : log(log), preprocessor(preprocessor) {}

  bool FileNotFound(StringRef name) override {
    // The lexer stands at the start of the next line.
    auto* lexer = static_cast<clang::Lexer*>(preprocessor.getCurrentFileLexer());
    SourceLocation at = lexer ? lexer->getSourceLocation() : SourceLocation();
    if (at.isValid()) {
      const auto [file, offset] = preprocessor.getSourceManager().getDecomposedLoc(at);
      const std::size_t start =
          preprocessor.getSourceManager().getBufferData(file).take_front(offset).rfind(name);
      if (start != StringRef::npos)
        at = preprocessor.getSourceManager().getComposedLoc(file, start);
    }
    const auto isIt = [&](const ParseLog::MissingHeader& header) { return header.name == name; };
    if (llvm::none_of(log.missingHeaders, isIt)) log.missingHeaders.push_back({at, name.str()});
    return true;
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/,
                        SourceLocation /*location*/) override {
    if (reason == LexedFileChangeReason::EnterFile && !clang::SrcMgr::isSystem(kind) &&
        preprocessor.getSourceManager().getFileEntryRefForID(file)) {
      log.userFiles.push_back(file);
    }
  }

  void SourceRangeSkipped(clang::SourceRange range, SourceLocation /*endif*/) override {
    log.inactiveRanges.push_back(range);
  }

 private:
  ParseLog& log;
  const clang::Preprocessor& preprocessor;
};

class ParseObserver::DeclarationListener : public clang::SemaConsumer {
 public:
  DeclarationListener(ParseObserver& observer, std::function<void(clang::ASTContext&)> whenParsed)
      : observer(observer), whenParsed(std::move(whenParsed)) {}

  void InitializeSema(clang::Sema& sema) override { observer.sema = &sema; }
  void ForgetSema() override { observer.sema = nullptr; }

  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    if (!needsBody(*declaration)) return true;
    if (FunctionDecl* function = declaration->getAsFunction()) {
      noteIfKernel(*function);
      if (function->isDependentContext()) observer.sharedObjects.noteTemplate(*function);
    }
    return false;
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      auto* function = llvm::dyn_cast<FunctionDecl>(declaration);
      if (function && function->isTemplateInstantiation()) {
        noteIfKernel(*function);
        SharedObjects::unmask(*function);
      } else if (observer.sema->CurContext->isFileContext() &&
                 !observer.sema->inTemplateInstantiation()) {
        observer.sharedObjects.disguiseTemplates();
      }
    }
    return true;
  }

  // The default hands the declarations of a precompiled header on to HandleTopLevelDecl.
  void HandleInterestingDecl(clang::DeclGroupRef /*group*/) override {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    observer.sharedObjects.unmaskTemplates();
    std::vector<clang::Decl*> own;
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->noload_decls()) {
      if (declaration->isImplicit() || declaration->isFromASTFile() ||
          context.getSourceManager().isInSystemHeader(declaration->getLocation())) {
        continue;
      }
      own.push_back(declaration);
      observer.parseLog.hasDeclarations |= !declaration->isInvalidDecl();
    }
    // A walk over the whole unit would load all of the precompiled prelude.
    context.setTraversalScope(own);
    whenParsed(context);
  }

 private:
  void noteIfKernel(const FunctionDecl& function) {
    if (function.hasAttr<clang::CUDAGlobalAttr>()) observer.parseLog.kernels.push_back(&function);
  }

  ParseObserver& observer;
  std::function<void(clang::ASTContext&)> whenParsed;
};

ParseObserver::ParseObserver() : errorListener(std::make_unique<ErrorListener>(*this)) {}
ParseObserver::~ParseObserver() = default;

std::unique_ptr<clang::ASTConsumer> ParseObserver::attach(
    clang::Preprocessor& preprocessor, std::function<void(clang::ASTContext&)> whenParsed) {
  preprocessor.addPPCallbacks(std::make_unique<IncludeListener>(parseLog, preprocessor));
  preprocessor.setTokenWatcher([this](const clang::Token&) { sharedObjects.afterToken(); });
  return std::make_unique<DeclarationListener>(*this, std::move(whenParsed));
}

}  // namespace crl
