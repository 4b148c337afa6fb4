#include "model/kernel_report.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

namespace crl {
namespace {

template <typename T>
void moveAppend(std::vector<T>& into, std::vector<T>& from) {
  into.insert(into.end(), std::make_move_iterator(from.begin()),
              std::make_move_iterator(from.end()));
}

/// Keeps, of all items with one identity, the one of the greatest rank.
template <typename T, typename Identity, typename Rank>
void keepGreatest(std::vector<T>& items, Identity identity, Rank rank) {
  std::stable_sort(items.begin(), items.end(), [&](const T& a, const T& b) {
    return identity(a) != identity(b) ? identity(a) < identity(b) : rank(b) < rank(a);
  });
  const auto same = [&](const T& a, const T& b) { return identity(a) == identity(b); };
  items.erase(std::unique(items.begin(), items.end(), same), items.end());
}

auto rankOf(const Finding& finding) {
  std::string notes;
  for (const Note& note : finding.notes) {
    notes += note.location.file + std::to_string(note.location.line) + note.message;
  }
  return std::tuple(finding.level, finding.harm, finding.certainty, finding.message, finding.other,
                    notes);
}

void absorb(KernelReport& into, KernelReport& from) {
  if (into.status != from.status) into.status = KernelStatus::Partial;
  if (std::tie(into.loss, into.reason) < std::tie(from.loss, from.reason)) {
    into.loss = from.loss;
    into.reason = std::move(from.reason);
  }
  moveAppend(into.faultyFacts, from.faultyFacts);
  moveAppend(into.assumptions, from.assumptions);
  moveAppend(into.stores, from.stores);
  moveAppend(into.findings, from.findings);
  moveAppend(into.models, from.models);
  moveAppend(into.runs, from.runs);
  moveAppend(into.disagreements, from.disagreements);
}

void dropRepeats(KernelReport& kernel) {
  const auto itself = [](const std::string& name) { return std::tie(name); };
  keepGreatest(kernel.assumptions, itself, itself);
  keepGreatest(kernel.models, itself, itself);
  keepGreatest(kernel.runs, itself, itself);
  for (std::vector<Note>* notes : {&kernel.disagreements, &kernel.faultyFacts}) {
    keepGreatest(
        *notes, [](const Note& note) { return std::tie(note.location); },
        [](const Note& note) { return std::tie(note.message); });
  }
  const auto place = [](const auto& item) { return std::tie(item.location, item.via); };
  keepGreatest(kernel.stores, place,
               [](const StoreReport& s) { return std::tie(s.storeClass, s.reason, s.text); });
  // A library's call can be both a store and a barrier.
  const auto subject = [](const Finding& f) {
    return std::make_tuple(std::cref(f.location), std::cref(f.via), !f.other);
  };
  keepGreatest(kernel.findings, subject, rankOf);
}

void dropCalledFunctions(std::vector<KernelReport>& reports) {
  const auto isUncalled = [](const KernelReport& report) {
    return report.evidence == KernelReport::Evidence::Uncalled;
  };
  if (std::ranges::none_of(reports, isUncalled)) return;
  std::set<Location> listed;
  for (const KernelReport& report : reports) {
    if (isUncalled(report)) continue;
    for (const StoreReport& store : report.stores) listed.insert(store.location);
  }
  for (KernelReport& report : reports) {
    if (isUncalled(report))
      std::erase_if(report.stores,
                    [&](const auto& store) { return listed.contains(store.location); });
  }
  std::erase_if(reports,
                [&](const auto& report) { return isUncalled(report) && report.stores.empty(); });
}

}  // namespace

std::vector<KernelReport> mergeKernelReports(std::vector<KernelReport> reports) {
  const auto identity = [](const KernelReport& k) { return std::tie(k.location, k.name); };
  const auto weight = [](const KernelReport& k) {
    return std::pair(k.status != KernelStatus::Skipped, k.evidence);
  };
  std::ranges::stable_sort(reports, [&](const KernelReport& a, const KernelReport& b) {
    return identity(a) != identity(b) ? identity(a) < identity(b) : weight(b) < weight(a);
  });
  std::vector<KernelReport> merged;
  for (KernelReport& report : reports) {
    if (merged.empty() || identity(merged.back()) != identity(report)) {
      merged.push_back(std::move(report));
    } else if (merged.back().evidence <= report.evidence) {
      absorb(merged.back(), report);
    }
  }
  for (KernelReport& kernel : merged) dropRepeats(kernel);
  dropCalledFunctions(merged);
  return merged;
}

}  // namespace crl
