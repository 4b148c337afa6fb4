#include "project/parsing/parser.h"

#include <clang/AST/Decl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BuryPointer.h>

#include "engine/analyse_unit.h"
#include "files/text_file.h"
#include "project/parsing/compilation.h"
#include "project/parsing/losses.h"
#include "project/parsing/lost_code.h"
#include "project/parsing/macro_guess.h"
#include "project/setup/prelude.h"
#include "project/workers/archive.h"

namespace crl {
namespace {

using llvm::StringRef;
using Files = llvm::IntrusiveRefCntPtr<ParserFiles>;

constexpr std::size_t kMaxGuessedMacros = 3;

/// What a unit has to know about the text that its precompiled prefix spares it.
struct PrefixSummary {
  std::vector<MissingHeader> missingHeaders;
  std::vector<UnseenKernel> unseen;
  std::vector<std::string> filesRead;
};

std::string addLayerText(Compilation& compilation, unsigned layer) {
  return compilation.addText(std::to_string(layer) + ".h", preludeText(layer));
}

void usePrelude(Compilation& compilation, unsigned layers, llvm::ArrayRef<StringRef> precompiled) {
  for (unsigned layer = 0; layer < layers; ++layer) {
    const std::string header = addLayerText(compilation, layer);
    if (layer < precompiled.size()) {
      compilation.usePrecompiled(std::to_string(layer) + ".pch", precompiled[layer]);
    } else {
      compilation.include(header);
    }
  }
}

/// The user's -D and -U as directives, so that they follow the prelude whether that is text or not.
std::string addMacroText(Compilation& compilation, const CompileFlags& flags) {
  std::string text;
  for (const StringRef flag : flags.macros) {
    const auto [name, value] = flag.drop_front(2).split('\n').first.split('=');
    text += "#undef " + name.split('(').first.str() + "\n";
    if (flag.starts_with("-D")) {
      text += ("#define " + name + " " + (flag.contains('=') ? value : "1") + "\n\n").str();
    }
  }
  return compilation.addText("macros.h", text);
}

void useFlags(Compilation& compilation, const CompileFlags& flags) {
  compilation.include(addMacroText(compilation, flags));
  for (const std::string& header : flags.forcedIncludes) compilation.include(header);
}

/// Whether `other` lacks kernels that `log` has, or all of its launches.
bool switchesCudaOff(const ParseLog& log, const ParseLog& other) {
  const auto kernels = [](const ParseLog& of) {
    return llvm::count_if(of.kernels,
                          [](auto* kernel) { return !kernel->isTemplateInstantiation(); });
  };
  return kernels(other) < kernels(log) || (log.hasLaunch && !other.hasLaunch);
}

/// Finds the way of parsing a unit that leaves the fewest errors, and analyses that.
class UnitLinter {
 public:
  UnitLinter(const Unit& unit, Frontend frontend, Precompiled precompiled, Files files)
      : unit_(unit),
        frontend_(std::move(frontend)),
        precompiled_(std::move(precompiled)),
        files_(std::move(files)) {}

  UnitOutcome run(const AnalysisOptions& options) {
    const auto text = files_->getBufferForFile(unit_.path);
    if (!text)
      return failedOutcome(unit_.path, "the file cannot be read: " + text.getError().message());
    if (const StringRef cause = whyNotText((*text)->getBuffer()); !cause.empty()) {
      return failedOutcome(unit_.path, cause.str());
    }
    best_ = parse(unit_, precompiled_.prefix);
    if (!best_.compilation) return failedOutcome(unit_.path, "Clang could not start on it");
    // Mending looks at all of the text.
    if (precompiled_.prefix && !best_.log.errors.empty()) best_ = parse(unit_, nullptr);
    const std::vector<Problem> assumptions = mend();

    Compilation& compilation = *best_.compilation;
    const auto instantiate = [&](const clang::FunctionDecl& f) { compilation.instantiate(f); };
    const llvm::StringSet<> lost = namesInLostCode(best_.log, compilation.sources());
    const auto mayHaveLostLaunches = [&](StringRef kernel) { return lost.contains(kernel); };
    std::vector<KernelReport> kernels =
        analyseUnit({compilation.context(), instantiate, mayHaveLostLaunches}, options);
    best_.log.errors = compilation.log().errors;
    UnitOutcome outcome =
        accountForLosses(unit_, best_.log, compilation.sources(), std::move(kernels));
    for (const KernelReport& kernel : outcome.kernels) {
      if (lost.contains(kernel.name)) outcome.withLostLaunches.push_back(kernel.location);
    }
    llvm::append_range(outcome.unseen, best_.prefix.unseen);
    llvm::append_range(outcome.filesRead, best_.prefix.filesRead);
    llvm::append_range(outcome.file.problems, assumptions);
    llvm::BuryPointer(std::move(best_.compilation));
    return outcome;
  }

 private:
  struct Attempt {
    std::unique_ptr<Compilation> compilation;  ///< Null if Clang could not start.
    ParseLog log;
    PrefixSummary prefix;
  };

