#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <map>

#include "files/printable.h"
#include "policy/identity.h"
#include "report/report.h"
#include "report/snippet.h"

namespace crl {
namespace {

using llvm::StringRef;

constexpr StringRef kBold = "\033[1m";
constexpr StringRef kRed = "\033[1;31m";
constexpr StringRef kGreen = "\033[1;32m";
constexpr StringRef kMagenta = "\033[1;35m";
constexpr StringRef kCyan = "\033[1;36m";
constexpr std::size_t kCausesShown = 3;

class TextWriter {
 public:
  TextWriter(const Report& report, llvm::raw_ostream& out) : report_(report), out_(out) {}

  void write() {
    const RunOutcome& outcome = report_.outcome;
    for (const Finding& finding : outcome.findings) writeFinding(finding);
    for (const Gap& gap : outcome.gaps) writeGap(gap);
    if (report_.allStores) {
      for (const KernelReport& kernel : outcome.result.kernels) writeStores(kernel);
    }
    if (out_.tell() != 0) out_ << '\n';
    writeKernelTally();
    writeStoreTally();
    writeFindingTally();
  }

 private:
  std::string paint(StringRef colour, const std::string& text) const {
    return report_.colour ? colour.str() + text + "\033[0m" : text;
  }

  std::string place(const Location& at) const {
    std::string path = printable(report_.pathOf(at));
    if (at.line == 0) return path;
    return path + ":" + std::to_string(at.line) + ":" + std::to_string(at.column);
  }

  /// Only the first line of a finding or a gap has a tag.
  void writeMessage(const Location& at, Level level, StringRef message, StringRef tag = "") {
    const StringRef colour = std::array{kCyan, kMagenta, kRed}[static_cast<std::size_t>(level)];
    const std::string text = printable(message);
    out_ << paint(kBold, place(at) + ":") << ' ' << paint(colour, std::string(nameOf(level)) + ":")
         << ' ' << (tag.empty() ? text : paint(kBold, text + " [" + tag.str() + "]")) << '\n';
  }

  void writeSnippet(const Location& at, StringRef replacement = "") {
    const StringRef line = report_.sources[at.file].line(at.line);
    if (line.empty()) return;
    const Snippet snippet = snippetOf(line, at);
    const std::string number = std::to_string(at.line);
    const std::size_t gutter = std::max<std::size_t>(number.size(), 5);
    const std::string margin = std::string(gutter, ' ') + " | " + std::string(snippet.indent, ' ');
    out_ << llvm::right_justify(number, gutter) << " | " << snippet.text << '\n'
         << margin << paint(kGreen, "^" + std::string(snippet.width - 1, '~')) << '\n';
    if (!replacement.empty()) out_ << margin << paint(kGreen, printable(replacement)) << '\n';
  }

  void writeFinding(const Finding& finding) {
    writeMessage(finding.location, finding.level, finding.message, finding.rule);
    // A fix stands under the store if it replaces just that, and otherwise in a note of its own.
    const Edit* edit = finding.fix ? &finding.fix->edits.back() : nullptr;
    const bool inPlace = edit != nullptr && edit->range.file == finding.location.file &&
                         edit->range.line == finding.location.line &&
                         edit->range.column == finding.location.column &&
                         edit->range.endColumn >= finding.location.endColumn;
    writeSnippet(finding.location, inPlace ? edit->replacement : "");
    std::vector<Location> shown = {finding.location};
    for (const Note& note : notesOf(finding)) {
      writeMessage(note.location, Level::Note, note.message);
      if (!llvm::is_contained(shown, note.location)) writeSnippet(note.location);
      shown.push_back(note.location);
    }
    if (edit != nullptr && !inPlace) {
      writeMessage(edit->range, Level::Note, "--fix would " + finding.fix->description);
      writeSnippet(edit->range, edit->replacement);
    }
  }

