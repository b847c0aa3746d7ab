use std::path::Path;

use symheap_tests::repository;

use crate::page::{Page, manual};

fn broken_links(page: &Page) -> Vec<String> {
    let resolves = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let has_anchor = |page: &Page| page.anchors.iter().any(|it| it == anchor);
        if file.is_empty() {
            return has_anchor(page);
        }
        let path = page.path.with_file_name(file);
        repository().join(&path).exists() && (anchor.is_empty() || has_anchor(&Page::read(&path)))
    };
    let broken = page.links.iter().filter(|link| !link.contains("://") && !resolves(link));
    broken.map(|link| format!("{}: {link}", page.path.display())).collect()
}

#[test]
fn every_link_resolves() {
    let broken: Vec<_> = manual().iter().flat_map(broken_links).collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let text = "# `cc` and c++\n[a](#cc-and-c) [b](#cc) [c](gone.md) [d](../README.md#gone)";
    let broken = broken_links(&Page::parse(Path::new("docs/a.md"), text));
    assert_eq!(broken, ["docs/a.md: #cc", "docs/a.md: gone.md", "docs/a.md: ../README.md#gone"]);
}

#[test]
fn the_readme_lists_every_page() {
    let pages = manual();
    for page in &pages[1..] {
        let is_listed = pages[0].links.iter().any(|link| Path::new(link) == page.path);
        assert!(is_listed, "{}", page.path.display());
    }
}
