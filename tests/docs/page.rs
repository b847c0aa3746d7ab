//! What the checks need of a Markdown file. A parsing crate would add a feature to `memchr`, and so
//! have Cargo build the whole product a second time for the tests.

use std::path::{Path, PathBuf};

use symheap_tests::repository;

pub struct Page {
    /// From the repository's root.
    pub path: PathBuf,
    pub anchors: Vec<String>,
    pub links: Vec<String>,
    pub blocks: Vec<Block>,
}

/// A fenced block of code.
pub struct Block {
    pub language: String,
    pub text: String,
    pub first_line: usize,
}

/// The README, and then the other pages.
pub fn manual() -> Vec<Page> {
    let names = std::fs::read_dir(repository().join("docs")).unwrap();
    let paths = names.map(|entry| Path::new("docs").join(entry.unwrap().file_name()));
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "md"));
    std::iter::once("README.md".into()).chain(paths).map(|path| Page::read(&path)).collect()
}

impl Page {
    pub fn read(path: &Path) -> Self {
        Self::parse(path, &std::fs::read_to_string(repository().join(path)).unwrap())
    }

    pub fn parse(path: &Path, markdown: &str) -> Self {
        let mut page = Self { path: path.into(), anchors: vec![], links: vec![], blocks: vec![] };
        let mut lines = markdown.lines().zip(1..);
        while let Some((line, number)) = lines.next() {
            if let Some(language) = fence(line) {
                let inside = lines.by_ref().take_while(|(line, _)| fence(line).is_none());
                let text = inside.fold(String::new(), |text, (line, _)| text + line + "\n");
                page.blocks.push(Block { language: language.into(), text, first_line: number + 1 });
            } else if line.starts_with('#') {
                page.anchors.push(anchor(line.trim_start_matches('#').trim()));
            } else {
                let targets = line.split("](").skip(1).filter_map(|rest| rest.split(')').next());
                page.links.extend(targets.map(String::from));
            }
        }
        page
    }
}

fn fence(line: &str) -> Option<&str> {
    line.trim().strip_prefix("```")
}

/// As GitHub makes them.
fn anchor(heading: &str) -> String {
    let kept = |c: char| c.is_alphanumeric() || "-_".contains(c);
    heading.to_lowercase().replace(' ', "-").replace(|c| !kept(c), "")
}
