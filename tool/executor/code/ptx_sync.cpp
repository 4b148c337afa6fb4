#include "executor/code/ptx_compiler.h"

namespace crl::executor {

bool PtxCompiler::compileBarrier() {
  if (has("warp")) return add({EffectKind::WarpBarrier, {source(std::size_t{0})}});
  if (has("cluster")) {
    code_.program.usesClusters = true;
    if (has("wait")) return add({EffectKind::ClusterWait});
    return add({.kind = EffectKind::ClusterArrive, .flags = has("relaxed") ? 0 : kReleases});
  }
  const bool votes = has("red");
  const std::size_t first = votes ? 1 : 0;
  const bool hasCount = operandCount() > first + (votes ? 2 : 1);
  const Slot ayes = code_.scratch();
  const Slot all = code_.scratch();
  add({.kind = EffectKind::Barrier,
       .in = {source(first), hasCount ? source(first + 1) : kZero,
              votes ? code_.compute("extend", 1, source(operandCount() - 1)) : kZero},
       .out = {ayes, all},
       .flags = (has("arrive") ? kOnlyArrives : 0) |
                (family() == "bar" || has("aligned") ? kAligned : 0)});
  if (!votes) return true;
  if (has("popc")) return give(ayes);
  return give(has("and") ? code_.compute("eq", 32, ayes, all) : code_.compute("ne", 32, ayes));
}

bool PtxCompiler::compileWarpCollective() {
  if (family() == "activemask") return add({.kind = EffectKind::ActiveMask, .out = targets()});
  if (operandCount() < 2) return false;
  const Slot mask = has("sync") ? source(operandCount() - 1) : code_.constant(~0U);
  if (family() == "shfl") {
    const ShuffleMode mode = has("up")     ? kUp
                             : has("down") ? kDown
                             : has("bfly") ? kButterfly
                                           : kIndexed;
    return add({.kind = EffectKind::Shuffle,
                .in = {mask, source(1), source(2), source(3)},
                .out = targets(2),
                .shuffle = mode});
  }
  if (family() == "redux") {
    const PtxType word = type();
    Operation operation;
    for (const llvm::StringRef name : {"add", "min", "max", "and", "or", "xor"}) {
      if (has(name))
        operation = word.format ? floatOperation("f" + name.str(), *word.format)
                                : integerOperation(name, 32, word.isSigned);
    }
    return operation.function != nullptr && add({.kind = EffectKind::Reduce,
                                                 .in = {mask, source(1)},
                                                 .out = targets(),
                                                 .operation = operation});
  }
  const Slot some = code_.scratch();
  const Slot all = code_.scratch();
  if (family() == "match") {
    add({EffectKind::Match,
         {mask, code_.compute("extend", std::max(type().bits, 32U), source(1))},
         {some, all}});
    if (has("any")) return give(some);
    const Slot agree = code_.compute("eq", 32, some, all);
    code_.move(targets(2)[1], agree);
    return give(code_.select(agree, all, kZero));
  }
  const bool elects = family() == "elect";
  add({EffectKind::Ballot,
       {mask, elects ? kZero : code_.compute("extend", 1, source(1))},
       {some, all}});
  if (elects) {
    const Slot leader = code_.compute("ctz", 32, all);
    code_.move(targets(2)[1],
               code_.compute("eq", 32, leader, code_.special(Op::ThreadRegister, kLane)));
    return give(leader);
  }
  if (has("ballot")) return give(some);
  if (has("any")) return give(code_.compute("ne", 32, some));
  const Slot agree = code_.compute("eq", 32, some, all);
  return give(has("all") ? agree : code_.compute("or", 1, agree, code_.compute("eq", 32, some)));
}

bool PtxCompiler::compileMbarrier() {
  const bool isRelaxed = has("relaxed");
  if (has("inval")) return true;
  if (has("init")) return add({EffectKind::MbarrierInit, {address(0), source(1)}});
  if (has("test_wait") || has("try_wait")) {
    return add({EffectKind::MbarrierWait,
                {address(1), source(2)},
                targets(),
                (has("parity") ? kByParity : 0) | (isRelaxed ? 0 : kAcquires)});
  }
  if (!has("arrive") && !has("arrive_drop")) {
    if (!has("expect_tx") && !has("complete_tx")) return false;
    const Slot bytes = has("expect_tx") ? source(1) : code_.compute("neg", 32, source(1));
    return add({EffectKind::MbarrierArrive, {address(0), kZero, bytes}, {kSink}});
  }
  const bool expects = has("expect_tx");
  return add(
      {EffectKind::MbarrierArrive,
       {address(1), expects ? code_.constant(1) : sourceOr(2, 1), expects ? source(2) : kZero},
       targets(),
       (has("arrive_drop") ? kDrops : 0) | (isRelaxed ? 0 : kReleases)});
}

bool PtxCompiler::compileSync() {
  if (family() == "bar" || family() == "barrier") return compileBarrier();
  if (family() == "mbarrier") return compileMbarrier();
  return llvm::is_contained({"shfl", "vote", "match", "redux", "elect", "activemask"}, family()) &&
         compileWarpCollective();
}

}  // namespace crl::executor
