add_library(wasserfit_settings INTERFACE)
target_include_directories(wasserfit_settings INTERFACE . ../include)
target_link_libraries(wasserfit_settings INTERFACE Eigen3::Eigen)
target_compile_definitions(wasserfit_settings INTERFACE
  EIGEN_DONT_PARALLELIZE EIGEN_MPL2_ONLY EIGEN_MAX_ALIGN_BYTES=64 EIGEN_STACK_ALLOCATION_LIMIT=262144)
target_compile_options(wasserfit_settings INTERFACE -fno-math-errno -ffp-contract=fast)

# One copy of Eigen's kernels for each instruction set; see linalg/eigen_kernels.hpp. Always
# optimised, so that the standard library's helpers are inlined and not shared between the copies.
function(add_eigen_kernels name)
  add_library(eigen_kernels_${name} OBJECT linalg/eigen_kernels.cpp)
  target_link_libraries(eigen_kernels_${name} PRIVATE wasserfit_settings)
  target_compile_definitions(eigen_kernels_${name} PRIVATE
    Eigen=Eigen_${name} WASSERFIT_KERNEL_TABLE=eigen_kernels_${name} NDEBUG)
  target_compile_options(eigen_kernels_${name} PRIVATE
    -O3 -fno-sanitize=all -Wno-uninitialized $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized> ${ARGN})
  target_sources(wasserfit PRIVATE $<TARGET_OBJECTS:eigen_kernels_${name}>)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "eigen_kernels")
add_library(wasserfit STATIC ${sources})
add_library(wasserfit::wasserfit ALIAS wasserfit)
target_compile_features(wasserfit PUBLIC cxx_std_20)
target_include_directories(wasserfit PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(wasserfit SYSTEM PRIVATE ${WASSERFIT_JSON_INCLUDE_DIR})
target_link_libraries(wasserfit PRIVATE $<BUILD_INTERFACE:wasserfit_settings> OpenMP::OpenMP_CXX)
unify_folders(wasserfit)
set_source_files_properties(model/names.cpp PROPERTIES
  COMPILE_DEFINITIONS WASSERFIT_VERSION="${PROJECT_VERSION}")

add_eigen_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_eigen_kernels(avx2 -mavx2 -mfma)
  add_eigen_kernels(avx512 -mavx2 -mfma -mavx512f -mavx512dq -mavx512vl)
endif()

if(NOT SKBUILD)
  install(TARGETS wasserfit EXPORT wasserfit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY ../include/wasserfit TYPE INCLUDE)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/wasserfit)
  install(EXPORT wasserfit NAMESPACE wasserfit:: FILE wasserfitTargets.cmake DESTINATION ${package_dir})
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(wasserfitConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(FILES ../cmake/wasserfitConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/wasserfitConfigVersion.cmake
          DESTINATION ${package_dir})
endif()
