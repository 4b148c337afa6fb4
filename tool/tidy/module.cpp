#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Parse/Parser.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <memory>

#include "engine/analyse_unit.h"
#include "engine/fixes.h"
#include "files/paths.h"
#include "files/printable.h"
#include "frontend/source/source_location.h"
#include "policy/levels.h"
#include "policy/suppressions.h"
#include "rules/rule.h"

namespace crl {
namespace {

using clang::tidy::ClangTidyContext;
using llvm::StringRef;

/// What the checks of one translation unit share: one analysis for each launch shape that they
/// ask for, which is one in all unless their options differ.
using Outcomes = std::map<std::pair<std::optional<Dim3>, std::optional<Dim3>>, LintOutcome>;

/// Reports the findings of one rule or, without a rule, the kernels that were not analysed.
class RaceCheck : public clang::tidy::ClangTidyCheck {
 public:
  RaceCheck(StringRef name, ClangTidyContext* context, std::optional<std::string> rule,
            std::shared_ptr<Outcomes> outcomes)
      : ClangTidyCheck(name, context),
        rule_(std::move(rule)),
        outcomes_(std::move(outcomes)),
        includeNotes_(Options.getLocalOrGlobal("IncludeNotes", false)),
        blockDim_(Options.getLocalOrGlobal("BlockDim", "")),
        gridDim_(Options.getLocalOrGlobal("GridDim", "")) {
    StatedShape& shape = stated_.stated.shape;
    if (!blockDim_.empty()) complain("BlockDim", assign(shape.block, parseBlockDim(blockDim_)));
    if (!gridDim_.empty()) complain("GridDim", assign(shape.grid, parseGridDim(gridDim_)));
  }

  bool isLanguageVersionSupported(const clang::LangOptions& language) const override {
    return language.CUDA;
  }

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap& options) override {
    Options.store(options, "IncludeNotes", includeNotes_);
    Options.store(options, "BlockDim", blockDim_);
    Options.store(options, "GridDim", gridDim_);
  }

  void registerPPCallbacks(const clang::SourceManager& /*sources*/,
                           clang::Preprocessor* preprocessor,
                           clang::Preprocessor* /*ofModules*/) override {
    preprocessor_ = preprocessor;
  }

  void registerMatchers(clang::ast_matchers::MatchFinder* finder) override {
    finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }

  void check(const clang::ast_matchers::MatchFinder::MatchResult& match) override {
    clang::ASTContext& context = *match.Context;
    const StatedShape& shape = stated_.stated.shape;
    const auto [entry, isNew] = outcomes_->try_emplace({shape.block, shape.grid});
    if (isNew) entry->second = analyse(context);
    for (const Finding& finding : entry->second.findings) {
      if (finding.rule == rule_ && (finding.level != Level::Note || includeNotes_)) {
        report(finding, context);
      }
    }
    for (const Gap& gap : entry->second.gaps) {
      if (rule_ || (!gap.isError() && !includeNotes_)) continue;
      if (gap.rule == kStatedFact) {
        complain(gap.location.file + ":" + std::to_string(gap.location.line),
                 llvm::createStringError(gap.message));
      } else {
        diag(rangeOf(gap.location, context).getBegin(), "%0") << printable(gap.message);
      }
    }
  }

 private:
  void complain(StringRef subject, llvm::Error error) const {
    if (!error) return;
    configurationDiag("cuda-race: %0: %1", clang::DiagnosticIDs::Error)
        << subject << printable(llvm::toString(std::move(error)));
  }

  /// With the facts of each project file that governs some of the user's code in the unit.
  AnalysisOptions optionsOf(ProjectFiles& files, const clang::SourceManager& sources) const {
    AnalysisOptions options{files.general().stated};
    for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index) {
      const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(index);
      if (!entry.isFile() || clang::SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
        continue;
      const std::string file = realPath(entry.getFile().getName().str());
      llvm::Expected<const Settings&> own = files.around(file);
      if (own) options.statedInFolders[llvm::sys::path::parent_path(file).str()] = own->stated;
      complain("project file", own.takeError());
    }
    return options;
  }

  /// clang-tidy hands out no `Sema`, but the parser that owns it is still at work, and has made
  /// itself known to the preprocessor.
  clang::Sema& sema() const {
    return static_cast<clang::Parser*>(preprocessor_->getCodeCompletionHandler())->getActions();
  }

