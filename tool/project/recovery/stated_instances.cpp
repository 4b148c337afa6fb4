#include "project/recovery/stated_instances.h"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include "project/scanning/source_scan.h"
#include "project/scanning/tokens.h"
#include "project/workers/archive.h"

namespace crl {
namespace {

using llvm::StringRef;

// Comments around an instantiation. The first holds, in hexadecimal, what it was written for.
constexpr StringRef kOpening = "/*stated instance ";
constexpr StringRef kClosing = "/*end of stated instance*/";

struct Request {
  std::string kernel;
  Statement instance;
};

/// Just behind the brace that closes the one at `body`; or 0.
std::size_t endOfBody(const Tokens& tokens, StringRef text, unsigned body) {
  int depth = 0;
  for (const Token token : tokens.code) {
    if (token.begin() < text.begin() + body) continue;
    depth += (token == "{") - (token == "}");
    if (depth == 0) return token == "}" ? token.end() - text.begin() : 0;
  }
  return 0;
}

void insert(Respelling& source, std::size_t offset, const std::string& text) {
  source.text.insert(offset, text);
  for (std::size_t& added : source.insertions) added += added >= offset ? text.size() : 0;
  for (std::size_t at = 0; at < text.size(); ++at) source.insertions.push_back(offset + at);
}

bool isTemplate(const Tokens& tokens, const char* global) {
  const auto before =
      llvm::ArrayRef(tokens.code).take_until([&](Token token) { return token.begin() >= global; });
  const auto start = llvm::find_if(llvm::reverse(before), [](Token token) {
    return token == "template" || token == ";" || token == "}";
  });
  return start != before.rend() && *start == "template" && start.base() + 1 < before.end() &&
         start.base()[1] != ">";
}

void addStatedInstances(Respelling& source, const std::string& path,
                        const AnalysisOptions& options) {
  const std::string text = source.text;
  const std::vector<KernelSite> kernels = scanSource(text).kernels;
  const Tokens tokens = tokenise(text);
  for (const KernelSite& kernel : llvm::reverse(kernels)) {
    // An overload that is no template is left alone, unless it is all that has the name.
    const auto isItsTemplate = [&](const KernelSite& other) {
      return other.name == kernel.name && isTemplate(tokens, text.data() + other.begin);
    };
    if (!isItsTemplate(kernel) && llvm::any_of(kernels, isItsTemplate)) continue;
    std::string code;
    for (const Statement& instance : statedOf(kernel.name, path, options).instances) {
      const std::string name = kernel.name + "<" + instance.text + " >";
      code += (kOpening + llvm::toHex(archive::bytesOf(Request{kernel.name, instance})) +
               "*/ template __global__ decltype(" + name + ") " + name + "; " + kClosing)
                  .str();
    }
    if (code.empty()) continue;
    if (const std::size_t end = endOfBody(tokens, text, kernel.end); end != 0)
      insert(source, end, code);
  }
}

std::optional<Request> requestAround(const ParseLog::Error& error,
                                     const clang::SourceManager& sources) {
  if (error.location.isInvalid()) return std::nullopt;
  const auto [file, offset] = sources.getDecomposedExpansionLoc(error.location);
  const StringRef before = sources.getBufferData(file).take_front(offset);
  const StringRef inside = before.substr(before.rfind('\n') + 1).rsplit(kOpening).second;
  std::string bytes;
  if (inside.empty() || inside.contains(kClosing) ||
      !llvm::tryGetFromHex(inside.split('*').first, bytes))
    return std::nullopt;
  Request request;
  StringRef rest = bytes;
  return archive::read(rest, request) ? std::optional(request) : std::nullopt;
}

}  // namespace

bool useStatedInstances(const Unit& unit, const AnalysisOptions& options, ParserFiles& files) {
  const auto namesInstances = [](const StatedFacts& facts) {
    return llvm::any_of(facts.kernels,
                        [](const auto& kernel) { return !kernel.second.instances.empty(); });
  };
  if (!namesInstances(options.stated) &&
      llvm::none_of(llvm::make_second_range(options.statedInFolders), namesInstances))
    return false;
  files.amend = [&options](const std::string& path, Respelling& source) {
    addStatedInstances(source, path, options);
  };
  return llvm::any_of(
      unit.reach, [&](const std::string& path) { return files.textOf(path).contains(kOpening); });
}

bool isInStatedInstance(const ParseLog::Error& error, const clang::SourceManager& sources) {
  return requestAround(error, sources).has_value();
}

void blameStatedInstances(const Causes& causes, std::vector<KernelReport>& reports) {
  for (const ParseLog::Error& error : causes.log.errors) {
    const std::optional<Request> found = requestAround(error, causes.sources);
    if (!found) continue;
    const Request& request = *found;
    for (KernelReport& report : reports) {
      const auto isKnown = [&](const Note& note) {
        return note.location == request.instance.location;
      };
      if (report.name != request.kernel || llvm::any_of(report.faultyFacts, isKnown)) continue;
      report.faultyFacts.push_back({request.instance.location,
                                    "the instance '" + request.kernel + "<" +
                                        request.instance.text +
                                        ">' does not compile behind its kernel: " + error.message});
    }
  }
}

}  // namespace crl
