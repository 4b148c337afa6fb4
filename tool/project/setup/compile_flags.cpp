#include "project/setup/compile_flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <cstdint>

#include "files/paths.h"
#include "files/text_file.h"

namespace crl {
namespace {

using llvm::StringRef;

enum class Meaning : std::uint8_t {
  Define,
  Undefine,
  IncludeDir,
  QuoteDir,
  ThirdPartyDir,
  ForcedInclude,
  Standard,
  Architecture,
  CodeGeneration,
  InputLanguage,
  HostFlags,
  ResponseFile,
  SystemRoot,
  DefaultStream,
  Ignored,
};

/// An option with a value, which follows `=` or is the next word.
struct Option {
  StringRef name;
  Meaning meaning;
  bool joins = false;  ///< The value may also follow the name directly.
};

constexpr Option kOptions[] = {
    {"-D", Meaning::Define, true},
    {"--define-macro", Meaning::Define},
    {"-U", Meaning::Undefine, true},
    {"--undefine-macro", Meaning::Undefine},
    {"-I", Meaning::IncludeDir, true},
    {"--include-path", Meaning::IncludeDir},
    {"--include-directory", Meaning::IncludeDir},
    {"-iquote", Meaning::QuoteDir, true},
    {"-isystem", Meaning::ThirdPartyDir, true},
    {"-idirafter", Meaning::ThirdPartyDir, true},
    {"--system-include", Meaning::ThirdPartyDir},
    {"-include", Meaning::ForcedInclude},
    {"--include", Meaning::ForcedInclude},
    {"--pre-include", Meaning::ForcedInclude},
    {"-imacros", Meaning::ForcedInclude},
    {"-std", Meaning::Standard},
    {"--std", Meaning::Standard},
    {"-arch", Meaning::Architecture},
    {"--gpu-architecture", Meaning::Architecture},
    {"--cuda-gpu-arch", Meaning::Architecture},
    {"--offload-arch", Meaning::Architecture},
    {"-gencode", Meaning::CodeGeneration},
    {"--generate-code", Meaning::CodeGeneration},
    {"-x", Meaning::InputLanguage, true},
    {"--x", Meaning::InputLanguage},
    {"-Xcompiler", Meaning::HostFlags},
    {"--compiler-options", Meaning::HostFlags},
    {"-optf", Meaning::ResponseFile},
    {"--options-file", Meaning::ResponseFile},
    {"@", Meaning::ResponseFile, true},
    {"--sysroot", Meaning::SystemRoot},
    {"-default-stream", Meaning::DefaultStream},
    {"--default-stream", Meaning::DefaultStream},
    {"-fgpu-default-stream", Meaning::DefaultStream},
    // These pass flags on to other programs, so their values must not be taken for ours.
    {"-Xptxas", Meaning::Ignored},
    {"--ptxas-options", Meaning::Ignored},
    {"-Xlinker", Meaning::Ignored},
    {"--linker-options", Meaning::Ignored},
    {"-Xnvlink", Meaning::Ignored},
    {"--nvlink-options", Meaning::Ignored},
    {"-Xarchive", Meaning::Ignored},
    {"-Xfatbin", Meaning::Ignored},
    {"-Xcudafe", Meaning::Ignored},
    {"-Xcicc", Meaning::Ignored},
    {"-Xcuda-ptxas", Meaning::Ignored},
    {"-Xassembler", Meaning::Ignored},
    {"-mllvm", Meaning::Ignored},
    {"-o", Meaning::Ignored},
};

constexpr StringRef kLanguageFlags[] = {"-fsigned-char", "-funsigned-char", "-fshort-enums",
                                        "-fshort-wchar", "-fms-extensions", "-fdeclspec",
                                        "-fchar8_t",     "-fno-char8_t",    "-stdlib=libc++"};

/// Ends a response file that names itself.
constexpr unsigned kMaxResponseFiles = 64;

/// Splits at the commas that are neither quoted nor escaped.
std::vector<std::string> splitAtCommas(StringRef value) {
  std::vector<std::string> parts(1);
  bool quoted = false;
  for (; !value.empty(); value = value.drop_front()) {
    quoted ^= value.front() == '"';
    if (value.starts_with("\\,")) {
      value = value.drop_front();
      parts.back() += ',';
    } else if (value.front() == ',' && !quoted) {
      parts.emplace_back();
    } else {
      parts.back() += value.front();
    }
  }
  return parts;
}

/// MSVC's /D, /U and /I as other compilers spell them. A path may start alike, but it exists.
std::string withDash(const std::string& word) {
  const bool isOption = word.size() > 1 && word[0] == '/' && StringRef("DUI").contains(word[1]) &&
                        !llvm::sys::fs::exists(word.substr(0, word.find('/', 1)));
  return isOption ? "-" + word.substr(1) : word;
}

class FlagParser {
 public:
  FlagParser(StringRef directory, CompileFlags& flags) : directory_(directory), flags_(flags) {}

