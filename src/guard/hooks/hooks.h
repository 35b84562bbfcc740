#pragma once

#include "guard/driver.h"

namespace gridsan::guard {

void install_hooks(Api& table);

/// The hooks that keep records.h up to date.
void install_tracking_hooks(Api& table);

template <auto function>
inline std::remove_reference_t<decltype(std::declval<Api&>().*function)> latest_follower = nullptr;

/// Makes `function` go on to call `after` with its result and arguments. A function may be followed several times.
template <auto function, class After>
void follow(Api& table, After /*after*/) {
    if (!(table.*function))
        return;
    static const auto earlier = table.*function == latest_follower<function> ? table.*function : nullptr;
    latest_follower<function> = table.*function = [](auto... arguments) {
        const auto result = earlier ? earlier(arguments...) : call<function>(arguments...);
        After()(result, arguments...);
        return result;
    };
}

} // namespace gridsan::guard
