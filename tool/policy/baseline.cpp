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

namespace crl {

Baseline::Baseline(const std::string& path)
    : path_(path), root_(llvm::sys::path::parent_path(realPath(path))) {}

llvm::Expected<Baseline> Baseline::read(const std::string& path) {
  Baseline baseline(path);
  const auto readEntry = [&](YamlValue entry) {
    Identity identity;
    unsigned count = 1;
    entry.readFields({{"file", [&](YamlValue v) { identity.file = v.text(); }},
                      {"kernel", [&](YamlValue v) { identity.kernel = v.text(); }},
                      {"rule", [&](YamlValue v) { identity.rule = v.text(); }},
                      {"code", [&](YamlValue v) { identity.code = v.text(); }},
                      {"count", [&](YamlValue v) { count = v.number(); }}});
    if (identity.file.empty() || identity.rule.empty()) {
      entry.reject("an entry needs a 'file' and a 'rule'");
    }
    std::erase_if(identity.code, llvm::isSpace);
    baseline.counts_[identity] += count;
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

Baseline Baseline::of(const RunOutcome& outcome, const std::string& path, SourceTexts& sources) {
  Baseline baseline(path);
  for (const Finding& finding : outcome.findings) {
    ++baseline.counts_[identityOf(finding, baseline.root_, sources)];
  }
  for (const Gap& gap : outcome.gaps) {
    if (gap.total) ++baseline.counts_[identityOf(gap, baseline.root_)];
  }
  return baseline;
}

void Baseline::keepUnvisited(const Baseline& older, const RunOutcome& outcome,
                             const RuleLevels& levels) {
  std::set<std::string> files;
  std::set<std::pair<std::string, std::string>> kernels;
  const auto nameOf = [&](const std::string& path) { return validUtf8(relativePath(path, root_)); };
  for (const FileReport& file : outcome.result.files) {
    if (file.status != FileStatus::Failed) files.insert(nameOf(file.path));
  }
  for (const KernelReport& kernel : outcome.result.kernels) {
    kernels.emplace(nameOf(kernel.location.file), kernel.name);
    for (const StoreReport& store : kernel.stores) {
      kernels.emplace(nameOf(store.location.file), kernel.name);
    }
  }
  for (const auto& [identity, count] : older.counts_) {
    const bool linted =
        files.contains(identity.file) || kernels.contains({identity.file, identity.kernel});
    if ((isOff(levels, identity.rule) || !linted) &&
        llvm::sys::fs::exists(root_ + "/" + identity.file)) {
      counts_.emplace(identity, count);
    }
  }
}

llvm::Error Baseline::write() const {
  // One entry a line, so that changes merge well.
  std::string text = "{\n  \"version\": 1,\n  \"known\": [";
  llvm::raw_string_ostream out(text);
  llvm::ListSeparator separator(",");
  for (const auto& entry : counts_) {
    const Identity& identity = entry.first;
    out << separator << "\n    ";
    llvm::json::OStream json(out);
    json.object([&] {
      json.attribute("file", identity.file);
      if (!identity.kernel.empty()) json.attribute("kernel", identity.kernel);
      json.attribute("rule", identity.rule);
      if (!identity.code.empty()) json.attribute("code", identity.code);
      if (entry.second != 1) json.attribute("count", entry.second);
    });
  }
  out << "\n  ]\n}\n";
  return replaceFile(path_, text);
}

void Baseline::hideKnown(RunOutcome& outcome, SourceTexts& sources) const {
  std::map<Identity, unsigned> left = counts_;
  const auto take = [&](const Identity& identity) {
    const auto known = left.find(identity);
    if (known == left.end() || known->second == 0) return false;
    --known->second;
    return true;
  };
  outcome.hiddenByBaseline += std::erase_if(outcome.findings, [&](const Finding& finding) {
    return take(identityOf(finding, root_, sources));
  });
  outcome.hiddenByBaseline += std::erase_if(
      outcome.gaps, [&](const Gap& gap) { return gap.total && take(identityOf(gap, root_)); });
}

}  // namespace crl
