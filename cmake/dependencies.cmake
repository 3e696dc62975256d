# The library's dependencies. Under pip, the two header-only ones come from Python packages, whose
# folder scikit-build-core puts on CMAKE_PREFIX_PATH.
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Eigen3 3.4 REQUIRED NO_MODULE PATH_SUFFIXES cmeel.prefix/share/eigen3/cmake)
find_path(WASSERFIT_JSON_INCLUDE_DIR nlohmann/json.hpp PATH_SUFFIXES nlohmann_json/include REQUIRED)
