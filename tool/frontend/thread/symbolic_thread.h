#pragma once

#include <llvm/ADT/DenseSet.h>
#include "frontend/source/parsed_unit.h"
#include "frontend/thread/buffer_states.h"
#include "frontend/thread/fractions.h"
#include "frontend/thread/operand.h"
#include "frontend/thread/origins.h"
#include "frontend/thread/sites.h"
#include "frontend/thread/types.h"
#include "model/arithmetic.h"
#include "symbolic/loops.h"
#include "symbolic/read_uses.h"
#include "symbolic/shuffles.h"

namespace crl {

enum class BuiltIn : std::uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim };

/// The symbolic thread with C++'s types on top: what the interpreter and the library's effects
/// both work on.
class SymbolicThread {
 public:
  SymbolicThread(const ParsedUnit& unit, KernelModel& model, bool onHost);

  static Operand place(Term address, clang::QualType type, const clang::Expr* source);
  Operand scalar(Term term, clang::QualType type, const clang::Expr* source = nullptr) const;
  Operand unknown(const clang::Expr* source, clang::QualType type, std::string reason);

  /// Reads a place, and lets an array or a function decay.
  Operand load(const Operand& operand);
  Term term(const Operand& operand);
  /// The place that a pointer points to.
  Operand pointee(const Operand& pointer, const clang::Expr* source);
  /// The address of a place, or of a new temporary that holds a value.
  Term addressOf(const Operand& operand);
  void store(const Operand& target, const Value& value, const clang::Stmt* statement);
  AccessRequest request(const Operand& target, const clang::Stmt* statement);

  Operand member(Operand object, const clang::FieldDecl& field, const clang::Expr* source);
  /// A constant, a variable that outlives the run, or one in shared memory.
  Operand global(const clang::VarDecl& variable, const clang::Expr* source);
  /// Drops what the run has stored in these globals.
  void forget(llvm::ArrayRef<const clang::VarDecl*> variables, StepKey key);
  /// On the host, the device's variables that the run has named, by address.
  const llvm::MapVector<Term, const clang::VarDecl*>& deviceVariables() const {
    return deviceVariables_;
  }
  Term functionAddress(const clang::FunctionDecl& function);
  const clang::FunctionDecl* functionAt(Term address) const { return functions_.lookup(address); }

  /// Reading an id marks its axis as used.
  Term threadIdx(int axis);
  Term blockIdx(int axis);
  Term builtIn(BuiltIn vector, int axis);
  Term threadInBlock();
  Term lane() { return mod(threadInBlock(), kWarpSize); }

  /// Runs `body` for each number below `count`.
  void forEach(const void* key, Term count, llvm::function_ref<void(Term)> body);
  const ParsedUnit& unit;
  clang::ASTContext& context;
  KernelModel& model;
  TermPool& pool;
  Types types;
  Fractions fractions;
  Run run;
  Memory memory;
  Origins origins;
  BufferStates buffers;  ///< On the host.
  Loops loops;
  Shuffles shuffles;
  ReadUses uses;
  Sites sites;
  const clang::FunctionDecl* kernel = nullptr;  ///< Null on the host.

  /// By the result of a multiply-high, the structure that its multiplier is a member of.
  llvm::DenseMap<Term, Operand> multiplierHomes;
  /// The members of id vectors that a library computes, each with its axis. Reading one uses that
  /// axis.
  llvm::DenseMap<Term, int> derivedIds;
  /// By a private address that comes from a member array, the bytes of that array.
  llvm::DenseMap<Term, Interval> memberArrays;
  /// By the result of steps such as `n |= n >> 2`, the first `n` and how far its bits have spread.
  llvm::DenseMap<Term, std::pair<Term, int>> spreadBits;

 private:
  /// The start of a private object: most places are, and they need no request.
  bool isVariable(const Operand& place) const;
  Term readBitField(const Operand& field, Term unit);
  /// Where a field lies in the `record` at that address, whose type has no layout.
  Term unknownOffsetOf(const clang::FieldDecl& field, Term record);
  Term declareVariable(const clang::VarDecl& variable);
  void nameArgument(Term term, const Operand& operand);
  void nameHolder(Term term, const Operand& operand);

  llvm::DenseSet<Term> held_;  ///< The inexact terms that `nameHolder` has seen.
  llvm::DenseMap<const clang::Decl*, Term> globals_;
  llvm::DenseMap<const clang::FieldDecl*, const Symbol*> unknownOffsets_;
  llvm::MapVector<Term, const clang::VarDecl*> deviceVariables_;
  llvm::DenseMap<Term, const clang::FunctionDecl*> functions_;
};

}  // namespace crl
