#include "executor/emit/guessed_instances.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/SetOperations.h>

#include "executor/emit/callees.h"
#include "executor/emit/template_arguments.h"
#include "frontend/source/statement_site.h"

namespace crl::executor {
namespace {

using clang::FunctionDecl;
using clang::FunctionTemplateDecl;

/// Each costs an instantiation of all that the kernel calls.
constexpr std::size_t kMostInstancesExamined = 32;
/// Each may cost an instantiation of every kernel that it dispatches to, and a run of the host.
constexpr std::size_t kMostLaunchersInstantiated = 8;
constexpr std::size_t kMostLaunchersFollowed = 4;
/// If so many of its first instances cannot be run, the launcher's own arguments are to blame.
constexpr std::size_t kMostMisfitsOfLauncher = 3;

bool names(const FunctionDecl& function, const FunctionTemplateDecl& kernel) {
  return anyWithin(function.getBody(), [&](const clang::Stmt& node) {
    const auto* name = llvm::dyn_cast<clang::OverloadExpr>(&node);
    return name != nullptr && llvm::any_of(name->decls(), [&](const clang::NamedDecl* found) {
             return found->getUnderlyingDecl()->getCanonicalDecl() == kernel.getCanonicalDecl();
           });
  });
}

/// The host's templates, outside classes, that name `kernel`.
void addLaunchers(clang::Decl& declaration, const FunctionTemplateDecl& kernel,
                  std::vector<FunctionTemplateDecl*>& launchers) {
  if (auto* generic = llvm::dyn_cast<FunctionTemplateDecl>(&declaration)) {
    const FunctionDecl& function = *generic->getTemplatedDecl();
    // A member of a class template may be defined out here, and needs the class's arguments too.
    if (!runsOnDevice(function) && !function.getDeclContext()->isDependentContext() &&
        function.doesThisDeclarationHaveABody() && names(function, kernel))
      launchers.push_back(generic);
  } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
    for (clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls())
      addLaunchers(*member, kernel, launchers);
  }
}

class Guesser {
 public:
  Guesser(FunctionTemplateDecl& kernel, const Census& census, clang::Sema& sema,
          const GuessHooks& hooks)
      : kernel_(kernel),
        census_(census),
        sema_(sema),
        hooks_(hooks),
        arguments_(kernel, census.kernels(), sema) {}

  void run() {
    std::vector<FunctionTemplateDecl*> launchers;
    for (clang::Decl* declaration : sema_.Context.getTraversalScope())
      addLaunchers(*declaration, kernel_, launchers);
    // Launchers of one kernel differ more than the instances of one launcher do.
    for (int variant = 0; variant < TemplateArguments::kVariants; ++variant) {
      std::erase_if(launchers, [&](FunctionTemplateDecl* launcher) {
        return !arguments_.search(*launcher, variant,
                                  [&](FunctionDecl& instance) { return offerLaunches(instance); });
      });
    }
    if (hasRun_) return;
    examined_.clear();
    for (int variant = 0; variant < TemplateArguments::kVariants; ++variant) {
      const auto isTaken = [&](FunctionDecl& instance) {
        return isOver() || offer(instance, false);
      };
      if (!arguments_.search(kernel_, variant, isTaken) && !hasRun_) return;
    }
  }

 private:
  bool isOver() const {
    return examined_.size() >= kMostInstancesExamined || hooks_.need() == GuessNeed::None;
  }

  bool offerLaunches(FunctionDecl& launcher) {
    if (isOver() || followed_ == kMostLaunchersFollowed ||
        launchers_.size() == kMostLaunchersInstantiated)
      return true;
    if (!launchers_.insert(&launcher) || !define(launcher, sema_)) return false;
    Functions defined;
    for (const FunctionDecl* instance : kernel_.specializations()) {
      if (instance->isDefined()) defined.insert(instance->getDefinition());
    }
    ++followed_;
    auto launched = hooks_.follow(*launcher.getDefinition(), std::move(defined)).takeVector();
    // A dispatch has all flags set one way at its start, and the other way at its end.
    if (launched.size() > 1) std::rotate(launched.begin() + 1, launched.end() - 1, launched.end());
    bool isTaken = launched.empty();
    for (const auto [index, instance] : llvm::enumerate(launched)) {
      if (isOver() || (!isTaken && index == kMostMisfitsOfLauncher)) break;
      isTaken |= offer(*instance, true);
    }
    return isTaken;
  }

  /// Returns whether it is a new instance, and its arguments fit.
  bool offer(const FunctionDecl& instance, bool isLaunched) {
    if (!examined_.insert(&instance)) return false;
    const clang::DiagnosticErrorTrap errors(sema_.getDiagnostics());
    const Callees callees = calleesOf(instance, census_, sema_);
    if (errors.hasErrorOccurred() || callees.sound.empty() || !callees.withErrors.empty())
      return false;
    if (hooks_.need() == GuessNeed::OtherCode && llvm::set_is_subset(callees.parts, parts_))
      return true;
    if (!hooks_.run(instance, isLaunched)) return false;
    parts_.insert_range(callees.parts);
    return hasRun_ = true;
  }

  FunctionTemplateDecl& kernel_;
  const Census& census_;
  clang::Sema& sema_;
  const GuessHooks& hooks_;
  const TemplateArguments arguments_;
  Functions examined_;
  Functions launchers_;
  std::size_t followed_ = 0;
  llvm::DenseSet<clang::SourceLocation> parts_;  ///< Of the instances that have run.
  bool hasRun_ = false;
};

}  // namespace

void guessInstances(const FunctionDecl& written, const Census& census, clang::Sema& sema,
                    const GuessHooks& hooks) {
  FunctionTemplateDecl* generic = written.getDescribedFunctionTemplate();
  if (generic == nullptr) return;
  const Silence silence(sema.getDiagnostics());
  Guesser(*generic, census, sema, hooks).run();
}

}  // namespace crl::executor
