#include "files/flag_list.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace crl {

std::vector<std::string> splitCommand(llvm::StringRef command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

}  // namespace crl
