#include "project/recovery/macro_guess.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <map>
#include <set>

#include "files/paths.h"
#include "project/scanning/source_scan.h"
#include "project/scanning/source_tree.h"

namespace crl {
namespace {

using llvm::StringRef;

constexpr StringRef kBuildFiles[] = {"Makefile",       "makefile", "GNUmakefile",
                                     "CMakeLists.txt", "setup.py", "meson.build"};

/// The text of the build files in each directory up to the top of the tree, without comments.
std::vector<std::string> buildTextsAbove(StringRef path, llvm::vfs::FileSystem& files) {
  std::vector<std::string> texts;
  StringRef directory = llvm::sys::path::parent_path(path);
  for (const std::string root = SourceTree::rootAround(directory);
       !directory.empty() && isWithin(directory, root);
       directory = llvm::sys::path::parent_path(directory)) {
    std::string& text = texts.emplace_back();
    for (const StringRef name : kBuildFiles) {
      const auto file = files.getBufferForFile(directory + "/" + name);
      if (!file) continue;
      for (const StringRef line : llvm::split((*file)->getBuffer(), '\n'))
        text.append(" ").append(line.split('#').first).append(" ");
    }
  }
  return texts;
}

/// Greater for a nearer file, and for a flag than for a mention. 0 if no file has the macro.
std::size_t supportFor(const std::string& macro, llvm::ArrayRef<std::string> buildTexts) {
  const llvm::Regex flag("-D *" + macro + "[^A-Za-z0-9_]");
  const llvm::Regex mention("[^A-Za-z0-9_]" + macro + "[^A-Za-z0-9_]");
  for (; !buildTexts.empty(); buildTexts = buildTexts.drop_front()) {
    if (flag.match(buildTexts.front())) return 2 * buildTexts.size();
    if (mention.match(buildTexts.front())) return 2 * buildTexts.size() - 1;
  }
  return 0;
}

/// The text of an inactive range, and of the headers in its file's directory that it includes.
std::string withHeadersBeside(clang::SourceRange inactive, const clang::SourceManager& sources,
                              llvm::vfs::FileSystem& files) {
  std::string text = textBetween(inactive, sources).str();
  const std::string file = locate(inactive.getBegin(), sources).file;
  for (const Include& include : scanSource(text).includes) {
    if (include.angled) continue;
    if (const auto header =
            files.getBufferForFile(llvm::sys::path::parent_path(file) + "/" + include.name))
      text.append("\n").append((*header)->getBuffer());
  }
  return text;
}

/// The nearest `-DNAME=value` for each name that is undeclared, and for the macro that moves CUB
/// and Thrust into a namespace of the project's. A value that the build computes is of no use.
std::vector<MacroGuess> valuesIn(llvm::ArrayRef<std::string> buildTexts,
                                 const std::set<std::string>& undeclared) {
  const llvm::Regex definition(
      "[ \t(\"',]-D *([A-Za-z_][A-Za-z0-9_]*)=([A-Za-z0-9_.]+)[ \t\r)\"',]");
  std::vector<MacroGuess> found;
  for (StringRef text : buildTexts) {
    for (llvm::SmallVector<StringRef, 3> parts; definition.match(text, &parts);
         text = text.drop_front(parts[2].end() - text.begin())) {
      const std::string name = parts[1].str();
      if (undeclared.contains(name) || name.ends_with("_WRAPPED_NAMESPACE"))
        found.push_back({name, true, parts[2].str()});
    }
  }
  return found;
}

}  // namespace

std::vector<MacroGuess> guessMissingMacros(const ParseLog& log, const clang::SourceManager& sources,
                                           const std::string& path, llvm::vfs::FileSystem& files) {
  std::set<std::string> wanted;
  std::set<std::string> undeclared;
  for (const ParseLog::Error& error : log.errors) {
    if (!error.wantedName.empty()) wanted.insert(error.wantedName);
    if (error.isUndeclared) undeclared.insert(error.wantedName);
  }
  if (wanted.empty()) return {};
  std::map<std::string, std::set<std::string>> supplied;
  for (const clang::SourceRange range : log.inactiveRanges) {
    const std::vector<std::string> macros = macrosThatEnable(directiveOf(range, sources));
    if (macros.empty()) continue;
    const std::set<std::string> names =
        namesSuppliedBy(withHeadersBeside(range, sources, files), wanted);
    if (names.empty()) continue;
    for (const std::string& macro : macros) supplied[macro].insert(names.begin(), names.end());
  }

  const std::vector<std::string> buildTexts = buildTextsAbove(path, files);
  std::multimap<std::pair<std::size_t, std::size_t>, MacroGuess, std::greater<>> ranked;
  for (const auto& [macro, names] : supplied) {
    const std::size_t support = supportFor(macro, buildTexts);
    const auto declared = llvm::count_if(names, [&](auto& n) { return undeclared.contains(n); });
    // A missing overload or specialisation alone is too weak a sign to be worth a parse. A
    // reserved name such as _WIN32 is the platform's, unless the build has it.
    if (support > 0 || (declared > 0 && !macro.starts_with('_')))
      ranked.insert({{support, declared}, {macro, support > 0}});
  }
  std::vector<MacroGuess> guesses = valuesIn(buildTexts, undeclared);
  llvm::append_range(guesses, llvm::make_second_range(ranked));
  return guesses;
}

}  // namespace crl
