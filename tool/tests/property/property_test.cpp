// Compares the linter's verdicts on generated kernels with a run of all their threads.
// docs/testing.md says how to make a longer run.

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <set>

#include "property/simulation.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

using nlohmann::json;
using std::to_string;
using Arguments = std::array<Number, 2>;
using Tally = std::map<std::string, int>;

constexpr std::uint64_t kKernelsPerFile = 400;

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

std::string describe(const Touch& touch) {
  return "thread " + to_string(touch.by.thread) + " of block " + to_string(touch.by.block);
}

/// A finding that stands on the call of a helper ends its `via` with the store.
int storeLineOf(const json& finding) {
  const json& via = finding.at("via");
  const auto isItsLine = [&](const json& call) { return call.at("line") == finding.at("line"); };
  return std::ranges::any_of(via, isItsLine) ? via.back().at("line") : finding.at("line");
}

void collectStores(const std::vector<Statement>& statements, std::set<int>& lines) {
  for (const Statement& statement : statements) {
    if (isStore(statement.action)) lines.insert(statement.line);
    collectStores(statement.body, lines);
    collectStores(statement.otherwise, lines);
  }
}

/// Holds what the report says of one kernel against the truth.
class Comparison {
 public:
  Comparison(std::uint64_t seed, int firstLine)
      : kernel_(generateKernel(seed)),
        source_(writeSource(kernel_, firstLine)),
        firstLine_(firstLine) {}

  const std::string& name() const { return kernel_.name; }
  const std::string& source() const { return source_; }

  bool isProtocol() const { return kernel_.isSteeredByMemory; }

  void check(const json& report, const std::vector<json>& findings, Tally& tally) {
    std::set<int> divergent;
    if (isProtocol()) {
      for (const Arguments arguments : allArguments())
        divergent.merge(runWith(arguments).divergentBarriers());
    }
    bool isTold = report.at("status") != "analysed";
    for (const json& finding : findings) {
      const int line = finding.at("line");
      if (finding.at("rule") != "divergent-barrier") {
        if (divergent.empty()) checkFinding(finding, tally);
      } else if (divergent.contains(line)) {
        isTold = true;
        ++tally["divergent barriers"];
      } else {
        fail(line, "the barrier is uniform");
      }
    }
    // What a divergent barrier orders is not defined.
    if (divergent.empty()) {
      checkVerdicts(report, tally);
    } else if (!isTold) {
      fail(*divergent.begin(), "the barrier diverges");
    }
    runs_.clear();
  }

 private:
  std::vector<Arguments> allArguments() const {
    std::vector<Arguments> all;
    const auto [ns, ms] = kernel_.arguments;
    for (Number n = ns.low; n <= ns.high; ++n) {
      for (Number m = ms.low; m <= ms.high; ++m) all.push_back({n, m});
    }
    return all;
  }

  void checkVerdicts(const json& report, Tally& tally) {
    std::set<int> unlisted;
    collectStores(kernel_.body, unlisted);
    // The generator does not keep to these, so a proof that rests on them need not hold.
    const bool assumesMore = std::ranges::any_of(report.at("assumptions"), [](const json& name) {
      return name == "layout" || name == "sorted-offsets" || name == "power-of-two-mask";
    });
    for (const json& store : report.at("stores")) {
      const std::string verdict = store.at("class");
      const int line = store.at("line");
      unlisted.erase(line);
      ++tally["stores"];
      if (verdict == "undecided" || verdict == "tested") {
        ++tally["undecided"];
      } else if (verdict != "race-free" && verdict != "atomic" && verdict != "benign-same-value") {
        ++tally["harmful"];
      } else if (assumesMore) {
        ++tally["proofs not checked"];
      } else {
        ++tally[verdict];
        checkProof(line, verdict);
      }
    }
    for (const int line : unlisted) checkProof(line, "dead code");
  }

  void checkFinding(const json& finding, Tally& tally) {
    const int line = finding.at("line");
    if (finding.at("certainty") != "certain") return;
    ++tally["witnesses"];
    if (!(isProtocol() ? hasConflict(finding) : isReal(finding))) {
      fail(line, "no such conflict with line " + relative(finding.at("other").at("line")) + ": " +
                     finding.at("witness").dump());
    }
  }

  const Simulation& runWith(Arguments arguments) {
    return runs_.try_emplace(arguments, kernel_, arguments).first->second;
  }

  void checkProof(int line, const std::string& verdict) {
    const bool allowsSameValue = verdict == "benign-same-value";
    const auto refutes = [&](const Collision& c) { return !allowsSameValue || !c.mayBeHarmless(); };
    for (const auto [n, m] : allArguments()) {
      const auto found = runWith({n, m}).find(line, refutes);
      if (!found) continue;
      return fail(line, "called " + verdict + ", but with n = " + to_string(n) +
                            ", m = " + to_string(m) + " " + describe(found->store) + " meets " +
                            describe(found->other) + " on line " +
                            relative(found->other.statement->line) + " at " + found->element());
    }
  }

  /// Which threads meet in a protocol turns on the schedule, so only the lines are compared.
  bool hasConflict(const json& finding) {
    const int otherLine = finding.at("other").at("line");
    const auto isNamed = [&](const Collision& c) { return c.other.statement->line == otherLine; };
    return std::ranges::any_of(allArguments(), [&](Arguments arguments) {
      return runWith(arguments).find(storeLineOf(finding), isNamed).has_value();
    });
  }

