#include "cli/outputs.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <unistd.h>

#include "files/file_kind.h"
#include "files/paths.h"
#include "files/printable.h"
#include "files/text_file.h"

namespace crl {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::Process;

std::vector<Output> outputsOf(const Options& options) {
  std::vector<Output> outputs = options.extraOutputs;
  outputs.push_back(options.output);
  return outputs;
}

bool usesColour(const Options& options, int descriptor) {
  return options.colour.value_or(Process::GetEnv("NO_COLOR").value_or("").empty() &&
                                 Process::FileDescriptorHasColors(descriptor));
}

bool isSource(llvm::StringRef path) {
  return kindOf(path) != FileKind::Foreign || path.ends_with_insensitive(".c") ||
         llvm::sys::path::filename(path) == "compile_commands.json";
}

}  // namespace

llvm::Error checkOutputs(const Options& options, const Settings& settings) {
  std::vector<std::string> taken = {settings.baseline, settings.buildDir, settings.file};
  llvm::append_range(taken, options.request.paths);
  std::vector<std::string> targets;
  if (!options.newBaseline.empty()) {
    taken.front() = "";
    targets.push_back(options.newBaseline);
  }
  for (const Output& output : outputsOf(options)) targets.push_back(output.path);
  if (llvm::count(targets, "-") > 1) {
    return llvm::createStringError("only one report can go to standard output");
  }
  llvm::erase(taken, "");
  std::ranges::transform(taken, taken.begin(), realPath);

  for (const std::string& target : targets) {
    const auto refuse = [&](llvm::StringRef why) {
      return llvm::createStringError("cannot write '" + target + "': " + why);
    };
    if (fs::is_directory(target)) return refuse("it is a folder");
    if (isStream(target)) continue;
    const std::string real = realPath(target);
    if (fs::exists(real) && isSource(real)) return refuse("that would replace a source file");
    if (llvm::is_contained(taken, real)) return refuse("this run uses it for something else");
    if (!fs::is_directory(llvm::sys::path::parent_path(real))) {
      return refuse("its folder does not exist");
    }
    if (target != options.newBaseline && fs::exists(real)) {
      const auto old = llvm::MemoryBuffer::getFile(real);
      if (!old || !isReport((*old)->getBuffer()))
        return refuse("that would replace a file that is not a report; delete it first");
    }
    taken.push_back(real);
  }
  return llvm::Error::success();
}

llvm::Error writeOutputs(const Options& options, const LintOutcome& outcome, SourceTexts& sources) {
  Report report{outcome, sources, realPath("."), options.allStores, false, options.unsafeFixes};
  const auto render = [&](ReportWriter writer, bool colour) {
    report.colour = colour;
    std::string text;
    llvm::raw_string_ostream out(text);
    writer(report, out);
    return text;
  };
  llvm::Error errors = llvm::Error::success();
  const std::vector<Output> outputs = outputsOf(options);
  for (const Output& output : outputs) {
    const bool colour = output.path == "-" && usesColour(options, STDOUT_FILENO);
    errors = llvm::joinErrors(std::move(errors),
                              replaceFile(output.path, render(output.writer, colour)));
  }

  const auto shown = llvm::find_if(outputs, [](const Output& o) { return o.path == "-"; });
  if (shown == outputs.end() && !options.quiet) {
    llvm::errs() << render(writeText, usesColour(options, STDERR_FILENO));
  } else if (shown == outputs.end() ||
             (shown->writer != writeText && shown->writer != writeConcise)) {
    // A person should see why the status is 2.
    for (const Gap& gap : outcome.gaps) {
      if (gap.isError())
        tell("error: " + report.pathOf(gap.location) + ": " + report.describe(gap));
    }
  }
  return errors;
}

void tell(llvm::StringRef message) {
  llvm::errs() << "cuda-race-lint: " + printable(message) + "\n";
}

}  // namespace crl
