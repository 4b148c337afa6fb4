// Feeds arbitrary bytes to what reads users' text: suppression comments, source snippets, project
// files and baselines. docs/testing.md has the command.

#include <llvm/Support/JSON.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/require.h"
#include "policy/baseline.h"
#include "policy/project_file.h"
#include "policy/suppressions.h"
#include "report/snippet.h"

namespace {

void readAsSource(const std::string& bytes) {
  const crl::SourceText source(bytes);
  const crl::Suppressions suppressions(source);
  require(suppressions.unmatched().value_or(0) <= bytes.size());
  const bool hidden = suppressions.hides("cuda-race-needs-atomic", bytes.size() / 2);
  require(!hidden || source.bytes().contains("LINT"));

  const unsigned line = source.lineAt(bytes.size() / 2);
  const unsigned column = bytes.size() % 200;
  const std::string shown =
      crl::snippetOf(source.line(line), {"", line, column, line, column * 2}).text;
  require(llvm::json::isUTF8(shown) && shown.find_first_of("\033\n\r") == std::string::npos);
}

void readAsSettings(const std::string& bytes) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) >= 0);
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  llvm::consumeError(crl::readProjectFile(path).takeError());
  llvm::consumeError(crl::Baseline::read(path).takeError());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string bytes(data, size);
  readAsSource(bytes);
  readAsSettings(bytes);
  return 0;
}
