#pragma once

#include "frontend/lowering/launch_facts.h"
#include "frontend/thread/symbolic_thread.h"

namespace crl {

/// Turns the numbers and pointers of the host's run into those of one launch.
class HostValues {
 public:
  /// `path` holds on the host at the launch, which passes `arguments`.
  HostValues(SymbolicThread& device, const SymbolicThread& host, Term path,
             llvm::ArrayRef<Value> arguments);

  /// What the host computes in ways that are not arithmetic becomes a parameter.
  Term number(Term term, Interval range = {}, bool isExtent = false);
  /// Lets the facts about a value of the host's speak of `term`.
  void bind(Term onHost, Term term) { terms_.try_emplace(onHost, term); }
  /// A number of which nothing is known.
  Term parameter(Interval range) { return declare({.range = range}); }
  /// Pointers of one origin lead into one object. `term` may be null.
  Term pointer(Term term, const std::string& name, clang::QualType pointee);

  /// Adds to the model the conditions that say something of what has been imported, and of nothing
  /// else.
  void addFacts();
  /// Tells the model how the launch finds a buffer. Returns the object, if the kernel can reach it.
  const Object* addStart(const BufferStart& start);

  std::vector<Definition> definitions;
  std::vector<Definition> origins;  ///< Their formulas are the host's terms.

 private:
  /// Where in a buffer of the host's an object of the launch starts.
  struct Anchor {
    Term address;
    Term offset;
  };

  Term declare(Symbol symbol);
  void defineTripCount(Term name, Term count);
  Term pointerInto(Term base, Term offset, const std::string& name, clang::QualType pointee);
  const Anchor* anchorOfVariable(Term base);
  /// Whether `term` holds nothing opaque but what the kernel has been given.
  bool isAboutImports(Term term) const;
  Term withoutDefaults(Term condition) const;
  /// The side of a choice that the path to the launch takes; else null.
  Term sideOnPath(Term choice) const;
  bool isPassedTwice(llvm::ArrayRef<Target> choices) const;

  SymbolicThread& device_;
  const SymbolicThread& host_;
  Term path_;
  llvm::DenseMap<Term, Term> terms_;
  Terms defaulted_;  ///< Choices between a member and its default, imported as the member.
  llvm::DenseMap<Term, Anchor> anchors_;
  llvm::DenseMap<Term, Terms> uses_;  ///< By buffer, the conditions under which it is passed.
  int parameters_ = 0;
};

/// Whether `term`, of the host's run, holds a value that a function out of sight gave.
bool comesFromCall(Term term);

}  // namespace crl
