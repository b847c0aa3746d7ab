//! Where kernels are compiled.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;

use tempfile::TempDir;

/// Names a folder that the launcher removes when the job ends, with what killed PEs left in it.
pub const SCRATCH_VARIABLE: &str = "SYMHEAP_SCRATCH";

/// A fresh folder for one compilation, and for the compiler's own temporary files.
pub fn folder() -> io::Result<TempDir> {
    let parent = match std::env::var_os(SCRATCH_VARIABLE).filter(|it| !it.is_empty()) {
        Some(of_job) => {
            DirBuilder::new().recursive(true).mode(0o700).create(&of_job)?;
            of_job.into()
        }
        None => std::env::temp_dir(),
    };
    tempfile::Builder::new().prefix("symheap-").tempdir_in(parent)
}
