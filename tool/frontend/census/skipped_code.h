#pragma once

#include <deque>

#include "frontend/census/census.h"
#include "frontend/census/coverage.h"
#include "frontend/census/stores.h"

namespace crl {

/// How code that an engine did not run may come to run.
struct Trail {
  llvm::SmallVector<const clang::Expr*, 4> via;  ///< The calls that lead there, outermost first.
  std::string reason;                            ///< What was in the engine's way.
  /// The engine came to the obstacle, and allowed for what lies behind it.
  bool isAllowedFor = false;
};

/// Holds the code of a run against the engine's evidence. Each statement counts as open until the
/// evidence shows that it ran, or that no path leads to it.
class SkippedCode {
 public:
  struct OpenStatement {
    const clang::Stmt* statement;
    Holder holder;  ///< Has no function in the initialiser of a global.
    Trail trail;
    bool standsForStores = false;  ///< A call whose callees are not opened.
  };

  enum Side : std::uint8_t { kHost, kDevice };

  SkippedCode(const Census& census, Side side) : census_(census), side_(side) {}

  /// `cutShort` says why the run did not reach its end, if it did not. Nothing is then taken to be
  /// unreachable. `start` is the code that it began with, if that is no function.
  void addRun(const Coverage& coverage, const std::string& cutShort,
              const clang::Stmt* start = nullptr);
  /// Notes that `function` may run without an engine having followed it there.
  void addLead(const clang::FunctionDecl& function, Trail trail, bool getsPrivateObjects = false);
  /// Opens all the code of the leads, and of what they may call. `instantiate` may be null.
  void followLeads(llvm::function_ref<void(const clang::FunctionDecl&)> instantiate);

  /// The assignments, calls and asm statements that are left without evidence.
  std::vector<OpenStatement> open;
  Functions leads;  ///< Canonical declarations.
  /// The variables in shared or global memory that open code, or code out of sight, may access.
  llvm::MapVector<const clang::VarDecl*, std::string> exposedVariables() const;

 private:
  /// One function's code, as a run or a lead reaches it.
  struct Visit {
    Holder holder;
    const Coverage* coverage = nullptr;  ///< Null for a lead.
    Trail trail;
    bool isWhole = false;  ///< The run reached its end.

    bool has(const clang::Stmt* node, Coverage::Mark mark) const {
      return coverage != nullptr && coverage->has(node, mark);
    }
    bool hasEntered(const clang::FunctionDecl* function) const {
      return coverage != nullptr && coverage->entered.contains(function->getDefinition());
    }
  };

  void inspect(Statements pending, const Visit& visit);
  void inspectCall(const clang::Expr& call, const Visit& visit);
  void inspectName(const clang::DeclRefExpr& name, const Visit& visit);
  void inspectDestruction(clang::QualType type, const clang::Expr* at, const Visit& visit);
  void addLeads(const Functions& functions, const clang::Expr* call, const Visit& visit,
                const std::string& reason);
  void addIndirectCall(const clang::Expr& call, const Functions& callees, const Visit& visit,
                       const std::string& phrase);

  const Census& census_;
  Side side_;
  const clang::FunctionDecl* origin_ = nullptr;  ///< Where the first run or lead starts.
  std::deque<Visit> unfollowed_;
  llvm::DenseSet<const clang::FunctionDecl*> withAnyObjects_;  ///< Of the leads.
  llvm::SetVector<const clang::VarDecl*> named_;               ///< By the code that ran.
  llvm::MapVector<const clang::VarDecl*, std::string> exposed_;
  std::string unseenCall_;    ///< The first call whose callee is not in this unit, as a reason.
  std::string indirectCall_;  ///< The same for a virtual call, or one through a pointer.
};

}  // namespace crl
