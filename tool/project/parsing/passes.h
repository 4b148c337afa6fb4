#pragma once

#include "model/analysis_options.h"
#include "project/parsing/unit_parser.h"

namespace crl {

/// Analyses each kernel once for each set of architectures that its code tells apart, with the
/// launches that the host sees.
UnitOutcome analysePasses(UnitParser& parser, ParserFiles& files, const AnalysisOptions& options,
                          const Linkage& linkage, const std::optional<std::string>& kernelResults);

/// Reads a unit as the host does, for nothing but its calls of the `wanted` functions.
UnitOutcome summariseHostPass(const UnitParser& parser, llvm::ArrayRef<Export> wanted);

}  // namespace crl
