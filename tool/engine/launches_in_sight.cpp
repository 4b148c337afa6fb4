#include "engine/launches_in_sight.h"

#include "frontend/source/signature.h"
#include "frontend/source/source_location.h"

namespace crl {

using clang::FunctionDecl;

std::vector<const Launch*> LaunchesInSight::of(const FunctionDecl& instance,
                                               Launch::Standing standing) const {
  std::vector<const Launch*> launches;
  if (const FunctionDecl* launched = onHost(instance)) {
    for (const Launch& launch : host_.of(*launched)) {
      if (launch.standing == standing) launches.push_back(&launch);
    }
  }
  return launches;
}

std::string LaunchesInSight::keyOf(const Kernel& kernel, const KernelResults& results) const {
  const Location place = placeOf(*kernel.written);
  std::set<Location> places{place};
  std::string key;
  llvm::raw_string_ostream out(key);
  out << kernelName(*kernel.written) << ' ' << place.file << place.line << ':' << place.column;
  for (const FunctionDecl* instance : kernel.instances) {
    const FunctionDecl* launched = onHost(*instance);
    out << '\n';
    if (launched == nullptr) continue;
    out << host_.hasLostLaunch(*launched) << host_.escapes(*launched);
    for (const Launch& launch : host_.of(*launched)) {
      places.insert(locationOf(launch.call->getSourceRange(), host_.thread().context));
      out << ' ' << int{launch.standing} << launch.hasStandIns;
      for (const BufferStart& start : launch.starts) {
        out << ',' << toString(start.base) << static_cast<int>(start.start);
        for (const Cell& cell : llvm::concat<const Cell>(start.contents, start.pointers))
          out << ';' << cell.offset << toString(cell.term);
      }
    }
  }
  return key + results.digestOfCode(std::vector(places.begin(), places.end()));
}

}  // namespace crl
