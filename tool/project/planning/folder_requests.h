#pragma once

#include <map>

#include "project/planning/plan.h"
#include "project/setup/request.h"

namespace crl {

/// Finds what is asked for in each folder, and enters its exclusions and facts in the plan.
class FolderRequests {
 public:
  FolderRequests(const LintRequest& request, Plan& plan)
      : request_(request), plan_(plan), general_{"", request.compilerFlags, request.buildDir} {}

  llvm::Expected<const FolderRequest&> in(const std::string& folder);
  llvm::Expected<const FolderRequest&> around(llvm::StringRef file);

 private:
  const LintRequest& request_;
  Plan& plan_;
  FolderRequest general_;
  std::map<std::string, FolderRequest> special_;  ///< By the folder that it starts in.
  std::map<std::string, const FolderRequest*> byFolder_;
};

}  // namespace crl
