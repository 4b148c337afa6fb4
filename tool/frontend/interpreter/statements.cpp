#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

#include <clang/AST/Attr.h>
#include "frontend/inline_ptx/ptx.h"
#include "frontend/interpreter/assertions.h"
#include "frontend/interpreter/interpreter.h"
#include "frontend/thread/operators.h"
#include "model/arithmetic.h"
#include "model/limits.h"

namespace crl {

using clang::Expr;
using clang::Stmt;
using llvm::cast;
using llvm::dyn_cast;

namespace {

/// Runs `statement`, and lists it as a place for a barrier if it makes an access.
void runAsStatement(SymbolicThread& thread, const Stmt* statement, llvm::function_ref<void()> run) {
  KernelModel& model = thread.model;
  const std::size_t accesses = model.accesses.size();
  const int position = thread.run.nextPosition();
  const Term path = thread.run.path;
  run();
  if (model.accesses.size() == accesses || thread.sites.isInLibrary() ||
      llvm::isa<clang::LabelStmt, clang::SwitchCase>(statement)) {
    return;
  }
  const Event end = thread.run.event(thread.sites.at(statement, nullptr), {});
  model.statements.push_back({{end.site, position, path, end.loops}, end.position});
}

}  // namespace

bool Interpreter::enter(const Stmt* statement) {
  const bool isTooDeep = nesting_ >= limits::kNesting;
  if (isTooDeep) {
    run_.noteGap("its expressions or statements nest too deeply", true);
    run_.path = thread_.pool.boolean(false);
  }
  if (isTooDeep || !run_.step()) {
    coverage_.isWhole = false;
    return false;
  }
  coverage_.mark(statement, Coverage::kRan);
  ++nesting_;
  return true;
}

void Interpreter::execute(const Stmt* statement) {
  if (statement == nullptr) return;
  // A jump can bring a path back to life at a label.
  const bool mayRevive =
      llvm::isa<clang::CompoundStmt, clang::LabelStmt, clang::SwitchCase>(statement);
  if (run_.isDead() && !mayRevive) return coverage_.mark(statement, Coverage::kUnreachable);
  if (!enter(statement)) return;
  const llvm::scope_exit leave([&] { --nesting_; });
  const Term always = thread_.pool.boolean(true);
  switch (statement->getStmtClass()) {
    case Stmt::CompoundStmtClass:
      return executeBlock(*cast<clang::CompoundStmt>(statement));
    case Stmt::DeclStmtClass:
      for (const clang::Decl* declaration : cast<clang::DeclStmt>(statement)->decls()) {
        if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) {
          declare(*variable);
          if (run_.onHost && variable->isStaticLocal())
            runForLaunches([&] { execute(variable->getInit()); });
        }
      }
      return;
    case Stmt::IfStmtClass:
      return executeIf(*cast<clang::IfStmt>(statement));
    case Stmt::SwitchStmtClass:
      return executeSwitch(*cast<clang::SwitchStmt>(statement));
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass:
      run_.land(statement);
      return execute(cast<clang::SwitchCase>(statement)->getSubStmt());
    case Stmt::ForStmtClass: {
      const auto& loop = *cast<clang::ForStmt>(statement);
      const std::size_t scope = run_.locals.mark();
      const std::size_t objects = frame_->objects.size();
      execute(loop.getInit());
      executeLoop(loop, loop.getConditionVariableDeclStmt(), loop.getCond(), loop.getBody(),
                  loop.getInc());
      endLives(frame_->objects, objects);
      return run_.locals.release(scope);
    }
    case Stmt::WhileStmtClass: {
      const auto& loop = *cast<clang::WhileStmt>(statement);
      return executeLoop(loop, loop.getConditionVariableDeclStmt(), loop.getCond(), loop.getBody(),
                         nullptr);
    }
    case Stmt::CXXForRangeStmtClass: {
      const auto& loop = *cast<clang::CXXForRangeStmt>(statement);
      if (loop.getCond() == nullptr)
        return run_.noteGap("no instantiation resolves a range-based loop in it", true);
      for (const Stmt* part : std::initializer_list<const Stmt*>{
               loop.getInit(), loop.getRangeStmt(), loop.getBeginStmt(), loop.getEndStmt()}) {
        execute(part);
      }
      return executeLoop(loop, nullptr, loop.getCond(), {loop.getLoopVarStmt(), loop.getBody()},
                         loop.getInc());
    }
    case Stmt::DoStmtClass:
      return executeDo(*cast<clang::DoStmt>(statement));
    case Stmt::BreakStmtClass:
      return leaveThrough(frame_->onBreak);
    case Stmt::ContinueStmtClass:
      return leaveThrough(frame_->onContinue);
    case Stmt::ReturnStmtClass:
      return executeReturn(*cast<clang::ReturnStmt>(statement));
    case Stmt::GotoStmtClass: {
      const clang::LabelDecl* label = cast<clang::GotoStmt>(statement)->getLabel();
      if (llvm::is_contained(frame_->passedLabels, label))
        run_.noteGap("a goto in it jumps backwards", true);
      if (!frame_->objects.empty()) run_.noteGap("a goto in it may leave an object's scope", true);
      return run_.jump(label, always);
    }
    case Stmt::LabelStmtClass: {
      const auto& label = *cast<clang::LabelStmt>(statement);
      frame_->passedLabels.push_back(label.getDecl());
      run_.land(label.getDecl());
      return execute(label.getSubStmt());
    }
    case Stmt::AttributedStmtClass:
      for (const clang::Attr* attribute : cast<clang::AttributedStmt>(statement)->getAttrs()) {
        if (const auto* assumed = dyn_cast<clang::CXXAssumeAttr>(attribute))
          assume(assumed->getAssumption());
      }
      return execute(cast<clang::AttributedStmt>(statement)->getSubStmt());
    case Stmt::CXXTryStmtClass:
      return executeTry(*cast<clang::CXXTryStmt>(statement));
    case Stmt::GCCAsmStmtClass:
      return executeAsm(*cast<clang::GCCAsmStmt>(statement));
    case Stmt::NullStmtClass:
      return;
    default:
      if (const auto* expression = dyn_cast<Expr>(statement)) {
        discard(expression);
      } else {
        run_.noteGap(
            std::string("it holds a statement of the kind ") + statement->getStmtClassName(), true);
      }
  }
}

