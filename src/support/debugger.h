#pragma once

#include "support/descriptor.h"

namespace gridsan {

/// Whether a debugger has hold of this process.
bool is_debugged();

/// For a process that has no other use for its standard input and output. Any other gives gdb its terminal.
void share_streams_with_debugger();

/// While this lives, a trap stops the process in a debugger: the user's own, or else a gdb that is started for it.
class Debugger {
public:
    /// `overview` is a command for that gdb to run at the trap if it has no terminal. Throws Error.
    explicit Debugger(std::string_view overview);
    Debugger(const Debugger&) = delete;
    ~Debugger();

    /// Stops the calling thread.
    void trap() const;

private:
    Descriptor script_;
    Descriptor terminal_;
    int process_ = 0;
};

} // namespace gridsan
