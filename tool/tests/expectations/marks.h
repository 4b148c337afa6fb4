#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace crl::test {

/// The source without its `// expect: RULE[|RULE] [note]` marks, so that the tool cannot see them.
std::string withoutMarks(const std::string& source);

bool hasMarks(const std::string& source);

/// Whether either access of a finding, or a call on the way to it, is in the file.
bool concerns(const nlohmann::json& finding, const std::string& file);

/// How a JSON report differs from the marks in `source`, which the report calls `file`. A source
/// with no marks must be proved, and not merely silent. Each fault starts with its line number.
std::vector<std::string> faultsOf(const nlohmann::json& report, const std::string& file,
                                  const std::string& source);

}  // namespace crl::test
