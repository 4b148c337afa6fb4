#include <llvm/ADT/StringExtras.h>

#include "model/finding_places.h"
#include "policy/identity.h"
#include "report/explain.h"
#include "report/json_writer.h"
#include "report/report.h"
#include "rules/rule.h"
#include "version.h"

namespace crl {
namespace {

using llvm::StringRef;

constexpr StringRef kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr StringRef kRootId = "SRCROOT";

std::string uriOf(StringRef path) {
  std::string uri;
  for (const char byte : path) {
    const bool plain = llvm::isAlnum(byte) || StringRef("/-._~").contains(byte);
    uri += plain ? std::string(1, byte) : "%" + llvm::toHex(StringRef(&byte, 1));
  }
  return uri;
}

/// In a SARIF message `{0}` is a placeholder and `[a](1)` a link. Code must read as neither.
std::string literal(StringRef text) {
  std::string result;
  for (const char byte : printable(text)) {
    if (byte == '(' && result.ends_with(']')) result += ' ';
    result.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  }
  return result;
}

class SarifReport {
 public:
  SarifReport(const Report& report, llvm::raw_ostream& out)
      : report_(report), json_(out), fingerprints_(report.outcome, report.root, report.sources) {}

  void write() {
    json_.object([&] {
      json_.attribute("$schema", kSchema);
      json_.attribute("version", "2.1.0");
      json_.oneObject("runs", [&] { writeRun(); });
    });
  }

 private:
  void writeRun() {
    json_.attributeObject("tool", [&] { json_.attributeObject("driver", [&] { writeDriver(); }); });
    json_.oneObject("invocations", [&] { writeInvocation(); });
    json_.attributeObject("originalUriBaseIds", [&] {
      json_.attributeObject(kRootId, [&] {
        json_.attribute("uri", "file://" + uriOf(StringRef(report_.root).rtrim('/')) + "/");
      });
    });
    json_.attribute("columnKind", "utf16CodeUnits");
    json_.attributeArray("results", [&] {
      for (const Finding& finding : report_.outcome.findings)
        json_.object([&] { writeResult(finding); });
      for (const Gap& gap : report_.outcome.gaps) {
        if (gap.rule == kUndecided) json_.object([&] { writeUndecided(gap); });
      }
    });
  }

  void writeMessage(StringRef key, StringRef text) {
    json_.attributeObject(key, [&] { json_.text("text", text); });
  }

  void writeDriver() {
    json_.attribute("name", "cuda-race-lint");
    json_.attribute("fullName", "cuda-race-lint " + std::string(kVersion));
    json_.text("version", kVersion);
    json_.text("semanticVersion", kVersion);
    json_.attributeArray("rules", [&] {
      for (const Rule& rule : allRules())
        writeRule(rule.name, rule.summary(), rule.page, rule.defaultLevel());
      if (llvm::none_of(report_.outcome.gaps,
                        [](const Gap& gap) { return gap.rule == kUndecided; }))
        return;
      writeRule(kUndecided.str(), "A store may race: there is neither a proof nor a witness.",
                explanationOf(kUndecided), Level::Warning);
    });
    const std::pair<StringRef, StringRef> notifications[] = {
        {kNotAnalysed, "A file or a kernel was not analysed, or only in part."},
        {kStatedFact, "A fact in the project file does not fit the code."}};
    json_.objects("notifications", notifications, [&](const auto& notification) {
      json_.text("id", notification.first);
      for (const StringRef key : {"shortDescription", "fullDescription", "help"})
        writeMessage(key, notification.second);
    });
  }

  void writeRule(std::string name, StringRef summary, StringRef page, Level level) {
    json_.object([&] {
      json_.text("id", name);
      std::ranges::replace(name, '-', '_');
      json_.text("name", llvm::convertToCamelFromSnakeCase(name, /*capitalizeFirst=*/true));
      writeMessage("shortDescription", summary);
      writeMessage("fullDescription", summary);
      json_.attributeObject("help", [&] {
        json_.text("text", page);
        json_.text("markdown", page);
      });
      json_.attributeObject("defaultConfiguration", [&] { json_.text("level", nameOf(level)); });
      json_.attributeObject("properties", [&] {
        json_.attribute("tags", llvm::json::Array{"correctness", "concurrency", "cuda"});
      });
    });
  }

