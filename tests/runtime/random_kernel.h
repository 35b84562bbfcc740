#pragma once

#include "runtime/word_kernel.h"

namespace gridsan::runtime_test {

struct RandomKernel {
    std::string source;
    runtime::Grid grid;
    std::vector<Words> buffers;
};

/// A kernel of nested branches, loops, early exits, barriers, private arrays, vectors, pointers and atomics. It is
/// correct by construction, unless `is_faulty` plants one mistake, which its control flow may never reach.
RandomKernel make_random_kernel(std::uint32_t seed, bool is_faulty);

/// A kernel whose work-items each own a few neighbouring elements of global or local memory, on a grid that may be
/// narrow, ragged or offset. If `is_faulty`, some of them reach past their own.
RandomKernel make_random_layout(std::uint32_t seed, bool is_faulty);

} // namespace gridsan::runtime_test
