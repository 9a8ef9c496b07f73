# Builds only what Remory loads of llama.cpp. Given as CMAKE_PROJECT_INCLUDE, it runs after each project() call.

set(LLAVA_BUILD OFF) # Remory shows its models no images
set(LLAMA_BUILD_COMMON OFF) # hides the value that llama-cpp-python forces; Python never loads that library

# GCC crashes on a header that was compiled at another level, so these sources go without.
function(remory_optimise level)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/src/" OUTPUT_VARIABLE sources)
  set_source_files_properties(${sources} TARGET_DIRECTORY llama
                              PROPERTIES COMPILE_OPTIONS ${level} SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# The arithmetic is all in ggml, which keeps its settings. libllama mostly describes networks, and is slow to optimise.
function(remory_trim_libllama)
  set_target_properties(llama PROPERTIES UNITY_BUILD_BATCH_SIZE 48)
  target_precompile_headers(llama PRIVATE <algorithm> <functional> <map> <memory> <set> <sstream> <string>
                            <unordered_map> <unordered_set> <vector>)
  if(NOT MSVC)
    target_compile_options(llama PRIVATE -O1)
    remory_optimise(-O2 llama-grammar.cpp llama-sampler.cpp llama-vocab.cpp unicode.cpp) # these run for each token
    remory_optimise(-O0 llama-quant.cpp unicode-data.cpp) # never called, and only tables
  endif()
endfunction()

if(PROJECT_NAME STREQUAL "llama.cpp")
  cmake_language(DEFER CALL remory_trim_libllama)
endif()
