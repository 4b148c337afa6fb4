#include "project/parsing/parser.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BuryPointer.h>

#include "files/text_file.h"
#include "project/parsing/passes.h"
#include "project/recovery/losses.h"
#include "project/recovery/stated_instances.h"
#include "project/workers/archive.h"

namespace crl {
namespace {

UnitOutcome outcomeOf(const Unit& unit, const Frontend& frontend, const Precompiled& precompiled,
                      const llvm::IntrusiveRefCntPtr<ParserFiles>& files,
                      const AnalysisOptions& options, const Linkage& linkage) {
  const bool hasInstances = useStatedInstances(unit, options, *files);
  const auto text = files->getBufferForFile(unit.path);
  if (!text)
    return failedOutcome(unit.path, "the file cannot be read: " + text.getError().message());
  if (const llvm::StringRef cause = whyNotText((*text)->getBuffer()); !cause.empty())
    return failedOutcome(unit.path, cause.str());
  // The headers that it shares with other units were precompiled without them.
  UnitParser parser(unit, frontend, hasInstances ? Precompiled{precompiled.layers} : precompiled,
                    files);
  return linkage.wanted.empty()
             ? analysePasses(parser, *files, options, linkage, precompiled.kernelResults)
             : summariseHostPass(parser, linkage.wanted);
}

}  // namespace

std::string precompileLayer(const Frontend& frontend, const Precompiled& precompiled) {
  const auto files = llvm::makeIntrusiveRefCnt<ParserFiles>(frontend.systemDirs);
  auto compilation = std::make_unique<Compilation>(frontend, CompileFlags(), files);
  const unsigned layer = precompiled.layers.size();
  usePrelude(*compilation, layer, precompiled.layers);
  const std::string bytes = compilation->precompile(addLayerText(*compilation, layer));
  llvm::BuryPointer(std::move(compilation));
  return WorkerResult::pack(bytes, files->dependencies());
}

std::string precompilePrefix(const Unit& unit, const Frontend& frontend,
                             const Precompiled& precompiled) {
  const auto files = llvm::makeIntrusiveRefCnt<ParserFiles>(frontend.systemDirs);
  auto compilation = std::make_unique<Compilation>(frontend, unit.flags, files);
  usePrelude(*compilation, unit.preludeLayer + 1, precompiled.layers);
  useFlags(*compilation, unit.flags);
  const std::string text = llvm::join(unit.leadingIncludes, "");
  std::string bytes = compilation->precompile(compilation->addText("prefix.h", text));
  if (!bytes.empty()) {
    const UnitOutcome seen = accountForLosses(unit, compilation->log(), compilation->sources(), {});
    bytes =
        packPrefix({compilation->log().missingHeaders, seen.unseen, seen.filesRead}, text, bytes);
  }
  llvm::BuryPointer(std::move(compilation));
  return WorkerResult::pack(bytes, files->dependencies());
}

std::string lintUnit(const Unit& unit, const Frontend& frontend, const Precompiled& precompiled,
                     const AnalysisOptions& options, const Linkage& linkage) {
  const auto files = llvm::makeIntrusiveRefCnt<ParserFiles>(frontend.systemDirs);
  UnitOutcome outcome = outcomeOf(unit, frontend, precompiled, files, options, linkage);
  archive::forEach<Location>(outcome, [&](Location& at) { files->restoreColumns(at); });
  std::vector<Dependency> dependencies = files->dependencies();
  if (precompiled.prefix) llvm::append_range(dependencies, precompiled.prefix->dependencies());
  return WorkerResult::pack(archive::bytesOf(outcome), dependencies);
}

}  // namespace crl
