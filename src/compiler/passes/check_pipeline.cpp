#include "compiler/passes/check_pipeline.h"

#include "abi/device_limits.h"
#include "compiler/library/device_library.h"
#include "compiler/passes/passes.h"
#include "support/error.h"

namespace gridsan::compiler {
namespace {

using namespace llvm;

void check_private_size(const abi::Kernel& kernel, const abi::KernelCode& code) {
    std::uint64_t bytes = 0;
    for (const abi::Object& object : code.objects)
        bytes += object.storage == abi::Storage::Private ? std::min(object.size, abi::max_private_bytes + 1) : 0;
    if (bytes > abi::max_private_bytes)
        throw gridsan::Error(kernel.location.file + ":" + std::to_string(kernel.location.line) + ": kernel `" +
                             kernel.name + "` has over " + std::to_string(abi::max_private_bytes) +
                             " bytes of private variables");
}

} // namespace

Function& add_place_checks(Unit& unit, const abi::Kernel& info, Tables& tables, abi::Tier tier) {
    const bool describes = tier != abi::Tier::Vector;
    Module& module = *unit.module;
    Function& kernel = *module.getFunction(info.symbol);
    keep_only_callees(kernel);
    link_device_library(module, LinkStage::BeforeChecks);
    module.setIsNewDbgInfoFormat(true);
    for (Function& function : module) {
        if (function.isDeclaration())
            continue;
        narrow_vector_accesses(function, tables);
        mark_members(function, tables);
        mark_declarations(function, tier == abi::Tier::Debug);
        define_arithmetic(function);
        guard_divisions(function);
    }
    if (describes)
        mark_returns(module, tables);

    inline_calls(kernel, tables);
    bind_parameters(kernel, info, tables);
    promote_variables(kernel, tables);
    if (tier == abi::Tier::Debug)
        show_variables(kernel);
    expand_block_operations(kernel);
    define_behaviour(kernel, tables);
    track_pointers(kernel, tables);
    check_scopes(kernel, tables);
    adopt_first_guesses(kernel, tables);
    check_private_size(info, tables.code);
    summarise_accesses(kernel, tables);
    if (tier == abi::Tier::Counting)
        count_work(kernel, tables, unit.info.language);
    mark_loops(kernel, tables, {.yields = describes});
    return kernel;
}

Function& add_checks(Unit& unit, const abi::Kernel& info, Tables& tables, abi::Tier tier) {
    const bool describes = tier != abi::Tier::Vector;
    Function& kernel = add_place_checks(unit, info, tables, tier);
    track_definedness(kernel, tables, {.origins = describes});
    if (describes)
        mark_barrier_guards(kernel, tables);
    return kernel;
}

} // namespace gridsan::compiler