  bool isReal(const json& finding) {
    const json& witness = finding.at("witness");
    if (witness.at("blockDim") != json{kernel_.block[0], kernel_.block[1], 1} ||
        witness.at("gridDim") != json{kernel_.grid[0], kernel_.grid[1], 1}) {
      return false;
    }
    Arguments arguments = {kernel_.arguments[0].low, kernel_.arguments[1].low};
    for (const json& argument : witness.at("arguments")) {
      const int index = argument.at("name") == "n" ? 0 : 1;
      const Number value = arguments.at(index) = argument.at("value");
      const auto [low, high] = kernel_.arguments.at(index);
      if (value < low || value > high) return false;
    }
    const auto idOf = [&](int index) {
      const auto rank = [&](const char* key, Number width) {
        const std::array<Number, 3> id = witness.at("threads").at(index).at(key);
        return id[0] < width && id[2] == 0 ? id[0] + id[1] * width : -1;
      };
      return ThreadId{rank("block", kernel_.grid[0]), rank("thread", kernel_.block[0])};
    };
    const ThreadId second = idOf(1);
    const int otherLine = finding.at("other").at("line");
    // A witness does not say which contents of the input array lead to its element, and
    // may call an element by either of two names.
    const bool readsInput = source_.find("in[") != std::string::npos;
    const auto isNamed = [&](const Collision& c) {
      return c.other.by == second && c.other.statement->line == otherLine &&
             (readsInput || kernel_.aliasOffset || witness.at("element") == c.element());
    };
    return runWith(arguments).find(storeLineOf(finding), isNamed, idOf(0)).has_value();
  }

  std::string relative(int line) const { return to_string(line - firstLine_ + 1); }

  void fail(int line, const std::string& fault) const {
    ADD_FAILURE() << name() << ", line " << relative(line) << ": " << fault << "\n" << source_;
  }

  Kernel kernel_;
  std::string source_;
  int firstLine_;
  std::map<Arguments, Simulation> runs_;
};

void compareOneFile(std::uint64_t firstSeed, std::uint64_t count, Tally& tally, Tally& protocols) {
  std::map<std::string, Comparison> comparisons;
  std::string source;
  int line = 1;
  for (std::uint64_t seed = firstSeed; seed < firstSeed + count; ++seed) {
    Comparison comparison(seed, line);
    source += comparison.source();
    line += static_cast<int>(std::ranges::count(comparison.source(), '\n'));
    const std::string name = comparison.name();
    comparisons.emplace(name, std::move(comparison));
  }
  const Sandbox sandbox;
  sandbox.write("kernels.cu", source);
  const RunResult result =
      sandbox.lint({"--format=json", "--audit", "--no-cache", "--memory-limit=1024", "kernels.cu"});
  EXPECT_EQ(result.err.find("audit: "), std::string::npos) << result.err;
  const json report = result.json();
  if (report.at("kernels").size() != count) {
    const std::string kept = CRL_BUILD_DIR "/tests/seed_" + to_string(firstSeed) + ".cu";
    std::ofstream(kept) << source;
    FAIL() << "not all kernels of " << kept << " were analysed: " << report.at("files");
  }
  for (const json& kernel : report.at("kernels")) {
    Comparison& comparison = comparisons.at(kernel.at("name"));
    std::vector<json> findings;
    for (const json& finding : report.at("findings")) {
      if (finding.at("kernel") == kernel.at("name")) findings.push_back(finding);
    }
    comparison.check(kernel, findings, comparison.isProtocol() ? protocols : tally);
  }
}

TEST(Property, VerdictsAgreeWithARunOfAllThreads) {
  const std::uint64_t seed = setting("CRL_PROPERTY_SEED", 1);
  const std::uint64_t kernels = setting("CRL_PROPERTY_KERNELS", kKernelsPerFile);
  Tally tally;
  Tally protocols;
  for (std::uint64_t done = 0; done < kernels; done += kKernelsPerFile) {
    compareOneFile(seed + done, std::min(kKernelsPerFile, kernels - done), tally, protocols);
  }
  for (const auto& [name, count] : tally) std::cout << name << ": " << count << "\n";
  for (const auto& [name, count] : protocols)
    std::cout << "in protocols, " << name << ": " << count << "\n";
  if (kernels < kKernelsPerFile) return;  // Too few for shares.

  // Saying nothing would be sound too.
  const double stores = tally["stores"];
  EXPECT_GE(stores, kernels / 2);
  EXPECT_LE(tally["undecided"] / stores, 0.03);
  EXPECT_GE(tally["race-free"] / stores, 0.25);
  EXPECT_GE(tally["benign-same-value"] / stores, 0.02);
  EXPECT_GE(tally["witnesses"] / stores, 0.25);
  const double steered = protocols["stores"];
  EXPECT_LE(protocols["undecided"] / steered, 0.25);
  EXPECT_GE(protocols["witnesses"] / steered, 0.05);
  EXPECT_GT(protocols["divergent barriers"], 0);
}

}  // namespace
}  // namespace crl::test
