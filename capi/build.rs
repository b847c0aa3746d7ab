//! Turns the table of routines into the shims and the headers' declarations.

mod table;

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=c");
    // Its threads, and its fork and exit handlers, must not outlive its code.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete,-soname,libshmem.so.0");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let families = table::families();
    std::fs::write(out.join("shims.rs"), table::shims::generate(&families))?;
    for (name, text) in table::headers::generate(&families) {
        std::fs::write(out.join(name), text)?;
    }
    cc::Build::new().file("c/long_double.c").warnings_into_errors(true).compile("long_double");
    Ok(())
}
