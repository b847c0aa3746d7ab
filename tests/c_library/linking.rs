//! Globals and the profiling interface, however the program is linked or loaded.

use symheap_tests::{Run, c_source, command, compile, job, program, scratch};

fn passes(name: &str, flags: &[&str]) {
    let output = format!("{}{}", name.replace('/', "-"), flags.concat());
    job(2, compile(&c_source(name), &output, flags)).succeeds();
}

#[test]
fn globals_are_symmetric_wherever_the_linker_puts_them() {
    passes("globals", &["-O2", "-fPIE", "-pie", "-Wl,-z,relro,-z,now"]);
    passes("globals", &["-fno-pie", "-no-pie", "-fcommon", "-Wl,-z,norelro,-z,lazy"]);
}

#[test]
fn the_static_library_has_globals_and_profiling() {
    passes("globals", &["--static-symheap"]);
    passes("profiling", &["--static-symheap"]);
}

#[test]
fn a_huge_untouched_global_costs_no_memory() {
    job(2, program("special/huge_global")).succeeds();
}

#[test]
fn a_shared_object_can_bring_the_library_and_take_it_away() {
    let plugin = compile(&c_source("special/plugin"), "plugin.so", &["-shared", "-fPIC"]);
    let loader = scratch().join("loader");
    command("cc")
        .arg(c_source("special/loader"))
        .args(["-pthread", "-ldl", "-o"])
        .arg(&loader)
        .succeeds();
    let run = |arguments: &[&str]| job(2, &loader).arg(&plugin).args(arguments).outcome();
    run(&["heap"]).exits_with(0);
    run(&["heap", "threaded"]).exits_with(0);
    run(&["global"]).exits_with(0);
    run(&["global", "threaded"]).fails_saying(&["shmem_long_p", "not symmetric", "dlopen"]);
}
