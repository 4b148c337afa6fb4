// A run's results for people, for programs and for the shell.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "harness/gpu.h"
#include "program/judge.h"

namespace crl::checks {

std::string nameOf(Claim claim);
std::string nameOf(Place place);
std::string nameOf(Verdict verdict);

/// The table is aligned for a terminal and is also Markdown.
void writeTable(std::ostream& out, const Machine& machine, const std::vector<Result>& results);
void writeJson(std::ostream& out, const Machine& machine, const std::vector<Result>& results);

/// 1 if a safe claim failed, else 0.
int exitStatus(const std::vector<Result>& results);

}  // namespace crl::checks
