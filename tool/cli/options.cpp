#include "cli/options.h"

#include <getopt.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include "files/file_kind.h"
#include "files/paths.h"
#include "report/explain.h"
#include "rules/rule.h"

namespace crl {
namespace {

using llvm::Error;
using llvm::StringRef;

template <typename Destination, typename Value>
Error set(Destination& destination, const Value& value) {
  destination = value;
  return Error::success();
}

Error expected(StringRef what, StringRef text) {
  return llvm::createStringError("expected " + what + ", not '" + text + "'");
}

Error setNumber(unsigned& number, StringRef text) {
  return llvm::to_integer(text, number, 10) ? Error::success() : expected("a number", text);
}

Error setShard(Options& options, StringRef text) {
  Shard& shard = options.request.shard;
  const auto [index, count] = text.split('/');
  const bool valid = llvm::to_integer(index, shard.index, 10) &&
                     llvm::to_integer(count, shard.count, 10) && shard.index >= 1 &&
                     shard.index <= shard.count;
  return valid ? Error::success() : expected("I/N with I from 1 to N", text);
}

Error setColour(Options& options, StringRef text) {
  if (text == "auto") return set(options.colour, std::nullopt);
  if (text == "always" || text == "never") return set(options.colour, text == "always");
  return expected("auto, always or never", text);
}

Error addOutput(Options& options, StringRef text) {
  const auto [format, path] = text.split(':');
  if (path.empty()) return expected("FORMAT:FILE", text);
  Output& output = options.extraOutputs.emplace_back();
  output.path = path;
  return assign(output.writer, parseFormat(format));
}

Error eachRule(StringRef list, llvm::function_ref<void(const std::string&)> visit) {
  for (const StringRef name : llvm::split(list, ',')) {
    llvm::Expected<std::string> rule = parseRule(name.trim());
    if (!rule) return rule.takeError();
    visit(*rule);
  }
  return Error::success();
}

Error selectRules(Options& options, StringRef list) {
  std::optional<std::set<std::string>>& only = options.settings.onlyRules;
  std::set<std::string>& rules = only ? *only : only.emplace();
  return eachRule(list, [&](const std::string& rule) { rules.insert(rule); });
}

Error disableRules(Options& options, StringRef list) {
  return eachRule(list,
                  [&](const std::string& rule) { options.settings.disabledRules.insert(rule); });
}

Error explain(Options& options, StringRef name) {
  options.explain = explanationOf(name);
  if (!options.explain.empty()) return Error::success();
  return llvm::createStringError("unknown rule '" + name +
                                 "'; these have a page: " + llvm::join(explainedNames(), ", "));
}

Error addExclude(Options& options, StringRef glob) {
  options.settings.excludes.push_back(glob.str());
  return Error::success();
}

struct Option {
  const char* name;
  char letter;
  StringRef value;  ///< What the help calls its value. Empty if it takes none.
  StringRef help;
  Error (*apply)(Options&, StringRef);
  StringRef heading = "";  ///< Of the part of the help that starts here.
};

// clang-format off
const std::vector<Option> kOptions = {
  {"build-dir", 'p', "DIR", "folder of compile_commands.json (default: look for one)",
   [](Options& o, StringRef v) { return set(o.settings.buildDir, v); }, "Input"},
  {"exclude", 0, "GLOB", "skip matching files and folders; may be repeated", addExclude},
  {"cuda-path", 0, "DIR", "the CUDA Toolkit (default: look for one)",
   [](Options& o, StringRef v) { return set(o.request.cudaPath, v); }},
  {"block-dim", 0, "X,Y,Z", "a block shape to check, besides those that the code gives",
   [](Options& o, StringRef v) { return assign(o.settings.stated.shape.block, parseBlockDim(v)); }},
  {"grid-dim", 0, "X,Y,Z", "the same for the grid",
   [](Options& o, StringRef v) { return assign(o.settings.stated.shape.grid, parseGridDim(v)); }},
  {"config", 0, "FILE", "the project file (default: the nearest .cuda-race-lint.yaml)",
   [](Options& o, StringRef v) { return set(o.projectFile, v.str()); }},
  {"no-config", 0, "", "read no project file",
   [](Options& o, StringRef) { return set(o.projectFile, ""); }},

  {"format", 0, "FORMAT", "text (default), concise, json, sarif, gitlab or github",
   [](Options& o, StringRef v) { return assign(o.output.writer, parseFormat(v)); }, "Output"},
  {"output", 'o', "FILE", "write the report to FILE, and text to standard error",
   [](Options& o, StringRef v) { return set(o.output.path, v); }},
  {"report", 0, "FORMAT:FILE", "write one more report; may be repeated", addOutput},
  {"all-stores", 0, "", "list every store with its class and the reason for it",
   [](Options& o, StringRef) { return set(o.allStores, true); }},
  {"color", 0, "WHEN", "auto (default), always or never", setColour},
  {"quiet", 'q', "", "write only errors to standard error",
   [](Options& o, StringRef) { return set(o.quiet, true); }},

  {"rules", 0, "RULE,...", "report only these rules", selectRules, "Findings"},
  {"disable", 0, "RULE,...", "do not report these rules", disableRules},
  {"fail-on", 0, "LEVEL", "exit 1 from: note, warning (default), error, undecided, never",
   [](Options& o, StringRef v) { return assign(o.settings.failOn, parseFailOn(v)); }},
  {"allow-empty", 0, "", "accept a run in which no kernel is left to check",
   [](Options& o, StringRef) { return set(o.allowsEmpty, true); }},
  {"baseline", 0, "FILE", "hide what FILE lists",
   [](Options& o, StringRef v) { return set(o.settings.baseline, v); }},
  {"no-baseline", 0, "", "ignore the project file's baseline",
   [](Options& o, StringRef) { return set(o.ignoreBaseline, true); }},
  {"write-baseline", 0, "FILE", "accept all that this run reports, and list it in FILE",
   [](Options& o, StringRef v) { return set(o.newBaseline, v); }},
  {"fix", 0, "", "apply the fixes that are surely right, and report what is left",
   [](Options& o, StringRef) { return set(o.fix, true); }},
  {"unsafe-fixes", 0, "", "show the doubtful fixes too, and with --fix apply them",
   [](Options& o, StringRef) { return set(o.unsafeFixes, true); }},

  {"jobs", 'j', "N", "worker processes (default: one for each core)",
   [](Options& o, StringRef v) { return setNumber(o.request.jobs, v); }, "Resources"},
  {"shard", 0, "I/N", "lint part I of N, counted from 1", setShard},
  {"cache-dir", 0, "DIR", "the cache (default: in the user's cache folder)",
   [](Options& o, StringRef v) { return set(o.request.cacheDir, v); }},
  {"no-cache", 0, "", "neither read nor write the cache",
   [](Options& o, StringRef) { return set(o.request.useCache, false); }},
  {"audit", 0, "", "run proved stores on the executor too; status 2 if it disagrees",
   [](Options& o, StringRef) { return set(o.audits, true); }},
  {"time-limit", 0, "SECONDS", "CPU time for one file; 0 lifts the limit",
   [](Options& o, StringRef v) { return setNumber(o.request.limits.seconds, v); }},
  {"memory-limit", 0, "MB", "memory for one file; 0 lifts the limit",
   [](Options& o, StringRef v) { return setNumber(o.request.limits.megabytes, v); }},

  {"explain", 0, "NAME", "print the page of a rule, a class or an assumption", explain,
   "Instead of linting"},
  {"lsp", 0, "", "run as a language server on standard input and output",
   [](Options& o, StringRef) { return set(o.servesEditor, true); }},
  {"dump-model", 0, "", "print what the analysis makes of each launch",
   [](Options& o, StringRef) { return set(o.dumpsModels, true); }},
  {"export-compile-commands", 0, "DIR", "write a database that clang-tidy accepts to DIR",
   [](Options& o, StringRef v) { return set(o.exportDirectory, v); }},
  {"help", 'h', "", "print this help", [](Options& o, StringRef) { return set(o.help, true); }},
  {"version", 0, "", "print the version",
   [](Options& o, StringRef) { return set(o.version, true); }},
};
// clang-format on

/// What getopt returns for an option.
int codeOf(const Option& option) {
  constexpr int kFirstAfterLetters = 256;
  return option.letter != 0 ? option.letter
                            : kFirstAfterLetters + static_cast<int>(&option - kOptions.data());
}

Error unknownOption(StringRef word) {
  const StringRef name = word.split('=').first;
  std::string advice = "see --help";
  if (llvm::any_of(
          std::array{"-I", "-D", "-U", "-std", "-arch", "-gencode", "-include", "-isystem"},
          [&](StringRef flag) { return word.starts_with(flag); })) {
    advice = "compiler flags go after '--'";
  }
  // With more of its letters wrong, it is another word and not a slip.
  constexpr std::size_t kLettersPerTypo = 4;
  for (const Option& option : kOptions) {
    if (name.ltrim('-').edit_distance(option.name) <= name.size() / kLettersPerTypo) {
      advice = "did you mean '--" + std::string(option.name) + "'?";
    }
  }
  return llvm::createStringError("unknown option '" + name + "'; " + advice);
}

/// Among compiler flags, an option of ours would be passed over like any unknown flag.
Error refuseOurOptions(llvm::ArrayRef<char*> flags) {
  constexpr StringRef kAlsoTheCompilers[] = {"cuda-path", "config", "output", "help", "version"};
  for (const StringRef flag : flags) {
    StringRef name = flag.split('=').first;
    if (name.consume_front("--") && !llvm::is_contained(kAlsoTheCompilers, name) &&
        llvm::any_of(kOptions, [&](const Option& option) { return name == option.name; })) {
      return llvm::createStringError("--" + name + " is no compiler flag; put it before '--'");
    }
  }
  return Error::success();
}

/// Among compiler flags, a source file would go unchecked.
Error refuseSources(llvm::ArrayRef<char*> flags, const std::vector<std::string>& paths) {
  StringRef previous;
  for (const StringRef flag : flags) {
    const auto holdsIt = [&](const std::string& path) {
      return isWithin(realPath(flag.str()), realPath(path));
    };
    if (!llvm::is_contained({"include", "pre-include"}, std::exchange(previous, flag).ltrim('-')) &&
        !flag.starts_with("-") && kindOf(flag) <= FileKind::CudaHeader &&
        llvm::none_of(paths, holdsIt)) {
      return llvm::createStringError("'" + flag + "' is no compiler flag; put it before '--'");
    }
  }
  return Error::success();
}

}  // namespace

llvm::Expected<Options> parseOptions(llvm::ArrayRef<char*> arguments) {
  std::string letters = "-:";  // Paths come back in order as option 1, and errors are ours to word.
  std::vector<option> names;
  for (const Option& known : kOptions) {
    const bool takesValue = !known.value.empty();
    names.push_back(
        {known.name, takesValue ? required_argument : no_argument, nullptr, codeOf(known)});
    if (known.letter != 0) letters.append(1, known.letter).append(takesValue ? ":" : "");
  }
  names.emplace_back();

  Options options;
  while (true) {
    const int position = optind;
    const int code = getopt_long(static_cast<int>(arguments.size()), arguments.data(),
                                 letters.c_str(), names.data(), nullptr);
    if (code == -1) break;
    const StringRef value = optarg != nullptr ? optarg : "";
    if (code == 1) {
      options.request.paths.push_back(value.str());
      continue;
    }
    const StringRef word = arguments[position];
    const int wanted = code == '?' || code == ':' ? optopt : code;
    const auto known =
        llvm::find_if(kOptions, [&](const Option& o) { return codeOf(o) == wanted; });
    if (known == kOptions.end()) return unknownOption(word);
    const std::string name = word.starts_with("--") ? "--" + std::string(known->name)
                                                    : "-" + std::string(1, known->letter);
    if (code == '?') return llvm::createStringError(name + " takes no value");
    if (!known->value.empty() && (value.empty() || value.starts_with("--"))) {
      return llvm::createStringError(name + " needs a value: " + known->value);
    }
    if (Error error = known->apply(options, value)) {
      return llvm::createStringError(name + ": " + llvm::toString(std::move(error)));
    }
  }
  const llvm::ArrayRef<char*> flags = arguments.drop_front(optind);
  if (Error error = refuseOurOptions(flags)) return error;
  if (Error error = refuseSources(flags, options.request.paths)) return error;
  options.settings.compilerFlags = {{"", {flags.begin(), flags.end()}}};
  return options;
}

std::string helpText() {
  constexpr unsigned kWidth = 26;
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "Usage: cuda-race-lint [options] PATH... [-- compiler flags]\n\n"
         "Tells which stores of CUDA kernels race and whether that matters, and finds\n"
         "missing and divergent barriers, and races between streams. A PATH is a file or\n"
         "a folder.\n";
  for (const Option& option : kOptions) {
    if (!option.heading.empty()) out << '\n' << option.heading << ":\n";
    std::string usage = option.letter != 0 ? std::string{'-', option.letter, ',', ' '} : "";
    usage += ("--" + StringRef(option.name) + " " + option.value).str();
    if (usage.size() >= kWidth) usage += "\n" + std::string(kWidth + 2, ' ');
    out << "  " << llvm::left_justify(usage, kWidth) << option.help << '\n';
  }
  out << "\nRules:\n";
  for (const Rule& rule : allRules()) {
    out << "  " << llvm::left_justify(rule.name, kWidth) << nameOf(rule.defaultLevel()) << '\n';
  }
  out << "\nExit status: 0 for nothing above a note, 1 for a warning or an error, and 2 for\n"
         "bad input or for code that went unchecked; see --explain not-analysed.\n";
  return text;
}

}  // namespace crl
