#include "compiler/metal/rewrite/steps.h"

namespace gridsan::compiler::metal {
namespace {

/// The steps search from a bracket to its partner, and from a keyword to the ends of its declaration. Within these
/// limits, that stays linear in the source.
bool is_within_limits(const Tokens& tokens, TokenWorkshop& workshop) {
    constexpr unsigned max_depth = 256;
    constexpr unsigned max_qualifiers = 1024;
    unsigned depth = 0;
    unsigned qualifiers = 0;
    for (const clang::Token& token : tokens) {
        depth += token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
        depth -= depth > 0 && token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
        qualifiers += is_address_space(word_of(token)) || word_of(token) == "kernel";
        if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
            qualifiers = 0;
        if (depth > max_depth)
            workshop.refuse(token, "brackets are nested more than " + llvm::Twine(max_depth) + " deep");
        else if (qualifiers > max_qualifiers)
            workshop.refuse(token, "a statement has more than " + llvm::Twine(max_qualifiers) + " address spaces");
        else
            continue;
        return false;
    }
    return true;
}

} // namespace

Selection rewrite_source(const Tokens& tokens, llvm::ArrayRef<std::string> wanted, TokenWorkshop& workshop) {
    if (!is_within_limits(tokens, workshop))
        return {};
    Selection selection = select_functions(tokens, wanted, workshop);
    refuse_unsupported_words(selection.tokens, workshop);
    for (const auto step :
         {rewrite_literals, rewrite_swizzles, rewrite_attributes, merge_method_spaces, rewrite_address_spaces})
        selection.tokens = step(selection.tokens, workshop);
    return selection;
}

} // namespace gridsan::compiler::metal
