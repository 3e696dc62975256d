find_package(CLI11 QUIET)
find_package(fmt QUIET)
find_package(ZLIB QUIET)
find_path(WASSERFIT_CSV_INCLUDE_DIR csv.h)
if(SKBUILD)  # a wheel cannot ask for system packages, so its command carries libcsv and fmt
  find_library(WASSERFIT_CSV_LIBRARY libcsv.a)
endif()
find_library(WASSERFIT_CSV_LIBRARY csv)
if(NOT (CLI11_FOUND AND fmt_FOUND AND ZLIB_FOUND AND WASSERFIT_CSV_INCLUDE_DIR AND WASSERFIT_CSV_LIBRARY))
  set(lack "The wasserfit command needs CLI11, fmt, zlib and libcsv, and not all were found")
  if(WASSERFIT_COMMAND STREQUAL AUTO)
    message(WARNING "${lack}; building without it.")
    return()
  endif()
  message(FATAL_ERROR "${lack}. -DWASSERFIT_COMMAND=OFF leaves it out.")
endif()

file(GLOB sources CONFIGURE_DEPENDS input/*.cpp)
add_library(wasserfit_input STATIC ${sources})
unify_folders(wasserfit_input)
target_include_directories(wasserfit_input PUBLIC .)
target_include_directories(wasserfit_input SYSTEM PRIVATE ${WASSERFIT_CSV_INCLUDE_DIR})
target_link_libraries(wasserfit_input
  PUBLIC wasserfit::wasserfit $<IF:$<BOOL:${SKBUILD}>,fmt::fmt-header-only,fmt::fmt> OpenMP::OpenMP_CXX
  PRIVATE ZLIB::ZLIB ${WASSERFIT_CSV_LIBRARY})

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp output/*.cpp report/*.cpp)
add_executable(wasserfit_command ${sources})
unify_folders(wasserfit_command)
set_target_properties(wasserfit_command PROPERTIES
  OUTPUT_NAME wasserfit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(wasserfit_command SYSTEM PRIVATE ${WASSERFIT_JSON_INCLUDE_DIR})
target_link_libraries(wasserfit_command PRIVATE wasserfit_input CLI11::CLI11)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT WASSERFIT_SANITIZE)  # startup.cpp says why
  target_link_options(wasserfit_command PRIVATE
    LINKER:--whole-archive,-l:libgomp.a,--no-whole-archive,--as-needed)
endif()

if(SKBUILD)
  install(TARGETS wasserfit_command DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  install(TARGETS wasserfit_command)
endif()
