#pragma once

#include "model/analysis_options.h"
#include "model/kernel_report.h"
#include "project/recovery/causes.h"
#include "project/recovery/parser_files.h"

namespace crl {

/// Has `files` write an explicit instantiation for each stated instance right behind its kernel,
/// where the same namespaces are open and the same `#if`s hold. Returns whether the unit may have
/// any.
bool useStatedInstances(const Unit& unit, const AnalysisOptions& options, ParserFiles& files);

bool isInStatedInstance(const ParseLog::Error& error, const clang::SourceManager& sources);

/// Makes each error in such an instantiation a fault of the project file.
void blameStatedInstances(const Causes& causes, std::vector<KernelReport>& reports);

}  // namespace crl
