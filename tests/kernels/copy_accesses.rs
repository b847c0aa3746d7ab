//! Every load and store of the kernels' copy, at every alignment.

use symheap_tests::{Run, command, repository, scratch};

#[test]
fn no_two_accesses_share_an_aligned_element() {
    let (object, program) = (scratch().join("copy_accesses.o"), scratch().join("copy_accesses"));
    command("g++")
        .args([
            "-std=c++17",
            "-O1",
            "-fno-tree-sra",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-Wno-tsan",
            "-fsanitize=thread",
            "-c",
            "-I",
        ])
        .args([repository().join("include"), repository().join("tests/cuda/copy_accesses.cpp")])
        .arg("-o")
        .arg(&object)
        .succeeds();
    command("g++").arg(&object).arg("-o").arg(&program).succeeds();
    assert_eq!(command(&program).succeeds().stdout, "169984 copies\n");
}
