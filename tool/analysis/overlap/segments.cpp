#include "analysis/overlap/segments.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/query/bounds.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

Term wholeOf(Term entry) { return isPart(entry) ? entry[0] : entry; }

/// A load from a table that the kernel leaves alone, at a place that ids or counters select.
bool isEntry(Term term) {
  const Term load = wholeOf(term);
  return load.is(Role::Memory) && !load.has(kWritten) && load->operands.size() == 1 &&
         load.has(kVarying);
}

/// Where in its table an entry lies, in bytes.
Term placeOf(Term entry) { return isPart(entry) ? entry[0][0] + entry[1] : entry[0]; }

/// The entry that `start` is, also as in `s == 0 ? 0 : ends[s - 1]`; or null.
Term entryOf(Term start) {
  if (start.is(Op::Ite) && !start[0].has(kData) && (start[1].equals(0) || start[2].equals(0)))
    start = start[start[1].equals(0) ? 2 : 1];
  return isEntry(start) ? start : Term();
}

/// The factors of the summands of `offset` that may be the start of a segment.
Terms startsIn(Term offset) {
  Terms starts;
  const Polynomial parts(offset);
  for (const Monomial& part : parts.monomials()) {
    for (const Term factor : part.factors()) {
      if (part.coefficient > 0 && entryOf(factor).exists() && !llvm::is_contained(starts, factor))
        starts.push_back(factor);
    }
  }
  return starts;
}

/// Whether `limit` belongs to the same segment as `entry`: it is at the same place of another
/// table, in the same record, or else it is an end and in the next record.
bool areOfOneSegment(Term entry, Term limit, bool isEnd) {
  const Symbol& first = *wholeOf(entry)->symbol;
  const Symbol& second = *wholeOf(limit)->symbol;
  if (first.index != second.index)
    return wholeOf(entry)[0] * second.width == wholeOf(limit)[0] * first.width;
  const Term gap = placeOf(limit) - placeOf(entry);
  if (!gap.is(Op::Constant)) return !gap.has(kVarying);  // Two parts of one workspace.
  const std::int64_t record = Polynomial(placeOf(entry)).content();
  return gap->value != 0 && (std::abs(gap->value) < record || (isEnd && gap->value == record));
}

/// Whether two entries are the same member of one table's records.
bool areOfOneTable(Term a, Term b) {
  const Polynomial first(placeOf(a));
  const Polynomial second(placeOf(b));
  const auto base = [](const Polynomial& place) {
    return place.part([](const Monomial& m) { return !m.term.has(kVarying); });
  };
  const std::int64_t record = std::max<std::int64_t>(first.content(), 1);
  return wholeOf(a)->symbol == wholeOf(b)->symbol && base(first) == base(second) &&
         (first.constant() - second.constant()) % record == 0;
}

/// Whether `column` changes while `row` stays.
bool isFiner(Term column, Term row) {
  return hasPart(column, kVarying, [&](Term id) { return id.isVariable() && !contains(row, id); });
}

/// Whether an index that is loaded for each element is added to `start`.
bool addsLoadedIndex(Term offset, Term start) {
  return llvm::any_of(startsIn(offset), [&](Term index) { return isFiner(index, start); });
}

}  // namespace

std::optional<Segments::Segment> Segments::guardedSegmentOf(const Access& access) {
  const auto [known, isNew] = guarded_.try_emplace({access.offset, access.guard});
  const Terms starts = isNew && access.guard.has(kData) ? startsIn(access.offset) : Terms();
  if (starts.empty()) return known->second;
  std::optional<Segment> found;
  const Bounds bounds(access.guard);
  for (const Term test : bounds.inequalities()) {
    const Polynomial parts(test);
    const auto isIndex = [](const Monomial& m) {
      return m.coefficient > 0 && m.term.has(kVarying) && !m.term.has(kData);
    };
    const auto isClamped = [](const Monomial& m) { return isExtreme(m.term, -m.coefficient); };
    if (llvm::none_of(parts.monomials(), isIndex) || llvm::any_of(parts.monomials(), isClamped))
      continue;
    const Term bound = parts.part([](const Monomial& m) { return m.coefficient < 0; });
    for (const Term limit : outerSymbolsOf(bound)) {
      for (const Term start : isEntry(limit) ? starts : Terms()) {
        const Term entry = entryOf(start);
        const bool isEnd = llvm::is_contained(outerSymbolsOf(test), entry);
        if (!areOfOneSegment(entry, limit, isEnd)) continue;
        // Boxes in a plane are apart if they are on either axis, so neither axis has segments.
        if (found && found->entry != entry) return std::nullopt;
        if (found) continue;
        const bool countsBack = !isEnd && splitBy(access.offset, limit).quotient ==
                                              -splitBy(access.offset, start).quotient;
        found = countsBack ? Segment{start - limit, start, entry, limit}
                           : Segment{start, isEnd ? limit : start + limit, entry, limit};
      }
    }
  }
  return known->second = found;
}

