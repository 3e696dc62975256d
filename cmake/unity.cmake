# With WASSERFIT_UNITY, each folder of a target is one translation unit, so that the sanitizers' build
# and clang-tidy read the libraries' headers once a folder. Clang's analyser looks into included
# sources only where the unit's name has "UnifiedSource".
function(unify_folders target)
  if(NOT WASSERFIT_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(folder ${folder} NAME)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${folder})
  endforeach()
endfunction()
