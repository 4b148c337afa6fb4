#include "executor/emit/template_arguments.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>
#include <llvm/ADT/Sequence.h>

#include "model/gpu.h"

namespace crl::executor {
namespace {

using clang::QualType;
using Types = llvm::SmallVector<QualType>;

/// Sizes of tiles, blocks and vectors, in the order in which they are tried.
constexpr std::int64_t kSizes[] = {64, 128, 8, 4, 32};
/// What each thread holds of a vector or a tile, and the stages of a pipeline, by variant.
constexpr std::int64_t kSmallCounts[TemplateArguments::kVariants] = {4, 8, 2, 1};
/// The number of dimensions, likewise.
constexpr std::int64_t kRanks[TemplateArguments::kVariants] = {2, 3, 1, 2};

/// So many parameters, such as `N`, may have one name in templates that are not alike.
constexpr std::size_t kChanceNamesakes = 1;

bool mentions(llvm::StringRef name, std::initializer_list<const char*> words) {
  return llvm::any_of(words, [&](const char* word) { return name.contains_insensitive(word); });
}

/// As `IdType` or `offset_t` do.
bool namesIndices(llvm::StringRef name) {
  return name.contains("Id") || mentions(name, {"idx", "index", "offset", "int", "size", "count"});
}

/// A flag is guessed even if it has a default, so the plain numbers before it are spelt out.
bool isLeftToClang(const clang::NamedDecl& parameter) {
  if (const auto* number = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(&parameter);
      number != nullptr && number->hasDefaultArgument())
    return number->getDefaultArgument().getArgument().isInstantiationDependent();
  const auto* type = llvm::dyn_cast<clang::TemplateTypeParmDecl>(&parameter);
  return parameter.isParameterPack() || (type != nullptr && type->hasDefaultArgument());
}

/// Finds the class templates that a kernel gives one of its types to, and that only their explicit
/// specialisations define.
class TraitsFinder : public clang::ConstDynamicRecursiveASTVisitor {
 public:
  llvm::StringMap<Types> admitted;

