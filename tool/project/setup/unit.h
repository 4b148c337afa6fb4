#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "project/setup/compile_flags.h"
#include "project/setup/focus.h"

namespace crl {

/// The settings that bear on how system headers are read. Units that agree in them share their
/// precompiled headers.
struct Dialect {
  std::vector<std::string> driverFlags;  ///< For Clang's driver.

  auto operator<=>(const Dialect&) const = default;
};

/// One file, with all that is needed to parse it.
struct Unit {
  std::string path;
  Dialect dialect;
  /// Includes the directories found in the tree and our stand-ins, but not the dialect's macros.
  CompileFlags flags;
  std::optional<Focus> focus;
  unsigned preludeLayer = 0;
  bool configuresLibraries = false;  ///< With macros, which come too late for the prelude.
  /// Lines that read, in order, the headers which the unit reads before anything else. Its own
  /// #include lines then find them read already. Those of the user's start with #import.
  std::vector<std::string> leadingIncludes;
  std::set<std::string> replacedHeaders;  ///< Missing ones that a stand-in makes up for.
  std::set<std::string> reach;  ///< The user's files that it may include, itself among them.
  std::string database;         ///< The file that its flags came from, if any.
  std::string failure;          ///< Why its flags are not known, so that it is not to be parsed.
};

/// Those that its build names, or else all current ones. In order.
inline std::vector<Architecture> architecturesOf(const Unit& unit) {
  return unit.flags.architectures.empty() ? currentArchitectures().vec() : unit.flags.architectures;
}

}  // namespace crl
