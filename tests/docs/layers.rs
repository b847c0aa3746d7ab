//! No module of the runtime or of the C library names one above it, in unit tests either.

use std::collections::BTreeSet;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use symheap_tests::repository;

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap()
}

fn tokens(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|it| !matches!(it, TokenTree::Group(_)) && it.to_string() == text)
}

/// The first word of a path, or of each path in braces.
fn heads(token: &TokenTree) -> Vec<String> {
    let TokenTree::Group(group) = token else { return vec![token.to_string()] };
    let inner = tokens(group.stream());
    inner.split(|it| is(Some(it), ",")).filter_map(|path| path.first()).flat_map(heads).collect()
}

/// What code in a module `depth` below the crate's root takes from that root.
fn root_names(code: TokenStream, depth: usize, names: &mut BTreeSet<String>) {
    let code = tokens(code);
    for (at, token) in code.iter().enumerate() {
        let words =
            code[at..].chunks_exact(3).take_while(|it| is(it.get(1), ":") && is(it.get(2), ":"));
        let supers = words.clone().take_while(|it| is(it.first(), "super")).count();
        if let TokenTree::Group(group) = token {
            let is_module = at >= 2 && is(code.get(at - 2), "mod");
            root_names(group.stream(), depth + usize::from(is_module), names);
        } else if is(Some(token), "crate") && words.count() > 0 {
            names.extend(heads(&code[at + 3]));
        } else if supers == depth {
            names.extend(heads(&code[at + 3 * depth]));
        }
    }
}

/// The names that a `use` of this path brings in.
fn last_words(path: &[TokenTree]) -> Vec<String> {
    match path.last() {
        Some(TokenTree::Group(group)) => {
            tokens(group.stream()).split(|it| is(Some(it), ",")).flat_map(last_words).collect()
        }
        word => word.iter().map(ToString::to_string).collect(),
    }
}

/// The module that a name at the root comes from, or the crate.
fn origin(root: &str, name: &str) -> Option<String> {
    let code = tokens(root.parse().unwrap());
    code.split(|it| is(Some(it), ";")).find_map(|item| {
        let path = &item[item.iter().position(|it| is(Some(it), "use"))? + 1..];
        last_words(path).iter().any(|it| it == name).then(|| path[0].to_string())
    })
}

/// `layers` go from the bottom up, and each file is a path under `src` with its text.
fn violations(layers: &[&str], root: &str, files: &[(String, String)]) -> Vec<String> {
    let level = |module: &str| layers.iter().position(|&it| it == module);
    let mut found = Vec::new();
    for (path, text) in files {
        let module: Vec<_> =
            path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
        let Some(own) = level(module[0]) else {
            found.push(format!("{path} is in no layer"));
            continue;
        };
        let mut names = BTreeSet::new();
        root_names(text.parse().unwrap(), module.len(), &mut names);
        for name in names {
            // A glob, or an item that the root itself defines, is above every layer.
            let source = origin(root, &name).map(|module| level(&module).unwrap_or(0));
            if level(&name).or(source).is_none_or(|used| used > own) {
                found.push(format!("{path} uses crate::{name}"));
            }
        }
    }
    found
}

fn check(source: &str, layers: &[&str]) {
    let folder = repository().join(source);
    let all = walkdir::WalkDir::new(&folder).into_iter().map(|it| it.unwrap().into_path());
    let files: Vec<_> = all
        .filter(|it| it.extension().is_some_and(|it| it == "rs") && *it != folder.join("lib.rs"))
        .map(|it| (it.strip_prefix(&folder).unwrap().display().to_string(), read(&it)))
        .collect();
    for layer in layers {
        assert!(files.iter().any(|it| it.0.split(['/', '.']).next() == Some(layer)), "no {layer}");
    }
    let found = violations(layers, &read(folder.join("lib.rs")), &files);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_runtime_has_the_layers_of_the_architectures_diagram() {
    let page = read("docs/architecture.md");
    let rows = page.lines().filter_map(|line| line.strip_prefix("│ ")?.split("  ").next());
    let mut layers: Vec<_> = rows.flat_map(|row| row.split(" · ")).collect();
    layers.reverse();
    check("runtime/src", &[&layers[..], &["tests"]].concat());
}

#[test]
fn the_c_library_has_the_layers_of_its_table() {
    let root = read("capi/src/lib.rs");
    let rows = root.lines().filter_map(|line| line.strip_prefix("//! | `")?.split("` |").next());
    check("capi/src", &rows.flat_map(|row| row.split("`, `")).collect::<Vec<_>>());
}

#[test]
fn the_files_that_the_architecture_names_exist() {
    let page = read("docs/architecture.md");
    let paths =
        page.split('`').skip(1).step_by(2).filter(|it| it.contains('/') && !it.contains(' '));
    let missing: Vec<_> = paths.filter(|path| !repository().join(path).exists()).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn every_way_to_name_a_higher_layer_is_noticed() {
    let root =
        "mod high; mod low; pub use high::{Pe, inner::Team}; use libc::size_t; fn spawn() {}";
    let count = |path: &str, text: &str| {
        violations(&["low", "high"], root, &[(path.into(), text.into())]).len()
    };
    let upward = [
        "use crate::high::Thing;",
        "use crate::{low::Thing, {high}};",
        "fn f() { vec![crate::Pe::new()]; }",
        "use crate::*;",
        "use crate::spawn;",
        "use crate::Team;",
        "use super::super::high;",
        "mod tests { use super::super::super::Pe; }",
    ];
    for text in upward {
        assert_eq!(count("low/file.rs", text), 1, "{text}");
    }
    assert_eq!(count("low/mod.rs", "use super::high;"), 1);
    assert_eq!(count("other.rs", ""), 1);
    let sound = "/// See [`crate::Pe`].\npub(crate) use super::high; use crate::{low, size_t};";
    assert_eq!(count("low/file.rs", sound) + count("high.rs", "use crate::{Pe, low};"), 0);
}
