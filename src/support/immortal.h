#pragma once

namespace gridsan {

/// The process's one State. It outlives the host's exit handlers, which may still call into gridsan.
template <class State>
State& immortal() {
    static auto* const state = new State;
    return *state;
}

} // namespace gridsan
