#pragma once

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtVisitor.h>

#include "frontend/census/code.h"
#include "frontend/interpreter/host_helpers.h"
#include "frontend/interpreter/launch.h"
#include "frontend/interpreter/run_observer.h"
#include "frontend/library/library_call.h"

namespace crl {

/// What a run of host code is for.
struct HostHooks {
  llvm::function_ref<bool(const clang::FunctionDecl&)> leadsToLaunch;
  llvm::function_ref<void(Launch)> launch;
  /// The kernels that a launch may run, where its pointer was not followed.
  llvm::function_ref<Functions(const clang::CallExpr&)> candidates;
  HostHelpers* helpers = nullptr;  ///< Shared by the runs of one unit.
};

/// Runs a function's AST on a symbolic thread, with the functions that it calls inlined. Its parts
/// are in the files that are named below.
class Interpreter : public clang::ConstStmtVisitor<Interpreter, Operand> {
 public:
  explicit Interpreter(SymbolicThread& thread, HostHooks hooks = {},
                       RunObserver* observer = nullptr)
      : thread_(thread),
        run_(thread.run),
        coverage_(thread.sites.coverage),
        hooks_(hooks),
        observer_(observer) {}

  /// Runs a kernel or a host function to its end, with one value for each parameter.
  void runEntry(const clang::FunctionDecl& function, llvm::ArrayRef<Value> arguments);
  /// Runs one of the calls that a library makes of a functor, as a kernel's thread.
  void runFunctor(const FunctorCalls& calls);
  /// One value for each parameter, of which nothing is known.
  std::vector<Value> anyArguments(const clang::FunctionDecl& function);
  /// Runs the initialiser of a variable outside functions.
  void runInitialiser(const clang::Expr& initialiser);
  /// Adds what a kernel's `__launch_bounds__` says to the model.
  void applyLaunchBounds(const clang::FunctionDecl& kernel);

 private:
  friend class clang::StmtVisitorBase<llvm::make_const_ptr, Interpreter, Operand>;
  using Operands = llvm::SmallVector<Operand, 4>;

  /// An object to destroy, and the path on which it was made.
  struct Cleanup {
    Operand object;
    Term path;
  };
  using Cleanups = llvm::SmallVector<Cleanup, 0>;

  /// Where a `break` or a `continue` leads, and how many objects live on there.
  struct Exit {
    const void* target = nullptr;
    std::size_t survivors = 0;
  };

  struct Frame {
    const clang::FunctionDecl* function = nullptr;
    Frame* caller = nullptr;
    const void* returnTarget = nullptr;
    Term self;
    llvm::SmallDenseMap<const clang::ValueDecl*, Operand, 8> variables{};
    std::map<const clang::OpaqueValueExpr*, Operand> opaqueValues;
    llvm::SmallVector<const clang::LabelDecl*, 2> passedLabels;
    Cleanups objects;
    Cleanups temporaries;
    Exit onBreak;
    Exit onContinue;
  };

  struct Closure {
    const clang::FunctionDecl* body = nullptr;
    Operand object;
  };

  // expressions.cpp
  Operand evaluate(const clang::Expr* expression);
  Operand valueOf(const clang::Expr* expression) { return read(evaluate(expression)); }
  Operand read(const Operand& operand);
  Term conditionOf(const clang::Expr* expression);
  static std::optional<Operand> operandOf(std::optional<Value> value, const clang::Expr* source);
  std::optional<Operand> constantOf(const clang::Expr* expression);
  Operand VisitIntegerLiteral(const clang::IntegerLiteral* literal);
  Operand VisitConstantExpr(const clang::ConstantExpr* constant);
  Operand VisitStmt(const clang::Stmt* statement);
  Operand VisitStmtExpr(const clang::StmtExpr* block);

