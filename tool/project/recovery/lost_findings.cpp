#include "project/recovery/lost_findings.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>

#include "model/finding_places.h"
#include "model/lint_result.h"
#include "project/recovery/lost_values.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using llvm::ArrayRef;
using llvm::StringRef;
using Body = LostValues::Body;

/// What a launch no longer shows.
struct LostLaunch {
  bool grid = false;
  bool block = false;
  llvm::StringSet<> arguments;  ///< By the kernel's names for them.
};

/// Holds the findings of one kernel against the broken code of its unit.
class Review {
 public:
  Review(const Causes& causes, ParseErrors& parseErrors, const LostValues& values,
         const FunctionDecl& kernel, bool mayLackLaunches)
      : causes_(causes), values_(values), kernel_(kernel), mayLackLaunches_(mayLackLaunches) {
    for (const FunctionDecl* function : parseErrors.reachedBy(kernel, /*isInstantiated=*/false)) {
      const auto body = values.bodies().find(&patternOf(*function));
      if (body != values.bodies().end() && !llvm::is_contained(code_, &body->second))
        code_.push_back(&body->second);
    }
  }

  bool restsOnLostCode(const Finding& finding) const {
    std::vector<Location> places = finding.via;
    places.push_back(finding.location);
    for (const Note& note : finding.notes) places.push_back(note.location);
    const bool isOneStatement = finding.other && finding.other->line == storeOf(finding).line &&
                                storeOf(finding).column <= finding.other->column &&
                                finding.other->column < storeOf(finding).endColumn;
    return llvm::any_of(code_,
                        [&](const Body* body) { return restsOn(*body, places, isOneStatement); }) ||
           restsOn(lostOfLaunch(places), finding);
  }

 private:
  /// Whether one of the places starts in it. All tokens of a macro stand where that is used.
  bool holdsAny(const Phrase& phrase, ArrayRef<Location> places) const {
    const Location first = causes_.placeOf(phrase.tokens.front().location);
    const Location last = locate(
        causes_.sources.getExpansionRange(phrase.tokens.back().location).getEnd(), causes_.sources);
    return llvm::any_of(places, [&](const Location& place) {
      const auto at = std::pair(place.line, place.column);
      return place.file == first.file && std::pair(first.line, first.column) <= at &&
             at <= std::pair(last.line, last.column);
    });
  }

  bool restsOn(const Body& body, ArrayRef<Location> places, bool isOneStatement) const {
    const ArrayRef<Phrase> all = body.phrases;
    if (llvm::none_of(all, [&](const Phrase& p) { return p.isBroken || p.mentions(body.lost); }))
      return false;
    const auto isAccess = [&](const Phrase& phrase) { return holdsAny(phrase, places); };
    const ArrayRef<Phrase> before = all.take_until(isAccess);
    if (before.size() == all.size()) return false;
    const ArrayRef<Phrase> upToLast(all.begin(),
                                    llvm::find_if(llvm::reverse(all), isAccess).base());
    const auto isLoop = [](const Phrase& p) {
      return p.has("for") || p.has("while") || p.has("do");
    };
    // In a loop, what follows an access precedes its next round.
    const bool mayLoop = llvm::any_of(upToLast, isLoop);
    const auto steers = [&](const Phrase& p) {
      const bool isControl =
          isLoop(p) || p.has("if") || p.has("switch") || p.has("assert") || p.jumps();
      const bool guards =
          llvm::any_of(p.tokens,
                       [](const SeenToken& t) {
                         return t.text.contains_insensitive("guard") || t.text.ends_with("lock");
                       }) &&
          !p.has("block");
      if (p.isBroken && (isControl || guards || p.isMacro() || p.tokens.back().text == "{"))
        return true;
      return p.mentions(body.lost) && (isControl || isAccess(p));
    };
    const auto mayOrder = [](const Phrase& p) { return p.isBroken && (p.isCall() || p.isMacro()); };
    if (llvm::any_of(mayLoop ? all : upToLast, steers)) return true;
    const bool isHelper = &body != code_.front();
    if (mayLoop || (isHelper && !isOneStatement)) return llvm::any_of(all, mayOrder);
    // Between the two accesses it may be a barrier, and around them a lock.
    return (!isOneStatement && llvm::any_of(upToLast.drop_front(before.size()), mayOrder)) ||
           (llvm::any_of(before, mayOrder) &&
            llvm::any_of(all.drop_front(upToLast.size()), mayOrder));
  }