  void writeGap(const Gap& gap) {
    writeMessage(gap.location, gap.total ? Level::Error : Level::Note, gap.message, kNotAnalysed);
    const llvm::ArrayRef<Note> causes = gap.causes;
    const std::size_t shown = report_.allStores ? causes.size() : kCausesShown;
    for (const Note& cause : causes.take_front(shown)) {
      writeMessage(cause.location, Level::Note, cause.message);
    }
    if (causes.size() > shown) {
      writeMessage(gap.location, Level::Note,
                   countOf(causes.size() - shown, "more cause") + "; --all-stores lists them");
    }
  }

  void writeStores(const KernelReport& kernel) {
    if (out_.tell() != 0) out_ << '\n';
    out_ << paint(kBold, place(kernel.location) + ": kernel '" + printable(kernel.name) + "'");
    if (!kernel.assumptions.empty()) out_ << " assumes " << llvm::join(kernel.assumptions, ", ");
    out_ << '\n';
    for (const StoreReport& store : kernel.stores) {
      const bool safe = store.storeClass < StoreClass::Tested;
      const StringRef harm = store.storeClass <= StoreClass::WordWidthSafe ? kMagenta : kRed;
      out_ << place(store.location) << ": "
           << paint(safe ? kGreen : harm, std::string(nameOf(store.storeClass)) + ":") << " '"
           << printable(store.text) << "'";
      for (const Location& call : llvm::reverse(store.via)) out_ << " via " << place(call);
      if (!store.reason.empty()) out_ << " (" << printable(store.reason) << ")";
      out_ << '\n';
    }
  }

  void writeTally(const std::string& total, const std::vector<std::string>& parts) {
    out_ << paint(kBold, total) << (parts.empty() ? "" : ": ") << llvm::join(parts, ", ") << '\n';
  }

  static void add(std::vector<std::string>& parts, std::size_t count, const std::string& what) {
    if (count != 0) parts.push_back(std::to_string(count) + " " + what);
  }

  void writeKernelTally() {
    const LintResult& result = report_.outcome.result;
    std::map<KernelStatus, std::size_t> kernels;
    for (const KernelReport& kernel : result.kernels) ++kernels[kernel.status];
    std::vector<std::string> parts;
    add(parts, kernels[KernelStatus::Analysed], "analysed");
    add(parts, kernels[KernelStatus::Partial], "analysed in part");
    add(parts, kernels[KernelStatus::Skipped], "not analysed");
    const auto failed = std::ranges::count(result.files, FileStatus::Failed, &FileReport::status);
    if (failed != 0) parts.push_back(countOf(failed, "file") + " not analysed");
    writeTally(
        countOf(result.kernels.size(), "kernel") + " in " + countOf(result.files.size(), "file"),
        parts);
  }

  void writeStoreTally() {
    std::map<StoreClass, std::size_t> classes;
    std::size_t total = 0;
    for (const KernelReport& kernel : report_.outcome.result.kernels) {
      for (const StoreReport& store : kernel.stores) ++classes[store.storeClass];
      total += kernel.stores.size();
    }
    std::vector<std::string> parts;
    for (const auto& [storeClass, count] : classes) {
      if (storeClass != StoreClass::Undecided) add(parts, count, std::string(nameOf(storeClass)));
    }
    if (total != 0) parts.push_back(std::to_string(classes[StoreClass::Undecided]) + " undecided");
    writeTally(countOf(total, "store"), parts);
  }

  void writeFindingTally() {
    const RunOutcome& outcome = report_.outcome;
    std::vector<std::string> parts;
    for (const Level level : {Level::Error, Level::Warning, Level::Note}) {
      const auto count = std::ranges::count(outcome.findings, level, &Finding::level);
      if (count != 0) parts.push_back(countOf(count, std::string(nameOf(level))));
    }
    add(parts, llvm::count_if(outcome.findings, [](const Finding& f) { return f.fix.has_value(); }),
        "fixable with --fix");
    add(parts, outcome.hiddenByComments, "hidden by comments");
    add(parts, outcome.hiddenByBaseline, "hidden by the baseline");
    writeTally(countOf(outcome.findings.size(), "finding"), parts);
  }

  const Report& report_;
  llvm::raw_ostream& out_;
};

}  // namespace

void writeText(const Report& report, llvm::raw_ostream& out) { TextWriter(report, out).write(); }

}  // namespace crl
