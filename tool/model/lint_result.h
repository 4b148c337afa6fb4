#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/kernel_report.h"

namespace crl {

enum class FileStatus : std::uint8_t {
  Ok,         ///< Parsed without an error.
  Recovered,  ///< Parsed around what `problems` names. Each kernel's status says what that cost.
  Failed,     ///< Not analysed at all.
};

/// Something that stood in the way of reading a file.
struct Problem {
  Location location;   ///< The line is 0 when the problem concerns the whole file.
  std::string cause;   ///< One line, such as "'zlib.h' was not found".
  std::string remedy;  ///< The flag or step that mends it. May be empty.
  std::string header;  ///< As it is included, if it is missing and the problem comes of that.
  bool isGuessedFlag = false;  ///< The file was read with a flag that nobody gave.

  auto operator<=>(const Problem&) const = default;
};

inline std::string withRemedy(const std::string& cause, const std::string& remedy) {
  return remedy.empty() ? cause : cause + "; " + remedy;
}

/// A translation unit. Headers are listed only when they were parsed on their own.
struct FileReport {
  std::string path;  ///< Absolute, with symbolic links resolved.
  FileStatus status = FileStatus::Ok;
  std::vector<Problem> problems;
  std::string database;  ///< The compile_commands.json that its flags came from, if any.
  /// For each way in which it is compiled, the -I, -D, -std and the like that were used.
  std::vector<std::vector<std::string>> flags;
  std::vector<std::string> architectures;  ///< Those that were parsed, such as "sm_80".
};

/// All that a run found out. The lists are sorted.
struct LintResult {
  std::vector<KernelReport> kernels;
  std::vector<FileReport> files;
  std::vector<std::string> ignored;   ///< The CUDA files below the user's paths that git ignores.
  std::vector<std::string> excluded;  ///< The sources and the folders that globs leave out.
  /// The macros that an `#if` within device code tests, and that no flag sets or clears.
  std::vector<std::string> switches;
  /// Of the text of each of the user's files, as it was before any was parsed.
  std::map<std::string, std::uint64_t> hashes;
};

}  // namespace crl
