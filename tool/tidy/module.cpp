#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>

#include <memory>

#include "engine/analyse_unit.h"
#include "files/printable.h"
#include "frontend/source/source_location.h"
#include "policy/outcome.h"
#include "policy/project_file.h"
#include "policy/suppressions.h"
#include "rules/rule.h"

namespace crl {
namespace {

using clang::tidy::ClangTidyContext;
using llvm::StringRef;

/// What the checks of one translation unit share: one analysis for each launch shape that they
/// ask for, which is one in all unless their options differ.
using Outcomes = std::map<std::pair<std::optional<Dim3>, std::optional<Dim3>>, RunOutcome>;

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
      if (!rule_ && (gap.total || includeNotes_)) {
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

  Settings projectSettings(const clang::ASTContext& context) const {
    const clang::SourceManager& sources = context.getSourceManager();
    const Location unit =
        locationOf(sources.getLocForStartOfFile(sources.getMainFileID()), context);
    std::string file;
    Settings settings;
    complain("project file", assign(file, findProjectFile({unit.file})));
    if (!file.empty()) complain("project file", assign(settings, readProjectFile(file)));
    return settings;
  }

  RunOutcome analyse(clang::ASTContext& context) const {
    const Settings settings = overlay(projectSettings(context), stated_);
    RunOutcome outcome = outcomeOf({analyseUnit({context}, {settings.stated}), {}});
    applyRuleLevels(settings.levels, outcome.findings);
    return outcome;
  }

  void report(const Finding& finding, const clang::ASTContext& context) {
    {  // A diagnostic is sent when its builder dies, and must go before its notes.
      const clang::CharSourceRange range = rangeOf(finding.location, context);
      const clang::DiagnosticBuilder warning = diag(range.getBegin(), "%0");
      warning << printable(finding.message) << range;
      const Fix fix = finding.fix.value_or(Fix());
      for (const Edit& edit : fix.edits) {
        warning << clang::FixItHint::CreateReplacement(rangeOf(edit.range, context),
                                                       edit.replacement);
      }
    }
    for (const Note& note : notesOf(finding)) {
      diag(rangeOf(note.location, context).getBegin(), "%0", clang::DiagnosticIDs::Note)
          << printable(note.message);
    }
  }

  std::optional<std::string> rule_;
  std::shared_ptr<Outcomes> outcomes_;
  bool includeNotes_;
  std::string blockDim_;
  std::string gridDim_;
  Settings stated_;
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
    add(kNotAnalysedCheck, std::nullopt);
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<RaceModule> kRegistration(
    "cuda-race-module", "Finds races and divergent barriers in CUDA kernels.");

}  // namespace
}  // namespace crl