  Attempt parse(const Unit& variant, const Product* prefix) const {
    Attempt attempt{std::make_unique<Compilation>(frontend_, variant.flags, files_)};
    Compilation& compilation = *attempt.compilation;
    usePrelude(compilation, variant.preludeLayer + 1, precompiled_.layers);
    if (prefix) {
      StringRef bytes = prefix->data();
      std::string summary;
      std::string text;
      archive::read(bytes, summary);
      StringRef summaryBytes = summary;
      archive::read(summaryBytes, attempt.prefix);
      archive::read(summaryBytes, text);
      addMacroText(compilation, variant.flags);
      compilation.addText("prefix.h", text);
      compilation.usePrecompiled("prefix.pch", bytes);
    } else {
      useFlags(compilation, variant.flags);
    }
    if (!compilation.parse(variant.path)) return {};
    attempt.log = compilation.log();
    llvm::append_range(attempt.prefix.missingHeaders, attempt.log.missingHeaders);
    attempt.log.missingHeaders = attempt.prefix.missingHeaders;
    return attempt;
  }

  bool improvesOnBest(const Unit& variant) {
    Attempt attempt = parse(variant, nullptr);
    if (!attempt.compilation || attempt.log.errors.size() >= best_.log.errors.size() ||
        attempt.log.missingHeaders.size() > best_.log.missingHeaders.size() ||
        switchesCudaOff(best_.log, attempt.log)) {
      return false;
    }
    best_ = std::move(attempt);
    unit_ = variant;
    return true;
  }

  /// Returns what it had to assume.
  std::vector<Problem> mend() {
    if (best_.log.errors.empty()) return {};
    if (unit_.preludeLayer > 0 && (best_.log.hasClashWithLibrary || unit_.configuresLibraries)) {
      Unit plain = unit_;
      plain.preludeLayer = 0;
      improvesOnBest(plain);
    }
    std::vector<Problem> assumptions;
    std::set<std::string> tried;
    while (assumptions.size() < kMaxGuessedMacros) {
      const std::string flag = addMissingMacro(tried);
      if (flag.empty()) break;
      assumptions.push_back({{unit_.path},
                             flag + " was assumed, since names are undeclared without it",
                             "add '-- " + flag + "' to confirm that"});
    }
    if (best_.log.readsConstantThroughReference) tryCxx23();
    return assumptions;
  }

  /// Code that compiles only with a macro is built with it. Returns the flag; or empty.
  std::string addMissingMacro(std::set<std::string>& tried) {
    for (const MacroGuess& guess :
         guessMissingMacros(best_.log, best_.compilation->sources(), unit_.path, *files_)) {
      if (llvm::is_contained(unit_.flags.macros, "-U" + guess.name)) break;
      if (tried.size() > kMaxGuessedMacros || !tried.insert(guess.name).second) continue;
      Unit variant = unit_;
      variant.flags.macros.push_back("-D" + guess.name);
      if (improvesOnBest(variant)) return "-D" + guess.name;
      if (!guess.isInBuildFile) break;
    }
    return "";
  }

  /// The last resort, since no precompiled header fits another standard.
  void tryCxx23() {
    const auto standard = llvm::find_if(frontend_.arguments,
                                        [](StringRef word) { return word.starts_with("-std="); });
    if (standard == frontend_.arguments.end() || standard->ends_with("23")) return;
    *standard = "-std=gnu++23";
    precompiled_ = {};
    improvesOnBest(Unit(unit_));
  }

  Unit unit_;
  Frontend frontend_;
  Precompiled precompiled_;
  Files files_;
  Attempt best_;
};

}  // namespace

std::string precompileLayer(const Frontend& frontend, const Precompiled& precompiled) {
  const auto files = llvm::makeIntrusiveRefCnt<ParserFiles>(frontend.systemDirs);
  auto compilation = std::make_unique<Compilation>(frontend, CompileFlags(), files);
  const unsigned layer = precompiled.layers.size();
  usePrelude(*compilation, layer, precompiled.layers);
  const std::string bytes = compilation->precompile(addLayerText(*compilation, layer));
  llvm::BuryPointer(std::move(compilation));
  return Product::pack(bytes, files->dependencies());
}

std::string precompilePrefix(const Unit& unit, const Frontend& frontend,
                             const Precompiled& precompiled) {
  const auto files = llvm::makeIntrusiveRefCnt<ParserFiles>(frontend.systemDirs);
  auto compilation = std::make_unique<Compilation>(frontend, unit.flags, files);
  usePrelude(*compilation, unit.preludeLayer + 1, precompiled.layers);
  useFlags(*compilation, unit.flags);
  const std::string text = llvm::join(unit.leadingIncludes, "");
  std::string bytes = compilation->precompile(compilation->addText("prefix.h", text));
  if (!bytes.empty()) {
    const UnitOutcome seen = accountForLosses(unit, compilation->log(), compilation->sources(), {});
    std::string summary = archive::bytesOf(
        PrefixSummary{compilation->log().missingHeaders, seen.unseen, seen.filesRead}, text);
    summary.resize(llvm::alignTo(summary.size(), sizeof(std::uint64_t)));
    bytes.insert(0, archive::bytesOf(summary));
  }
  llvm::BuryPointer(std::move(compilation));
  return Product::pack(bytes, files->dependencies());
}

std::string lintUnit(const Unit& unit, const Frontend& frontend, const Precompiled& precompiled,
                     const AnalysisOptions& options) {
  const auto files = llvm::makeIntrusiveRefCnt<ParserFiles>(frontend.systemDirs);
  UnitOutcome outcome = UnitLinter(unit, frontend, precompiled, files).run(options);
  archive::forEach<Location>(outcome, [&](Location& at) { files->restoreColumns(at); });
  std::vector<Dependency> dependencies = files->dependencies();
  if (precompiled.prefix) llvm::append_range(dependencies, precompiled.prefix->dependencies());
  return Product::pack(archive::bytesOf(outcome), dependencies);
}

}  // namespace crl
