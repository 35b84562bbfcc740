#include "compiler/metal/options.h"
#include "compiler/opencl/options.h"
#include "fuzzer.h"

void gridsan::test::fuzz(std::string_view input) {
    may_refuse([&] { compiler::parse_compile_options(input); });
    may_refuse([&] { compiler::parse_link_options(input); });
    compiler::metal::clang_arguments(input);
}
