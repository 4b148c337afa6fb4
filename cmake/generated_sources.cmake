# Writes the version and the list of rules to GENERATED_DIR, for the program to include.

set(GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

file(CONFIGURE OUTPUT ${GENERATED_DIR}/version.h CONTENT [[
#pragma once

#include <string_view>

namespace crl {
inline constexpr std::string_view kVersion = "@PROJECT_VERSION@";
}
]] @ONLY)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(declarations "")
set(rows "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  # missing-sync.cpp defines missingSync.
  set(function ${name})
  while(function MATCHES "-(.)")
    string(TOUPPER ${CMAKE_MATCH_1} capital)
    string(REPLACE ${CMAKE_MATCH_0} ${capital} function ${function})
  endwhile()
  file(READ ${page} text)
  string(APPEND declarations "RuleLogic ${function}();\n")
  string(APPEND rows "{${function}(), \"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${GENERATED_DIR}/rule_list.h CONTENT [[
#pragma once
#include "rules/rule.h"
namespace crl::rules {
@declarations@
inline std::vector<Rule> listedByTheBuild() { return {@rows@}; }
}
]] @ONLY)
