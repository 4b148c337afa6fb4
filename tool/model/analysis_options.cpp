#include "model/analysis_options.h"

namespace crl {

StatedKernel statedOf(const std::string& kernel, const std::string& file,
                      const AnalysisOptions& options) {
  const StatedFacts* facts = &options.stated;
  // A folder sorts before those within it.
  for (const auto& [folder, inFolder] : options.statedInFolders) {
    if (file.starts_with(folder + "/")) facts = &inFolder;
  }
  const auto own = facts->kernels.find(kernel);
  StatedKernel stated = own != facts->kernels.end() ? own->second : StatedKernel();
  if (!stated.shape.block) stated.shape.block = facts->shape.block;
  if (!stated.shape.grid) stated.shape.grid = facts->shape.grid;
  return stated;
}

}  // namespace crl
