//! What `cargo package` packs. `scripts/check-release` also builds the packages.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use symheap_tests::{Run, command, library_dir, repository, symheap_path};

/// The source files that a build's `.d` file names, from the repository's root.
fn inputs(dependencies: &Path) -> Vec<PathBuf> {
    let text = std::fs::read_to_string(dependencies).unwrap();
    let (_, names) = text.lines().next().unwrap().split_once(": ").unwrap();
    let names = names.replace("\\ ", "\0");
    let paths = names.split(' ').map(|name| repository().join(name.replace('\0', " ")));
    let sources = paths.filter(|path| !path.starts_with(symheap_path().parent().unwrap()));
    let files = sources.filter(|path| path.is_file());
    files.filter_map(|path| Some(path.strip_prefix(repository()).ok()?.into())).collect()
}

/// With no `..`, and through no link. None if that leaves the package.
fn within_package(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut plain, part| {
        match part {
            Component::ParentDir => plain.pop().then_some(())?,
            _ => plain.push(part),
        }
        Some(plain)
    })
}

#[test]
fn each_crate_packs_its_licences_and_what_its_build_reads() {
    let read = [symheap_path().with_extension("d"), library_dir().join("shmem.d")];
    let read: Vec<_> = read.iter().flat_map(|file| inputs(file)).collect();
    let folders = ["runtime", "cuda-device", "cpu-device", "capi", "cli"];
    let is_in_a_crate = |path: &&PathBuf| folders.iter().any(|folder| path.starts_with(folder));
    assert_eq!(read.iter().find(|path| !is_in_a_crate(path)), None);
    for folder in folders {
        let mut cargo = command(env!("CARGO"));
        cargo.current_dir(repository().join(folder)).args(["package", "--list", "--allow-dirty"]);
        let packed: BTreeSet<_> = cargo.succeeds().stdout.lines().map(PathBuf::from).collect();
        let own: Vec<_> = read.iter().filter_map(|path| path.strip_prefix(folder).ok()).collect();
        assert!(!own.is_empty(), "{folder}");
        for path in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"].map(Path::new).iter().chain(&own)
        {
            let is_packed = within_package(path).is_some_and(|path| packed.contains(&path));
            assert!(is_packed, "{folder} does not pack {}", path.display());
        }
    }
}
