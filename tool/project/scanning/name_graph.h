#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>
#include <map>
#include <string>

#include "project/scanning/outline.h"

namespace crl {

/// Which passages of a unit's files the meaning of each one depends on. It goes by names alone, so
/// it holds under every `#if`, and takes in all overloads and specialisations.
class NameGraph {
 public:
  struct Node : Passage {
    llvm::SmallVector<unsigned, 4> uses;
    llvm::SmallVector<unsigned, 4> users;
    unsigned firstLine = 0;  ///< Of its words, or of its name if it has none.
    unsigned lastLine = 0;
  };
  using Nodes = llvm::BitVector;
  struct File {
    llvm::StringRef text;
    const Tokens* tokens = nullptr;
    unsigned begin = 0;  ///< The range of its nodes.
    unsigned end = 0;
  };

  /// Takes each file's text by its path. A NUL has to follow each text, and they must outlive this.
  explicit NameGraph(const std::map<std::string, llvm::StringRef>& files);

  llvm::ArrayRef<Node> nodes() const { return nodes_; }
  const std::map<std::string, File>& files() const { return files_; }
  /// The declarations and macros of a name.
  llvm::ArrayRef<unsigned> named(Token name) const;
  Nodes where(llvm::function_ref<bool(const Node&)> holds) const;
  /// The declarations that have code on a line, with the others of their names.
  Nodes at(const std::string& path, unsigned line) const;

  /// `from` and all that they depend on, without passing through what `enters` refuses.
  Nodes usedBy(Nodes from, llvm::function_ref<bool(const Node&)> enters) const {
    return follow(std::move(from), &Node::uses, enters);
  }
  /// Likewise, with all that depend on them.
  Nodes usersOf(Nodes from, llvm::function_ref<bool(const Node&)> enters) const {
    return follow(std::move(from), &Node::users, enters);
  }

 private:
  void addFile(const std::string& path, llvm::StringRef text);
  std::optional<Names> expand(const Names& names, llvm::ArrayRef<Token> words,
                              unsigned nesting) const;
  bool isInertMacro(const Node& node) const;
  void link();
  void assignSides();
  /// Those whose expansion may hold the word.
  Nodes macrosWith(Token word) const;
  void linkPastedNames();
  Nodes follow(Nodes from, llvm::SmallVector<unsigned, 4> Node::* edges,
               llvm::function_ref<bool(const Node&)> enters) const;

  std::deque<Tokens> tokens_;
  std::vector<Node> nodes_;
  std::map<std::string, File> files_;
  llvm::DenseMap<Token, llvm::SmallVector<unsigned, 1>> named_;
};

}  // namespace crl
