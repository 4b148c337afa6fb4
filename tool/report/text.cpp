#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include "files/printable.h"
#include "report/report.h"
#include "report/snippet.h"
#include "report/summary.h"

namespace crl {
namespace {

using llvm::StringRef;

constexpr StringRef kBold = "\033[1m";
constexpr StringRef kRed = "\033[1;31m";
constexpr StringRef kGreen = "\033[1;32m";
constexpr StringRef kMagenta = "\033[1;35m";
constexpr StringRef kCyan = "\033[1;36m";
/// Later errors mostly follow from the first ones. `--all-stores` shows them all.
constexpr std::size_t kCausesShown = 3;

class TextWriter {
 public:
  TextWriter(const Report& report, llvm::raw_ostream& out) : report_(report), out_(out) {}

  void write() {
    const LintOutcome& outcome = report_.outcome;
    for (const Finding& finding : outcome.findings) writeFinding(finding);
    for (const Gap& gap : outcome.gaps) writeGap(gap);
    if (report_.allStores) {
      for (const KernelReport& kernel : outcome.result.kernels) writeStores(kernel);
    }
    if (out_.tell() != 0) out_ << '\n';
    for (const auto& [subject, parts] : summaryOf(report_))
      out_ << paint(kBold, subject) << (parts.empty() ? "" : ": ")
           << printable(llvm::join(parts, ", ")) << '\n';
  }

  void writeFirstLines() {
    for (const Finding& finding : report_.outcome.findings)
      writeMessage(finding.location, finding.level, finding.message, finding.rule);
    for (const Gap& gap : report_.outcome.gaps)
      writeMessage(gap.location, gap.level,
                   gap.kernel.empty() ? report_.describe(gap) : gap.message, gap.rule);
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
    const bool isSafe = finding.fix && finding.fix->doubt.empty();
    const Edit* edit =
        isSafe || (finding.fix && report_.unsafeFixes) ? &finding.fix->edits.back() : nullptr;
    const bool inPlace = isSafe && edit->range.file == finding.location.file &&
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
      writeMessage(edit->range, Level::Note,
                   isSafe ? "--fix would " + finding.fix->description
                          : "--fix --unsafe-fixes would " + finding.fix->description + ", but " +
                                finding.fix->doubt);
      writeSnippet(edit->range, edit->replacement);
    }
  }

  void writeGap(const Gap& gap) {
    writeMessage(gap.location, gap.level, gap.message, gap.rule);
    if (gap.rule != kNotAnalysed) writeSnippet(gap.location);
    if (gap.isMissingHeader && !report_.allStores) return;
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

  const Report& report_;
  llvm::raw_ostream& out_;
};

}  // namespace

void writeText(const Report& report, llvm::raw_ostream& out) { TextWriter(report, out).write(); }

void writeConcise(const Report& report, llvm::raw_ostream& out) {
  TextWriter(report, out).writeFirstLines();
}

}  // namespace crl