  void writeInvocation() {
    const auto gaps = llvm::make_filter_range(
        report_.outcome.gaps, [](const Gap& gap) { return gap.rule != kUndecided; });
    json_.attribute("executionSuccessful", llvm::none_of(gaps, std::mem_fn(&Gap::isError)));
    json_.objects("toolExecutionNotifications", gaps, [&](const Gap& gap) {
      json_.attributeObject("descriptor", [&] { json_.text("id", gap.rule); });
      json_.attribute("level", gap.isError() ? "error" : "warning");
      writeMessage("message", literal(report_.describe(gap)));
      json_.oneObject("locations", [&] { writePlace(gap.location); });
    });
  }

  void writeArtifact(const Location& at) {
    json_.attributeObject("artifactLocation", [&] {
      const std::string path = report_.pathOf(at);
      const bool outside = path.starts_with("../");
      json_.attribute("uri", outside ? "file://" + uriOf(at.file) : uriOf(path));
      if (!outside) json_.attribute("uriBaseId", kRootId);
    });
  }

  void writeRegion(StringRef key, const Location& at) {
    json_.attributeObject(key, [&] {
      json_.attribute("startLine", at.line);
      json_.attribute("startColumn", report_.editorColumn(at.file, at.line, at.column));
      if (at.endLine == 0) return;
      json_.attribute("endLine", at.endLine);
      json_.attribute("endColumn", report_.editorColumn(at.file, at.endLine, at.endColumn));
    });
  }

  void writePlace(const Location& at) {
    json_.attributeObject("physicalLocation", [&] {
      writeArtifact(at);
      if (at.line != 0) writeRegion("region", at);
    });
  }

  void writeNote(const Note& note) {
    writePlace(note.location);
    writeMessage("message", literal(note.message));
  }

  /// Both threads share one flow, since some viewers show only the first.
  void writeWitness(const Finding& finding) {
    std::vector<Note> steps;
    for (const Location& call : callsOf(finding))
      steps.push_back({call, "the call that leads there"});
    steps.push_back({storeOf(finding), describe(finding.witness.first, finding.witness)});
    steps.push_back({finding.other.value_or(finding.location),
                     describe(finding.witness.second, finding.witness)});
    json_.oneObject("threadFlows", [&] {
      json_.objects("locations", steps, [&](const Note& step) {
        json_.attributeObject("location", [&] { writeNote(step); });
      });
    });
  }

  void writeFix(const Fix& fix) {
    writeMessage("description", literal(fix.description));
    json_.oneObject("artifactChanges", [&] {
      writeArtifact(fix.edits.front().range);
      json_.objects("replacements", fix.edits, [&](const Edit& edit) {
        writeRegion("deletedRegion", edit.range);
        writeMessage("insertedContent", edit.replacement);
      });
    });
  }

  void writeFingerprint(StringRef hash) {
    json_.attributeObject("partialFingerprints", [&] { json_.text("cudaRaceLint/v1", hash); });
  }

  void writeUndecided(const Gap& gap) {
    json_.text("ruleId", gap.rule);
    json_.attribute("ruleIndex", allRules().size());
    json_.text("level", nameOf(gap.level));
    writeMessage("message", literal(gap.message) + ".");
    json_.oneObject("locations", [&] { writePlace(gap.location); });
    writeFingerprint(fingerprints_.of(gap));
  }

  void writeResult(const Finding& finding) {
    json_.text("ruleId", finding.rule);
    json_.attribute("ruleIndex", ruleNamed(finding.rule) - allRules().begin());
    json_.text("level", nameOf(finding.level));

    std::vector<Note> related = notesOf(finding);
    std::string message = literal(finding.message) + ".";
    if (finding.other) {
      related.insert(related.begin(),
                     {*finding.other, describe(finding.witness.second, finding.witness)});
      message += " See [the other access](1).";
    }
    writeMessage("message", message);
    json_.oneObject("locations", [&] {
      writePlace(finding.location);
      json_.oneObject("logicalLocations", [&] {
        json_.text("fullyQualifiedName", finding.kernel);
        json_.attribute("kind", "function");
      });
    });
    int id = 0;
    json_.objects("relatedLocations", related, [&](const Note& note) {
      json_.attribute("id", ++id);
      writeNote(note);
    });
    json_.oneObject("codeFlows", [&] { writeWitness(finding); });
    if (finding.fix && finding.fix->doubt.empty())
      json_.oneObject("fixes", [&] { writeFix(*finding.fix); });
    writeFingerprint(fingerprints_.of(finding));
    json_.attributeObject("properties",
                          [&] { json_.text("certainty", nameOf(finding.certainty)); });
  }

  const Report& report_;
  JsonWriter json_;
  Fingerprints fingerprints_;
};

}  // namespace

void writeSarif(const Report& report, llvm::raw_ostream& out) {
  SarifReport(report, out).write();
  out << '\n';
}

}  // namespace crl
