#include "policy/identity.h"
#include "report/json_writer.h"
#include "report/report.h"

namespace crl {

void writeGitLab(const Report& report, llvm::raw_ostream& out) {
  JsonWriter json(out);
  const Fingerprints fingerprints(report.outcome, report.root, report.sources);
  const auto writeIssue = [&](const auto& issue, llvm::StringRef message) {
    const Location& at = issue.location;
    const Level level = issue.level;
    json.object([&] {
      json.text("description", printable(message));
      json.text("check_name", issue.rule);
      json.text("fingerprint", fingerprints.of(issue));
      json.text("severity", std::array{"info", "minor", "major"}[static_cast<std::size_t>(level)]);
      json.attributeObject("location", [&] {
        json.text("path", report.pathOf(at));
        json.attributeObject("lines", [&] { json.attribute("begin", std::max(at.line, 1U)); });
      });
    });
  };
  json.array([&] {
    for (const Finding& finding : report.outcome.findings) writeIssue(finding, finding.message);
    for (const Gap& gap : report.outcome.gaps) writeIssue(gap, report.describe(gap));
  });
  out << '\n';
}

}  // namespace crl