  // places.cpp
  Operand variable(const clang::ValueDecl& declaration, const clang::Expr* source);
  Operand templateConstant(const clang::NonTypeTemplateParmDecl& parameter,
                           const clang::Expr* source);
  Operand unresolvedMember(Operand object, clang::DeclarationName name, const clang::Expr* source);
  Operand subscript(const clang::Expr* base, const clang::Expr* index, const clang::Expr* whole);
  Term strideOf(clang::QualType element);
  Operand VisitDeclRefExpr(const clang::DeclRefExpr* reference);
  Operand VisitCXXThisExpr(const clang::CXXThisExpr* self);
  Operand VisitMemberExpr(const clang::MemberExpr* member);
  Operand VisitCXXDependentScopeMemberExpr(const clang::CXXDependentScopeMemberExpr* member);
  Operand VisitArraySubscriptExpr(const clang::ArraySubscriptExpr* element);
  Operand VisitPseudoObjectExpr(const clang::PseudoObjectExpr* property);
  Operand VisitMSPropertyRefExpr(const clang::MSPropertyRefExpr* property);

  // operations.cpp
  Operand assign(const Operand& target, const Operand& value, const clang::Expr* statement);
  Operand applyUnary(clang::UnaryOperatorKind kind, const clang::Expr* operand,
                     const clang::Expr* whole);
  Operand applyOperator(clang::BinaryOperatorKind kind, const clang::Expr* left,
                        const clang::Expr* right, const clang::Expr* whole);
  Operand evaluateChoice(const clang::AbstractConditionalOperator* choice, bool staysPlace);
  Operand castToBase(const clang::CastExpr& cast, Operand object);
  Operand VisitUnaryOperator(const clang::UnaryOperator* unary);
  Operand VisitBinaryOperator(const clang::BinaryOperator* binary);
  Operand VisitAbstractConditionalOperator(const clang::AbstractConditionalOperator* choice);
  Operand VisitCastExpr(const clang::CastExpr* cast);

  // initialisers.cpp
  /// The bytes that `initial` gives an object of `type`.
  Value initialValue(const clang::Expr* initial, clang::QualType type);
  void initialise(const Operand& place, Value value);
  Value aggregateValue(llvm::ArrayRef<clang::Expr*> parts, const clang::FieldDecl* activeMember,
                       clang::QualType type);
  void fillArray(const clang::InitListExpr& list, Value& value);
  void declare(const clang::VarDecl& variable);
  void initialiseMembers(const clang::CXXConstructorDecl& constructor);
  Operand VisitInitListExpr(const clang::InitListExpr* list);
  Operand VisitCXXParenListInitExpr(const clang::CXXParenListInitExpr* list);
  Operand VisitCXXConstructExpr(const clang::CXXConstructExpr* construction);
  Operand VisitCXXInheritedCtorInitExpr(const clang::CXXInheritedCtorInitExpr* construction);
  Operand VisitCXXUnresolvedConstructExpr(const clang::CXXUnresolvedConstructExpr* construction);
  Operand VisitMaterializeTemporaryExpr(const clang::MaterializeTemporaryExpr* temporary);
  Operand VisitCXXStdInitializerListExpr(const clang::CXXStdInitializerListExpr* list);
  Operand VisitCXXNewExpr(const clang::CXXNewExpr* creation);
  Operand VisitCXXDeleteExpr(const clang::CXXDeleteExpr* deletion);
  Operand VisitLambdaExpr(const clang::LambdaExpr* lambda);

  // calls.cpp
  Operand VisitCallExpr(const clang::CallExpr* call);
  std::optional<Operand> builtInOperatorCall(const clang::CXXOperatorCallExpr& call);
  Operands evaluateArguments(llvm::ArrayRef<const clang::Expr*> arguments,
                             const clang::FunctionDecl* callee);
  void assume(const clang::Expr* condition);
  void noteMultiplier(const clang::CallExpr& call, Term product);
  Operand callUnresolved(const clang::CallExpr& call);
  Operand callThroughPointer(LibraryCall call, Term pointer);
  Operand callFunction(LibraryCall call);
  Operand callUnknown(LibraryCall& call, const std::string& gap);
  const clang::FunctionDecl* bodyToInline(const clang::FunctionDecl& callee, bool isLibrary);

  // callbacks.cpp
  /// The address that stands for a function, or for a closure that leads to a launch. Else null.
  Term callableOf(const Operand& operand);
  /// The function at such an address, or null. Gives `call` its closure.
  const clang::FunctionDecl* calleeAt(Term address, LibraryCall& call) const;
  /// Runs host code that may run at other times, or not at all, and then forgets what it did.
  void runForLaunches(llvm::function_ref<void()> code);
  std::optional<Operand> callStdFunction(LibraryCall& call);
  /// Runs the launchers that an unknown call is passed. Returns whether there was one.
  bool runCallbacks(const LibraryCall& call);
  /// Forgets the variables that a closure assigns through its captures.
  void forgetCaptures(const Operand& closure, StepKey key);
  void runCallback(LibraryCall callback, Term condition, llvm::ArrayRef<Operand> given,
                   bool isEntryPoint);

