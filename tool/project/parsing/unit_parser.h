#pragma once

#include <memory>
#include <set>
#include <vector>

#include "project/parsing/architecture_tests.h"
#include "project/parsing/parser.h"
#include "project/parsing/preamble.h"

namespace crl {

/// One parse of a unit.
struct Attempt {
  std::unique_ptr<Compilation> compilation;  ///< Null if Clang could not start.
  ParseLog log;
  PrefixSummary prefix;
};

/// Whether its errors start in code that is being edited. No flag or architecture would mend those.
bool isHalfTyped(const Unit& unit, const Attempt& attempt);

/// Finds the way of parsing a unit that leaves the fewest errors, for each of its targets.
class UnitParser {
 public:
  UnitParser(const Unit& unit, Frontend frontend, Precompiled precompiled,
             llvm::IntrusiveRefCntPtr<ParserFiles> files);

  /// For the usual one of the unit's architectures. Later parses keep what this had to mend.
  Attempt parseFirst();
  /// For another pass of the build that has the `architecture`. The prelude stays that of the
  /// first, unless `needsOwnPrelude`, which takes a parse of all system headers.
  Attempt parseFor(PassTarget target, Architecture architecture,
                   bool needsOwnPrelude = false) const;
  /// As the first, with more -D flags.
  Attempt parseWith(llvm::ArrayRef<std::string> macros) const {
    Unit variant = unit_;
    llvm::append_range(variant.flags.macros, macros);
    return parse(variant);
  }

  /// With the flags that mending added.
  const Unit& unit() const { return unit_; }
  const std::vector<Problem>& assumptions() const { return assumptions_; }

 private:
  Attempt parse(const Unit& variant, const Frontend& frontend, const Precompiled& precompiled,
                bool isForHost = false) const;
  Attempt parse(const Unit& variant) const {
    return parse(variant, frontend_, {precompiled_.layers});
  }
  Unit withMacro(const std::string& flag) const;
  bool improvesOnBest(const Unit& variant);
  void assume(const std::string& flag, const std::string& reason);
  bool turnOnKernels(std::set<std::string>& tried);
  void mendErrors();
  bool addMissingMacro(std::set<std::string>& tried);
  void mendOperators();
  void tryCxx23();

  Unit unit_;
  Frontend frontend_;
  Precompiled precompiled_;
  llvm::IntrusiveRefCntPtr<ParserFiles> files_;
  OperatorMends operatorMends_;
  Attempt best_;
  std::vector<Problem> assumptions_;
};

}  // namespace crl
