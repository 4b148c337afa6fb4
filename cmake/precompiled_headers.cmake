# Library headers take most of the time of a build and of clang-tidy, so each set of them is
# compiled once for all targets.

set(standard_headers
    <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory> <optional> <set> <string>
    <unordered_map> <variant> <vector>
    <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>
    <llvm/Support/FileSystem.h> <llvm/Support/JSON.h> <llvm/Support/raw_ostream.h>)
set(ast_headers
    <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
    <clang/AST/RecordLayout.h> <clang/AST/StmtVisitor.h>)
set(frontend_headers
    <clang/ASTMatchers/ASTMatchFinder.h> <clang/Frontend/CompilerInstance.h>
    <clang/Lex/Preprocessor.h>)

function(add_precompiled_headers name)
  set(source ${PROJECT_BINARY_DIR}/generated/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

add_precompiled_headers(standard_pch ${standard_headers})
add_precompiled_headers(clang_pch ${standard_headers} ${ast_headers} ${frontend_headers})

# For scripts/lint. clang-tidy loads all of a precompiled header for each file, so these have no
# function bodies, and only the headers that most files need.
function(add_lint_headers name)
  add_precompiled_headers(${name} ${ARGN})
  target_compile_options(${name} PRIVATE "SHELL:-Xclang -skip-function-bodies")
endfunction()

add_lint_headers(lint_pch ${standard_headers} ${ast_headers} <clang/Basic/SourceManager.h>
                 <clang/Lex/Lexer.h> <llvm/ADT/SmallPtrSet.h>)
add_lint_headers(standard_lint_pch ${standard_headers})

# A precompiled header fits only code of its own kind, and CMake would compile a program with -fPIE.
function(reuse_precompiled_headers target owner)
  target_precompile_headers(${target} REUSE_FROM ${owner})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF DEFINE_SYMBOL "")
  target_compile_options(${target} PRIVATE -fPIC)
endfunction()

# The further arguments are the libraries that the target links to.
function(use_precompiled_headers target)
  if("clang-cpp" IN_LIST ARGN)
    reuse_precompiled_headers(${target} clang_pch)
  else()
    reuse_precompiled_headers(${target} standard_pch)
  endif()
endfunction()
