//! Builds the CPU device's executor with its copies of the built-in kernels.

fn main() {
    for input in ["executor", "include", "kernels"] {
        println!("cargo::rerun-if-changed={input}");
    }
    cc::Build::new()
        .cpp(true)
        // Nothing here needs the C++ library, so C programs link without it.
        .cpp_link_stdlib(None)
        .std("c++17")
        .opt_level(2)
        .include("include")
        .define("SYMHEAP_CPU_BUILT_IN", None)
        .flags(["-fno-exceptions", "-fno-rtti", "-fno-strict-aliasing", "-fvisibility=hidden"])
        // Switching stacks by hand is at odds with a hardware shadow stack.
        .flag_if_supported("-fcf-protection=none")
        // Reductions become vector code, and round as the host's do.
        .flags(["-ftree-vectorize", "-ffp-contract=off"])
        .files(["executor/executor.cpp", "executor/service.cpp", "executor/collective.cpp"])
        .file("executor/stream.cpp")
        .compile("symheap_cpu");
}
