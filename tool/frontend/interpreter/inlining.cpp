#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/interpreter/interpreter.h"
#include "frontend/library/library_table.h"
#include "frontend/thread/operators.h"
#include "model/arithmetic.h"
#include "model/rewrite.h"

namespace crl {

using clang::CXXMethodDecl;
using clang::Expr;
using clang::FunctionDecl;
using llvm::dyn_cast;

namespace {

/// Whether nothing follows `call` in `statement`.
bool endsWith(const clang::Stmt* statement, const Expr* call) {
  if (statement == nullptr) return false;
  if (const auto* block = dyn_cast<clang::CompoundStmt>(statement))
    return endsWith(block->body_back(), call);
  if (const auto* choice = dyn_cast<clang::IfStmt>(statement)) {
    return endsWith(choice->getThen(), call) || endsWith(choice->getElse(), call);
  }
  if (const auto* leaving = dyn_cast<clang::ReturnStmt>(statement))
    return endsWith(leaving->getRetValue(), call);
  const auto* expression = dyn_cast<Expr>(statement);
  return expression != nullptr && expression->IgnoreImplicit() == call;
}

void nameModel(KernelModel& model, const FunctionDecl& kernel) {
  constexpr std::size_t kLongestInstance = 200;  // Some libraries' types fill pages.
  model.name = kernel.getNameAsString();
  if (kernel.getTemplateSpecializationArgs() == nullptr) return;
  llvm::raw_string_ostream out(model.instance);
  kernel.getNameForDiagnostic(out, kernel.getASTContext().getPrintingPolicy(), false);
  if (model.instance.size() > kLongestInstance)
    model.instance =
        model.instance.substr(0, model.instance.rfind(' ', kLongestInstance)) + " ...>";
}

}  // namespace

void Interpreter::bindParameter(const clang::ParmVarDecl& parameter, const Operand& argument) {
  const clang::QualType declared = parameter.getType();
  Operand place = argument;
  if (declared->isReferenceType()) {
    place.address = thread_.addressOf(argument);
    if (!declared->isDependentType()) place.type = declared.getNonReferenceType();
  } else {
    const Operand value = convertTo(thread_, thread_.load(argument), declared);
    place =
        SymbolicThread::place(thread_.memory.allocate(&parameter, thread_.types.sizeOf(value.type)),
                              value.type, argument.source);
    thread_.store(place, value.value, argument.source);
    destroyLater(place, frame_->objects);
  }
  frame_->variables[&parameter] = std::move(place);
}

void Interpreter::bindCaptures(const CXXMethodDecl& method) {
  const clang::CXXRecordDecl& closure = *method.getParent();
  if (!Types::hasLayout(&closure) || !frame_->self.exists()) {
    frame_->self = frame_->caller->self;
    return;
  }
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> fields;
  clang::FieldDecl* thisField = nullptr;
  closure.getCaptureFields(fields, thisField);
  const Operand object =
      SymbolicThread::place(frame_->self, thread_.context.getCanonicalTagType(&closure), nullptr);
  // The captures come in their declared order, so that objects are numbered alike in every run.
  for (const clang::LambdaCapture& capture : closure.captures()) {
    if (!capture.capturesVariable()) continue;
    const clang::ValueDecl* captured = capture.getCapturedVar();
    frame_->variables[captured] = thread_.member(object, *fields[captured], nullptr);
  }
  if (thisField != nullptr) {
    const Operand captured = thread_.member(object, *thisField, nullptr);
    frame_->self =
        thisField->getType()->isPointerType() ? thread_.term(captured) : captured.address;
  }
}

Value Interpreter::runBody(const FunctionDecl& function) {
  const Run::Region region = run_.enter();
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function))
    initialiseMembers(*constructor);
  execute(function.getBody());
  endLives(frame_->objects, 0);
  return run_.leave(frame_->returnTarget, region);
}

