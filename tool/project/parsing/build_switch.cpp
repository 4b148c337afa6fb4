#include "project/parsing/build_switch.h"

#include <clang/AST/Decl.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include "files/paths.h"
#include "project/scanning/outline.h"
#include "project/scanning/source_scan.h"

namespace crl {
namespace {

using llvm::ArrayRef;
using llvm::is_contained;
using Flags = std::vector<std::string>;

bool isSwitch(Token word, const Unit& unit) {
  return isBuildSwitch(word) && !setsOrClears(unit.flags, word);
}

/// The -D with which each test of a condition holds, or with `holds` false, fails.
Flags flagsFor(ArrayRef<Token> words, bool holds, const Unit& unit) {
  Flags flags;
  bool isNegated = words[0].ends_with("ndef");
  for (words = words.drop_front(); !words.empty(); words = words.drop_front()) {
    isNegated ^= words[0] == "!";
    if (words[0] == "&&" || words[0] == "||") isNegated = false;
    if (!isSwitch(words[0], unit)) continue;
    const Token comparison = words.size() > 2 ? words[1] : "";
    const Token operand = words.size() > 2 ? words[2] : "";
    std::string flag = "-D" + words[0].str();
    if (is_contained({"==", ">=", ">", "!="}, comparison)) {
      words = words.drop_front(2);
      isNegated ^= operand == "0" ? comparison == "==" : comparison == "!=";
      if (operand != "0") flag += "=" + operand.str() + (comparison == ">" ? "+1" : "");
    }
    if (isNegated != holds) flags.push_back(std::move(flag));
  }
  return flags;
}

/// From the conditions that enclose the first body with one of the `signs`.
std::vector<Flags> switchesOf(llvm::StringRef text, ArrayRef<std::string> signs, const Unit& unit) {
  if (llvm::none_of(signs, [&](Token sign) { return text.contains(sign); })) return {};
  const Tokens tokens = tokenise(text);
  const std::vector<Passage> outline = outlineOf(tokens);
  const auto kernel = llvm::find_if(outline, [&](const Passage& passage) {
    return passage.kind == Passage::Kind::Declaration &&
           llvm::any_of(signs, [&](Token sign) { return is_contained(passage.words, sign); }) &&
           is_contained(passage.words, "{");
  });
  if (kernel == outline.end()) return {};
  Flags all;
  bool holds = true;
  for (const Passage* at = &*kernel; !at->conditions.empty();) {
    at = &outline[at->conditions.front()];
    for (std::string& flag : flagsFor(at->words, holds, unit)) {
      if (!is_contained(all, flag)) all.push_back(std::move(flag));
    }
    // An `#elif` or `#else` comes after a branch that has to fail.
    holds = at->words[0].starts_with("if");
  }
  std::vector<Flags> choices;
  for (const std::string& flag : all) choices.push_back({flag});
  if (all.size() > 1) choices.push_back(std::move(all));
  return choices;
}

}  // namespace

std::vector<Flags> switchesThatHideKernels(const Unit& unit, const ParseLog& log,
                                           const clang::SourceManager& sources,
                                           const PrefixSummary& prefix, ParserFiles& files) {
  std::set<std::string> paths(prefix.filesRead.begin(), prefix.filesRead.end());
  for (const auto& [path, file] : userFilesOf(log, sources)) paths.insert(path);
  for (const clang::FunctionDecl* kernel : log.kernels) {
    if (!kernel->isTemplateInstantiation())
      paths.erase(locate(kernel->getLocation(), sources).file);
  }
  std::erase_if(paths, [&](const std::string& path) {
    return llvm::any_of(unit.flags.thirdPartyDirs,
                        [&](const std::string& directory) { return isWithin(path, directory); });
  });
  std::vector<std::string> signs{"__global__"};
  // Few units have no kernel at all, so a closer look at those costs little.
  if (log.kernels.empty()) {
    for (const std::string& path : paths) {
      if (files.textOf(path).contains("__global__"))
        llvm::append_range(signs, scanSource(files.textOf(path)).kernelMacros);
    }
    signs.emplace_back("<<<");
  }
  std::vector<Flags> choices;
  for (const std::string& path : paths)
    llvm::append_range(choices, switchesOf(files.textOf(path), signs, unit));
  return choices;
}

}  // namespace crl
