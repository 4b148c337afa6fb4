#pragma once

#include <gmock/gmock.h>

#include "support/sandbox.h"

namespace crl::test {

/// A kernel in which all threads add to one element, so that it has a finding.
inline std::string racy(const std::string& name) {
  return "__global__ void " + name + "(int* p) { p[0] += threadIdx.x; }\n";
}

/// Runs the real program over a small tree, and reads its JSON report.
class TreeTest : public testing::Test, protected Sandbox {
 protected:
  struct Report {
    int status = -1;
    std::string text;
    nlohmann::json json;

    /// One field of each item in a list of the report.
    Words all(const std::string& list, const std::string& field) const {
      Words values;
      for (const auto& item : json.at(list)) values.push_back(item.value(field, ""));
      return values;
    }
    Words kernels() const { return all("kernels", "name"); }
    Words files() const { return all("files", "path"); }
    Words flagged() const { return all("findings", "kernel"); }
    /// Of all files, each as "cause; remedy".
    Words problems() const {
      Words lines;
      for (const auto& file : json.at("files")) {
        for (const auto& problem : file.value("problems", nlohmann::json::array())) {
          lines.push_back(problem.value("cause", "") + "; " + problem.value("remedy", ""));
        }
      }
      return lines;
    }
  };

  Report report(Words arguments = {"."}) const {
    arguments.insert(arguments.begin(), "--format=json");
    const RunResult result = lint(arguments);
    return {result.status, result.out, result.json()};
  }
};

}  // namespace crl::test
