#include "runtime/code/compiler_process.h"

#include "abi/encoding.h"
#include "support/error.h"
#include "support/forks.h"
#include "support/helper_process.h"
#include "support/installation.h"

#include <mutex>

namespace gridsan::runtime {
namespace {

struct CompilerConnection {
    std::mutex turn;
    std::unique_ptr<Channel> channel;
};

/// Never destroyed: a host may build programs from its own exit handlers.
CompilerConnection*& compiler_connection() {
    static CompilerConnection* current = [] {
        // The parent keeps its compiler, and one of its threads may have held the lock.
        on_fork([] {
            compiler_connection()->channel.reset();
            compiler_connection() = new CompilerConnection;
        });
        return new CompilerConnection;
    }();
    return current;
}

} // namespace

std::string ask_compiler(const abi::CompilerRequest& request) {
    const std::string message = abi::encode(request);
    CompilerConnection& connection = *compiler_connection();
    const std::lock_guard lock(connection.turn);
    // The first failure may have nothing to do with this request: the compiler was killed, or gave up on the last one.
    for (int attempt = 0; attempt < 2; ++attempt) {
        if (!connection.channel)
            connection.channel =
                start_helper(private_directory() / abi::compiler_program, std::string(abi::serve_argument));
        if (connection.channel->send(message))
            if (std::optional<std::string> reply = connection.channel->receive())
                return std::move(*reply);
        connection.channel.reset();
    }
    throw Error("gridsan's compiler crashed or was killed. Either the source is nested too deeply, the machine ran out "
                "of memory, or this is a bug in gridsan");
}

} // namespace gridsan::runtime
