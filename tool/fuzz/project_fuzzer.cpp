// Feeds arbitrary bytes to what reads a project before Clang does: compiler flags, globs, the scan
// of a source and its respelling. docs/testing.md has the command.

#include <llvm/ADT/STLExtras.h>

#include "fuzz/require.h"
#include "project/scanning/exclusions.h"
#include "project/scanning/respelling.h"
#include "project/scanning/source_scan.h"
#include "project/setup/compile_flags.h"

namespace {

void readAsFlags(std::string command) {
  std::erase(command, '/');  // So that no response file exists.
  crl::CompileFlags flags;
  llvm::consumeError(crl::parseFlags({"/no/such/folder", crl::splitCommand(command)},
                                     crl::FlagStyle::Nvcc, flags));
  for (const std::string& macro : flags.macros) require(macro.size() > 2);
  for (const std::string& directory : flags.includeDirs) require(directory.starts_with('/'));
}

void readAsGlob(const std::string& glob) {
  require(!crl::Exclusions({glob, "!**"}).matchesGlob("/elsewhere/src/a.cu"));
  require(crl::Exclusions({"a.cu", glob}).matchesGlob("/elsewhere/src/a.cu") ||
          glob.starts_with('!'));
}

void readAsSource(const std::string& text) {
  const crl::SourceFacts facts = crl::scanSource(text);
  require(facts.leadingIncludes <= facts.includes.size());
  for (const crl::KernelSite& kernel : facts.kernels)
    require(kernel.begin <= kernel.end && kernel.end < text.size());

  const crl::Respelling respelling = crl::respellForClang(text);
  require(respelling.text.size() == text.size() + respelling.insertions.size());
  require(llvm::count(respelling.text, '\n') == llvm::count(text, '\n'));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string bytes(data, size);
  readAsFlags(bytes);
  readAsGlob(bytes);
  readAsSource(bytes);
  return 0;
}
