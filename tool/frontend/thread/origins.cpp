#include "frontend/thread/origins.h"

#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

#include "frontend/source/source_location.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

/// Lower constants are null pointers, with the offset of a member perhaps, and sentinels.
constexpr std::int64_t kLowestAddress = 256;

/// The member that `expression` reads, or whose elements it reads.
const clang::FieldDecl* memberIn(const clang::Expr* expression) {
  if (expression == nullptr) return nullptr;
  expression = expression->IgnoreParenImpCasts();
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(expression)) {
    const clang::Expr* array = element->getBase()->IgnoreParenImpCasts();
    return array->getType()->isArrayType() ? memberIn(array) : nullptr;
  }
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(expression);
  return member != nullptr ? llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
}

/// What a member, or each of its elements, points to.
clang::QualType targetOf(const clang::FieldDecl& member) {
  return member.getASTContext().getBaseElementType(member.getType())->getPointeeType();
}

/// A structure of the user's, as against `float4` or `__half`. Null for any other type.
const clang::RecordDecl* nodeType(clang::QualType type, const clang::ASTContext& context) {
  const clang::RecordDecl* record = type->getAsRecordDecl();
  const bool isNode = Types::hasLayout(record) &&
                      !context.getSourceManager().isInSystemHeader(record->getLocation());
  return isNode ? record->getDefinition() : nullptr;
}

/// Which member of a table's entries lies at `position`, as far as the stride tells.
std::int64_t phaseOf(Term position, std::int64_t stride) {
  const std::int64_t start = Polynomial(position).constant();
  return stride > 0 ? floorModulo(start, stride) : 0;
}

}  // namespace

Term Origins::declareBuffer(std::string name, clang::QualType element) {
  Object object = types_.describe(std::move(name), Space::Global, element, true);
  object.assumedDistinct = true;
  return memory_.declare(std::move(object));
}

void Origins::noteElements(Term address, clang::QualType type) {
  if (const auto* node = nodeType(context_.getBaseElementType(type), context_))
    elements_[address->symbol->index] = node;
}

Term Origins::asKnownPointer(Term bits) const { return onHost_.lookup_or(bits, bits); }

Term Origins::asPointer(Term bits, clang::QualType pointee, const clang::Expr* source) {
  if (bits.has(kAddress)) return bits;
  if (bits.is(Op::Constant)) {
    if (run_.onHost || bits->value < kLowestAddress || bits->value >= kUnbounded) return bits;
    if (!absolute_.exists()) absolute_ = declareBuffer("memory", context_.CharTy);
    return absolute_ + bits;
  }
  if (bits.is(Op::Ite))
    return ite(bits[0], asPointer(bits[1], pointee, source), asPointer(bits[2], pointee, source));
  if (bits.is(Role::Forwarded)) return asPointer(bits[1], pointee, source);
  if (run_.onHost) {
    Term& address = onHost_[bits];
    if (!address.exists()) address = declareBuffer("", pointee);
    return address;
  }
  const Term whole = isPart(bits) ? bits[0] : bits;
  if (whole.is(Role::Memory) && memberIn(source) != nullptr) {
    if (const Term link = linkTo(bits, whole, pointee); link.exists()) return link;
  }
  const bool isStored = whole.is(Role::Memory) || whole.is(Role::Parameter);
  return isStored && !bits.has(kWritten) ? loadedPointer(bits, whole, pointee, source) : bits;
}

/// A member that points to a node leads to any of the kernel's nodes of that type: to those beside
/// it, or else to those of another buffer. Its bits then count as an index. Null without such
/// nodes.
Term Origins::linkTo(Term bits, Term source, clang::QualType node) {
  const clang::RecordDecl* record = nodeType(node, context_);
  if (record == nullptr) return {};
  auto nodes = elements_.find(source->symbol->index);
  if (nodes == elements_.end() || nodes->second != record) {
    if (!bits.has(kVarying)) return {};
    nodes = llvm::find_if(elements_, [&](const auto& entry) { return entry.second == record; });
  }
  return nodes != elements_.end() ? memory_.addressOf(nodes->first) + bits * types_.sizeOf(node)
                                  : Term();
}

