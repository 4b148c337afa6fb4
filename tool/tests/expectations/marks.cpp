#include "expectations/marks.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <map>
#include <set>

namespace crl::test {
namespace {

using llvm::StringRef;
using nlohmann::json;
using Faults = std::vector<std::string>;

constexpr const char* kBenign = "benign-same-value";
constexpr const char* kDivergent = "divergent-barrier";
const llvm::Regex kMark("// expect: ([a-z|-]+)( note)?");

struct Mark {
  std::string rules;
  bool asNote = false;

  bool allows(StringRef rule) const { return llvm::is_contained(llvm::split(rules, '|'), rule); }
  bool harmful() const { return !asNote && rules != kBenign; }
};

struct Reported {
  std::string rule;
  bool isNote = false;
  int line = 0;
  std::set<int> lines;  ///< Of both accesses and of the calls, where they are in the file.
};

std::map<int, Mark> marksIn(const std::string& source) {
  std::map<int, Mark> marks;
  int number = 0;
  for (const StringRef line : llvm::split(source, '\n')) {
    ++number;
    llvm::SmallVector<StringRef> groups;
    if (kMark.match(line, &groups)) marks[number] = {groups[1].str(), !groups[2].empty()};
  }
  return marks;
}

std::vector<Reported> findingsIn(const json& report, const std::string& file) {
  std::vector<Reported> findings;
  for (const json& finding : report.at("findings")) {
    Reported reported{finding.at("rule"), finding.at("level") == "note", finding.at("line"), {}};
    for (const json& at : {finding, finding.at("other")}) {
      if (!at.is_null() && at.at("file") == file) reported.lines.insert(at.at("line").get<int>());
    }
    for (const json& call : finding.at("via")) {
      if (call.at("file") == file) reported.lines.insert(call.at("line").get<int>());
    }
    if (concerns(finding, file)) findings.push_back(reported);
  }
  return findings;
}

void addFault(Faults& faults, int line, const std::string& what) {
  faults.push_back(std::to_string(line) + ": " + what);
}

void checkMark(int line, const Mark& mark, const std::vector<Reported>& findings, Faults& faults) {
  std::string others;
  bool named = false;
  for (const Reported& finding : findings) {
    if (!finding.lines.contains(line)) continue;
    if (!mark.allows(finding.rule)) {
      others += " " + finding.rule;
    } else if (finding.isNote == (mark.asNote || finding.rule == kBenign)) {
      return;
    } else {
      named = true;
    }
  }
  const std::string wanted = "wanted " + mark.rules + (mark.asNote ? " as a note" : "");
  if (named) {
    addFault(faults, line, "wrong level: " + wanted);
  } else {
    addFault(faults, line,
             others.empty() ? "missed: " + wanted : "wrong class: " + wanted + ", got" + others);
  }
}

void checkFinding(const Reported& finding, const std::map<int, Mark>& marks, Faults& faults) {
  const auto meets = [&](auto test) {
    return llvm::any_of(finding.lines,
                        [&](int line) { return marks.contains(line) && test(marks.at(line)); });
  };
  if (finding.isNote) {
    if (!meets([](const Mark&) { return true; })) {
      addFault(faults, finding.line, "stray note: " + finding.rule);
    }
  } else if (!meets([](const Mark& mark) { return mark.harmful(); })) {
    addFault(faults, finding.line, "false alarm: " + finding.rule);
  } else if (!meets(
                 [&](const Mark& mark) { return mark.harmful() && mark.allows(finding.rule); })) {
    addFault(faults, finding.line, "extra class: " + finding.rule);
  }
}

/// The lines of the stores of one class, and of the calls that lead to them.
std::set<int> linesOf(const char* storeClass, const std::vector<json>& kernels,
                      const std::string& file) {
  std::set<int> lines;
  const auto add = [&](const json& at) {
    if (at.value("file", "") == file) lines.insert(at.at("line").get<int>());
  };
  for (const json& kernel : kernels) {
    for (const json& store : kernel.at("stores")) {
      if (store.at("class") != storeClass) continue;
      add(store);
      llvm::for_each(store.value("via", json::array()), add);
    }
  }
  return lines;
}

void checkProved(const std::vector<json>& kernels, bool mayBeTested, Faults& faults) {
  bool hasStores = false;
  for (const json& kernel : kernels) {
    if (kernel.at("status") != "analysed") {
      addFault(faults, kernel.at("line"), "undecided: " + kernel.value("reason", ""));
    }
    for (const json& store : kernel.at("stores")) {
      hasStores = true;
      if (store.at("class") == "undecided" || (store.at("class") == "tested" && !mayBeTested)) {
        addFault(faults, store.at("line"), "undecided: " + store.value("reason", ""));
      }
    }
  }
  if (!hasStores) addFault(faults, 1, "undecided: no store was seen");
}

}  // namespace

bool concerns(const json& finding, const std::string& file) {
  const auto isHere = [&](const json& at) { return !at.is_null() && at.at("file") == file; };
  return isHere(finding) || isHere(finding.at("other")) || llvm::any_of(finding.at("via"), isHere);
}

bool hasMarks(const std::string& source) { return kMark.match(source); }

std::string withoutMarks(const std::string& source) {
  std::vector<std::string> lines;
  for (const StringRef line : llvm::split(source, '\n')) lines.push_back(kMark.sub("", line));
  return llvm::join(lines, "\n");
}

Faults faultsOf(const json& report, const std::string& file, const std::string& source) {
  Faults faults;
  std::vector<json> kernels;
  for (const json& kernel : report.at("kernels")) {
    const auto isHere = [&](const json& item) { return item.at("file") == file; };
    if (!isHere(kernel) && llvm::none_of(kernel.at("stores"), isHere)) continue;
    kernels.push_back(kernel);
    if (kernel.at("status") == "skipped") {
      addFault(faults, kernel.at("line"), "not analysed: " + kernel.value("reason", ""));
    }
  }
  if (kernels.empty()) addFault(faults, 1, "not analysed: no kernel was seen");
  if (!faults.empty()) return faults;

  const std::map<int, Mark> marks = marksIn(source);
  const std::vector<Reported> findings = findingsIn(report, file);
  const std::set<int> undecided = linesOf("undecided", kernels, file);
  const std::set<int> tested = linesOf("tested", kernels, file);
  for (const auto& [line, mark] : marks) {
    if (!(mark.allows("undecided") && undecided.contains(line)) &&
        !(mark.allows("tested") && tested.contains(line)))
      checkMark(line, mark, findings, faults);
  }
  const auto isThere = [&](const char* folder) { return StringRef(file).contains(folder); };
  const bool isForExecutor = llvm::any_of(std::array{"/witnesses/", "/pipelines/"}, isThere);
  if (marks.empty()) checkProved(kernels, isForExecutor, faults);
  // The races that follow from a divergent barrier carry no marks.
  const bool diverges =
      llvm::any_of(marks, [](const auto& m) { return m.second.allows(kDivergent); });
  for (const Reported& finding : findings) {
    if (!diverges || finding.rule == kDivergent) checkFinding(finding, marks, faults);
  }
  return faults;
}

}  // namespace crl::test
