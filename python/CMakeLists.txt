find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS
  ${bindings})
unify_folders(_core)
target_link_libraries(_core PRIVATE wasserfit::wasserfit)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION wasserfit)
else()
  # For development: with this build folder on PYTHONPATH, `import wasserfit` needs no install.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/wasserfit)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package}/audit ${package}/dask ${package}/kernels)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/wasserfit 
       wasserfit/*.py* wasserfit/*/*.py)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/wasserfit/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
