#include "lsp/line_change.h"

#include "project/scanning/name_graph.h"

namespace crl {
namespace {

using Node = NameGraph::Node;

unsigned linesOf(const SourceText& text) { return text.lineAt(text.bytes().size()); }

/// A parenthesis that the edit has yet to close would make its function take in all later ones.
std::string withoutOpenParentheses(const LineChange& change, const SourceText& text) {
  std::string bytes = text.bytes().str();
  const std::vector<Token> code = tokenise(text.bytes()).code;
  if (llvm::count(code, "(") <= llvm::count(code, ")")) return bytes;
  std::vector<std::size_t> open;
  for (const Token token : code) {
    const std::size_t offset = token.begin() - text.bytes().begin();
    if (text.lineAt(offset) < change.first || text.lineAt(offset) >= change.endAfter) continue;
    if (token == "(") open.push_back(offset);
    if (token == ")" && !open.empty()) open.pop_back();
  }
  for (const std::size_t offset : open) bytes[offset] = ' ';
  return bytes;
}

}  // namespace

LineChange::LineChange(const SourceText& before, const SourceText& after)
    : endBefore(linesOf(before) + 1), endAfter(linesOf(after) + 1) {
  const auto bothHaveMore = [&] { return first < endBefore && first < endAfter; };
  while (bothHaveMore() && before.line(first) == after.line(first)) ++first;
  while (bothHaveMore() && before.line(endBefore - 1) == after.line(endAfter - 1)) {
    --endBefore;
    --endAfter;
  }
}

bool LineChange::move(Location& location) const {
  if (std::max(location.line, location.endLine) < first) return true;
  if (location.line < endBefore) return false;
  location.line += endAfter - endBefore;
  if (location.endLine != 0) location.endLine += endAfter - endBefore;
  return true;
}

Focus focusOf(const LineChange& change, const std::string& path, const SourceText& text) {
  const std::string balanced = withoutOpenParentheses(change, text);
  const NameGraph graph({{path, balanced}});
  // The lines around it count too, since a suppression comment may govern the next one, and since a
  // deletion leaves no line of its own.
  const NameGraph::Nodes edited = graph.where([&](const Node& node) {
    return node.firstLine != 0 && node.firstLine <= change.endAfter &&
           node.lastLine + 1 >= change.first;
  });
  const auto isOnHost = [](const Node& node) { return node.side == Side::Host; };
  const NameGraph::Nodes affected = graph.usersOf(edited, std::not_fn(isOnHost));

  // A host function may launch otherwise if it was edited, or if a constant that it uses was.
  NameGraph::Nodes launchers = graph.where([&](const Node& node) {
    return isOnHost(node) && llvm::any_of(node.uses, [&](unsigned used) {
             return affected[used] && graph.nodes()[used].side == Side::Either;
           });
  });
  Focus focus;
  for (const unsigned index : affected.set_bits()) {
    const Node& node = graph.nodes()[index];
    if (isOnHost(node)) launchers.set(index);
    focus.places.push_back({path, node.firstLine, 1, node.lastLine});
    // An operator, or a function whose brace is not closed yet, may bear on all that follows.
    if (node.kind == Passage::Kind::Declaration && node.names.empty())
      focus.places.back().endLine = linesOf(text);
    for (const Token name : node.names) focus.names.insert(name.str());
  }
  // Their kernels may be written in other files, so each name counts.
  const NameGraph::Nodes called = graph.usedBy(std::move(launchers), isOnHost);
  for (const unsigned index : called.set_bits()) {
    for (const Token word : graph.nodes()[index].words) {
      if (isName(word)) focus.names.insert(word.str());
    }
  }
  return focus;
}

}  // namespace crl
