#include "symbolic/locals.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/logic.h"

namespace crl {
namespace {

/// An array of at most this many cells is read as a choice among them.
constexpr std::size_t kMostChoices = 16;

bool isChoosable(const Value& cells, std::int64_t size) {
  return !cells.empty() && cells.size() <= kMostChoices && llvm::all_of(cells, [&](const Cell& c) {
    return c.size == size && (!c.term.has(kData) || c.term.has(kAddress));
  });
}

}  // namespace

Locals::Slot& Locals::slot(int object) {
  if (slots_.size() <= static_cast<std::size_t>(object)) slots_.resize(object + 1);
  return slots_[object];
}

void Locals::create(int object, std::int64_t size) {
  slot(object) = {true, size, {}};
  stack_.push_back(object);
  if (!isUntouched(object)) contents[object] = nullptr;
}

void Locals::createLasting(int object, Value initial, std::int64_t size) {
  slot(object) = {true, size, std::move(initial)};
}

void Locals::release(std::size_t mark) {
  for (; stack_.size() > mark; stack_.pop_back()) slots_[stack_.back()].live = false;
}

bool Locals::isLive(int object) const {
  return static_cast<std::size_t>(object) < slots_.size() && slots_[object].live;
}

const Value& Locals::valueIn(const Contents& in, int object) const {
  const Value* value = at(in, object);
  return value != nullptr ? *value : slots_[object].initial;
}

void Locals::set(Contents& in, int object, Value value) {
  if (in.size() <= static_cast<std::size_t>(object)) in.resize(slots_.size());
  in[object] = &values_.emplace_back(std::move(value));
}

Interval Locals::reach(int object, Term offset, std::int64_t size, Interval window) const {
  const std::int64_t end = std::min(window.high, sizeOf(object));
  const std::int64_t low = std::max({window.low, offset->range.low, std::int64_t{0}});
  const std::int64_t high = std::min(end, std::min(offset->range.high, end) + size);
  return {low, std::max(low, high)};
}

Value Locals::onThisPath(Value cells) const {
  for (Cell& cell : cells) {
    while (cell.term.is(Op::Ite) &&
           (follows(cell.term[0], path_) || follows(!cell.term[0], path_))) {
      cell.term = cell.term[follows(cell.term[0], path_) ? 1 : 2];
    }
  }
  return cells;
}

Value Locals::read(int object, Term offset, std::int64_t size, Interval window) const {
  const Value& whole = valueIn(contents, object);
  if (offset.is(Op::Constant)) return onThisPath(slice(whole, offset->value, size));
  const auto [begin, end] = reach(object, offset, size, window);
  const Value cells = onThisPath(slice(whole, begin, end - begin));
  if (isChoosable(cells, size)) {
    Term chosen = cells.back().term;
    for (const Cell& cell : llvm::drop_begin(llvm::reverse(cells))) {
      chosen = ite(eq(offset, begin + cell.offset), cell.term, chosen);
    }
    return scalarValue(chosen, size);
  }
  if (cells.empty()) return {};
  const Term all = pack(pool_, cells, end - begin);
  return scalarValue(partOf(all, offset - begin, size), size);
}

void Locals::write(int object, Term offset, std::int64_t size, Interval window,
                   const Value& value) {
  Value whole = valueIn(contents, object);
  if (offset.is(Op::Constant)) {
    overwrite(whole, offset->value, size, value);
  } else {
    const auto [begin, end] = reach(object, offset, size, window);
    const std::int64_t length = end - begin;
    const Term before = pack(pool_, slice(whole, begin, length), length);
    const Term after = updated(before, offset - begin, size, pack(pool_, value, size));
    overwrite(whole, begin, length, scalarValue(after, length));
  }
  set(contents, object, std::move(whole));
}

std::vector<int> Locals::differences(const Contents& a, const Contents& b) const {
  std::vector<int> objects;
  const int count = static_cast<int>(std::max(a.size(), b.size()));
  for (int object = 0; object < count; ++object) {
    if (at(a, object) != at(b, object) && isLive(object) &&
        valueIn(a, object) != valueIn(b, object)) {
      objects.push_back(object);
    }
  }
  return objects;
}

Contents Locals::merge(Term condition, const Contents& then, Contents otherwise) {
  for (const int object : differences(then, otherwise)) {
    set(otherwise, object, choose(condition, valueIn(then, object), valueIn(otherwise, object)));
  }
  return otherwise;
}

}  // namespace crl
