#include "compiler/server/server.h"

#include "abi/compiler_protocol.h"
#include "abi/encoding.h"
#include "compiler/compile_kernel.h"
#include "compiler/server/build.h"
#include "support/error.h"
#include "support/process_resources.h"

#include <fmt/core.h>
#include <llvm/Support/ErrorHandling.h>

#include <cstdlib>
#include <mutex>

namespace gridsan::compiler {
namespace {

/// Clang and LLVM recurse as deeply as expressions are nested.
constexpr std::size_t compiler_stack_bytes = 512 << 20;
constexpr std::chrono::milliseconds limit_check_interval{200};

abi::CompilerReply do_job(const abi::CompilerRequest& request) {
    switch (request.job) {
    case abi::Job::Build: {
        auto build = abi::decode<abi::BuildRequest>(request.input);
        build.directory = request.directory;
        BuildOutput output = build_program(build);
        return {.output = abi::encode(output.result), .dependencies = std::move(output.dependencies)};
    }
    case abi::Job::Link: return {.output = abi::encode(link_program(abi::decode<abi::LinkRequest>(request.input)))};
    case abi::Job::CompileKernel: {
        const auto job = abi::decode<abi::KernelJob>(request.input);
        const CompiledKernel kernel = compile_kernel(job.unit, job.request);
        return {.output = abi::encode(abi::KernelProduct{kernel.tables, kernel.code})};
    }
    }
    throw Error("the compiler does not know this request");
}

/// One thread works on requests while another watches it.
class Server {
public:
    explicit Server(const Channel& host) : host_(host) {}

    [[noreturn]] void work() {
        while (const std::optional<std::string> message = host_.receive()) {
            const auto request = abi::decode<abi::CompilerRequest>(*message);
            {
                const std::lock_guard lock(mutex_);
                job_ = {request.limits, processor_time()};
            }
            try {
                reply(do_job(request));
            } catch (const Error& error) {
                reply({.failure = error.what()});
            } catch (const std::exception& error) {
                give_up(error.what());
            }
            // What one request left behind must not count against the next.
            if (resident_bytes() >> 20 > request.limits.mebibytes / 4)
                break;
        }
        std::_Exit(EXIT_SUCCESS);
    }

    [[noreturn]] void watch() {
        while (!host_.wait_for_hangup(limit_check_interval)) {
            const std::lock_guard lock(mutex_);
            if (!job_)
                continue;
            const std::chrono::duration<double> used = processor_time() - job_->start;
            if (used.count() > job_->limits.seconds)
                give_up(fmt::format("it ran for more than {} s (see --compile-seconds)", job_->limits.seconds));
            if (resident_bytes() >> 20 > job_->limits.mebibytes)
                give_up(fmt::format("it needed more than {} MiB (see --compile-memory)", job_->limits.mebibytes));
        }
        std::_Exit(EXIT_SUCCESS);
    }

    [[noreturn]] void give_up(std::string_view reason) {
        const std::lock_guard lock(mutex_);
        reply({.failure = fmt::format("gridsan's compiler gave up: {}", reason)});
        std::_Exit(EXIT_FAILURE);
    }

private:
    struct RunningJob {
        abi::CompilerLimits limits;
        std::chrono::nanoseconds start;
    };

    void reply(const abi::CompilerReply& answer) {
        const std::lock_guard lock(mutex_);
        if (std::exchange(job_, std::nullopt) && !host_.send(abi::encode(answer)))
            std::_Exit(EXIT_SUCCESS);
    }

    const Channel& host_;
    std::recursive_mutex mutex_;
    std::optional<RunningJob> job_;
};

} // namespace

void serve(const Channel& host) {
    Server server(host);
    const auto give_up = [](void* self, const char* reason, bool) { static_cast<Server*>(self)->give_up(reason); };
    llvm::install_fatal_error_handler(give_up, &server);
    llvm::install_bad_alloc_error_handler(give_up, &server);
    forbid_core_dumps();
    start_thread_with_stack(compiler_stack_bytes, [&] { server.work(); });
    server.watch();
}

} // namespace gridsan::compiler