 private:
  bool VisitTemplateSpecializationType(const clang::TemplateSpecializationType* use) override {
    const auto* traits = llvm::dyn_cast_or_null<clang::ClassTemplateDecl>(
        use->getTemplateName().getAsTemplateDecl());
    if (traits == nullptr || traits->getTemplatedDecl()->hasDefinition()) return true;
    for (const auto [index, argument] : llvm::enumerate(use->template_arguments())) {
      const auto* parameter = argument.getKind() == clang::TemplateArgument::Type
                                  ? argument.getAsType()->getAs<clang::TemplateTypeParmType>()
                                  : nullptr;
      if (parameter == nullptr || parameter->getIdentifier() == nullptr) continue;
      Types types;
      for (const auto* instance : traits->specializations()) {
        const auto given = instance->getTemplateArgs().asArray();
        if (instance->isExplicitSpecialization() && index < given.size() &&
            given[index].getKind() == clang::TemplateArgument::Type)
          types.push_back(given[index].getAsType());
      }
      if (!types.empty()) admitted.try_emplace(parameter->getIdentifier()->getName(), types);
    }
    return true;
  }
};

/// The integers among the arguments of `instance`, if `kernel` has a parameter of the same name.
llvm::StringMap<std::int64_t> numbersFor(const clang::FunctionTemplateDecl& kernel,
                                         const clang::FunctionDecl& instance) {
  llvm::StringMap<std::int64_t> numbers;
  const clang::FunctionTemplateDecl* generic = instance.getPrimaryTemplate();
  if (generic == nullptr) return numbers;
  for (const auto [parameter, argument] :
       llvm::zip(*generic->getTemplateParameters(),
                 instance.getTemplateSpecializationArgs()->asArray())) {
    const auto isNamesake = [&](const clang::NamedDecl* own) {
      return !own->getName().empty() && own->getName() == parameter->getName();
    };
    if (argument.getKind() == clang::TemplateArgument::Integral &&
        !argument.getIntegralType()->isBooleanType() &&
        llvm::any_of(*kernel.getTemplateParameters(), isNamesake))
      numbers[parameter->getName()] = argument.getAsIntegral().tryExtValue().value_or(1);
  }
  return numbers;
}

}  // namespace

TemplateArguments::TemplateArguments(const clang::FunctionTemplateDecl& kernel,
                                     llvm::ArrayRef<Kernel> kernels, clang::Sema& sema)
    : sema_(sema), elements_{sema.Context.FloatTy} {
  clang::ASTContext& context = sema.Context;
  for (const clang::NamedDecl* found :
       context.getTranslationUnitDecl()->lookup(&context.Idents.get("__half"))) {
    if (const auto* half = llvm::dyn_cast<clang::CXXRecordDecl>(found))
      elements_.push_back(context.getCanonicalTagType(half));
  }
  elements_.push_back(context.IntTy);
  TraitsFinder finder;
  finder.TraverseDecl(kernel.getTemplatedDecl());
  admitted_ = std::move(finder.admitted);
  for (const Kernel& other : kernels) {
    if (other.instances.empty()) continue;
    auto numbers = numbersFor(kernel, *other.instances.front());
    if (numbers.size() > std::max<std::size_t>(precedent_.size(), kChanceNamesakes))
      precedent_ = std::move(numbers);
  }
}

std::optional<clang::TemplateArgumentLoc> TemplateArguments::guess(
    const clang::NamedDecl& parameter, const Choice& choice, int& flags) const {
  clang::ASTContext& context = sema_.Context;
  const clang::SourceLocation at = parameter.getLocation();
  const llvm::StringRef name = parameter.getName();
  if (llvm::isa<clang::TemplateTypeParmDecl>(parameter)) {
    QualType type = namesIndices(name) ? context.IntTy : choice.element;
    if (const Types types = admitted_.lookup(name);
        !types.empty() && !llvm::is_contained(types, type))
      type = types[choice.attempt % types.size()];
    return sema_.getTrivialTemplateArgumentLoc(type, {}, at);
  }
  const auto* number = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(&parameter);
  if (number == nullptr) return std::nullopt;
  const QualType type = number->getType()->isDependentType() ? context.IntTy : number->getType();
  if (!type->isIntegralOrEnumerationType()) return std::nullopt;
  if (number->hasDefaultArgument() && !type->isBooleanType()) return number->getDefaultArgument();
  std::int64_t value = choice.size;
  if (type->isBooleanType()) {
    value = (choice.variant + 1 + (choice.variant < 2 ? 0 : flags++)) % 2;
  } else if (const clang::EnumDecl* enumeration = type->getAsEnumDecl()) {
    // From the last one on, and then from the first.
    const auto all = llvm::to_vector(enumeration->enumerators());
    if (!all.empty())
      value = all[(choice.variant + all.size() - 1) % all.size()]->getInitVal().getExtValue();
  } else if (mentions(name, {"warp_size", "warpsize", "wavefront", "wave_size"})) {
    value = kWarpSize;
  } else if (name.starts_with_insensitive("ndim") ||
             mentions(name, {"num_dim", "numdim", "dimensions"})) {
    value = kRanks[choice.variant];
  } else if (choice.followsPrecedent && precedent_.contains(name)) {
    value = precedent_.lookup(name);
  } else if (mentions(name, {"vec", "pack", "item", "stage", "unroll", "warps", "per"})) {
    // The usual count is tried as well, since a kernel may take no other.
    value = kSmallCounts[choice.attempt % 2 == 0 ? choice.variant : 0];
  }
  return sema_.getTrivialTemplateArgumentLoc({context, context.MakeIntValue(value, type), type},
                                             type, at);
}

clang::FunctionDecl* TemplateArguments::declare(clang::FunctionTemplateDecl& generic,
                                                const Choice& choice) const {
  clang::TemplateArgumentListInfo arguments;
  int flags = 0;
  for (const clang::NamedDecl* parameter : *generic.getTemplateParameters()) {
    if (isLeftToClang(*parameter)) break;
    const auto argument = guess(*parameter, choice, flags);
    if (!argument) return nullptr;
    arguments.addArgument(*argument);
  }
  const clang::DiagnosticErrorTrap errors(sema_.getDiagnostics());
  clang::FunctionDecl* instance = nullptr;
  clang::sema::TemplateDeductionInfo deduction(generic.getLocation());
  const auto result = sema_.DeduceTemplateArguments(&generic, &arguments, instance, deduction);
  return result == clang::TemplateDeductionResult::Success && !errors.hasErrorOccurred() ? instance
                                                                                         : nullptr;
}

bool TemplateArguments::search(clang::FunctionTemplateDecl& generic, int variant,
                               llvm::function_ref<bool(clang::FunctionDecl&)> isTaken) const {
  for (const QualType element : elements_) {
    std::size_t attempt = 0;
    const auto offer = [&](std::int64_t size, bool followsPrecedent) {
      clang::FunctionDecl* instance =
          declare(generic, {variant, attempt++, element, size, followsPrecedent});
      return instance != nullptr && isTaken(*instance);
    };
    // Each is offered once with the variant's count, and once with the usual one.
    const auto offerTwice = [&](std::int64_t size, bool followsPrecedent) {
      return llvm::any_of(llvm::seq(2), [&](int) { return offer(size, followsPrecedent); });
    };
    if ((!precedent_.empty() && offerTwice(kSizes[0], true)) ||
        llvm::any_of(kSizes, [&](std::int64_t size) { return offerTwice(size, false); }))
      return true;
  }
  return false;
}

}  // namespace crl::executor
