find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_path(WASSERFIT_CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(WASSERFIT_CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(wasserfit_command ${sources})
set_target_properties(wasserfit_command PROPERTIES
  OUTPUT_NAME wasserfit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(wasserfit_command PRIVATE .)
target_include_directories(wasserfit_command SYSTEM PRIVATE
  ${WASSERFIT_CSV_INCLUDE_DIR} ${WASSERFIT_JSON_INCLUDE_DIR})
target_link_libraries(wasserfit_command PRIVATE
  wasserfit::wasserfit CLI11::CLI11 fmt::fmt ZLIB::ZLIB ${WASSERFIT_CSV_LIBRARY} OpenMP::OpenMP_CXX)
install(TARGETS wasserfit_command)
