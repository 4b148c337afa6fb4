#include "lsp/check.h"

#include "files/file_kind.h"
#include "files/open_buffers.h"
#include "files/text_file.h"

namespace crl {
namespace {

/// Only a file that differs from the disk has to stay out of precompiled headers and the cache.
void useUnsaved(std::map<std::string, std::string> buffers, const std::string& checked) {
  std::erase_if(buffers, [&](const auto& buffer) {
    return buffer.first != checked &&
           llvm::expectedToOptional(readTextFile(buffer.first)) == buffer.second;
  });
  setOpenBuffers(std::move(buffers));
}

Verdicts lint(const Linter& linter, const std::string& path, std::optional<Focus> focus) {
  llvm::Expected<LintOutcome> outcome = linter(path, std::move(focus));
  if (outcome) return verdictsOf(std::move(*outcome));
  const std::string cause = llvm::toString(outcome.takeError());
  // An editor sends all of a project's C++ files, and most have nothing to do with CUDA.
  if (kindOf(path) > FileKind::CudaHeader && llvm::StringRef(cause).contains("is not a CUDA file"))
    return {};
  return failedVerdicts(path, cause);
}

}  // namespace

Verdicts check(const Linter& linter, const std::string& path, Depth depth,
               std::map<std::string, std::string> buffers, std::optional<Checked> earlier) {
  const SourceText text(buffers.at(path));
  useUnsaved(std::move(buffers), path);
  if (depth == Depth::Prepare) return lint(linter, path, Focus());
  if (depth == Depth::Full) return lint(linter, path, std::nullopt);

  if (!earlier) earlier = Checked{{}, SourceText("")};
  const LineChange change(earlier->text, text);
  move(earlier->verdicts, path, change);
  Focus focus = focusOf(change, path, text);
  widen(focus, earlier->verdicts);
  Verdicts focused = lint(linter, path, std::move(focus));
  const bool hasFailed = llvm::any_of(focused.findings, [&](const Finding& finding) {
    return finding.kernel.empty() && finding.level == Level::Error && focused.kernels.empty();
  });
  return hasFailed ? focused
                   : complete(std::move(focused), std::move(earlier->verdicts), earlier->doubts);
}

}  // namespace crl
