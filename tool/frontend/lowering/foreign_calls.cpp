#include "frontend/lowering/foreign_calls.h"

#include <clang/AST/Attr.h>

#include "frontend/source/signature.h"
#include "frontend/source/source_location.h"
#include "model/arithmetic.h"
#include "model/limits.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// A larger formula would only become a parameter of the launch.
constexpr unsigned kLargestFormula = 200;
constexpr std::int64_t kLargestStructure = 4096;  // As much as a kernel's arguments used to take.

class Exporter {
 public:
  Exporter(SymbolicThread& host, llvm::ArrayRef<Value> own, ForeignCall& call)
      : host_(host), own_(own), call_(call) {}

  std::vector<PortableCell> cellsOf(const Value& value) {
    std::vector<PortableCell> cells;
    for (const Cell& cell : value) {
      const Term term = host_.origins.asKnownPointer(cell.term);
      // What the caller has not stored is as unknown to the callee without a cell.
      if (isPart(term) && term[0].is(Role::Parameter) && argumentIn(term[0]) < 0 &&
          cell.size > kPointerSize)
        continue;
      noteUse(term);
      cells.push_back({cell.offset, cell.size, nodeOf(term)});
    }
    return cells;
  }

  /// The conditions that speak of nothing but what is passed.
  int pathOf(Term path) {
    Terms conditions = conjunctsOf(path);
    llvm::erase_if(conditions, [&](Term condition) {
      return condition->size > kLargestFormula ||
             llvm::any_of(outerSymbolsOf(condition), [&](Term t) { return !nodes_.contains(t); });
    });
    for (const Term condition : conditions)
      call_.passesNumbers |= condition.is(Op::IsZero) && !condition.has(kAddress);
    return nodeOf(allOf(host_.pool, conditions), /*isWhole=*/true);
  }

 private:
  void noteUse(Term term) {
    if (term.has(kAddress)) {
      for (const Target& target : targetsOf(term))
        call_.passesAliases |= target.base.exists() && !used_.insert(target.base).second;
    } else {
      call_.passesNumbers |= !term.is(Op::Apply) || !used_.insert(term).second;
    }
  }

  int argumentIn(Term term) const {
    const auto* found = llvm::find_if(own_, [&](const Value& value) {
      return value.size() == 1 &&
             (value[0].term == term || host_.origins.asKnownPointer(value[0].term) == term);
    });
    return found != own_.end() ? static_cast<int>(found - own_.begin()) : -1;
  }

  PortableNode leafOf(Term term) const {
    PortableNode node{.leaf = PortableNode::kDerived, .range = term->range};
    const bool isMember = isPart(term) && term[1].is(Op::Constant);
    const Term whole = isMember ? term[0] : term;
    node.value = argumentIn(whole);
    if (node.value >= 0) {
      node.leaf = whole.is(Role::Address) ? PortableNode::kPointee : PortableNode::kArgument;
      node.offset = isMember ? term[1]->value : 0;
      node.size = isMember ? term[2]->value : 0;
    } else if (term.has(kAddress)) {
      node.leaf = PortableNode::kBuffer;
    } else if (whole.is(Role::Parameter)) {
      node.leaf = PortableNode::kInput;
    } else if (whole.is(Op::Apply) && whole->symbol->isIndirect && !whole->symbol->isDerived) {
      node.leaf = PortableNode::kResult;
    }
    return node;
  }

  int nodeOf(Term term, bool isWhole = false) {
    if (const auto known = nodes_.find(term); known != nodes_.end()) return known->second;
    PortableNode node;
    if (term.is(Op::Apply) || term.is(Op::Least) || (term->size > kLargestFormula && !isWhole)) {
      node = leafOf(term);
    } else {
      node = {.op = term->op, .value = term->value, .coefficients = term->coefficients};
      for (const Term operand : term->operands) node.operands.push_back(nodeOf(operand));
    }
    call_.nodes.push_back(std::move(node));
    return nodes_[term] = static_cast<int>(call_.nodes.size()) - 1;
  }

  SymbolicThread& host_;
  llvm::ArrayRef<Value> own_;
  ForeignCall& call_;
  llvm::DenseMap<Term, int> nodes_;
  llvm::DenseSet<Term> used_;
};

/// `given` are the arguments of the function that makes the call, as far as they are known.
Term importLeaf(SymbolicThread& host, const PortableNode& node, llvm::ArrayRef<Value> given) {
  const bool isArgument = node.leaf >= PortableNode::kArgument;
  if (isArgument && node.value < std::ssize(given) && !given[node.value].empty()) {
    const Value& whole = given[node.value];
    const std::int64_t size = node.size > 0 ? node.size : whole.back().end();
    if (const Value cells = slice(whole, node.offset, size); !cells.empty()) {
      const Term bits = pack(host.pool, cells, size);
      return node.leaf == PortableNode::kPointee
                 ? host.origins.asPointer(bits, host.context.CharTy, nullptr)
                 : bits;
    }
  }
  if (node.leaf == PortableNode::kBuffer || node.leaf == PortableNode::kPointee)
    return host.origins.declareBuffer("", host.context.CharTy);
  const bool isInput = isArgument || node.leaf == PortableNode::kInput;
  return host.pool.variable({.role = isInput ? Role::Parameter : Role::Unknown,
                             .name = "a value from another unit",
                             .range = node.range,
                             .isIndirect = node.leaf == PortableNode::kResult});
}