Term Origins::loadedPointer(Term bits, Term source, clang::QualType pointee,
                            const clang::Expr* expression) {
  const bool isLoaded = source.is(Role::Memory);
  const void* holder = isLoaded ? memory_.addressOf(source->symbol->index)->symbol : source->symbol;
  Terms selectors(source->operands);
  if (!isLoaded) selectors.push_back(run_.pool.constant(0));
  if (isPart(bits)) selectors[0] = selectors[0] + bits[1];
  // All pointers of one table share an object, and are told apart by where they were read.
  const bool isTable = bits.has(kVarying);
  const std::int64_t stride = Polynomial(selectors[0]).content();
  const Terms place = isTable ? Terms{run_.pool.constant(stride > 0 ? phaseOf(selectors[0], stride)
                                                                    : selectors[0]->value)}
                              : selectors;
  const auto [entry, isNew] = numbers_.try_emplace({holder, place, isTable}, pointees_.size());
  if (isNew) {
    const Term address = declareBuffer(
        expression != nullptr ? textOf(expression->getSourceRange(), context_) : "", pointee);
    if (!isTable) noteElements(address, pointee);
    const clang::FieldDecl* member = memberIn(expression);
    pointees_.push_back({holder, member, selectors, address->symbol->index, isTable,
                         isLoaded && member != nullptr && !targetOf(*member).isNull() &&
                             (nodeType(pointee, context_) != nullptr || bits.has(kThread))});
  }
  return memory_.addressOf(pointees_[entry->second].object, isTable ? selectors : Terms());
}

/// `rows[0]` is one of the `rows[i]`.
void Origins::joinEntriesToTable(const Pointee& table) {
  const std::int64_t stride = Polynomial(table.selectors[0]).content();
  for (const Pointee& entry : pointees_) {
    if (entry.isTable || entry.holder != table.holder || entry.member != table.member ||
        phaseOf(entry.selectors[0], stride) != phaseOf(table.selectors[0], stride)) {
      continue;
    }
    for (Access& access : run_.model.accesses) {
      if (access.object != entry.object) continue;
      access.object = table.object;
      access.selectors.insert(access.selectors.begin(), entry.selectors.begin(),
                              entry.selectors.end());
    }
  }
}

/// Members that each lead to one structure, or for each thread to one number, and not to a row of
/// them, are links. Any two may be equal.
void Origins::letLinksCoincide(const Pointee& table) {
  const Object& object = run_.model.objects[table.object];
  auto accesses = llvm::make_filter_range(
      run_.model.accesses, [&](const Access& access) { return access.object == table.object; });
  const auto staysInNode = [&](const Access& access) {
    return access.offset->range.within({0, object.elementSize - 1}) ||
           (nodeType(targetOf(*table.member), context_) != nullptr &&
            Polynomial(access.offset).content() < object.elementSize);
  };
  if (!llvm::all_of(accesses, staysInNode)) return;
  const Symbol* link = run_.pool.declare(
      {Role::Memory, object.name, Interval::atLeast(0), table.object, kPointerSize});
  // Links to one type share the object of the first of them.
  const auto isLinkToSameType = [&](const Access& access) {
    const auto other =
        llvm::find_if(pointees_, [&](const Pointee& p) { return p.object == access.object; });
    return other != pointees_.end() && other->mayBeLinks && access.selectors.size() == 1 &&
           access.selectors[0].is(Role::Memory) &&
           access.selectors[0]->symbol->index == access.object &&
           context_.hasSameUnqualifiedType(targetOf(*other->member), targetOf(*table.member));
  };
  const auto first = llvm::find_if(run_.model.accesses, isLinkToSameType);
  const int nodes = first != run_.model.accesses.end() ? first->object : table.object;
  for (Access& access : accesses) {
    access.selectors = {run_.pool.apply(link, access.selectors)};
    access.object = nodes;
  }
}

void Origins::nameNoAlias(bool hasUnknownPointer) {
  KernelModel& model = run_.model;
  std::set<int> buffers;
  bool isAnyAssumed = false;
  for (const Access& access : model.accesses) {
    const Object& object = model.objects[access.object];
    if (object.space == Space::Global) buffers.insert(access.object);
    isAnyAssumed |= object.assumedDistinct;
  }
  for (const Access& access : model.accesses) {
    const Object& object = model.objects[access.object];
    const bool hasOtherBuffers =
        object.space == Space::Global && isAnyAssumed && buffers.size() > 1;
    if (access.writes && (hasUnknownPointer || hasOtherBuffers ||
                          (object.assumedDistinct && !access.selectors.empty())))
      model.sites[access.site].assumptions.insert(Assumption::NoAlias);
  }
}

void Origins::settle() {
  for (const Pointee& table : pointees_) {
    if (table.isTable) joinEntriesToTable(table);
    if (table.isTable && table.mayBeLinks) letLinksCoincide(table);
  }
  nameNoAlias(memory_.spreadUnknownAccesses());
}

}  // namespace crl
