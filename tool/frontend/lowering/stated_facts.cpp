#include "frontend/lowering/stated_facts.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/DenseSet.h>

#include <clang/AST/DeclTemplate.h>
#include "model/arithmetic.h"
#include "symbolic/integers.h"
#include "symbolic/pointers.h"

namespace crl {
namespace {

using llvm::StringRef;

/// A parameter, or a member or an element of one.
struct Part {
  Value* argument;
  std::int64_t offset;
  clang::QualType type;
};

StringRef takeName(StringRef& text) {
  const StringRef name =
      text.take_while([](char c) { return clang::isAsciiIdentifierContinue(c); });
  text = text.drop_front(name.size());
  return name;
}

class Statements {
 public:
  Statements(SymbolicThread& thread, const clang::FunctionDecl& kernel,
             std::vector<Value>& arguments)
      : thread_(thread), model_(thread.model), kernel_(kernel), arguments_(arguments) {}

  void addRelation(const StatedRelation& relation) {
    const Term value = termOf(relation.condition, relation.statement);
    if (!value.exists()) return;
    Term fact = truth(value);
    if ((allOf(thread_.pool, model_.facts) && fact).isFalse()) {
      fact = thread_.pool.boolean(false);
    } else {
      model_.facts.push_back(fact);
    }
    model_.stated.push_back({fact, relation.statement.location, relation.statement.text});
  }

  void addUniqueTable(const Statement& table) {
    const Term pointer = pointerNamed(table);
    if (!pointer.exists()) return;
    for (const Target& target : targetsOf(pointer)) {
      if (!target.base.exists()) continue;
      Object& object = model_.objects[target.object()];
      llvm::DenseSet<Term> seen;
      const auto isRepeated = [&](const Cell& entry) {
        return entry.size == object.elementSize && entry.term.constant().value_or(-1) >= 0 &&
               !seen.insert(entry.term).second;
      };
      object.hasNoDuplicates = llvm::none_of(object.contents, isRepeated);
      if (!object.hasNoDuplicates)
        faults.push_back({table.location, "the code fills '" + table.text + "' with duplicates"});
    }
  }

  /// Equal pointers meet wherever distinct ones do, so one model serves both cases.
  void addAliases(llvm::ArrayRef<Statement> group) {
    const Term first = pointerNamed(group.front());
    for (const Statement& alias : group.drop_front()) {
      const Term own = pointerNamed(alias);
      const std::optional<Part> part = partNamed(alias.text);
      // The host may show how the two lie in one buffer.
      if (!first.exists() || !own.exists() || first.is(Op::Constant) || own.is(Op::Constant) ||
          !(own - first).has(kAddress)) {
        continue;
      }
      if (part) {
        overwrite(*part->argument, part->offset, kPointerSize, scalarValue(first, kPointerSize));
      } else {
        faults.push_back({alias.location, "a variable such as '" + alias.text +
                                              "' has to come first in its group of aliases"});
      }
    }
  }

  std::vector<Note> faults;

 private:
  void lacks(const std::string& what, const std::string& name, const Statement& statement) {
    // A template's parameters have no members before it is instantiated.
    if (kernel_.isDependentContext()) return;
    faults.push_back({statement.location, "kernel '" + kernel_.getNameAsString() + "' has no " +
                                              what + " '" + name + "'"});
  }

  bool selectMember(Part& part, StringRef name) const {
    const clang::CXXRecordDecl* record = part.type->getAsCXXRecordDecl();
    if (!Types::hasLayout(record)) return false;
    for (const clang::FieldDecl* field : record->fields()) {
      if (field->getName() != name || field->isBitField()) continue;
      part = {part.argument, part.offset + thread_.types.bitOffsetOf(*field) / 8, field->getType()};
      return true;
    }
    return llvm::any_of(record->bases(), [&](const clang::CXXBaseSpecifier& base) {
      const std::int64_t at =
          thread_.types.offsetOfBase(record, base.getType()->getAsCXXRecordDecl());
      Part inBase{part.argument, part.offset + at, base.getType()};
      if (!selectMember(inBase, name)) return false;
      part = inBase;
      return true;
    });
  }

  bool selectElement(Part& part, StringRef& rest) const {
    const clang::ConstantArrayType* array = thread_.context.getAsConstantArrayType(part.type);
    std::uint32_t index = 0;
    if (array == nullptr || !rest.consume_front("[") || rest.consumeInteger(10, index) ||
        !rest.consume_front("]") || index >= array->getZExtSize()) {
      return false;
    }
    part.type = array->getElementType();
    part.offset += index * thread_.types.sizeOf(part.type);
    return true;
  }