Operand Interpreter::inlineCall(const FunctionDecl& definition, LibraryCall& call) {
  const bool constructs = llvm::isa<clang::CXXConstructorDecl>(definition);
  Frame frame{.function = &definition, .caller = frame_, .returnTarget = &definition};
  if (!llvm::isa<clang::CXXDestructorDecl>(definition))
    coverage_.mark(call.expression, Coverage::kFollowed);
  coverage_.entered.try_emplace(&definition, Coverage::Call{frame_->function, call.expression});
  // Returning from the kernel's last call is returning from the kernel.
  if (frame_->returnTarget == run_.kernelEnd() && frame_->objects.empty() &&
      frame_->temporaries.empty() && !llvm::isa<clang::CXXDestructorDecl>(definition) &&
      endsWith(frame_->function->getBody(), call.expression)) {
    frame.returnTarget = run_.kernelEnd();
  }
  // What the caller may still refer to has to outlive the callee's scope.
  if (constructs)
    frame.self = thread_.memory.allocate(call.expression, thread_.types.sizeOf(call.type));
  if (call.self) frame.self = thread_.addressOf(*call.self);
  for (auto [parameter, argument] : llvm::zip(definition.parameters(), call.arguments)) {
    if (parameter->getType()->isReferenceType()) argument.address = thread_.addressOf(argument);
  }
  Value value;
  {
    const bool isHelper = run_.onHost && !hooks_.leadsToLaunch(definition);
    const llvm::SaveAndRestore helperDepth(helperDepth_, helperDepth_ + (isHelper ? 1 : 0));
    const llvm::SaveAndRestore depth(depth_, depth_ + 1);
    const llvm::SaveAndRestore context(run_.context, run_.keyOf(call.expression));
    const llvm::SaveAndRestore current(frame_, &frame);
    const std::size_t scope = run_.locals.mark();
    thread_.sites.enterCall(call.expression, isLibraryFunction(definition));
    const auto* method = dyn_cast<CXXMethodDecl>(&definition);
    if (method != nullptr && method->getParent()->isLambda()) bindCaptures(*method);
    for (const auto [index, parameter] : llvm::enumerate(definition.parameters())) {
      const Expr* fallback =
          parameter->hasUninstantiatedDefaultArg() ? nullptr : parameter->getInit();
      if (index < call.arguments.size()) {
        bindParameter(*parameter, call.arguments[index]);
      } else if (fallback != nullptr) {
        bindParameter(*parameter, evaluate(fallback));
      }
    }
    value = runBody(definition);
    thread_.sites.leaveCall();
    run_.locals.release(scope);
  }
  if (constructs) {
    Operand made = thread_.load(SymbolicThread::place(frame.self, call.type, call.expression));
    for (const Cell& cell : made.value) {
      if (cell.term.has(kAddress) && !call.self && contains(cell.term, frame.self))
        pointersIntoSelf_[cell.term] = frame.self + cell.offset;
    }
    return made;
  }
  Operand result{.type = call.type, .source = call.expression, .value = std::move(value)};
  if (!call.type->isReferenceType()) return result;
  result.type = thread_.context.getPointerType(call.type.getNonReferenceType());
  return thread_.pointee(result, call.expression);
}

Operand Interpreter::argumentFor(const clang::ParmVarDecl& parameter, const Value& value) {
  Operand argument{.type = parameter.getType(), .value = value};
  if (!argument.type->isReferenceType()) return argument;
  argument.type = thread_.context.getPointerType(argument.type.getNonReferenceType());
  return thread_.pointee(argument, nullptr);
}

void Interpreter::runInitialiser(const Expr& initialiser) {
  Frame frame;
  const llvm::SaveAndRestore current(frame_, &frame);
  const std::size_t scope = run_.locals.mark();
  evaluate(&initialiser);
  run_.locals.release(scope);
}

void Interpreter::runEntry(const FunctionDecl& function, llvm::ArrayRef<Value> arguments) {
  Frame frame{.function = &function, .returnTarget = run_.kernelEnd()};
  const llvm::SaveAndRestore current(frame_, &frame);
  if (llvm::isa<CXXMethodDecl>(function)) frame.self = thread_.memory.declare({.name = "this"});
  const std::size_t scope = run_.locals.mark();
  for (const auto [parameter, value] : llvm::zip(function.parameters(), arguments))
    bindParameter(*parameter, argumentFor(*parameter, value));
  coverage_.entered[&function] = {};
  if (!run_.onHost) nameModel(thread_.model, function);
  runBody(function);
  run_.locals.release(scope);
}

void Interpreter::applyLaunchBounds(const FunctionDecl& kernel) {
  const auto* bounds = kernel.getAttr<clang::CUDALaunchBoundsAttr>();
  const auto most = bounds != nullptr ? constantOf(bounds->getMaxThreads()) : std::nullopt;
  if (most && most->value[0].term->range.within({1, kLargestBlock})) {
    thread_.model.mostThreads = most->value[0].term->value;
  }
}

}  // namespace crl
