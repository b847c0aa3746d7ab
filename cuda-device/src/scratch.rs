//! Where kernels are compiled.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// Names a folder that the launcher removes when the job ends, with what killed PEs left in it.
pub const SCRATCH_VARIABLE: &str = "SYMHEAP_SCRATCH";

/// A folder that is removed when it is dropped, or when the process is killed.
pub struct Folder {
    // First, so that the folder is gone before its reaper is.
    folder: TempDir,
    _reaper: Option<Reaper>,
}

impl Folder {
    /// Where it is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl AsRef<Path> for Folder {
    fn as_ref(&self) -> &Path {
        self.path()
    }
}

/// A shell that removes a folder once its input closes, as that does when this process dies.
struct Reaper(Child);

impl Reaper {
    fn start(folder: &Path) -> io::Result<Self> {
        // The orphaned compiler may add a file during the first try.
        let script = r#"read -r line; command -p rm -rf "$0" || command -p rm -rf "$0""#;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script]).arg(folder).env_clear();
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // Launchers and terminals signal a PE's whole process group.
        shell.process_group(0).spawn().map(Self)
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A fresh folder for one compilation, and for the compiler's own temporary files.
pub fn folder() -> io::Result<Folder> {
    let of_job = std::env::var_os(SCRATCH_VARIABLE).filter(|it| !it.is_empty());
    if let Some(of_job) = &of_job {
        DirBuilder::new().recursive(true).mode(0o700).create(of_job)?;
    }
    let parent = of_job.as_ref().map_or_else(std::env::temp_dir, Into::into);
    let folder = tempfile::Builder::new().prefix("symheap-").tempdir_in(parent)?;
    // Compiling goes on without one, or says better what has run short.
    let _reaper = of_job.is_none().then(|| Reaper::start(folder.path()).ok()).flatten();
    Ok(Folder { folder, _reaper })
}
