#include "executor/emit/guessed_instances.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>

#include "executor/emit/callees.h"

namespace crl::executor {
namespace {

/// Sizes of tiles, blocks and vectors, in the order in which they are tried.
constexpr std::int64_t kSizes[] = {64, 128, 8, 4, 32};
/// Enough to tell a race from an accident of the arguments, and to set each flag both ways.
constexpr std::size_t kInstances = 2;

/// What each thread holds of a vector or a tile, and the stages of a pipeline.
constexpr std::int64_t kSmallCount = 4;

bool mentions(llvm::StringRef name, std::initializer_list<const char*> words) {
  return llvm::any_of(words, [&](const char* word) { return name.contains_insensitive(word); });
}

/// As `IdType` or `offset_t` do.
bool namesIndices(llvm::StringRef name) {
  return name.contains("Id") || mentions(name, {"idx", "index", "offset", "int", "size", "count"});
}

std::optional<clang::TemplateArgumentLoc> guess(const clang::NamedDecl& parameter,
                                                std::int64_t size, bool flag,
                                                clang::QualType element, clang::Sema& sema) {
  clang::ASTContext& context = sema.Context;
  const clang::SourceLocation at = parameter.getLocation();
  if (llvm::isa<clang::TemplateTypeParmDecl>(parameter))
    return sema.getTrivialTemplateArgumentLoc(
        namesIndices(parameter.getName()) ? context.IntTy : element, {}, at);
  const auto* number = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(&parameter);
  if (number == nullptr) return std::nullopt;
  const clang::QualType type =
      number->getType()->isDependentType() ? context.IntTy : number->getType();
  if (!type->isIntegralOrEnumerationType()) return std::nullopt;
  if (number->hasDefaultArgument() && !type->isBooleanType()) return number->getDefaultArgument();
  if (mentions(parameter.getName(), {"vec", "pack", "item", "stage", "unroll", "warps", "per"}))
    size = kSmallCount;
  llvm::APSInt value =
      context.MakeIntValue(type->isBooleanType() ? std::int64_t{flag} : size, type);
  if (const clang::EnumDecl* choices = type->getAsEnumDecl()) {
    for (const clang::EnumConstantDecl* choice : choices->enumerators()) {
      value = context.MakeIntValue(choice->getInitVal().getExtValue(), type);
      if (!flag) break;
    }
  }
  return sema.getTrivialTemplateArgumentLoc({context, value, type}, type, at);
}

/// A flag is guessed even if it has a default, so the plain numbers before it are spelt out.
bool isLeftToClang(const clang::NamedDecl& parameter) {
  if (const auto* number = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(&parameter);
      number != nullptr && number->hasDefaultArgument())
    return number->getDefaultArgument().getArgument().isInstantiationDependent();
  const auto* type = llvm::dyn_cast<clang::TemplateTypeParmDecl>(&parameter);
  return parameter.isParameterPack() || (type != nullptr && type->hasDefaultArgument());
}

const clang::FunctionDecl* instantiate(clang::FunctionTemplateDecl& generic, std::int64_t size,
                                       bool flag, clang::QualType element, clang::Sema& sema) {
  clang::TemplateArgumentListInfo arguments;
  for (const clang::NamedDecl* parameter : *generic.getTemplateParameters()) {
    if (isLeftToClang(*parameter)) break;
    const auto argument = guess(*parameter, size, flag, element, sema);
    if (!argument) return nullptr;
    arguments.addArgument(*argument);
  }
  const clang::DiagnosticErrorTrap errors(sema.getDiagnostics());
  clang::FunctionDecl* instance = nullptr;
  clang::sema::TemplateDeductionInfo deduction(generic.getLocation());
  if (sema.DeduceTemplateArguments(&generic, &arguments, instance, deduction) !=
      clang::TemplateDeductionResult::Success)
    return nullptr;
  const Callees callees = calleesOf(*instance, sema);
  return errors.hasErrorOccurred() || callees.sound.empty() || !callees.withErrors.empty()
             ? nullptr
             : instance;
}

}  // namespace

void guessInstances(const clang::FunctionDecl& written, clang::Sema& sema,
                    llvm::function_ref<bool(const clang::FunctionDecl&)> use) {
  clang::FunctionTemplateDecl* generic = written.getDescribedFunctionTemplate();
  if (generic == nullptr) return;
  const Silence silence(sema.getDiagnostics());
  Functions instances;
  std::size_t used = 0;
  for (const clang::QualType element : {sema.Context.FloatTy, sema.Context.IntTy}) {
    for (const std::int64_t size : kSizes) {
      const auto* instance = instantiate(*generic, size, used == 0, element, sema);
      if (instance != nullptr && instances.insert(instance) && use(*instance) &&
          ++used == kInstances)
        return;
    }
    if (!instances.empty()) return;
  }
}

}  // namespace crl::executor
