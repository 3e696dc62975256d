find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(wasserfit_tests ${sources})
target_link_libraries(wasserfit_tests PRIVATE wasserfit::wasserfit wasserfit_settings GTest::gtest_main)
foreach(widest baseline avx512)
  add_test(NAME library_up_to_${widest} COMMAND wasserfit_tests --gtest_brief=1)
  set_tests_properties(library_up_to_${widest} PROPERTIES ENVIRONMENT WASSERFIT_INSTRUCTION_SET=${widest})
endforeach()

add_executable(quick_start ${PROJECT_SOURCE_DIR}/examples/quick_start.cpp)
target_link_libraries(quick_start PRIVATE wasserfit::wasserfit)
add_test(NAME quick_start COMMAND quick_start)
set_tests_properties(quick_start PROPERTIES PASS_REGULAR_EXPRESSION "worst-case loss 0.04472")