  std::optional<Part> partNamed(StringRef rest) const {
    const StringRef name = takeName(rest);
    for (auto [parameter, argument] : llvm::zip(kernel_.parameters(), arguments_)) {
      if (name.empty() || parameter->getName() != name) continue;
      Part part{&argument, 0, parameter->getType()};
      while (!rest.empty()) {
        if (!(rest.consume_front(".") ? selectMember(part, takeName(rest))
                                      : selectElement(part, rest)))
          return std::nullopt;
      }
      return part;
    }
    return std::nullopt;
  }

  Term valueOf(const Part& part) const {
    const std::int64_t size = thread_.types.sizeOf(part.type);
    return pack(thread_.pool, slice(*part.argument, part.offset, size), size);
  }

  Term pointerNamed(const Statement& statement) {
    const std::string& name = statement.text;
    if (const auto part = partNamed(name); part && part->type->isPointerType()) {
      const Term pointer =
          thread_.origins.asPointer(valueOf(*part), part->type->getPointeeType(), nullptr);
      if (pointer.is(Role::Address) && model_.objects[pointer->symbol->index].name.empty())
        model_.objects[pointer->symbol->index].name = name;
      return pointer;
    }
    for (const clang::DeclContext* scope = kernel_.getDeclContext(); scope != nullptr;
         scope = scope->getParent()) {
      const auto* array = scope->getRedeclContext()
                              ->lookup(&thread_.context.Idents.get(name))
                              .find_first<clang::VarDecl>();
      if (array != nullptr && array->getType()->isArrayType())
        return thread_.global(*array, nullptr).address;
    }
    lacks("pointer", name, statement);
    return {};
  }

  Term numberNamed(const std::string& name, const Statement& statement) {
    if (const auto part = partNamed(name); part && part->type->isIntegralOrEnumerationType())
      return valueOf(*part);
    const auto [vector, member] = StringRef(name).split('.');
    const std::size_t axis = member.size() == 1 ? StringRef("xyz").find(member) : StringRef::npos;
    if (axis != StringRef::npos && (vector == "blockDim" || vector == "gridDim"))
      return (vector == "blockDim" ? model_.blockDim : model_.gridDim)[axis];
    if (const clang::TemplateArgumentList* given = kernel_.getTemplateSpecializationArgs()) {
      const auto& parameters = *kernel_.getPrimaryTemplate()->getTemplateParameters();
      for (const auto [parameter, argument] : llvm::zip(parameters, given->asArray())) {
        if (parameter->getName() == name && argument.getKind() == clang::TemplateArgument::Integral)
          return thread_.pool.constant(argument.getAsIntegral().extOrTrunc(64).getSExtValue());
      }
    }
    lacks("integer argument", name, statement);
    return {};
  }

  /// Null if a name in it is unknown.
  Term termOf(const Formula& formula, const Statement& statement) {
    using enum Formula::Kind;
    if (formula.kind == Number) return thread_.pool.constant(formula.number);
    if (formula.kind == Name) return numberNamed(formula.name, statement);
    const Term a = termOf(formula.operands.front(), statement);
    const Term b = formula.kind == Not ? a : termOf(formula.operands.back(), statement);
    if (!a.exists() || !b.exists()) return {};
    const IntegerType wide{.bits = 64};
    switch (formula.kind) {
      case Add:
        return a + b;
      case Subtract:
        return a - b;
      case Multiply:
        return a * b;
      case Divide:
        return quotient(a, b, wide);
      case Remainder:
        return remainder(a, b, wide);
      case BitAnd:
        return bitAnd(a, b);
      case Less:
        return lt(a, b);
      case LessOrEqual:
        return le(a, b);
      case Equal:
        return eq(a, b);
      case NotEqual:
        return ne(a, b);
      case And:
        return truth(a) && truth(b);
      case Or:
        return truth(a) || truth(b);
      default:
        return !truth(a);
    }
  }

  SymbolicThread& thread_;
  KernelModel& model_;
  const clang::FunctionDecl& kernel_;
  std::vector<Value>& arguments_;
};

}  // namespace

std::vector<Note> applyStatedFacts(SymbolicThread& thread, const clang::FunctionDecl& kernel,
                                   std::vector<Value>& arguments, const StatedKernel& stated) {
  Statements statements(thread, kernel, arguments);
  for (const std::vector<Statement>& group : stated.aliases) statements.addAliases(group);
  for (const Statement& table : stated.uniqueTables) statements.addUniqueTable(table);
  for (const StatedRelation& relation : stated.relations) statements.addRelation(relation);
  return std::move(statements.faults);
}

}  // namespace crl