  LostLaunch lostOfLaunch(ArrayRef<Location> places) const {
    LostLaunch lost;
    const auto loseArgument = [&](const clang::ParmVarDecl* parameter) {
      lost.arguments.insert(parameter->getName());
    };
    bool isInSight = false;
    for (const auto& [function, body] : values_.bodies()) {
      for (const Phrase& phrase : body.phrases) {
        const auto isIt = [&](const SeenToken& t) {
          return t.text == "<<<" || t.text.starts_with("cudaLaunch");
        };
        if (llvm::none_of(phrase.tokens, isIt) || !holdsAny(phrase, places)) continue;
        isInSight = true;
        const ArrayRef<SeenToken> rest =
            phrase.tokens.drop_until([](const SeenToken& t) { return t.text == "<<<"; });
        const std::vector<Phrase> shape = itemsAfter(rest);
        // A call of the runtime has its arguments in an array.
        if (shape.size() < 2) {
          if (phrase.mentions(body.lost)) return lostWholly();
          continue;
        }
        lost.grid |= shape[0].mentions(body.lost);
        lost.block |= shape[1].mentions(body.lost);
        const std::vector<Phrase> arguments =
            itemsAfter(rest.drop_front(shape.back().tokens.end() + 1 - rest.begin()));
        for (const auto [parameter, argument] : llvm::zip(kernel_.parameters(), arguments)) {
          if (argument.mentions(body.lost)) loseArgument(parameter);
        }
      }
    }
    return !isInSight && mayLackLaunches_ ? lostWholly() : lost;
  }

  LostLaunch lostWholly() const {
    LostLaunch lost{true, true};
    for (const clang::ParmVarDecl* parameter : kernel_.parameters())
      lost.arguments.insert(parameter->getName());
    return lost;
  }

  bool uses(StringRef name) const {
    return llvm::any_of(code_, [&](const Body* body) {
      return llvm::any_of(body->phrases, [&](const Phrase& phrase) { return phrase.has(name); });
    });
  }

  /// Such an argument only says how many threads have work.
  bool isOnlyABound(StringRef name) const {
    const auto orders = [](const SeenToken& token) {
      return llvm::is_contained({"<", "<=", ">", ">="}, token.text);
    };
    return !code_.empty() && llvm::all_of(code_.front()->phrases, [&](const Phrase& phrase) {
      return llvm::all_of(phrase.tokens, [&](const SeenToken& token) {
        return token.text != name || orders((&token)[-1]) || orders((&token)[1]);
      });
    });
  }

  /// Whether a statement of the kernel itself meets itself in any two threads or blocks, as `id`
  /// tells them apart: its address does not depend on that, and only bounds guard it.
  bool meetsInAnyTwo(const Finding& finding, StringRef id) const {
    if (finding.other != finding.location || !finding.via.empty() || code_.empty()) return false;
    llvm::StringSet<> varying{id};
    for (const Phrase& phrase : code_.front()->phrases) {
      const bool isStore = holdsAny(phrase, finding.location);
      const bool picks = llvm::any_of(std::array{"==", "!=", "%", "&", "!"},
                                      [&](StringRef text) { return phrase.has(text); });
      if (picks && phrase.has("if") && phrase.mentions(varying)) return false;
      if (isStore) {
        const Phrase store{phrase.tokens.drop_until(
            [&](const SeenToken& token) { return holdsAny({token}, finding.location); })};
        return !store.target().mentions(varying);
      }
      if (phrase.mentions(varying)) varying.insert_range(phrase.namesWritten());
    }
    return false;
  }

