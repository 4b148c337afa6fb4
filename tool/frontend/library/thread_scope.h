#pragma once

#include "frontend/thread/types.h"

namespace crl {

/// From a value of `cuda::thread_scope`.
inline Scope scopeOf(std::int64_t threadScope) {
  static constexpr std::array kScopes = {Scope::System, Scope::Device, Scope::Block};
  return threadScope >= 0 && threadScope < std::ssize(kScopes) ? kScopes[threadScope]
                                                               : Scope::Thread;
}

/// That of one of libcu++'s atomics, barriers, latches, semaphores or pipelines.
inline Scope scopeOfType(clang::QualType type) {
  const auto arguments = templateArguments(type);
  const auto* scope = llvm::find_if(arguments, [](const clang::TemplateArgument& argument) {
    return argument.getKind() == clang::TemplateArgument::Integral &&
           argument.getIntegralType()->isEnumeralType();
  });
  return scope != arguments.end() ? scopeOf(scope->getAsIntegral().getExtValue()) : Scope::System;
}

}  // namespace crl
