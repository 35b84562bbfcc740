#include "runtime/code/kernel.h"

#include "abi/encoding.h"
#include "findings/reporter.h"
#include "support/error.h"

#include <algorithm>
#include <atomic>

namespace gridsan::runtime {

Kernel::Kernel(const Program& program, std::uint32_t index, abi::KernelRequest exact)
    : program_(program), index_(index) {
    static std::atomic<std::uint64_t> kernels_loaded = 0;
    serial_ = ++kernels_loaded;
    exact_ = load(std::move(exact));
    for (const abi::Type& type : code().types) {
        std::vector<bool> padding = abi::padding_bytes(type);
        padding_.push_back(std::ranges::find(padding, true) != padding.end() ? std::move(padding)
                                                                             : std::vector<bool>());
    }
}

Variant Kernel::load(abi::KernelRequest request) const {
    request.kernel = index_;
    Variant variant{request, load_kernel(program_.built().unit, abi::encode(request))};
    variant.code = abi::decode<abi::KernelCode>(variant.loaded->tables);
    if (variant.loaded->object)
        variant.entry = variant.loaded->object->symbol(abi::entry_symbol);
    return variant;
}

void Kernel::optimise_exact() {
    if (!has_optimised_exact())
        optimised_ = load({.tier = abi::Tier::ExactOptimised});
}

const Variant& Kernel::vector(const abi::KernelRequest& shape) {
    const auto [entry, is_new] = vector_.try_emplace(shape);
    try {
        if (is_new)
            entry->second = load(shape);
    } catch (const Error& error) {
        findings::remark("kernel `" + info().name + "` gets every check, but slowly: " + error.what());
    }
    return entry->second;
}

const abi::Formulas& Kernel::formulas() {
    if (!formulas_) {
        const abi::KernelRequest request{index_, abi::Tier::Formulas};
        formulas_ = abi::decode<abi::Formulas>(load_kernel(program_.built().unit, abi::encode(request))->tables);
    }
    return *formulas_;
}

const Variant& Kernel::counting() {
    if (counting_.entry == nullptr)
        counting_ = load({.tier = abi::Tier::Counting});
    return counting_;
}

Kernel& kernel_of(const Program& program, std::size_t index) {
    const std::lock_guard lock(program.state().mutex);
    return program.state().kernels.try_emplace(index, program, index).first->second;
}

} // namespace gridsan::runtime
