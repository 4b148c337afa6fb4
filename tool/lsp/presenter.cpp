#include "lsp/presenter.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "files/printable.h"
#include "files/text_file.h"
#include "lsp/positions.h"
#include "policy/gap.h"
#include "policy/rule_levels.h"
#include "project/setup/installation.h"
#include "rules/rule.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace json = llvm::json;

/// A hover has room for a few lines, and a helper may serve hundreds of kernels.
constexpr std::size_t kKernelsNamed = 3;

int severityOf(Level level) {
  using enum llvm::lsp::DiagnosticSeverity;
  return static_cast<int>(level == Level::Error     ? Error
                          : level == Level::Warning ? Warning
                                                    : Information);
}

std::string meaningOf(StoreClass storeClass) {
  if (const Rule* rule = ruleNamed(nameOf(storeClass))) return rule->summary();
  if (storeClass == StoreClass::Tested) return "It is not proved, but ran without a conflict.";
  if (storeClass == StoreClass::Undecided)
    return "It may race: there is neither a proof nor a witness.";
  return "It is proved to have no conflict.";
}

std::string describe(const StoreReport& store, const std::set<std::string>& kernels) {
  std::vector<std::string> names(kernels.begin(), kernels.end());
  if (names.size() > kKernelsNamed) {
    names.resize(kKernelsNamed);
    names.push_back("and " + std::to_string(kernels.size() - kKernelsNamed) + " more");
  }
  std::string text = printable(std::string(nameOf(store.storeClass)) + ": '" + store.text +
                               "' in " + llvm::join(names, ", "));
  if (!store.reason.empty()) text += "\n(" + printable(store.reason) + ")";
  return text + "\n" + meaningOf(store.storeClass);
}

Edit suppressionOf(const Finding& finding, const SourceText& source) {
  // In two halves, or clang-tidy would take it for a suppression here.
  const std::string comment = std::string("NO") + "LINT(" + checkNameOf(finding.rule) + ")";
  const Location& at = finding.location;
  const StringRef line = source.line(at.line).rtrim();
  // The end of such a line lies within a macro's definition or a string.
  const bool goesOn = line.ends_with("\\") || line.contains("R\"");
  const unsigned column = goesOn ? at.column : line.size() + 1;
  return {{at.file, at.line, column, at.line, column},
          goesOn ? "/* " + comment + " */ " : "  // " + comment};
}

}  // namespace

Presenter::Presenter(const Workspace& workspace, const std::map<std::string, DocumentName>& names)
    : workspace_(workspace),
      names_(names),
      verdicts_(workspace.verdicts()),
      pagesDir_(llvm::expectedToOptional(findInstallation()).value_or(Installation()).pagesDir) {}

/// A C++ file with no kernel has none, though the check of a CUDA file may find a race in it.
bool Presenter::hasOwnVerdicts(const std::string& path) const {
  const auto own = verdicts_.find(path);
  return own != verdicts_.end() && (!own->second.kernels.empty() || !own->second.findings.empty());
}

std::vector<const Verdicts*> Presenter::verdictsOn(const std::string& path) const {
  if (hasOwnVerdicts(path)) return {&verdicts_.at(path)};
  std::vector<const Verdicts*> all;
  for (const Verdicts& verdicts : llvm::make_second_range(verdicts_)) all.push_back(&verdicts);
  return all;
}

std::set<std::string> Presenter::filesWithFindings() const {
  std::set<std::string> files;
  for (const Verdicts& verdicts : llvm::make_second_range(verdicts_)) {
    for (const Finding& finding : verdicts.findings) files.insert(finding.location.file);
  }
  return files;
}

std::vector<const Finding*> Presenter::findingsIn(const std::string& path) const {
  std::map<std::tuple<Location, std::vector<Location>, std::string, std::string>, const Finding*>
      distinct;
  for (const Verdicts* verdicts : verdictsOn(path)) {
    for (const Finding& finding : verdicts->findings) {
      if (finding.location.file == path)
        distinct.try_emplace({finding.location, finding.via, finding.kernel, finding.message},
                             &finding);
    }
  }
  const auto findings = llvm::make_second_range(distinct);
  return {findings.begin(), findings.end()};
}

std::string Presenter::fileOfKernel(const Finding& finding) const {
  for (const Verdicts* verdicts : verdictsOn(finding.location.file)) {
    for (const KernelReport& kernel : verdicts->kernels) {
      if (kernel.name == finding.kernel && !kernel.location.file.empty())
        return kernel.location.file;
    }
  }
  return finding.location.file;
}

std::string Presenter::uriOf(const std::string& path) const {
  if (names_.contains(path)) return names_.at(path).uri.uri().str();
  const auto uri = llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(path));
  return uri ? uri->uri().str() : "";
}

const SourceText& Presenter::textOf(const std::string& path) {
  if (const SourceText* open = workspace_.textOf(path)) return *open;
  // Without a byte-order mark, as an editor would open it.
  if (!saved_.contains(path))
    saved_.emplace(path, llvm::expectedToOptional(readTextFile(path)).value_or(""));
  return saved_.at(path);
}

