#include "cli/language_server.h"

#include "cli/checker.h"
#include "lsp/server.h"

namespace crl {

llvm::Expected<ExitStatus> runLanguageServer(Options options) {
  if (!options.request.paths.empty())
    return llvm::createStringError("--lsp takes no path, since the editor names the files");
  if (options.fix || !options.newBaseline.empty() || options.output.path != "-" ||
      !options.extraOutputs.empty() || !options.exportDirectory.empty() || options.dumpsModels ||
      options.request.shard.count > 1) {
    return llvm::createStringError("--lsp goes with no option that writes files, dumps or shards");
  }
  options.quiet = true;
  options.allowsEmpty = true;  // A file that is excluded, or has no kernel yet, is no fault here.
  const auto lint = [options](const std::string& path, std::optional<Focus> focus) mutable {
    options.request.paths = {path};
    options.request.focus = std::move(focus);
    return checkProject(options);
  };
  // The protocol asks for status 1 where the editor has not shut the server down first.
  return serve(lint, options.projectFile) ? ExitStatus::Clean : ExitStatus::Findings;
}

}  // namespace crl
