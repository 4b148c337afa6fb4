#include "project/parsing/unit_parser.h"

#include <clang/AST/Decl.h>
#include <llvm/ADT/StringExtras.h>

#include "project/parsing/build_switch.h"
#include "project/recovery/macro_guess.h"
#include "project/setup/prelude.h"
#include "project/setup/toolchain.h"

namespace crl {
namespace {

using llvm::StringRef;

/// Each guess costs a parse.
constexpr std::size_t kMaxGuessedMacros = 3;
/// Each costs a parse. A switch, and the one that encloses it, seldom name more.
constexpr std::size_t kMaxTriedSwitches = 4;
/// In `p + a + b`, the error at one operator hides that at the next.
constexpr std::size_t kMaxMendedOperatorsInARow = 6;

/// Brings the prelude's macros in line with another target.
constexpr StringRef kRetargetHeader = "cuda_race_lint/retarget.h";

std::size_t writtenKernels(const ParseLog& log) {
  return llvm::count_if(log.kernels,
                        [](auto* kernel) { return !kernel->isTemplateInstantiation(); });
}

/// Whether `other` lacks kernels that `log` has, or all of its launches.
bool switchesCudaOff(const ParseLog& log, const ParseLog& other) {
  return writtenKernels(other) < writtenKernels(log) || (log.hasLaunch && !other.hasLaunch);
}

/// The -U and -D that take nvcc's macros from one target to another.
std::vector<std::string> retargetingFlags(Architecture from, PassTarget to) {
  std::vector<std::string> flags;
  for (const auto& [name, value] : macrosOf(from)) flags.push_back("-U" + name);
  if (!to) return flags;
  for (const auto& [name, value] : macrosOf(*to))
    flags.push_back("-D" + name + "=" + std::to_string(value));
  return flags;
}

}  // namespace

bool isHalfTyped(const Unit& unit, const Attempt& attempt) {
  if (!unit.focus || attempt.log.errors.empty()) return false;
  // An open bracket or a lost declaration causes errors far below it.
  const ParseLog::Error& first = attempt.log.errors.front();
  return !first.isDeliberate &&
         unit.focus->covers("", locate(first.location, attempt.compilation->sources()));
}

UnitParser::UnitParser(const Unit& unit, Frontend frontend, Precompiled precompiled,
                       llvm::IntrusiveRefCntPtr<ParserFiles> files)
    : unit_(unit),
      frontend_(std::move(frontend)),
      precompiled_(std::move(precompiled)),
      files_(std::move(files)) {}

Attempt UnitParser::parseFirst() {
  best_ = parse(unit_, frontend_, precompiled_);
  if (!best_.compilation) return {};
  if (isHalfTyped(unit_, best_)) return std::move(best_);
  // Mending looks at all of the text.
  if (precompiled_.prefix && !best_.log.errors.empty()) best_ = parse(unit_);
  for (std::set<std::string> tried; turnOnKernels(tried);) {
  }
  if (!best_.log.errors.empty()) mendErrors();
  return std::move(best_);
}

Attempt UnitParser::parseFor(PassTarget target, Architecture architecture,
                             bool needsOwnPrelude) const {
  Unit variant = unit_;
  const std::vector<std::string> flags = retargetingFlags(usualOf(architecturesOf(unit_)), target);
  llvm::append_range(variant.flags.macros, flags);
  if (unit_.flags.architectures.empty()) variant.flags.macros.push_back(listFlagOf(architecture));
  if (!needsOwnPrelude) {
    variant.flags.forcedIncludes.insert(variant.flags.forcedIncludes.begin(),
                                        kRetargetHeader.str());
    return parse(variant, frontend_, {precompiled_.layers}, /*isForHost=*/!target);
  }
  Frontend frontend = frontend_;
  llvm::append_range(frontend.arguments, flags);
  return parse(variant, frontend, {});
}

Attempt UnitParser::parse(const Unit& variant, const Frontend& frontend,
                          const Precompiled& precompiled, bool isForHost) const {
  Attempt attempt{std::make_unique<Compilation>(frontend, variant.flags, files_)};
  Compilation& compilation = *attempt.compilation;
  usePrelude(compilation, variant.preludeLayer + 1, precompiled.layers);
  if (precompiled.prefix) {
    attempt.prefix = usePrefix(compilation, variant.flags, precompiled.prefix->data());
  } else {
    useFlags(compilation, variant.flags);
  }
  compilation.configure({operatorMends_, isForHost});
  if (!compilation.parse(variant.path)) return {};
  attempt.log = compilation.log();
  llvm::append_range(attempt.prefix.missingHeaders, attempt.log.missingHeaders);
  attempt.log.missingHeaders = attempt.prefix.missingHeaders;
  return attempt;
}

Unit UnitParser::withMacro(const std::string& flag) const {
  Unit variant = unit_;
  variant.flags.macros.push_back(flag);
  return variant;
}

bool UnitParser::improvesOnBest(const Unit& variant) {
  Attempt attempt = parse(variant);
  if (!attempt.compilation || attempt.log.errors.size() >= best_.log.errors.size() ||
      attempt.log.missingHeaders.size() > best_.log.missingHeaders.size() ||
      switchesCudaOff(best_.log, attempt.log)) {
    return false;
  }
  best_ = std::move(attempt);
  unit_ = variant;
  return true;
}

void UnitParser::assume(const std::string& flag, const std::string& reason) {
  assumptions_.push_back({.location = {unit_.path},
                          .cause = flag + " was assumed, since " + reason + " without it",
                          .remedy = "add '-- " + flag + "' to confirm that",
                          .isGuessedFlag = true});
}

/// A file is there for its kernels. Returns whether a switch that hid all of one file's is now on.
bool UnitParser::turnOnKernels(std::set<std::string>& tried) {
  for (const std::vector<std::string>& flags : switchesThatHideKernels(
           unit_, best_.log, best_.compilation->sources(), best_.prefix, *files_)) {
    if (tried.size() >= kMaxTriedSwitches || !tried.insert(llvm::join(flags, " ")).second) continue;
    Unit variant = unit_;
    llvm::append_range(variant.flags.macros, flags);
    Attempt attempt = parse(variant);
    if (!attempt.compilation || switchesCudaOff(best_.log, attempt.log) ||
        writtenKernels(attempt.log) == writtenKernels(best_.log) ||
        llvm::any_of(attempt.log.errors, std::mem_fn(&ParseLog::Error::isDeliberate))) {
      continue;
    }
    best_ = std::move(attempt);
    unit_ = std::move(variant);
    assume(llvm::join(flags, " "), "a file has no kernel");
    return true;
  }
  return false;
}

void UnitParser::mendErrors() {
  if (unit_.preludeLayer > 0 && (best_.log.hasClashWithLibrary || unit_.configuresLibraries)) {
    Unit plain = unit_;
    plain.preludeLayer = 0;
    improvesOnBest(plain);
  }
  // Such an assertion may name what exists only without NDEBUG.
  if (best_.log.hasErrorInRemovedAssertion) improvesOnBest(withMacro(kDropsRemovedAsserts.str()));
  std::set<std::string> tried;
  for (std::size_t added = 0; added < kMaxGuessedMacros && addMissingMacro(tried); ++added) {
  }
  mendOperators();
  if (best_.log.readsConstantThroughReference) tryCxx23();
}

/// Code that compiles only with a macro is built with it. Returns whether one was added.
bool UnitParser::addMissingMacro(std::set<std::string>& tried) {
  for (const MacroGuess& guess :
       guessMissingMacros(best_.log, best_.compilation->sources(), unit_.path, *files_)) {
    if (llvm::is_contained(unit_.flags.macros, "-U" + guess.name)) break;
    if (tried.size() > kMaxGuessedMacros || !tried.insert(guess.name).second) continue;
    Unit variant = withMacro(guess.flag());
    if (configuresLibraries(guess.name)) variant.preludeLayer = std::min(variant.preludeLayer, 1U);
    if (improvesOnBest(variant)) {
      assume(guess.flag(), "names are undeclared");
      return true;
    }
    if (!guess.isInBuildFile) break;
  }
  return false;
}

void UnitParser::mendOperators() {
  for (std::size_t round = 0; round < kMaxMendedOperatorsInARow; ++round) {
    const std::size_t known = operatorMends_.size();
    operatorMends_.insert(best_.log.operatorMends.begin(), best_.log.operatorMends.end());
    if (operatorMends_.size() == known) return;
    if (Attempt attempt = parse(unit_); attempt.compilation) best_ = std::move(attempt);
  }
}

/// The last resort, since no precompiled header fits another standard.
void UnitParser::tryCxx23() {
  const auto standard =
      llvm::find_if(frontend_.arguments, [](StringRef word) { return word.starts_with("-std="); });
  if (standard == frontend_.arguments.end() || standard->ends_with("23")) return;
  std::string earlier = std::exchange(*standard, "-std=gnu++23");
  Precompiled precompiled = std::exchange(precompiled_, {});
  if (improvesOnBest(Unit(unit_))) return;
  *standard = std::move(earlier);
  precompiled_ = std::move(precompiled);
}

}  // namespace crl
