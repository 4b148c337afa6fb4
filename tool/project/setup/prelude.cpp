#include "project/setup/prelude.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace crl {
namespace {

using llvm::StringRef;

struct Layer {
  StringRef headers;
  StringRef alsoFor;  ///< Prefixes of other headers that gain from the layer.
};

constexpr Layer kLayers[] = {
    {kDialectHeader, ""},
    {"algorithm array atomic chrono fstream functional iomanip iostream map memory mutex numeric "
     "set sstream stdexcept string tuple unordered_map unordered_set vector",
     "complex deque future list queue random thread"},
    {"cuda_fp16.h cuda_bf16.h cuda_fp8.h cuda_fp4.h mma.h cublas_v2.h cooperative_groups.h "
     "cooperative_groups/reduce.h cooperative_groups/scan.h cuda/atomic cuda/barrier cuda/pipeline",
     "cooperative_groups/ cuda/ cublas"},
    {"cub/cub.cuh", "cub/"},
    {"thrust/device_vector.h thrust/host_vector.h thrust/copy.h thrust/execution_policy.h "
     "thrust/for_each.h thrust/reduce.h thrust/scan.h thrust/sort.h thrust/transform.h",
     "thrust/"},
};

}  // namespace

unsigned preludeLayerOf(StringRef header) {
  const auto starts = [&](StringRef prefix) {
    return !prefix.empty() && header.starts_with(prefix);
  };
  for (unsigned layer = 0; layer < std::size(kLayers); ++layer) {
    if (llvm::is_contained(llvm::split(kLayers[layer].headers, ' '), header) ||
        llvm::any_of(llvm::split(kLayers[layer].alsoFor, ' '), starts)) {
      return layer;
    }
  }
  return 0;
}

std::string preludeText(unsigned layer) {
  std::string text;
  for (const StringRef header : llvm::split(kLayers[layer].headers, ' ')) {
    // Some of libcu++ refuses to be compiled for older GPUs.
    const StringRef condition = header.starts_with("cuda/") ? " && __CUDA_ARCH__ >= 700" : "";
    text += ("#if __has_include(<" + header + ">)" + condition + "\n#include <" + header +
             ">\n#endif\n")
                .str();
  }
  return text;
}

}  // namespace crl
