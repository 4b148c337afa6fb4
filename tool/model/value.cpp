#include "model/value.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/logic.h"

namespace crl {
namespace {

constexpr const char* kPart = "part";
constexpr const char* kUpdate = "update";
constexpr std::int64_t kWord = 8;

std::uint64_t lowBytes(std::uint64_t bits, std::int64_t size) {
  return size >= kWord ? bits : bits & ((std::uint64_t{1} << (8 * size)) - 1);
}

}  // namespace

bool isPart(Term term) { return term.is(Role::Operation) && term->symbol->name == kPart; }

Term partOf(Term whole, Term offset, std::int64_t size) {
  TermPool& pool = whole.pool();
  if (whole.equals(0)) return whole;
  if (isPart(whole)) return partOf(whole[0], whole[1] + offset, size);
  if (whole.is(Role::Operation) && whole->symbol->name == kUpdate && whole[1] == offset &&
      whole[2].equals(size)) {
    return whole[3];
  }
  if (whole.is(Op::Constant) && offset.is(Op::Constant) && offset->range.within({0, kWord - 1})) {
    const auto bits = static_cast<std::uint64_t>(whole->value) >> (8 * offset->value);
    return pool.constant(static_cast<std::int64_t>(lowBytes(bits, size)));
  }
  return pool.operation(kPart, {whole, offset, pool.constant(size)});
}

Term updated(Term whole, Term offset, std::int64_t size, Term part) {
  return whole.pool().operation(kUpdate, {whole, offset, whole.pool().constant(size), part});
}

Value slice(const Value& value, std::int64_t offset, std::int64_t size) {
  if (offset == 0 && (value.empty() || (value.front().offset >= 0 && value.back().end() <= size)))
    return value;
  Value result;
  const auto* cell = llvm::partition_point(value, [&](const Cell& c) { return c.end() <= offset; });
  for (; cell != value.end() && cell->offset < offset + size; ++cell) {
    const std::int64_t begin = std::max(cell->offset, offset);
    const std::int64_t length = std::min(cell->end(), offset + size) - begin;
    const Term term =
        length == cell->size
            ? cell->term
            : partOf(cell->term, cell->term.pool().constant(begin - cell->offset), length);
    result.push_back({begin - offset, length, term});
  }
  return result;
}

void overwrite(Value& value, std::int64_t offset, std::int64_t size, const Value& with) {
  if (size <= 0) return;
  auto* same = llvm::partition_point(value, [&](const Cell& c) { return c.offset < offset; });
  if (same != value.end() && same->offset == offset && same->size == size && with.size() == 1 &&
      with[0].offset == 0 && with[0].size == size) {
    same->term = with[0].term;
    return;
  }
  Value result = slice(value, 0, offset);
  const auto append = [&](const Value& cells, std::int64_t shift) {
    for (const Cell& cell : cells) result.push_back({cell.offset + shift, cell.size, cell.term});
  };
  append(slice(with, 0, size), offset);
  append(slice(value, offset + size, kUnbounded / 2), offset + size);
  value = std::move(result);
}

Term pack(TermPool& pool, const Value& value, std::int64_t size) {
  if (value.size() == 1 && value[0].size == size) return value[0].term;
  if (size <= kWord && llvm::all_of(value, [](const Cell& c) { return c.term.is(Op::Constant); })) {
    std::uint64_t bits = 0;
    for (const Cell& cell : value) {
      if (cell.offset < kWord) bits |= lowBytes(cell.term->value, cell.size) << (8 * cell.offset);
    }
    return pool.constant(static_cast<std::int64_t>(bits));
  }
  if (llvm::all_of(value, [](const Cell& c) { return c.term.equals(0); })) return pool.constant(0);
  Terms parts;
  for (const Cell& cell : value) parts.append({pool.constant(cell.offset), cell.term});
  return pool.operation("bytes", parts);
}

llvm::SmallVector<CellPair, 4> align(const Value& first, const Value& second) {
  llvm::SmallVector<std::int64_t, 8> cuts;
  for (const Cell& cell : llvm::concat<const Cell>(first, second)) {
    cuts.append({cell.offset, cell.end()});
  }
  llvm::sort(cuts);
  cuts.erase(llvm::unique(cuts), cuts.end());
  llvm::SmallVector<CellPair, 4> pairs;
  for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
    const std::int64_t size = cuts[i + 1] - cuts[i];
    const auto termOf = [&](const Value& value) {
      const Value cells = slice(value, cuts[i], size);
      return cells.empty() ? Term() : cells[0].term;
    };
    const CellPair pair{cuts[i], size, termOf(first), termOf(second)};
    if (pair.first.exists() || pair.second.exists()) pairs.push_back(pair);
  }
  return pairs;
}

Value choose(Term condition, const Value& then, const Value& otherwise) {
  const auto haveOnePlace = [](const Cell& a, const Cell& b) {
    return a.offset == b.offset && a.size == b.size;
  };
  if (llvm::equal(then, otherwise, haveOnePlace)) {
    Value result = then;
    for (auto [cell, other] : llvm::zip(result, otherwise))
      cell.term = ite(condition, cell.term, other.term);
    return result;
  }
  Value result;
  for (const auto& [offset, size, a, b] : align(then, otherwise)) {
    const Term either = a.exists() ? a : b;
    result.push_back({offset, size, a.exists() && b.exists() ? ite(condition, a, b) : either});
  }
  return result;
}

}  // namespace crl
