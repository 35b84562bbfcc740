#include "guard/slicing/source_survey.h"

#include "fuzzer.h"

/// The first line is the build options.
void gridsan::test::fuzz(std::string_view input) {
    const std::string_view options = input.substr(0, input.find('\n'));
    guard::survey_source(std::string(input.substr(options.size())), std::string(options));
}
