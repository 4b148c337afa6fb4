#pragma once

#include <string>
#include "project/recovery/parse_log.h"
#include "project/setup/unit.h"

namespace crl {

/// Puts what went wrong in a parse into words: where, why, and the flag that mends it.
class Causes {
 public:
  Causes(const Unit& unit, const ParseLog& log, const clang::SourceManager& sources);

  /// Stands at the unit's own file if the code is not on disk.
  Location placeOf(clang::SourceLocation location) const {
    return orUnit(locate(location, sources));
  }
  Location orUnit(const Location& location) const;

  std::string describe(const ParseLog::Error& error) const;
  /// Of the headers with a stand-in, the one that the error most likely misses. There must be one.
  const std::string& likelyReplaced(const ParseLog::Error& error) const;

  /// The header that the errors most likely come of; or empty. There must be an error.
  std::string likelyMissing() const;

  // Each is empty if no flag is known to help.
  std::string remedyFor(const ParseLog::Error& error) const;
  static std::string remedyForHeader(const std::string& header);
  static std::string remedyForInactive(const std::string& directive);

  const Unit& unit;
  const ParseLog& log;
  const clang::SourceManager& sources;

 private:
  const MissingHeader* firstMissing_ = nullptr;  ///< Of those without a stand-in.
};

}  // namespace crl