std::vector<Value> importOne(SymbolicThread& host, const ForeignCall& call,
                             llvm::ArrayRef<Value> given) {
  Terms terms;
  for (const PortableNode& node : call.nodes) {
    Terms operands;
    for (const int operand : node.operands) operands.push_back(terms[operand]);
    const Node shape{.op = node.op, .value = node.value, .coefficients = node.coefficients};
    terms.push_back(node.leaf != PortableNode::kNone ? importLeaf(host, node, given)
                                                     : rebuild(host.pool, Term(&shape), operands));
  }
  host.run.path = host.run.path && truth(terms[call.path]);
  std::vector<Value> arguments;
  for (const PortableValue& argument : call.arguments) {
    Value& value = arguments.emplace_back();
    for (const auto [offset, size, node] : argument.cells)
      value.push_back({offset, size, terms[node]});
    for (const auto [offset, size, node] : argument.pointee) {
      AccessRequest request;
      request.offset = value[0].term + offset;
      request.width = size;
      request.value = scalarValue(terms[node], size);
      host.memory.store(std::move(request));
    }
  }
  return arguments;
}

void addChains(const std::string& signature, llvm::ArrayRef<ForeignCall> calls,
               std::vector<const ForeignCall*>& rest,
               std::vector<std::vector<const ForeignCall*>>& chains) {
  for (const ForeignCall& call : calls) {
    if (call.callee != signature || chains.size() > limits::kCallChainsAcrossUnits) continue;
    if (call.nodes.empty()) {
      chains.push_back(rest);
      continue;
    }
    rest.insert(rest.begin(), &call);
    const std::size_t before = chains.size();
    if (!call.caller.empty() && rest.size() < limits::kCallsAcrossUnits)
      addChains(call.caller, calls, rest, chains);
    if (chains.size() == before && !call.needsCaller) chains.push_back(rest);
    rest.erase(rest.begin());
  }
}

}  // namespace

ForeignCall exportCall(SymbolicThread& host, const Launch& call, llvm::ArrayRef<Value> own) {
  ForeignCall result{.callee = signatureOf(*call.kernel),
                     .location = locationOf(call.call->getSourceRange(), host.context)};
  Exporter exporter(host, own, result);
  for (const auto [parameter, value] : llvm::zip(call.kernel->parameters(), call.arguments)) {
    PortableValue& argument = result.arguments.emplace_back(exporter.cellsOf(value));
    const clang::QualType pointee = parameter->getType()->getPointeeType();
    if (pointee.isNull() || argument.cells.size() != 1 || !value[0].term.is(Role::Address) ||
        !Types::hasLayout(pointee) || host.types.sizeOf(pointee) > kLargestStructure ||
        (!pointee->isRecordType() && !parameter->getType()->isReferenceType()) ||
        host.run.locals.isUntouched(value[0].term->symbol->index))
      continue;
    Value members = host.load(SymbolicThread::place(value[0].term, pointee, nullptr)).value;
    // Members that getters fill, such as a tensor's strides, are tied in ways that do not show.
    llvm::erase_if(members, [&](const Cell& cell) {
      const Term term = host.origins.asKnownPointer(cell.term);
      return !term.has(kAddress) && llvm::any_of(symbolsOf(term), [](Term symbol) {
        return !symbol.is(Role::Parameter) && !isPart(symbol);
      });
    });
    argument.pointee = exporter.cellsOf(members);
  }
  if (call.kernel->hasAttr<clang::CUDAGlobalAttr>()) {
    result.arguments.push_back({exporter.cellsOf(call.grid)});
    result.arguments.push_back({exporter.cellsOf(call.block)});
    result.passesAliases = result.passesNumbers = true;
  }
  result.path = exporter.pathOf(call.path);
  return result;
}

std::vector<Value> importCall(SymbolicThread& host, llvm::ArrayRef<const ForeignCall*> chain) {
  std::vector<Value> arguments;
  for (const ForeignCall* call : chain) arguments = importOne(host, *call, arguments);
  return arguments;
}

std::vector<std::vector<const ForeignCall*>> chainsTo(const std::string& signature,
                                                      llvm::ArrayRef<ForeignCall> calls) {
  std::vector<std::vector<const ForeignCall*>> chains;
  std::vector<const ForeignCall*> rest;
  addChains(signature, calls, rest, chains);
  if (chains.size() > limits::kCallChainsAcrossUnits) chains.back().clear();
  return chains;
}

}  // namespace crl