void Interpreter::leaveThrough(Exit exit) {
  runCleanups(frame_->objects, exit.survivors);
  run_.jump(exit.target, thread_.pool.boolean(true));
}

void Interpreter::executeBlock(const clang::CompoundStmt& block) {
  if (run_.isDead() && run_.jumps.empty()) {
    for (const Stmt* statement : block.body()) coverage_.mark(statement, Coverage::kUnreachable);
    return;
  }
  const std::size_t scope = run_.locals.mark();
  const std::size_t labels = frame_->passedLabels.size();
  const std::size_t objects = frame_->objects.size();
  for (const Stmt* statement : block.body())
    runAsStatement(thread_, statement, [&] { execute(statement); });
  endLives(frame_->objects, objects);
  frame_->passedLabels.truncate(labels);
  run_.locals.release(scope);
}

void Interpreter::executeIf(const clang::IfStmt& statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  Term condition = statement.isConsteval() ? thread_.pool.boolean(statement.isNegatedConsteval())
                                           : conditionOf(statement.getCond());
  if (isAssertion(statement)) condition = !noteAssertion(thread_, !condition, *statement.getCond());
  run_.branch(
      condition, [&] { execute(statement.getThen()); }, [&] { execute(statement.getElse()); });
}

void Interpreter::executeSwitch(const clang::SwitchStmt& statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Term selector = thread_.term(evaluate(statement.getCond()));
  const Run::Region region = run_.enter();
  const void* otherwise = &statement;
  Term unmatched = region.entry;
  for (const clang::SwitchCase* label = statement.getSwitchCaseList(); label != nullptr;
       label = label->getNextSwitchCase()) {
    const auto* choice = dyn_cast<clang::CaseStmt>(label);
    if (choice == nullptr) {
      otherwise = label;
      continue;
    }
    run_.path = region.entry;
    const Term low = thread_.term(evaluate(choice->getLHS()));
    const Term matches =
        choice->getRHS() == nullptr
            ? eq(selector, low)
            : le(low, selector) && le(selector, thread_.term(evaluate(choice->getRHS())));
    run_.jump(label, matches);
    unmatched = unmatched && !matches;
  }
  run_.path = unmatched;
  run_.jump(otherwise, thread_.pool.boolean(true));
  const llvm::SaveAndRestore onBreak(frame_->onBreak, Exit{&statement, frame_->objects.size()});
  execute(statement.getBody());
  run_.leave(&statement, region);
}

