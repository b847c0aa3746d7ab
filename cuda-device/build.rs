//! Builds the host's reductions.

fn main() {
    println!("cargo::rerun-if-changed=kernels/host_combine.cpp");
    println!("cargo::rerun-if-changed=kernels/combine.h");
    cc::Build::new()
        .cpp(true)
        // Nothing here needs the C++ library, so C programs link without it.
        .cpp_link_stdlib(None)
        .std("c++17")
        .opt_level(2)
        .flags(["-fno-exceptions", "-fno-rtti", "-fno-strict-aliasing", "-fvisibility=hidden"])
        // Reductions become vector code, and round alike on every processor.
        .flags(["-ftree-vectorize", "-ffp-contract=off"])
        .file("kernels/host_combine.cpp")
        .compile("symheap_combine");
}
