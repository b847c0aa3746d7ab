//! `scripts/gpu-bundle`.

mod common;

use common::{command, repository, run};

#[test]
#[ignore = "needs a release build, bash and tar"]
fn the_bundle_runs_elsewhere_with_no_rust() {
    let elsewhere = tempfile::tempdir().unwrap();
    let in_folder = |program: &std::path::Path| {
        let mut command = command(program);
        command.current_dir(&elsewhere);
        command
    };
    run(in_folder(&repository().join("scripts/gpu-bundle")).arg("bundle.tar.gz")).status(0);
    run(in_folder("tar".as_ref()).args(["xf", "bundle.tar.gz"])).status(0);

    let bundled = || {
        let mut command = in_folder(&elsewhere.path().join("symheap-gpu/run"));
        command.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", elsewhere.path());
        command
    };
    let ended = run(bundled().args(["--device", "cpu", "--cases", "thread/device-heap/values"]));
    ended.status(0).says("cells match").says("Issuing one, ns").says("PASSED: ");
    ended.says("12 cases passed").says("symheap: block put of").says("All 5 results match");
    let log = std::fs::read_to_string(elsewhere.path().join("symheap-gpu.log")).unwrap();
    assert_eq!(log, ended.text);
    ended.says("A plain copy kernel").says("A pinned copy to the device");
    for picture in ["symheap-gpu.png", "symheap-gpu.svg"] {
        assert!(elsewhere.path().join(picture).is_file());
    }

    // It never takes the CPU for a GPU, and it carries on after a failure.
    run(bundled().env("CUDA_VISIBLE_DEVICES", ""))
        .status(1)
        .says("== summary")
        .says("FAILED, asked for but unavailable")
        .does_not_say("cells match");
}