/// As in `counts[block * 256 + bins[i]]`.
Term Segments::staysInFixedRow(const Access& access) const {
  constexpr std::int64_t kShortestRow = 8;  // A shorter stride is that of a record.
  const Polynomial parts(access.offset);
  Terms limits;
  for (const auto [column, unit] : parts.monomials()) {
    // The type of a narrow index shows how far it goes.
    if (!isEntry(column) || column->range.boundedAbove() || unit < 0) continue;
    for (const auto [row, stride] : parts.monomials()) {
      if (!row.has(kData) && row.has(kVarying) && stride >= kShortestRow * unit &&
          isFiner(column, row))
        limits.append({ge(column, 0), lt(column, stride / unit)});
    }
  }
  return allOf(*model_.pool, limits);
}

Segments::Placement Segments::placementOf(const Access& access) {
  const std::pair key(access.offset, access.guard);
  if (const auto known = placements_.find(key); known != placements_.end()) return known->second;
  Placement placement{guardedSegmentOf(access), staysInFixedRow(access)};
  for (const Term start : placement.segment ? Terms() : startsIn(access.offset)) {
    if (!addsLoadedIndex(access.offset, start)) continue;
    for (const Access& other : model_.accesses) {
      const auto row = other.object == access.object ? guardedSegmentOf(other) : std::nullopt;
      if (!row || row->start != start) continue;
      const auto [unit, column] = splitBy(access.offset, start);
      const Term index =
          Polynomial(column).part([](const Monomial& m) { return m.term.has(kData); });
      placement = {row, ge(index, 0) && le(index + unit, (row->end - start) * unit)};
      break;
    }
  }
  return placements_[key] = placement;
}

Term Segments::assumedOf(const Access& first, const Access& second, Substitution& ofSecond,
                         Assumptions& used) {
  if (!first.offset.has(kData) && !second.offset.has(kData)) return model_.pool->boolean(true);
  const Placement one = placementOf(first);
  const Placement other = placementOf(second);
  const Term inside = one.inside && ofSecond(other.inside);
  if (!inside.isTrue()) used.insert(Assumption::InBounds);
  if (!one.segment || !other.segment) return inside;
  const Segment& a = *one.segment;
  const Segment& b = *other.segment;
  if (!areOfOneTable(a.entry, b.entry) || !areOfOneTable(a.limit, b.limit)) return inside;
  used.insert(Assumption::SortedOffsets);
  return allOf(*model_.pool, {inside, le(a.start, a.end), ofSecond(le(b.start, b.end)),
                              eq(placeOf(a.entry), ofSecond(placeOf(b.entry))) ||
                                  le(a.end, ofSecond(b.start)) || le(ofSecond(b.end), a.start)});
}

Term Segments::inOneSegment(const Access& first, const Access& second, Substitution& ofSecond) {
  Terms inOneRow;
  if (first.offset.has(kData) && second.offset.has(kData)) {
    for (const Term start : startsIn(first.offset)) {
      if (!start.has(kThread) && llvm::is_contained(startsIn(second.offset), start) &&
          (addsLoadedIndex(first.offset, start) || addsLoadedIndex(second.offset, start))) {
        inOneRow.push_back(eq(start, ofSecond(start)));
        inOneRow.push_back(eq(placeOf(entryOf(start)), ofSecond(placeOf(entryOf(start)))));
      }
    }
  }
  return allOf(first.offset.pool(), inOneRow);
}

}  // namespace crl
