#include "policy/identity.h"
#include "report/json_writer.h"
#include "report/report.h"

namespace crl {
namespace {

using llvm::StringRef;

template <typename Status>
StringRef pick(Status status, const std::array<StringRef, 3>& names) {
  return names[static_cast<std::size_t>(status)];
}

/// docs/report.schema.json describes what this writes.
class JsonReport {
 public:
  JsonReport(const Report& report, llvm::raw_ostream& out)
      : report_(report), json_(out), fingerprints_(report.outcome, report.root, report.sources) {}

  void write() {
    const LintOutcome& outcome = report_.outcome;
    json_.object([&] {
      json_.attribute("version", 1);
      json_.objects("findings", outcome.findings, [&](const Finding& f) { writeFinding(f); });
      json_.objects("kernels", outcome.result.kernels,
                    [&](const KernelReport& kernel) { writeKernel(kernel); });
      json_.objects("files", outcome.result.files, [&](const FileReport& f) { writeFile(f); });
      json_.objects("gaps", outcome.gaps, [&](const Gap& gap) { writeGap(gap); });
      writePaths("ignored", outcome.result.ignored);
      writePaths("excluded", outcome.result.excluded);
      json_.attributeArray("switches", [&] {
        for (const std::string& name : outcome.result.switches) json_.value(validUtf8(name));
      });
      json_.attribute("staleBaselineEntries", outcome.staleEntries);
      json_.attributeObject("hidden", [&] {
        json_.attribute("comments", outcome.hiddenByComments);
        json_.attribute("baseline", outcome.hiddenByBaseline);
        json_.attribute("rules", outcome.hiddenByRules);
      });
    });
  }

 private:
  void writePoint(const Location& at) {
    json_.text("file", report_.pathOf(at));
    json_.attribute("line", at.line);
    json_.attribute("column", at.column);
  }

  void writeRange(const Location& at) {
    writePoint(at);
    json_.attribute("endLine", at.endLine);
    json_.attribute("endColumn", at.endColumn);
  }

  void writeCalls(const std::vector<Location>& calls) {
    json_.objects("via", calls, [&](const Location& call) { writePoint(call); });
  }

  void writePaths(StringRef key, const std::vector<std::string>& paths) {
    json_.attributeArray(key, [&] {
      for (const std::string& path : paths) json_.value(validUtf8(report_.pathOf({.file = path})));
    });
  }

  void writeGap(const Gap& gap) {
    json_.text("rule", gap.rule);
    json_.text("level", nameOf(gap.level));
    gap.location.line != 0 ? writePoint(gap.location)
                           : json_.text("file", report_.pathOf(gap.location));
    if (!gap.kernel.empty()) json_.text("kernel", gap.kernel);
    json_.text("message", report_.describe(gap));
  }

  void writeDim3(StringRef key, const Dim3& value) {
    json_.attributeBegin(key);
    json_.rawValue([&](llvm::raw_ostream& out) {
      out << '[' << value[0] << ", " << value[1] << ", " << value[2] << ']';
    });
    json_.attributeEnd();
  }

  void writeWitness(const Witness& witness) {
    json_.objects("threads", std::array{witness.first, witness.second},
                  [&](const WitnessThread& thread) {
                    writeDim3("thread", thread.thread);
                    writeDim3("block", thread.block);
                    json_.text("action", thread.action);
                  });
    writeDim3("blockDim", witness.blockDim);
    writeDim3("gridDim", witness.gridDim);
    json_.objects("arguments", witness.arguments, [&](const NamedValue& argument) {
      json_.text("name", argument.name);
      json_.attribute("value", argument.value);
    });
    json_.text("element", witness.element);
  }

  void writeFix(const Fix& fix) {
    json_.text("description", fix.description);
    if (!fix.doubt.empty()) json_.text("doubt", fix.doubt);
    json_.objects("edits", fix.edits, [&](const Edit& edit) {
      writeRange(edit.range);
      json_.text("replacement", edit.replacement);
    });
  }

  void writeFinding(const Finding& finding) {
    json_.text("rule", finding.rule);
    json_.text("level", nameOf(finding.level));
    json_.text("certainty", nameOf(finding.certainty));
    json_.text("kernel", finding.kernel);
    writeRange(finding.location);
    json_.text("message", finding.message);
    if (finding.other) {
      json_.attributeObject("other", [&] { writePoint(*finding.other); });
    } else {
      json_.attribute("other", nullptr);
    }
    writeCalls(finding.via);
    json_.attributeObject("witness", [&] { writeWitness(finding.witness); });
    json_.objects("notes", finding.notes, [&](const Note& note) {
      writePoint(note.location);
      json_.text("message", note.message);
    });
    if (finding.fix)
      json_.attributeObject(finding.fix->doubt.empty() ? "fix" : "unsafeFix",
                            [&] { writeFix(*finding.fix); });
    json_.text("fingerprint", fingerprints_.of(finding));
  }

  void writeKernel(const KernelReport& kernel) {
    json_.text("name", kernel.name);
    writePoint(kernel.location);
    json_.text("status", pick(kernel.status, {"analysed", "partial", "skipped"}));
    if (!kernel.reason.empty()) json_.text("reason", kernel.reason);
    json_.attribute("launched", kernel.evidence == KernelReport::Evidence::Launched);
    json_.attribute("assumptions", llvm::json::Array(kernel.assumptions));
    if (!kernel.runs.empty()) json_.attribute("runs", llvm::json::Array(kernel.runs));
    json_.objects("stores", kernel.stores, [&](const StoreReport& store) {
      writePoint(store.location);
      json_.text("class", nameOf(store.storeClass));
      json_.text("text", store.text);
      if (!store.reason.empty()) json_.text("reason", store.reason);
      writeCalls(store.via);
    });
  }

  void writeFile(const FileReport& file) {
    json_.text("path", report_.pathOf({.file = file.path}));
    json_.text("status", pick(file.status, {"ok", "recovered", "failed"}));
    if (!file.database.empty()) json_.text("database", report_.pathOf({.file = file.database}));
    json_.attributeArray("flags", [&] {
      for (const std::vector<std::string>& words : file.flags) {
        json_.array([&] {
          for (const std::string& word : words) json_.value(validUtf8(word));
        });
      }
    });
    json_.attribute("architectures", llvm::json::Array(file.architectures));
    json_.objects("problems", file.problems, [&](const Problem& problem) {
      if (problem.location.line != 0) writePoint(problem.location);
      json_.text("cause", problem.cause);
      if (!problem.remedy.empty()) json_.text("remedy", problem.remedy);
    });
  }

  const Report& report_;
  JsonWriter json_;
  Fingerprints fingerprints_;
};

}  // namespace

void writeJson(const Report& report, llvm::raw_ostream& out) {
  JsonReport(report, out).write();
  out << '\n';
}

}  // namespace crl
