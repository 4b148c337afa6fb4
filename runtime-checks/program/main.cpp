// cuda-race-checks: tests the linter's claims on this machine's GPU.
#include <getopt.h>

#include <array>
#include <exception>
#include <fstream>
#include <iostream>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/gpu.h"
#include "program/catalogue.h"
#include "program/judge.h"
#include "program/report.h"

namespace crl::checks {
namespace {

constexpr const char* kUsage = R"(usage: cuda-race-checks [--rule RULE]... [--json FILE]

Tests on this machine's GPU that the races which cuda-race-lint calls safe never go wrong, and that
those it calls harmful do. CUDA_VISIBLE_DEVICES chooses the GPU.

  --rule RULE  run only this rule's checks
  --json FILE  also write the results as JSON
  --help       print this text

Exit status: 0 if no safe claim failed, 1 if one did, 2 if the checks could not be run.
)";

struct Options {
  std::set<std::string> rules;
  std::optional<std::string> jsonFile;
  bool help = false;
};

Options parseOptions(int argc, char** argv) {
  const std::array<option, 4> known{{{"rule", required_argument, nullptr, 'r'},
                                     {"json", required_argument, nullptr, 'j'},
                                     {"help", no_argument, nullptr, 'h'},
                                     {}}};
  Options options;
  for (int found = 0; (found = getopt_long(argc, argv, "h", known.data(), nullptr)) != -1;) {
    switch (found) {
      case 'r':
        options.rules.insert(optarg);
        break;
      case 'j':
        options.jsonFile = optarg;
        break;
      case 'h':
        options.help = true;
        break;
      default:
        throw std::invalid_argument("see --help");
    }
  }
  if (optind < argc) {
    throw std::invalid_argument(std::string("unexpected argument '") + argv[optind] + "'");
  }
  return options;
}

void requireKnownRules(const std::set<std::string>& wanted) {
  std::set<std::string> rules;
  for (const RuleCheck& entry : catalogue()) rules.insert(entry.rule);
  for (const std::string& name : wanted) {
    if (rules.contains(name)) continue;
    std::string message = "unknown rule '" + name + "'; the rules are:";
    for (const std::string& rule : rules) message.append(" ").append(rule);
    throw std::invalid_argument(message);
  }
}

int run(const Options& options) {
  if (options.help) {
    std::cout << kUsage;
    return 0;
  }
  requireKnownRules(options.rules);
  const Machine machine = findMachine();
  Judge judge(machine.computeCapability, measureOnGpu);
  std::vector<Result> results;
  for (const RuleCheck& entry : catalogue()) {
    if (options.rules.empty() || options.rules.contains(entry.rule)) {
      results.push_back(judge.run(entry));
    }
  }
  writeTable(std::cout, machine, results);
  if (options.jsonFile) {
    std::ofstream file(*options.jsonFile);
    writeJson(file, machine, results);
    if (!file.flush()) throw std::runtime_error("cannot write '" + *options.jsonFile + "'");
  }
  return exitStatus(results);
}

}  // namespace
}  // namespace crl::checks

int main(int argc, char** argv) {
  try {
    return crl::checks::run(crl::checks::parseOptions(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << "cuda-race-checks: " << error.what() << '\n';
    return 2;
  }
}
