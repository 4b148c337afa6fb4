#include "program/report.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>

namespace crl::checks {
namespace {

constexpr std::array kPlaces{Place::GlobalLanes, Place::GlobalWarps, Place::GlobalBlocks,
                             Place::SharedLanes, Place::SharedWarps, Place::SharedBlocks};

using Row = std::vector<std::string>;

Row heading() {
  Row row{"rule", "check", "claim", "trials"};
  for (const Place place : kPlaces) row.push_back(nameOf(place));
  row.emplace_back("verdict");
  return row;
}

Row rowOf(const Result& result) {
  const Check& check = result.entry->check;
  Row row{result.entry->rule, check.name, nameOf(check.claim),
          std::to_string(fewestTrials(result.tallies))};
  for (const Place place : kPlaces) {
    const auto tally = result.tallies.find(place);
    row.push_back(tally == result.tallies.end() ? "" : std::to_string(tally->second.anomalies));
  }
  row.push_back(nameOf(result.verdict));
  return row;
}

void writeAligned(std::ostream& out, std::vector<Row> rows) {
  Row rule(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      rule[i].resize(std::max(rule[i].size(), row[i].size()), '-');
    }
  }
  rows.insert(rows.begin() + 1, rule);
  for (Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i].resize(rule[i].size(), ' ');
      out << "| " << row[i] << ' ';
    }
    out << "|\n";
  }
}

}  // namespace

std::string nameOf(Claim claim) {
  constexpr std::array kNames{"safe", "harmful", "unpromised"};
  return kNames.at(static_cast<std::size_t>(claim));
}

std::string nameOf(Place place) {
  constexpr std::array kNames{"global lanes", "global warps", "global blocks",
                              "shared lanes", "shared warps", "shared blocks"};
  return kNames.at(static_cast<std::size_t>(place));
}

std::string nameOf(Verdict verdict) {
  constexpr std::array kNames{"confirmed", "not observed", "inconclusive", "failed", "skipped"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

void writeTable(std::ostream& out, const Machine& machine, const std::vector<Result>& results) {
  out << machine.gpu << " (sm_" << machine.computeCapability << "), driver " << machine.driver
      << ", nvcc " << machine.nvcc << "\n"
      << "Anomalies by memory and by where the racing threads are. Trials are per place.\n\n";
  std::vector<Row> rows{heading()};
  std::map<Verdict, int> counts;
  for (const Result& result : results) {
    rows.push_back(rowOf(result));
    ++counts[result.verdict];
  }
  writeAligned(out, rows);
  out << '\n' << results.size() << " checks";
  for (const auto& [verdict, count] : counts) out << ", " << count << ' ' << nameOf(verdict);
  out << '\n';
}

int exitStatus(const std::vector<Result>& results) {
  for (const Result& result : results) {
    if (result.verdict == Verdict::Failed) return 1;
  }
  return 0;
}

}  // namespace crl::checks
