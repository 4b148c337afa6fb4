// The part of `ParseObserver` that sorts Clang's errors by what they mean for the linter.

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include <bit>

#include "project/parsing/parse_observer.h"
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
                                          diag::err_template_qualified_declarator_no_match,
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

ParseObserver::ParseObserver() : errorListener_(std::make_unique<ErrorListener>(*this)) {}
ParseObserver::~ParseObserver() = default;

}  // namespace crl