void Interpreter::executeIteration(const Stmt& loop, llvm::ArrayRef<const Stmt*> body) {
  const std::size_t objects = frame_->objects.size();
  const llvm::SaveAndRestore onBreak(frame_->onBreak, Exit{&loop, objects});
  const llvm::SaveAndRestore onContinue(frame_->onContinue, Exit{&body, objects});
  const Run::Region region = run_.enter();
  for (const Stmt* part : body) {
    if (part != body.back() || llvm::isa_and_present<clang::CompoundStmt>(part)) {
      execute(part);
    } else {
      runAsStatement(thread_, part, [&] { execute(part); });
    }
  }
  endLives(frame_->objects, objects);
  run_.leave(&body, region);
}

void Interpreter::executeLoop(const Stmt& statement, const Stmt* declaration, const Expr* test,
                              llvm::ArrayRef<const Stmt*> body, const Expr* step) {
  const auto runTest = [&] {
    const std::size_t objects = frame_->objects.size();
    execute(declaration);
    if (frame_->objects.size() > objects)
      run_.noteGap("a loop's test in it declares an object", true);
    frame_->objects.truncate(objects);
    return test != nullptr ? conditionOf(test) : thread_.pool.boolean(true);
  };
  const auto runBody = [&] {
    executeIteration(statement, body);
    execute(step);
  };
  const auto runStep = [&] { execute(step); };
  LoopCode code{&statement, runTest, runBody};
  if (step != nullptr) code.step = runStep;
  runLoop(statement, code);
}

void Interpreter::runLoop(const Stmt& statement, LoopCode code) {
  code.place = statement.getBeginLoc().getRawEncoding();
  if (observer_ == nullptr || !observer_->runLoop(statement, code)) thread_.loops.execute(code);
}

void Interpreter::executeDo(const clang::DoStmt& statement) {
  const auto runTest = [&] { return thread_.pool.boolean(true); };
  const auto runBody = [&] {
    executeIteration(statement, statement.getBody());
    if (!run_.isDead()) run_.jump(&statement, !conditionOf(statement.getCond()));
  };
  const auto constant = constantOf(statement.getCond());
  if (!constant || !constant->value[0].term.isFalse())
    return runLoop(statement, {&statement, runTest, runBody});
  const Run::Region region = run_.enter();
  executeIteration(statement, statement.getBody());
  run_.leave(&statement, region);
}

void Interpreter::executeReturn(const clang::ReturnStmt& statement) {
  const Expr* result = statement.getRetValue();
  Value value =
      result != nullptr ? initialValue(result, frame_->function->getReturnType()) : Value();
  runCleanups(frame_->objects, 0);
  const Term always = thread_.pool.boolean(true);
  if (frame_->returnTarget == run_.kernelEnd()) run_.noteExit(always);
  run_.jump(frame_->returnTarget, always, std::move(value));
}

/// A handler starts from how things stood before the `try` block.
void Interpreter::executeTry(const clang::CXXTryStmt& statement, unsigned firstHandler) {
  if (!run_.onHost || firstHandler == statement.getNumHandlers())
    return execute(statement.getTryBlock());
  const clang::CXXCatchStmt* handler = statement.getHandler(firstHandler);
  run_.branch(
      run_.perhaps(run_.keyOf(handler), "an exception"),
      [&] { execute(handler->getHandlerBlock()); },
      [&] { executeTry(statement, firstHandler + 1); });
}

void Interpreter::executeAsm(const clang::GCCAsmStmt& statement) {
  Operands operands;
  for (const Expr* output : statement.outputs()) operands.push_back(evaluate(output));
  for (const Expr* input : statement.inputs()) operands.push_back(valueOf(input));
  if (observer_ != nullptr) observer_->noteAssembly(statement);
  if (!run_.isDead()) runPtx(thread_, statement, operands);
}

}  // namespace crl
