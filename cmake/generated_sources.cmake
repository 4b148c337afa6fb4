# Writes the version, the list of rules and the pages of --explain to GENERATED_DIR, for the program to include.

set(GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

file(CONFIGURE OUTPUT ${GENERATED_DIR}/version.h CONTENT [[
#pragma once

#include <string_view>

namespace crl {
inline constexpr std::string_view kVersion = "@PROJECT_VERSION@";
}
]] @ONLY)

set(gate_page ${PROJECT_SOURCE_DIR}/docs/gate.md)
set(assumptions_page ${PROJECT_SOURCE_DIR}/docs/assumptions.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${gate_page} ${assumptions_page})
file(READ ${gate_page} gate_text)
file(READ ${assumptions_page} assumptions_text)
file(CONFIGURE OUTPUT ${GENERATED_DIR}/manual.h CONTENT [[
#pragma once
#include <string_view>
namespace crl {
inline constexpr std::string_view kGatePage = R"page(@gate_text@)page";
inline constexpr std::string_view kAssumptionsPage = R"page(@assumptions_text@)page";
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