  // inlining.cpp
  Operand argumentFor(const clang::ParmVarDecl& parameter, const Value& value);
  Operand inlineCall(const clang::FunctionDecl& definition, LibraryCall& call);
  void bindCaptures(const clang::CXXMethodDecl& method);
  void bindParameter(const clang::ParmVarDecl& parameter, const Operand& argument);
  Value runBody(const clang::FunctionDecl& function);

  // destructors.cpp
  void destroyLater(const Operand& object, Cleanups& cleanups);
  void destroy(const Operand& object);
  /// Destroys those from `first` on, for a path that leaves their scope.
  void runCleanups(const Cleanups& cleanups, std::size_t first);
  /// The same at the end of their scope.
  void endLives(Cleanups& cleanups, std::size_t first);
  /// Evaluates an expression whose result is not used.
  void discard(const clang::Expr* expression);
  Operand VisitExprWithCleanups(const clang::ExprWithCleanups* whole);

  // launch_calls.cpp
  Operand VisitCUDAKernelCallExpr(const clang::CUDAKernelCallExpr* call);
  bool launchThroughRuntime(LibraryCall& call);
  void takeAttributes(const Operand& configuration, Launch& launch);
  void launch(Term kernel, Launch launch,
              llvm::function_ref<Value(const clang::ParmVarDecl&, unsigned)> argument);

  // launch_functors.cpp
  /// A library's loop over a functor: a launch on the host, and a loop on the device. Else none.
  std::optional<Operand> callAlgorithm(LibraryCall& call);

  // statements.cpp
  void execute(const clang::Stmt* statement);
  void leaveThrough(Exit exit);
  void executeBlock(const clang::CompoundStmt& block);
  void executeIf(const clang::IfStmt& statement);
  void executeSwitch(const clang::SwitchStmt& statement);
  void executeLoop(const clang::Stmt& statement, const clang::Stmt* declaration,
                   const clang::Expr* test, llvm::ArrayRef<const clang::Stmt*> body,
                   const clang::Expr* step);
  void runLoop(const clang::Stmt& statement, LoopCode code);
  void executeDo(const clang::DoStmt& statement);
  void executeIteration(const clang::Stmt& loop, llvm::ArrayRef<const clang::Stmt*> body);
  void executeReturn(const clang::ReturnStmt& statement);
  void executeTry(const clang::CXXTryStmt& statement, unsigned firstHandler = 0);
  void executeAsm(const clang::GCCAsmStmt& statement);
  /// Counts a step, and notes that `statement` runs. False if the budget is spent.
  bool enter(const clang::Stmt* statement);

  bool followsOneThread() const { return observer_ != nullptr && observer_->followsOneThread(); }

  SymbolicThread& thread_;
  Run& run_;
  Coverage& coverage_;
  HostHooks hooks_;
  RunObserver* observer_;
  Frame* frame_ = nullptr;
  std::size_t depth_ = 0;
  std::size_t nesting_ = 0;
  std::size_t helperDepth_ = 0;  ///< Of host calls that lead to no launch.
  bool hasStandIns_ = false;     ///< A callback runs with arguments that were not followed.

  /// Templates are full of constant expressions, and a loop's body runs several times.
  llvm::DenseMap<const clang::Expr*, Operand> constants_;
  std::size_t variableSteps_ = 0;  ///< Expressions so far that were not constant.

  /// A constructor runs on a temporary. These are the pointers into that which it has stored in it,
  /// each with its own address.
  llvm::DenseMap<Term, Term> pointersIntoSelf_;
  llvm::DenseMap<Term, Closure> closures_;  ///< By their addresses.
  llvm::DenseMap<const clang::FunctionDecl*, LibraryEntry> entries_;
  llvm::DenseMap<const clang::NonTypeTemplateParmDecl*, Term> templateConstants_;
};

}  // namespace crl
