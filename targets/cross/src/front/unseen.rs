//! Finds what would change a program for rustc with no call or name for the checker to meet.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The line of the first such thing, and what it is.
pub fn find(text: &str, file: &syn::File) -> Option<(usize, &'static str)> {
    let cfg = || conditional_line(text.contains("cfg").then(|| text.parse().ok())??, true);
    let drop = file.items.iter().find_map(drop_line).map(|line| (line, "`Drop`"));
    drop.or_else(|| Some((cfg()?, "this `cfg`")))
}

fn drop_line(item: &syn::Item) -> Option<usize> {
    let syn::Item::Impl(syn::ItemImpl { trait_: Some((path, _)), .. }) = item else { return None };
    let name = &path.segments.last()?.ident;
    (name == "Drop").then(|| name.span().start().line)
}

/// Only a whole item of a file may be conditional, and only on `test`.
fn conditional_line(tokens: TokenStream, is_outermost: bool) -> Option<usize> {
    tokens.into_iter().find_map(|token| {
        let TokenTree::Group(group) = token else { return None };
        if group.delimiter() == Delimiter::Bracket
            && let Ok(syn::Meta::List(list)) = syn::parse2(group.stream())
            && list.path.is_ident("cfg")
        {
            let is_allowed = is_outermost && list.tokens.to_string() == "test";
            return (!is_allowed).then(|| group.span().start().line);
        }
        conditional_line(group.stream(), false)
    })
}
