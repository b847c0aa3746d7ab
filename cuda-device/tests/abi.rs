//! The checked-in C++ form of the link's layout, and its stamp, are those that Rust defines.

use std::path::Path;

use symheap_cuda_device::link::abi;

#[test]
fn abi_header_and_stamp_are_current() {
    let stamp = format!("{:#x}\n", abi::stamp());
    for (file, wanted) in [("include/symheap/abi.cuh", abi::header()), ("src/link/stamp.in", stamp)]
    {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        if std::env::var_os("SYMHEAP_REGENERATE").is_some() {
            std::fs::write(&path, &wanted).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == wanted, "run scripts/regenerate");
    }
}