  /// Whatever the launch was, it has the first two of what the kernel tells apart.
  bool restsOn(const LostLaunch& lost, const Finding& finding) const {
    const Witness& witness = finding.witness;
    const auto needsShape = [&](const Dim3& a, const Dim3& b, StringRef id) {
      const bool areFirst = std::max(a[0], b[0]) <= 1 && a[1] + a[2] + b[1] + b[2] == 0;
      if (a == b) return !areFirst;
      return !uses(id) || !(areFirst || finding.certainty == Certainty::InputDependent ||
                            meetsInAnyTwo(finding, id));
    };
    return (lost.grid && needsShape(witness.first.block, witness.second.block, "blockIdx")) ||
           (lost.block && needsShape(witness.first.thread, witness.second.thread, "threadIdx")) ||
           llvm::any_of(witness.arguments, [&](const NamedValue& argument) {
             const StringRef name =
                 StringRef(argument.name).take_until([](char c) { return c == '.' || c == '['; });
             return lost.arguments.contains(name) && !isOnlyABound(name);
           });
  }

  const Causes& causes_;
  const LostValues& values_;
  const FunctionDecl& kernel_;
  bool mayLackLaunches_;
  std::vector<const Body*> code_;  ///< The kernel's body, and those of what it calls.
};

void withdraw(const Finding& finding, const Causes& causes, KernelReport& report) {
  // That of the launch follows its kernel.
  const auto next = llvm::find_if(causes.log.errors, [&](const ParseLog::Error& each) {
    const Location at = causes.placeOf(each.location);
    return at.file == report.location.file && at.line >= report.location.line;
  });
  const ParseLog::Error& error =
      next != causes.log.errors.end() ? *next : causes.log.errors.front();
  const std::string reason = "whether it races turns on code that does not compile";
  const auto isStillTold = [&](const StoreReport& store) {
    return llvm::any_of(report.findings,
                        [&](const Finding& kept) { return storeOf(kept) == store.location; });
  };
  for (StoreReport& store : report.stores) {
    const bool isOwn =
        store.location == storeOf(finding) && llvm::equal(store.via, callsOf(finding));
    if (!isOwn && (store.location != finding.other || store.storeClass <= StoreClass::Undecided ||
                   isStillTold(store)))
      continue;
    store.storeClass = StoreClass::Undecided;
    store.reason = reason;
  }
  if (finding.level == Level::Note || report.loss == Loss::ParseError) return;
  report.status = KernelStatus::Partial;
  report.loss = Loss::ParseError;
  report.reason =
      withRemedy("whether line " + std::to_string(finding.location.line) +
                     " races turns on code that does not compile, as at " + causes.describe(error),
                 causes.remedyFor(error));
}

}  // namespace

void withdrawFindingsOnLostCode(const Causes& causes, std::vector<KernelReport>& reports) {
  const ParseLog& log = causes.log;
  if (log.errors.empty() ||
      llvm::all_of(reports, [](const KernelReport& r) { return r.findings.empty(); }))
    return;
  ParseErrors parseErrors(log, causes.sources);
  const LostValues values(log, parseErrors, log.lostNames);
  for (KernelReport& report : reports) {
    const auto kernel = llvm::find_if(log.kernels, [&](const FunctionDecl* each) {
      return &patternOf(*each) == each && each->getNameAsString() == report.name &&
             locate(causes.sources.getFileLoc(each->getLocation()), causes.sources).line ==
                 report.location.line;
    });
    if (report.findings.empty() || kernel == log.kernels.end()) continue;
    const bool mayLackLaunches =
        log.lostNames.contains(report.name) && report.evidence != KernelReport::Evidence::Launched;
    const Review review(causes, parseErrors, values, **kernel, mayLackLaunches);
    // An error that only an instantiation met has left no tokens to go by.
    const bool isBlind = log.tokens.empty() && report.loss == Loss::ParseError;
    std::vector<Finding> withdrawn;
    for (Finding& finding : std::exchange(report.findings, {}))
      (isBlind || review.restsOnLostCode(finding) ? withdrawn : report.findings)
          .push_back(std::move(finding));
    for (const Finding& finding : withdrawn) withdraw(finding, causes, report);
  }
}

}  // namespace crl
