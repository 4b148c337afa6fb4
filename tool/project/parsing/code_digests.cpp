#include "project/parsing/code_digests.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/xxhash.h>

#include "project/workers/archive.h"

namespace crl {
namespace {

using Node = NameGraph::Node;

/// Only code that names it can run it. A library may find a device function by its arguments.
bool isKernelOrHostFunction(const Node& node) {
  const auto head = node.words.take_until([](Token word) { return word == "{"; });
  return node.kind == Passage::Kind::Declaration &&
         (node.side == Side::Kernel || node.side == Side::Host) && !node.names.empty() &&
         node.parts.empty() && node.includes.empty() && !head.empty() && head.back() == ")" &&
         node.words.back() == "}";
}

bool isNoKernel(const Node& node) {
  return node.side != Side::Kernel || !isKernelOrHostFunction(node);
}

}  // namespace

CodeDigests::CodeDigests(const NameGraph& graph)
    : graph_(graph),
      placed_(graph.nodes().size()),
      indispensable_(graph.usedBy(graph.where(std::not_fn(isKernelOrHostFunction)), isNoKernel)) {
  for (const auto& [path, file] : graph.files()) addFile(path, file);
}

void CodeDigests::addFile(const std::string& path, const NameGraph::File& file) {
  llvm::ArrayRef<Token> code = file.tokens->code;
  llvm::ArrayRef<std::vector<Token>> directives = file.tokens->directives;
  std::string between = path;
  // A directive counts even inside a function that is left out.
  const auto takeDirectivesBefore = [&](const char* end) {
    while (!directives.empty() && (directives[0].empty() || directives[0][0].begin() < end)) {
      const std::vector<Token>& words = directives.consume_front();
      if (words.empty()) continue;
      (between += "\n#").append(words[0].begin(), words.back().end()) += '\n';
    }
  };
  const auto endStretchAt = [&](const char* end) {
    while (!code.empty() && code[0].begin() < end) {
      takeDirectivesBefore(code[0].begin());
      (between += ' ') += code.consume_front();
    }
    takeDirectivesBefore(end);
    if (!between.empty()) stretches_.push_back({{}, llvm::xxh3_64bits(std::exchange(between, {}))});
  };
  for (const unsigned index : llvm::seq(file.begin, file.end)) {
    const Node& node = graph_.nodes()[index];
    if (node.words.empty()) continue;
    const std::size_t begin = node.words[0].begin() - file.text.begin();
    const llvm::StringRef text = file.text.slice(file.text.rfind('\n', begin) + 1,
                                                 node.words.back().end() - file.text.begin());
    placed_[index] = llvm::xxh3_64bits(archive::bytesOf(node.firstLine, llvm::xxh3_64bits(text)));
    if (indispensable_[index]) continue;
    endStretchAt(node.words[0].begin());
    stretches_.push_back({index, placed_[index]});
    code = code.drop_front(node.words.size());
  }
  endStretchAt(file.text.end());
}

std::uint64_t CodeDigests::of(llvm::ArrayRef<Location> places) const {
  NameGraph::Nodes own(graph_.nodes().size());
  bool isKnown = true;
  for (const Location& place : places) {
    const NameGraph::Nodes there = graph_.at(place.file, place.line);
    isKnown &= there.any();
    own |= there;
  }

  own = graph_.usersOf(std::move(own), [](const Node&) { return true; });
  // Nothing names an operator, so any function may be its caller.
  isKnown &= llvm::none_of(own.set_bits(), [&](unsigned index) {
    const Node& node = graph_.nodes()[index];
    return node.names.empty() && llvm::is_contained(node.words, "operator");
  });
  if (!isKnown) own.set();
  own |= graph_.where([](const Node& node) {
    return node.kind == Passage::Kind::Declaration && node.names.empty();
  });
  own = graph_.usedBy(std::move(own), isNoKernel);

  std::string bytes;
  for (const Stretch& stretch : stretches_) {
    if (!stretch.function || own[*stretch.function]) archive::write(bytes, stretch.digest);
  }
  for (const unsigned index : own.set_bits()) archive::write(bytes, placed_[index]);
  return llvm::xxh3_64bits(bytes);
}

}  // namespace crl
