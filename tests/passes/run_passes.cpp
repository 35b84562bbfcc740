// Runs the passes that the first line of an IR file names on its function `k`, and prints that and the tables.
#include "compiler/passes/passes.h"
#include "compiler/targets/exact_tier.h"
#include "compiler/vector/batch.h"
#include "compiler/vector/contests.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include <functional>
#include <map>

namespace {

using namespace gridsan;
using namespace gridsan::compiler;

/// Pointers are buffers or local memory, by address space, and all else is a value.
abi::Kernel describe_parameters(const llvm::Function& kernel) {
    abi::Kernel info;
    for (const llvm::Argument& argument : kernel.args()) {
        abi::Parameter& parameter = info.parameters.emplace_back(abi::Parameter{.name = argument.getName().str()});
        if (argument.getType()->isPointerTy() && !argument.hasByValAttr()) {
            parameter.space = static_cast<abi::Space>(argument.getType()->getPointerAddressSpace());
            parameter.kind =
                parameter.space == abi::Space::Local ? abi::ParameterKind::LocalMemory : abi::ParameterKind::Buffer;
        }
    }
    return info;
}

void print_contests(llvm::Function& lane, const abi::KernelCode& code) {
    constexpr std::array names{"open", "leads", "follows", "absent"};
    const auto contests = find_contests(lane, code);
    for (const llvm::Instruction& instruction : llvm::instructions(lane))
        if (contests.contains(&instruction))
            llvm::outs() << names[static_cast<std::size_t>(contests.lookup(&instruction))] << ":" << instruction
                         << "\n";
}

void print_tables(const abi::KernelCode& code) {
    for (const auto [index, object] : llvm::drop_begin(llvm::enumerate(code.objects)))
        llvm::outs() << "object " << index << ": size " << object.size << " granule " << object.granule
                     << (object.is_read ? " read" : "") << (object.is_written ? " written" : "")
                     << (object.gets_one_value ? " one-value" : "") << (object.escapes ? " escapes" : "") << "\n";
    for (const abi::Member& member : llvm::drop_begin(code.members))
        llvm::outs() << "member '" << member.name << "': size " << member.size << "\n";
    for (const abi::Loop& loop : code.loops)
        llvm::outs() << "loop: [" << llvm::join(loop.deciding_variables, " ") << "] reads "
                     << loop.deciding_reads.size() << " writes " << loop.deciding_writes.size()
                     << (loop.has_exit ? "" : " no-exit") << "\n";
    llvm::outs() << "may wait: " << code.may_wait << "\nsteering sites: "
                 << llvm::count_if(code.sites, [](const abi::Site& site) { return site.steers_barrier; }) << "\n";
}

void run(llvm::Module& module, llvm::StringRef names) {
    const SourceIndex index;
    Tables tables(index);
    const Batch batch{.lanes = 4, .local_size = {8, 1, 1}};
    llvm::Function* kernel = module.getFunction("k");
    const std::map<llvm::StringRef, std::function<void()>> passes{
        {"narrow_vector_accesses", [&] { narrow_vector_accesses(*kernel, tables); }},
        {"mark_members", [&] { mark_members(*kernel, tables); }},
        {"mark_declarations", [&] { mark_declarations(*kernel, false); }},
        {"define_arithmetic", [&] { define_arithmetic(*kernel); }},
        {"guard_divisions", [&] { guard_divisions(*kernel); }},
        {"inline_calls", [&] { inline_calls(*kernel, tables); }},
        {"bind_parameters", [&] { bind_parameters(*kernel, describe_parameters(*kernel), tables); }},
        {"promote_variables", [&] { promote_variables(*kernel, tables); }},
        {"expand_block_operations", [&] { expand_block_operations(*kernel); }},
        {"define_behaviour", [&] { define_behaviour(*kernel, tables); }},
        {"track_pointers", [&] { track_pointers(*kernel, tables); }},
        {"adopt_first_guesses", [&] { adopt_first_guesses(*kernel, tables); }},
        {"summarise_accesses", [&] { summarise_accesses(*kernel, tables); }},
        {"mark_loops", [&] { mark_loops(*kernel, tables, {}); }},
        {"track_definedness", [&] { track_definedness(*kernel, tables, {}); }},
        {"mark_barrier_guards", [&] { mark_barrier_guards(*kernel, tables); }},
        {"split_at_suspensions",
         [&] { split_at_suspensions(*kernel, *kernel->getArg(0), {.recomputation_budget = 2}); }},
        {"build_exact_tier", [&] { kernel = &build_exact_tier(*kernel, tables); }},
        {"lower_checks", [&] { kernel = &lower_checks(*kernel, tables.code, batch); }},
        {"prepare_lane", [&] { prepare_lane(*kernel); }},
        {"find_contests", [&] { print_contests(*kernel, tables.code); }},
        {"vectorise", [&] { kernel = &vectorise(*kernel, tables.code, batch); }},
    };
    for (const llvm::StringRef name : llvm::split(names, ' '))
        passes.at(name)();
    if (llvm::verifyModule(module, &llvm::errs()))
        throw Error("invalid IR");
    llvm::outs() << *kernel;
    print_tables(tables.code);
}

} // namespace

int main(int count, char** words) try {
    llvm::LLVMContext context;
    llvm::SMDiagnostic problem;
    const auto file = llvm::MemoryBuffer::getFile(count == 2 ? words[1] : "");
    const auto module = file ? llvm::parseIR(**file, problem, context) : nullptr;
    if (!module)
        throw Error("line " + std::to_string(problem.getLineNo()) + ": " + problem.getMessage().str());
    module->setDataLayout("e-i64:64-v96:128");
    run(*module, (*file)->getBuffer().split('\n').first.split("PASSES: ").second);
    return 0;
} catch (const std::exception& error) {
    llvm::outs() << "error: " << error.what() << "\n";
    return 1;
}
