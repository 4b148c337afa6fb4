#include "project/parsing/parse_observer.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

#include <bit>

#include "frontend/library/library_table.h"
#include "project/recovery/lost_code.h"
#include "project/recovery/operator_mends.h"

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
    diag::err_alignas_underaligned,
    diag::err_attribute_not_type_attr,           // An `alignas` after `__device__`.
    diag::err_deduction_guide_target_attr,       // CUDA 13.2 has one. Only the guide is lost.
    diag::err_explicit_instantiation_duplicate,  // A stated instance may be one of the file's own.
    diag::err_undefined_internal_type,           // Its body is skipped, or instantiated on demand.
};

constexpr unsigned kUndeclaredErrors[] = {diag::err_undeclared_var_use, diag::err_unknown_typename,
                                          diag::err_no_member, diag::err_no_template};

constexpr unsigned kIncompleteErrors[] = {diag::err_template_instantiate_undefined,
                                          diag::err_ovl_no_viable_function_in_call};

constexpr unsigned kUnreadableFileErrors[] = {diag::err_unsupported_bom,
                                              diag::err_cannot_open_file};

constexpr unsigned kDeliberateErrors[] = {diag::err_pp_hash_error, diag::err_static_assert_failed,
                                          diag::err_static_assert_requirement_failed};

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

bool isInSystemHeader(const clang::Decl& declaration) {
  return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

/// Whether a note says that an expression is no constant because it names a reference.
bool blamesReference(const clang::Diagnostic& note) {
  if (note.getID() != diag::note_constexpr_var_init_non_constant &&
      note.getID() != diag::note_constexpr_function_param_value_unknown) {
    return false;
  }
  if (note.getArgKind(0) != clang::DiagnosticsEngine::ak_nameddecl) return false;
  const auto* named = std::bit_cast<const clang::NamedDecl*>(note.getRawArg(0));
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(named);
  return variable && variable->getType()->isReferenceType();
}

bool isInRemovedAssertion(SourceLocation location, clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  if (!preprocessor.getIdentifierInfo("NDEBUG")->hadMacroDefinition()) return false;
  for (; location.isMacroID(); location = sources.getImmediateExpansionRange(location).getBegin()) {
    const SourceLocation written = sources.getSpellingLoc(location);
    if (sources.isInSystemHeader(written) && sources.getFilename(written).ends_with("/assert.h"))
      return true;
  }
  return false;
}

bool runsOnlyOnDevice(const FunctionDecl& function) {
  return function.hasAttr<clang::CUDAGlobalAttr>() ||
         (function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAHostAttr>());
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

class ParseObserver::ErrorListener : public clang::DiagnosticConsumer {
 public:
  explicit ErrorListener(ParseObserver& observer) : observer_(observer) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level >= clang::DiagnosticsEngine::Error) {
      mayBeClash_ = llvm::is_contained(kClashErrors, diagnostic.getID());
      // A header of the prelude that does not compile counts too, since the code may not need it.
      if (observer_.sema_ && !observer_.sema_->inTemplateInstantiation())
        noteIfInLibrary(diagnostic);
      record(diagnostic);
    }
    if (mayBeClash_) noteIfInLibrary(diagnostic);
    noteOperatorMend(level, diagnostic, observer_.parseLog_.operatorMends);
    observer_.parseLog_.readsConstantThroughReference |= blamesReference(diagnostic);
  }

 private:
  void noteIfInLibrary(const clang::Diagnostic& diagnostic) {
    observer_.parseLog_.hasClashWithLibrary |=
        diagnostic.getLocation().isValid() &&
        diagnostic.getSourceManager().isInSystemHeader(diagnostic.getLocation());
  }

  /// The notes on an ambiguous operator list the declared candidates first.
  void noteOperatorMend(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic,
                        OperatorMends& mends) {
    const unsigned id = diagnostic.getID();
    const auto mend = [&](SourceLocation at, OperatorMend how) {
      const clang::SourceManager& sources = diagnostic.getSourceManager();
      mends.emplace(locate(sources.getSpellingLoc(at), sources), how);
    };
    if (level >= clang::DiagnosticsEngine::Error) {
      lastError_ = id;
      hasDeclaredCandidate_ = false;
    }
    hasDeclaredCandidate_ |= id == diag::note_ovl_candidate;
    if (id == diag::err_typecheck_pointer_arith_void_type)
      mend(diagnostic.getLocation(), OperatorMend::CountInBytes);
    if (id == diag::note_ovl_builtin_candidate && hasDeclaredCandidate_ &&
        lastError_ == diag::err_ovl_ambiguous_oper_binary)
      mend(diagnostic.getLocation(), OperatorMend::PreferDeclared);
  }

  void record(const clang::Diagnostic& diagnostic) {
    const unsigned id = diagnostic.getID();
    clang::Sema* sema = observer_.sema_;
    const FunctionDecl* function = sema ? sema->getCurFunctionDecl(/*AllowLambda=*/true) : nullptr;
    if (id == diag::err_shared_var_init && sema) {
      observer_.sharedObjects_.noteRejection(*llvm::cast<clang::Decl>(sema->CurContext));
    }
    const bool isUnmended =
        id == diag::err_shared_var_init && sema && sema->inTemplateInstantiation();
    if (llvm::is_contained(kHarmlessErrors, id) && !isUnmended) return;

    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    const bool isUndeclared = llvm::is_contained(kUndeclaredErrors, id);
    StringRef name;
    if (isUndeclared || llvm::is_contained(kIncompleteErrors, id)) {
      name = message.str().split('\'').second;
      name = name.take_front(name.find_first_of("'<"));
      name = name.substr(name.rfind(':') + 1);
    }
    observer_.parseLog_.errors.push_back(
        {diagnostic.getLocation(), message.str().split('\n').first.str(), name.str(), isUndeclared,
         function, llvm::is_contained(kUnreadableFileErrors, id),
         llvm::is_contained(kDeliberateErrors, id)});
    observer_.parseLog_.hasErrorInRemovedAssertion |=
        sema && isInRemovedAssertion(diagnostic.getLocation(), sema->getPreprocessor());
  }

  ParseObserver& observer_;
  bool mayBeClash_ = false;
  unsigned lastError_ = 0;
  bool hasDeclaredCandidate_ = false;
};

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
    if (observer_.options_.skipsDeviceCode && runsOnlyOnDevice(*function)) return true;
    if (function->isDependentContext()) observer_.sharedObjects_.noteTemplate(*function);
    return false;
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    // The errors that Clang would look for in these, at great cost, leave the AST as it is.
    observer_.sema_->DeclsToCheckForDeferredDiags.clear();
    // It would load each of these from a precompiled header, only to warn that it is unused.
    auto& unused = observer_.sema_->UnusedFileScopedDecls;
    unused.erase(unused.begin(nullptr, /*LocalOnly=*/true), unused.end());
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
    if ((runsOnlyOnDevice(*function) || isOnlyForExecutor(*function)) &&
        !function->hasAttr<clang::CUDAGlobalAttr>() && !pending.empty() &&
        pending.back().first == function) {
      pending.pop_back();
    }
  }

  // The default hands the declarations of a precompiled header on to HandleTopLevelDecl.
  void HandleInterestingDecl(clang::DeclGroupRef /*group*/) override {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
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

ParseObserver::ParseObserver() : errorListener_(std::make_unique<ErrorListener>(*this)) {}
ParseObserver::~ParseObserver() = default;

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
