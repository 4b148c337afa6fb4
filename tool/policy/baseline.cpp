#include "policy/baseline.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <set>

#include "files/paths.h"
#include "files/printable.h"
#include "files/text_file.h"
#include "policy/yaml_reader.h"
#include "rules/rule.h"

namespace crl {
namespace {

Level levelInBaseline(const Finding& finding) {
  return isLowered(finding) ? finding.level : Level::Error;
}

/// Tells whether a run would have reported what an entry names, if that were still there.
class CheckedFiles {
 public:
  CheckedFiles(const LintResult& result, const std::string& root, ProjectFiles& files)
      : root_(root), settings_(files) {
    for (const FileReport& file : result.files) {
      if (file.status != FileStatus::Failed) files_.insert(nameOf(file.path));
      for (const Problem& problem : file.problems)
        problems_.emplace(nameOf(problem.location.file), problem.cause);
    }
    for (const KernelReport& kernel : result.kernels) {
      if (isUnchecked(kernel) || kernel.loss == Loss::Inactive) unchecked_.insert(kernel.name);
      std::set<std::string> paths{kernel.location.file};
      for (const StoreReport& store : kernel.stores) paths.insert(store.location.file);
      for (const std::string& path : paths) kernels_.emplace(nameOf(path), kernel.name);
    }
  }

  bool hasChecked(const Identity& entry) const {
    const std::string path = realPath(root_ + "/" + entry.file);
    if (!llvm::sys::fs::exists(path)) return true;
    const bool isReported = kernels_.contains({entry.file, entry.kernel});
    if (!isReported && (!files_.contains(entry.file) || isLeftOut(entry))) return false;
    if (entry.rule == kNotAnalysed) return true;
    llvm::Expected<const Settings&> settings = settings_.around(path);
    if (llvm::errorToBool(settings.takeError()) || unchecked_.contains(entry.kernel)) return false;
    if (entry.rule == kUndecided) return settings->failOn && settings->failOn->undecided;
    return !isOff(levelsAt(*settings, path, entry.kernel), entry.rule);
  }

 private:
  std::string nameOf(const std::string& path) const { return validUtf8(relativePath(path, root_)); }

  /// As under an `#if` that another build takes.
  bool isLeftOut(const Identity& entry) const {
    return llvm::any_of(
        llvm::make_range(problems_.equal_range(entry.file)), [&](const auto& problem) {
          return llvm::StringRef(problem.second).contains("kernel '" + entry.kernel + "'");
        });
  }