  llvm::Error parse(llvm::ArrayRef<std::string> words, FlagStyle style) {
    while (!words.empty()) {
      const std::string spelling = withDash(words.consume_front());
      const StringRef word = spelling;
      if (llvm::is_contained(kLanguageFlags, word)) flags_.language.push_back(word.str());
      for (const Option& option : kOptions) {
        StringRef value = word;
        if (!value.consume_front(option.name)) continue;
        if (value.empty()) {
          if (words.empty())
            return llvm::createStringError("the flag '" + word + "' needs a value");
          value = words.consume_front();
        } else if (!value.consume_front("=") && !option.joins) {
          continue;
        }
        if (llvm::Error error = applyToEach(option.meaning, value, style)) return error;
        break;
      }
    }
    return llvm::Error::success();
  }

 private:
  llvm::Error applyToEach(Meaning meaning, StringRef value, FlagStyle style) {
    const bool isList = style == FlagStyle::Nvcc || meaning == Meaning::HostFlags ||
                        meaning == Meaning::Architecture || meaning == Meaning::CodeGeneration;
    const std::vector<std::string> parts = isList ? splitAtCommas(value) : std::vector{value.str()};
    if (meaning == Meaning::HostFlags) {
      // The host compiler preprocesses device code too. It has no -Xcompiler of its own.
      std::vector<std::string> words = splitCommand(llvm::join(parts, " "));
      std::erase_if(words, [](StringRef word) {
        return word.starts_with("-Xcompiler") || word.starts_with("--compiler-options");
      });
      return parse(words, FlagStyle::Clang);
    }
    for (const std::string& part : parts) {
      if (part.empty()) continue;
      if (llvm::Error error = applyToOne(meaning, part, style)) return error;
    }
    return llvm::Error::success();
  }

  llvm::Error applyToOne(Meaning meaning, StringRef value, FlagStyle style) {
    if (meaning == Meaning::ResponseFile) return readResponseFile(value, style);
    if (meaning == Meaning::Architecture) return addArchitecture(value);
    if (meaning == Meaning::CodeGeneration && value.consume_front("arch="))
      return addArchitecture(value);
    apply(meaning, value);
    return llvm::Error::success();
  }

  llvm::Error addArchitecture(StringRef name) {
    name = name.trim("\"'");
    if (const std::optional<Architecture> one = parseArchitecture(name)) {
      flags_.architectures.push_back(*one);
    } else if (name == "all" || name == "all-major") {
      for (const Architecture each : currentArchitectures()) {
        // The oldest stands for its generation.
        const bool isMajor = each.number % 10 == 0 || each == currentArchitectures().front();
        if (each.features == Architecture::Features::Portable && (name == "all" || isMajor))
          flags_.architectures.push_back(each);
      }
    } else if (name == "native") {
      flags_.leavesArchitectureOpen = true;
    } else if (!name.starts_with("gfx")) {  // AMD's, in a database of HIP code.
      return llvm::createStringError("'" + name + "' is no architecture; write it as in 'sm_90a'");
    }
    return llvm::Error::success();
  }

  llvm::Error readResponseFile(StringRef name, FlagStyle style) {
    if (++responseFiles_ > kMaxResponseFiles) {
      return llvm::createStringError("the response file '" + name + "' includes itself");
    }
    const std::string path = absolutePath(name, directory_);
    if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
      return llvm::createStringError("'" + name + "' is not a regular file");
    llvm::Expected<std::string> text = readTextFile(displayPath(path));
    return text ? parse(splitCommand(*text), style) : text.takeError();
  }

  void apply(Meaning meaning, StringRef value) {
    const auto path = [&] { return realPath(absolutePath(value.trim('"'), directory_)); };
    switch (meaning) {
      case Meaning::Define:
        return flags_.macros.push_back("-D" + value.str());
      case Meaning::DefaultStream:
        if (value == "per-thread")
          flags_.macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
        return;
      case Meaning::Undefine:
        return flags_.macros.push_back("-U" + value.str());
      case Meaning::IncludeDir:
        return flags_.includeDirs.push_back(path());
      case Meaning::QuoteDir:
        return flags_.quoteDirs.push_back(path());
      case Meaning::ThirdPartyDir:
        return flags_.thirdPartyDirs.push_back(path());
      case Meaning::ForcedInclude:
        // One that is not in the directory is looked up along the include path.
        return flags_.forcedIncludes.push_back(llvm::sys::fs::exists(path()) ? path()
                                                                             : value.str());
      case Meaning::SystemRoot:
        return flags_.language.push_back("--sysroot=" + path());
      case Meaning::Standard:
        flags_.standard = value;
        return;
      case Meaning::InputLanguage:
        flags_.saysCuda = value == "cu" || value == "cuda";
        return;
      case Meaning::CodeGeneration:
      case Meaning::Architecture:
      case Meaning::HostFlags:
      case Meaning::ResponseFile:
      case Meaning::Ignored:
        return;
    }
  }

  StringRef directory_;
  CompileFlags& flags_;
  unsigned responseFiles_ = 0;
};

}  // namespace

llvm::Error parseFlags(const FlagList& list, FlagStyle style, CompileFlags& flags) {
  return FlagParser(list.directory, flags).parse(list.words, style);
}

bool setsOrClears(const CompileFlags& flags, StringRef macro) {
  return llvm::any_of(flags.macros,
                      [&](StringRef flag) { return flag.drop_front(2).split('=').first == macro; });
}

}  // namespace crl
