#include "project/parsing/unused_bodies.h"

#include "files/source_text.h"
#include "project/scanning/tokens.h"

namespace crl {
namespace {

/// Whether the text means nothing to the code around it: it defines and includes nothing, and
/// closes each `#if` that it opens.
bool isSelfContained(const std::string& text) {
  int depth = 0;
  for (const std::vector<Token>& words : tokenise(text).directives) {
    if (words.empty() || (words[0] == "pragma" && llvm::is_contained(words, "unroll"))) continue;
    if (words[0].starts_with("if")) {
      ++depth;
    } else if (depth > 0 && words[0] == "endif") {
      --depth;
    } else if (depth == 0 || !words[0].starts_with("el")) {
      return false;
    }
  }
  return depth == 0;
}

}  // namespace

std::map<std::string, std::string> withoutUnusedBodies(
    const std::map<std::string, llvm::StringRef>& texts, const HelperUses& helpers) {
  std::map<std::string, std::string> emptied;
  std::map<std::string, SourceText> sources;
  for (const auto& [place, body] : helpers.bodies) {
    const auto text = texts.find(body.file);
    if (helpers.used.contains(place) || text == texts.end()) continue;
    const SourceText& source = sources.try_emplace(body.file, text->second.str()).first->second;
    llvm::StringRef inside = source.text(body);
    if (!inside.consume_front("{") || !inside.consume_back("}") || !isSelfContained(inside.str()))
      continue;
    std::string& copy = emptied.try_emplace(body.file, text->second).first->second;
    const auto begin = copy.begin() + (inside.begin() - source.bytes().begin());
    std::replace_if(
        begin, begin + std::ssize(inside), [](char c) { return c != '\n' && c != '\r'; }, ' ');
  }
  return emptied;
}

}  // namespace crl
