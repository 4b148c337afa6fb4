#include "project/scanning/name_graph.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/Path.h>

#include "files/source_text.h"

namespace crl {
namespace {

using Kind = Passage::Kind;

bool isMacro(const NameGraph::Node& node) { return node.kind == Kind::Macro; }

/// What a range-based loop and a structured binding call without naming it.
constexpr std::pair<Token, Token> kImplicitCalls[] = {
    {"for", "begin"}, {"for", "end"}, {"auto", "get"}};

/// Ends macros that name each other.
constexpr unsigned kDeepestMacro = 6;

/// `call` is one of the `words`.
Names namesPassedTo(Token call, llvm::ArrayRef<Token> words) {
  words = words.drop_until([&](Token word) { return word.begin() > call.begin(); });
  int depth = 0;
  words =
      words.take_while([&](Token word) { return (depth += (word == "(") - (word == ")")) > 0; });
  return llvm::to_vector<1>(
      llvm::make_filter_range(words, [](Token word) { return isName(word) && !isKeyword(word); }));
}

bool consistsOf(Token name, const llvm::DenseSet<Token>& pieces) {
  llvm::SmallVector<std::size_t> starts{0};
  for (std::size_t end = 1; end <= name.size(); ++end) {
    const auto fits = [&](std::size_t start) { return pieces.contains(name.slice(start, end)); };
    if (llvm::any_of(starts, fits)) starts.push_back(end);
  }
  return starts.back() == name.size();
}

}  // namespace

NameGraph::NameGraph(const std::map<std::string, llvm::StringRef>& files) {
  for (const auto& [path, text] : files) addFile(path, text);
  // Macros come first, since they decide what some declarations declare.
  for (const Kind kind : {Kind::Macro, Kind::Declaration}) {
    for (auto [index, node] : llvm::enumerate(nodes_)) {
      if (node.kind != kind) continue;
      if (kind == Kind::Declaration && !node.names.empty())
        node.names = expand(node.names, node.words, 0).value_or(Names());
      for (const Token name : node.names) named_[name].push_back(index);
    }
  }
  link();
  linkPastedNames();
  assignSides();
}

void NameGraph::assignSides() {
  const Nodes kernels = macrosWith("__global__");
  Nodes qualifiers = macrosWith("__device__");
  qualifiers |= macrosWith("constexpr");
  qualifiers |= macrosWith("__host__");
  const auto isQualifier = [&](Token word) {
    // One of a library's may hide any.
    const bool isForeign =
        named(word).empty() && word.size() > 2 && word.upper() == word && word.contains('_');
    return isForeign || llvm::any_of(named(word), [&](unsigned each) { return qualifiers[each]; });
  };
  const auto isDeclaredForDevice = [&](const Node& node) {
    return !node.names.empty() && llvm::any_of(named(node.names.back()), [&](unsigned other) {
      const llvm::ArrayRef<Token> words = nodes_[other].words;
      return !llvm::is_contained(words, "{") &&
             (llvm::is_contained(words, "__device__") || llvm::any_of(words, isQualifier));
    });
  };
  for (Node& node : nodes_) {
    if (node.kind != Kind::Declaration) continue;
    const auto head = node.words.take_until([](Token t) { return t == "{"; });
    const auto has = [&](Token word) { return llvm::is_contained(head, word); };
    const bool isFunction = head.size() < node.words.size() && !head.empty() &&
                            head.back() == ")" && node.words.back() == "}";
    if (llvm::is_contained(node.words, "__global__") ||
        llvm::any_of(node.uses, [&](unsigned used) { return kernels[used]; })) {
      node.side = Side::Kernel;
    } else if (node.side != Side::Either || !isFunction || llvm::any_of(head, isQualifier)) {
      continue;
    } else if (!has("__device__")) {
      // A member that is defined outside its class takes its qualifiers from there.
      const bool isMember = llvm::any_of(node.names, [&](const Token name) {
        return name.begin() > head[0].begin() &&
               (name.begin()[-1] == ':' || name.begin()[-1] == '~');
      });
      if (!has("constexpr") && !has("auto") && !isMember && !isDeclaredForDevice(node) &&
          !node.names.empty())
        node.side = Side::Host;
    } else if (!has("__host__")) {
      node.side = Side::Device;
    }
  }
}

void NameGraph::addFile(const std::string& path, llvm::StringRef text) {
  const unsigned begin = nodes_.size();
  const SourceText source(text.str());
  const auto lineOf = [&](Token token) { return source.lineAt(token.begin() - text.begin()); };
  for (Passage& passage : outlineOf(tokens_.emplace_back(tokenise(text)))) {
    for (unsigned& condition : passage.conditions) condition += begin;
    for (unsigned& part : passage.parts) part += begin;
    Node& node = nodes_.emplace_back(Node{std::move(passage)});
    const llvm::ArrayRef<Token> words = node.words.empty() ? node.names : node.words;
    if (words.empty()) continue;
    node.firstLine = lineOf(words.front());
    node.lastLine = lineOf(words.back());
  }
  files_[path] = {text, &tokens_.back(), begin, static_cast<unsigned>(nodes_.size())};
}

/// Where a macro stands in place of a name, its replacement says what is declared.
std::optional<Names> NameGraph::expand(const Names& names, llvm::ArrayRef<Token> words,
                                       unsigned nesting) const {
  if (nesting > kDeepestMacro) return std::nullopt;
  Names result;
  for (const Token name : names) {
    Names declared;
    bool isPlain = true;
    for (const unsigned index : named(name)) {
      const Node& macro = nodes_[index];
      if (!isMacro(macro) || llvm::is_contained(macro.words, name)) continue;
      isPlain = false;
      std::optional<Names> inner = namesDeclaredBy(macro.words);
      if (inner) inner = expand(*inner, macro.words, nesting + 1);
      if (!inner) return std::nullopt;
      const auto isParameter = [&](Token word) {
        return word == "__VA_ARGS__" || llvm::is_contained(macro.parameters, word);
      };
      if (llvm::any_of(*inner, isParameter) || llvm::is_contained(macro.words, "__VA_ARGS__"))
        llvm::append_range(declared, namesPassedTo(name, words));
      llvm::erase_if(*inner, isParameter);
      llvm::append_range(declared, *inner);
    }
    // Under another `#if` it may be no macro.
    if (isPlain || name.begin() != words[0].begin()) declared.push_back(name);
    for (const Token each : declared) {
      if (!llvm::is_contained(result, each)) result.push_back(each);
    }
  }
  return result;
}

bool NameGraph::isInertMacro(const Node& node) const {
  if (node.kind != Kind::Macro) return false;
  const llvm::ArrayRef<unsigned> all = named(node.names[0]);
  return llvm::any_of(all, [&](unsigned each) { return !nodes_[each].words.empty(); }) &&
         llvm::all_of(all, [&](unsigned each) {
           return llvm::all_of(nodes_[each].words, isInertSpecifier);
         });
}

void NameGraph::link() {
  llvm::DenseMap<Token, llvm::SmallVector<unsigned, 1>> includes;
  for (const auto [index, node] : llvm::enumerate(nodes_)) {
    if (node.kind == Kind::Include) includes[node.names[0]].push_back(index);
  }
  for (const auto& [path, file] : files_) {
    const llvm::SmallVector<unsigned, 1> includers =
        includes.lookup(llvm::sys::path::filename(path));
    for (const unsigned index : llvm::seq(file.begin, file.end)) {
      Node& node = nodes_[index];
      llvm::append_range(node.uses, includers);
      llvm::append_range(node.uses, node.parts);
      if (!isInertMacro(node)) llvm::append_range(node.uses, node.conditions);
      const bool isCode = node.kind != Kind::Condition && node.kind != Kind::Include;
      for (const Token word : node.words) {
        if (!isName(word)) continue;
        for (const auto& [keyword, function] : kImplicitCalls) {
          if (word == keyword) llvm::append_range(node.uses, named(function));
        }
        for (const unsigned used : named(word)) {
          if (isCode || nodes_[used].kind == Kind::Macro) node.uses.push_back(used);
        }
      }
      // A file that is included in the middle of a declaration is part of it.
      for (const unsigned inner : node.includes) {
        for (const auto& [other, part] : files_) {
          if (llvm::sys::path::filename(other) == nodes_[file.begin + inner].names[0])
            llvm::append_range(node.uses, llvm::seq(part.begin, part.end));
        }
      }
      llvm::sort(node.uses);
      node.uses.erase(llvm::unique(node.uses), node.uses.end());
      for (const unsigned used : node.uses) nodes_[used].users.push_back(index);
    }
  }
}

NameGraph::Nodes NameGraph::macrosWith(Token word) const {
  const auto hasIt = [&](const Node& node) {
    return isMacro(node) && llvm::is_contained(node.words, word);
  };
  return usersOf(where(hasIt), isMacro);
}

/// Code that reaches a `##` may name whatever its words, and those of its macros, can spell.
void NameGraph::linkPastedNames() {
  const Nodes pasting = macrosWith("##");
  if (pasting.none()) return;
  auto names = llvm::to_vector(llvm::make_first_range(named_));
  llvm::sort(names);
  for (auto [index, node] : llvm::enumerate(nodes_)) {
    if (isMacro(node) || llvm::none_of(node.uses, [&](unsigned used) { return pasting[used]; }))
      continue;
    llvm::DenseSet<Token> pieces;
    const Nodes sources = usedBy(Nodes(nodes_.size()).set(index), isMacro);
    for (const unsigned source : sources.set_bits()) pieces.insert_range(nodes_[source].words);
    for (const Token first : pieces) {
      for (const Token* name = llvm::upper_bound(names, first);
           name != names.end() && name->starts_with(first); ++name) {
        if (!consistsOf(name->drop_front(first.size()), pieces)) continue;
        for (const unsigned used : named(*name)) {
          node.uses.push_back(used);
          nodes_[used].users.push_back(index);
        }
      }
    }
  }
}

llvm::ArrayRef<unsigned> NameGraph::named(Token name) const {
  const auto found = named_.find(name);
  return found == named_.end() ? llvm::ArrayRef<unsigned>() : found->second;
}

NameGraph::Nodes NameGraph::where(llvm::function_ref<bool(const Node&)> holds) const {
  Nodes found(nodes_.size());
  for (const auto [index, node] : llvm::enumerate(nodes_)) found[index] = holds(node);
  return found;
}

NameGraph::Nodes NameGraph::at(const std::string& path, unsigned line) const {
  Nodes found(nodes_.size());
  const auto file = files_.find(path);
  if (file == files_.end()) return found;
  for (const unsigned index : llvm::seq(file->second.begin, file->second.end)) {
    const Node& node = nodes_[index];
    if (line < node.firstLine || node.lastLine < line || node.kind != Kind::Declaration) continue;
    found.set(index);
    for (const Token name : node.names) {
      for (const unsigned other : named(name)) found.set(other);
    }
  }
  return found;
}

NameGraph::Nodes NameGraph::follow(Nodes from, llvm::SmallVector<unsigned, 4> Node::* edges,
                                   llvm::function_ref<bool(const Node&)> enters) const {
  auto open = llvm::to_vector(from.set_bits());
  while (!open.empty()) {
    for (const unsigned next : nodes_[open.pop_back_val()].*edges) {
      if (from[next] || !enters(nodes_[next])) continue;
      from.set(next);
      open.push_back(next);
    }
  }
  return from;
}

}  // namespace crl