json::Value Presenter::diagnosticOf(const Finding& finding) {
  json::Array related;
  for (const auto& [at, message] : finding.notes) {
    const std::string uri = uriOf(at.file);
    if (uri.empty()) continue;
    related.push_back(json::Object{
        {"location", json::Object{{"uri", uri}, {"range", rangeToShow(at, textOf(at.file))}}},
        {"message", printable(message)}});
  }
  json::Object diagnostic{{"range", rangeToShow(finding.location, textOf(finding.location.file))},
                          {"severity", severityOf(finding.level)},
                          {"source", "cuda-race-lint"},
                          {"code", finding.rule},
                          {"message", printable(finding.message)},
                          {"relatedInformation", std::move(related)}};
  const std::string page =
      pagesDir_ + (ruleNamed(finding.rule) ? "/rules/" + finding.rule + ".md" : "/docs/gate.md");
  if (llvm::sys::fs::exists(page))
    diagnostic["codeDescription"] = json::Object{{"href", uriOf(page)}};
  return diagnostic;
}

json::Array Presenter::diagnosticsOf(const std::string& path) {
  json::Array diagnostics;
  for (const Finding* finding : findingsIn(path)) diagnostics.push_back(diagnosticOf(*finding));
  return diagnostics;
}

json::Value Presenter::hover(const std::string& path, llvm::lsp::Position position) {
  const SourceText& source = textOf(path);
  const std::size_t offset = offsetOf(position, source);
  std::vector<std::pair<const StoreReport*, const KernelReport*>> stores;
  for (const Verdicts* verdicts : verdictsOn(path)) {
    for (const KernelReport& kernel : verdicts->kernels) {
      for (const StoreReport& store : kernel.stores) {
        const Location& at = store.location;
        if (at.file == path && source.offsetOf(at.line, at.column) <= offset &&
            offset < source.offsetOf(at.endLine, at.endColumn)) {
          stores.emplace_back(&store, &kernel);
        }
      }
    }
  }
  if (stores.empty()) return nullptr;
  const Location innermost = std::ranges::min(stores, {}, [&](const auto& entry) {
                               return source.text(entry.first->location).size();
                             }).first->location;

  // Each kernel, and each call, may give it another verdict. The worst comes first.
  std::map<std::tuple<StoreClass, std::string, std::string>, std::set<std::string>, std::greater<>>
      kernels;
  for (const auto& [store, kernel] : stores) {
    if (store->location == innermost)
      kernels[{store->storeClass, store->text, store->reason}].insert(kernel->name);
  }
  std::vector<std::string> paragraphs;
  for (const auto& [verdict, names] : kernels) {
    const auto& [storeClass, text, reason] = verdict;
    paragraphs.push_back(
        describe({.storeClass = storeClass, .text = text, .reason = reason}, names));
  }
  // Not Markdown, so that the user's code stays as it is.
  return json::Object{
      {"contents", json::Object{{"kind", "plaintext"}, {"value", llvm::join(paragraphs, "\n\n")}}},
      {"range", rangeToShow(innermost, source)}};
}

json::Value Presenter::editOf(llvm::ArrayRef<Edit> edits) {
  const std::string& path = edits.front().range.file;
  json::Array changes;
  for (const Edit& edit : edits) {
    changes.push_back(json::Object{{"range", rangeToEdit(edit.range, textOf(path))},
                                   {"newText", validUtf8(edit.replacement)}});
  }
  return json::Object{{"changes", json::Object{{uriOf(path), std::move(changes)}}}};
}

json::Array Presenter::codeActions(const std::string& path, llvm::lsp::Range range,
                                   bool canStateFacts) {
  json::Array actions;
  // An edit for another text could do harm.
  if (hasOwnVerdicts(path) ? !workspace_.isCurrent(path) : workspace_.isBusy()) return actions;
  std::set<std::pair<unsigned, std::string>> offered;
  for (const Finding* finding : findingsIn(path)) {
    const llvm::lsp::Range shown = rangeToShow(finding->location, textOf(path));
    if (shown.end.line < range.start.line || range.end.line < shown.start.line) continue;
    const auto offer = [&](const std::string& title, json::Object action) {
      if (!offered.emplace(finding->location.line, title).second) return;
      action["title"] = printable(title);
      action["kind"] = "quickfix";
      action["diagnostics"] = json::Array{diagnosticOf(*finding)};
      actions.push_back(std::move(action));
    };
    // A fix may lie in a header, which may have changed since this document was checked.
    if (const std::optional<Fix>& fix = finding->fix;
        fix && (fix->edits.front().range.file == path || !workspace_.isBusy(path))) {
      offer(fix->doubt.empty() ? "Fix: " + fix->description
                               : "Unsafe fix: " + fix->description + " (" + fix->doubt + ")",
            json::Object{{"edit", editOf(fix->edits)}, {"isPreferred", fix->doubt.empty()}});
    }
    if (const std::optional<FactHint>& hint = finding->hint; hint && canStateFacts) {
      const std::string title = "State '" + hint->key + ": " + hint->item + "' for '" +
                                finding->kernel + "' in the project file";
      offer(title, json::Object{{"command",
                                 json::Object{{"title", printable(title)},
                                              {"command", kStateFactCommand},
                                              {"arguments",
                                               json::Array{uriOf(path), validUtf8(finding->kernel),
                                                           hint->key, validUtf8(hint->item)}}}}});
    }
    if (finding->rule != kStatedFact && !finding->kernel.empty())
      offer("Suppress " + finding->rule + " on this line",
            json::Object{{"edit", editOf(suppressionOf(*finding, textOf(path)))}});
  }
  return actions;
}

}  // namespace crl
