#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <set>
#include <string>
#include <vector>

#include "project/scanning/exclusions.h"

namespace crl {

struct Listing {
  std::set<std::string> files;        ///< Real paths.
  std::vector<std::string> excluded;  ///< The sources and the folders that a glob leaves out.
  std::vector<std::string> ignored;   ///< The CUDA files that git ignores.
};

/// The files below a directory that are not left out. Follows symbolic links, but enters each
/// directory once. Fails on a directory that it cannot read. `enter` is called on each before it
/// is read, and may add to the exclusions.
llvm::Expected<Listing> listFiles(const std::string& directory, Exclusions& exclusions,
                                  llvm::function_ref<llvm::Error(const std::string&)> enter);

/// The entries of one directory, sorted. None if it cannot be read.
std::vector<std::string> entriesOf(const std::string& directory);

/// Breadth first, until there are `enough`. Passes over links to directories and what it cannot
/// read.
std::vector<std::string> allFilesBelow(const std::string& directory, std::size_t enough);

}  // namespace crl