  const std::string& root_;
  ProjectFiles& settings_;
  std::set<std::string> files_;
  std::set<std::pair<std::string, std::string>> kernels_;  ///< With each file that they store in.
  std::set<std::string> unchecked_;
  std::multimap<std::string, std::string> problems_;
};

bool canBeAccepted(const Gap& gap) { return gap.level != Level::Note && gap.rule != kStatedFact; }

}  // namespace

Baseline::Baseline(const std::string& path)
    : path_(path), root_(llvm::sys::path::parent_path(realPath(path))) {}

llvm::Expected<Baseline> Baseline::read(const std::string& path) {
  Baseline baseline(path);
  const auto readEntry = [&](YamlValue entry) {
    Identity identity;
    unsigned count = 1;
    Level level = Level::Error;
    const auto readLevel = [&](YamlValue v) {
      const std::optional<Level> named = levelNamed(v.text());
      if (!named) v.reject("expected note, warning or error");
      level = named.value_or(level);
    };
    entry.readFields({{"file", [&](YamlValue v) { identity.file = v.text(); }},
                      {"kernel", [&](YamlValue v) { identity.kernel = v.text(); }},
                      {"rule", [&](YamlValue v) { identity.rule = v.text(); }},
                      {"code", [&](YamlValue v) { identity.code = v.text(); }},
                      {"level", readLevel},
                      {"count", [&](YamlValue v) { count = v.number(); }}});
    if (identity.file.empty() || identity.rule.empty()) {
      entry.reject("an entry needs a 'file' and a 'rule'");
    }
    std::erase_if(identity.code, llvm::isSpace);
    baseline.counts_[{identity, level}] += count;
  };
  bool hasVersion = false;
  // JSON is YAML, and this reader knows the position of each value.
  llvm::Error error = readYamlFile(path, [&](YamlValue root) {
    root.readFields({{"version",
                      [&](YamlValue v) {
                        v.requireVersionOne();
                        hasVersion = true;
                      }},
                     {"known", [&](YamlValue v) { v.eachItem(readEntry); }}});
  });
  if (error) return error;
  if (!hasVersion) return llvm::createStringError(path + ":1:1: a baseline needs a 'version'");
  return baseline;
}

Baseline Baseline::of(const LintOutcome& outcome, const std::string& path, SourceTexts& sources) {
  Baseline baseline(path);
  for (const Finding& finding : outcome.findings) {
    for (const Occurrence& occurrence : finding.occurrences)
      ++baseline
            .counts_[{identityOf(occurrence, baseline.root_, sources), levelInBaseline(finding)}];
  }
  for (const Gap& gap : outcome.gaps) {
    if (canBeAccepted(gap))
      ++baseline.counts_[{identityOf(gap, baseline.root_, sources), Level::Error}];
  }
  return baseline;
}

void Baseline::keepUnchecked(const Baseline& older, const LintResult& result, ProjectFiles& files) {
  const CheckedFiles coverage(result, root_, files);
  for (const auto& [entry, count] : older.counts_) {
    // That of a folder accepts an empty run, and is written anew for as long as one is.
    if (coverage.hasChecked(entry.first) ||
        llvm::sys::fs::is_directory(root_ + "/" + entry.first.file))
      continue;
    counts_[entry] = std::max(counts_[entry], count);
  }
}

llvm::Error Baseline::write() const {
  // One entry a line, so that changes merge well.
  std::string text = "{\n  \"version\": 1,\n  \"known\": [";
  llvm::raw_string_ostream out(text);
  llvm::ListSeparator separator(",");
  for (const auto& entry : counts_) {
    const Identity& identity = entry.first.first;
    const Level level = entry.first.second;
    out << separator << "\n    ";
    llvm::json::OStream json(out);
    json.object([&] {
      json.attribute("file", identity.file);
      if (!identity.kernel.empty()) json.attribute("kernel", identity.kernel);
      json.attribute("rule", identity.rule);
      if (!identity.code.empty()) json.attribute("code", identity.code);
      if (level != Level::Error) json.attribute("level", llvm::StringRef(nameOf(level)));
      if (entry.second != 1) json.attribute("count", entry.second);
    });
  }
  out << "\n  ]\n}\n";
  return replaceFile(path_, text);
}

void Baseline::hideKnown(LintOutcome& outcome, SourceTexts& sources, ProjectFiles& files) const {
  std::map<Entry, unsigned> left = counts_;
  const auto take = [&](const Identity& identity, Level level) {
    for (auto known = left.lower_bound({identity, level});
         known != left.end() && known->first.first == identity; ++known) {
      if (known->second == 0) continue;
      --known->second;
      return true;
    }
    return false;
  };
  // The harmless go first, so that an entry which may have been written for one hides nothing
  // worse.
  for (const Level level : {Level::Note, Level::Warning, Level::Error}) {
    for (Finding& finding : outcome.findings) {
      if (levelInBaseline(finding) != level) continue;
      std::erase_if(finding.occurrences, [&](const Occurrence& occurrence) {
        return take(identityOf(occurrence, root_, sources), level);
      });
    }
  }
  // What was accepted as a race stays accepted once it is seen to be harmless.
  for (Finding& finding : outcome.findings) {
    if (finding.level != Level::Note) continue;
    std::erase_if(finding.occurrences, [&](const Occurrence& occurrence) {
      Identity identity = identityOf(occurrence, root_, sources);
      return llvm::any_of(allRules(), [&](const Rule& rule) {
        identity.rule = rule.name;
        return take(identity, Level::Note);
      });
    });
  }
  outcome.hiddenByBaseline +=
      std::erase_if(outcome.findings, [](const Finding& f) { return f.occurrences.empty(); });
  outcome.hiddenByBaseline += std::erase_if(outcome.gaps, [&](const Gap& gap) {
    return canBeAccepted(gap) && take(identityOf(gap, root_, sources), Level::Error);
  });
  std::erase_if(left, [](const auto& entry) { return entry.second == 0; });
  if (left.empty()) return;
  const CheckedFiles coverage(outcome.result, root_, files);
  outcome.staleEntries += llvm::count_if(
      left, [&](const auto& entry) { return coverage.hasChecked(entry.first.first); });
}

}  // namespace crl
