#include <nlohmann/json.hpp>

#include "program/report.h"

namespace crl::checks {

void writeJson(std::ostream& out, const Machine& machine, const std::vector<Result>& results) {
  using Json = nlohmann::ordered_json;
  Json checks = Json::array();
  for (const Result& result : results) {
    Json places = Json::array();
    for (const auto& [place, tally] : result.tallies) {
      places.push_back(
          {{"place", nameOf(place)}, {"trials", tally.trials}, {"anomalies", tally.anomalies}});
    }
    const Check& check = result.entry->check;
    checks.push_back({{"rule", result.entry->rule},
                      {"check", check.name},
                      {"claim", nameOf(check.claim)},
                      {"twin", check.twin},
                      {"places", places},
                      {"verdict", nameOf(result.verdict)}});
  }
  const Json report{{"version", 1},
                    {"gpu", machine.gpu},
                    {"computeCapability", machine.computeCapability},
                    {"driver", machine.driver},
                    {"nvcc", machine.nvcc},
                    {"checks", checks}};
  out << report.dump(2) << '\n';
}

}  // namespace crl::checks