  /// From the list that the exported command defines.
  unsigned oldestArchitecture() const {
    const clang::MacroInfo* list =
        preprocessor_->getMacroInfo(preprocessor_->getIdentifierInfo("__CUDA_ARCH_LIST__"));
    unsigned value = 0;
    const bool isKnown =
        list != nullptr && !list->tokens_empty() &&
        llvm::to_integer(preprocessor_->getSpelling(list->tokens().front()), value);
    return isKnown ? value / 10 : std::numeric_limits<unsigned>::max();
  }

  LintOutcome analyse(clang::ASTContext& context) const {
    const clang::SourceManager& sources = context.getSourceManager();
    const Location unit =
        locationOf(sources.getLocForStartOfFile(sources.getMainFileID()), context);
    llvm::Expected<ProjectFiles> files = ProjectFiles::open({unit.file}, std::nullopt, stated_);
    if (!files) {
      complain("project file", files.takeError());
      files = ProjectFiles::open({}, "", stated_);
      llvm::cantFail(files.takeError());
    }
    std::vector<KernelReport> kernels =
        analyseUnit({.context = context, .sema = &sema()}, optionsOf(*files, sources));
    dropFixesNewerThan(oldestArchitecture(), kernels);
    LintOutcome outcome = outcomeOf({std::move(kernels)});
    // clang-tidy sees only the comments where a finding is shown, and reports unmatched ones
    // itself.
    SourceTexts texts;
    llvm::consumeError(applySuppressions(outcome, texts));
    llvm::Error error = dropRulesThatAreOff(outcome, *files);
    if (!error) applyRuleLevels(outcome, *files);
    complain("project file", std::move(error));
    return outcome;
  }

  static void addEdits(const clang::DiagnosticBuilder& diagnostic, const Fix& fix,
                       const clang::ASTContext& context) {
    for (const Edit& edit : fix.edits)
      diagnostic << clang::FixItHint::CreateReplacement(rangeOf(edit.range, context),
                                                        edit.replacement);
  }

  void report(const Finding& finding, const clang::ASTContext& context) {
    {  // A diagnostic is sent when its builder dies, and must go before its notes.
      const clang::CharSourceRange range = rangeOf(finding.location, context);
      const clang::DiagnosticBuilder warning = diag(range.getBegin(), "%0");
      warning << printable(finding.message) << range;
      if (finding.fix && finding.fix->doubt.empty()) addEdits(warning, *finding.fix, context);
    }
    for (const Note& note : notesOf(finding)) {
      diag(rangeOf(note.location, context).getBegin(), "%0", clang::DiagnosticIDs::Note)
          << printable(note.message);
    }
    // clang-tidy applies the edits of a note only with --fix-notes.
    if (finding.fix && !finding.fix->doubt.empty()) {
      const clang::DiagnosticBuilder note =
          diag(rangeOf(finding.fix->edits.back().range, context).getBegin(), "%0",
               clang::DiagnosticIDs::Note);
      note << printable("--fix-notes would " + finding.fix->description + ", but " +
                        finding.fix->doubt);
      addEdits(note, *finding.fix, context);
    }
  }

  std::optional<std::string> rule_;
  std::shared_ptr<Outcomes> outcomes_;
  bool includeNotes_;
  std::string blockDim_;
  std::string gridDim_;
  Settings stated_;
  clang::Preprocessor* preprocessor_ = nullptr;
};

class RaceModule : public clang::tidy::ClangTidyModule {
 public:
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories& factories) override {
    // clang-tidy makes new checks for each unit, so the outcomes die with the unit.
    const auto current = std::make_shared<std::weak_ptr<Outcomes>>();
    const auto add = [&](StringRef checkName, const std::optional<std::string>& rule) {
      factories.registerCheckFactory(checkName, [=](StringRef name, ClangTidyContext* context) {
        std::shared_ptr<Outcomes> outcomes = current->lock();
        if (!outcomes) *current = outcomes = std::make_shared<Outcomes>();
        return std::make_unique<RaceCheck>(name, context, rule, outcomes);
      });
    };
    for (const Rule& rule : allRules()) add(checkNameOf(rule.name), rule.name);
    add(checkNameOf(kNotAnalysed.str()), std::nullopt);
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<RaceModule> kRegistration(
    "cuda-race-module", "Finds races and divergent barriers in CUDA kernels.");

}  // namespace
}  // namespace crl
