#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace crl::test {

using Words = std::vector<std::string>;

struct RunResult {
  int status = -1;  ///< Negative if the program died of a signal or did not start.
  std::string out;
  std::string err;

  /// Standard output, parsed. Fails the test if it is not JSON.
  nlohmann::json json() const;
};

/// A temporary folder in which a test writes files and runs programs, as a user would.
class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  /// Absolute, with symbolic links resolved.
  std::filesystem::path path(const std::string& name = "") const;

  /// Makes the folders that the name needs.
  void write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;

  /// Runs a program in this folder. The user's cache folder is one in the build tree.
  RunResult run(const Words& command) const;

  /// Runs cuda-race-lint.
  RunResult lint(Words arguments) const;

 private:
  std::filesystem::path root_;
};

/// Expects status 2, no report, and one line of error that holds `cause`.
void expectRefusal(const RunResult& result, const std::string& cause);

std::string readFile(const std::filesystem::path& path);

/// The Markdown files at the top of the project, in docs/ and in rules/.
std::vector<std::filesystem::path> manualPages();

}  // namespace crl::test
