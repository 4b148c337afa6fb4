#include "policy/identity.h"
#include "report/json_writer.h"
#include "report/report.h"

namespace crl {

void writeGitLab(const Report& report, llvm::raw_ostream& out) {
  JsonWriter json(out);
  Fingerprints fingerprints;
  const auto writeIssue = [&](const Identity& identity, const Location& at, Level level,
                              llvm::StringRef message) {
    json.object([&] {
      json.text("description", printable(message));
      json.text("check_name", identity.rule);
      json.text("fingerprint", fingerprints.next(identity));
      json.text("severity", std::array{"info", "minor", "major"}[static_cast<std::size_t>(level)]);
      json.attributeObject("location", [&] {
        json.text("path", report.pathOf(at));
        json.attributeObject("lines", [&] { json.attribute("begin", std::max(at.line, 1U)); });
      });
    });
  };
  json.array([&] {
    for (const Finding& finding : report.outcome.findings) {
      writeIssue(identityOf(finding, report.root, report.sources), finding.location, finding.level,
                 finding.message);
    }
    for (const Gap& gap : report.outcome.gaps) {
      if (!gap.total) continue;
      writeIssue(identityOf(gap, report.root), gap.location, Level::Error, report.describe(gap));
    }
  });
  out << '\n';
}

}  // namespace crl
