//! Runs the `symheap` command as a user would.

#![allow(dead_code, reason = "each test program uses its own part")]

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const SYMHEAP: &str = env!("CARGO_BIN_EXE_symheap");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A program that sees none of the caller's settings, and shares the tests' kernel cache.
pub fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if ["SYMHEAP_", "SHMEM_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.env("SYMHEAP_CACHE_DIR", kernel_cache());
    command
}

/// The folder that the workspace's `tests` package uses too, so that each kernel is compiled once.
pub fn kernel_cache() -> PathBuf {
    Path::new(SYMHEAP).with_file_name("job-tests/kernels")
}

/// The command with these arguments, which are split at spaces.
pub fn symheap(args: &str) -> Command {
    let mut command = command(SYMHEAP);
    command.args(args.split_whitespace());
    command
}

/// How a command ended.
pub struct Ended {
    pub status: Option<i32>,
    /// Its output, and then its errors.
    pub text: String,
}

pub fn run(command: &mut Command) -> Ended {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    Ended { status: output.status.code(), text }
}

impl Ended {
    #[track_caller]
    pub fn status(&self, expected: i32) -> &Self {
        assert_eq!(self.status, Some(expected), "{}", self.text);
        self
    }

    /// Runs of white space count as one space.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.squeezed().contains(words), "{words:?} is not in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn does_not_say(&self, words: &str) -> &Self {
        assert!(!self.squeezed().contains(words), "{words:?} is in:\n{}", self.text);
        self
    }

    fn squeezed(&self) -> String {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// A compiler for the CPU device that first plants faults in the kernel API's headers.
pub struct FaultyCompiler(TempDir);

impl FaultyCompiler {
    /// Each fault is a header, text in it, and what replaces that text (in `sed`'s spelling).
    pub fn new(faults: &[[&str; 3]]) -> Self {
        // The headers are in the compiler's temporary folder, and are read by its preprocessing step.
        let mut script = String::from("case \" $* \" in *' -E '*)\n");
        for [header, text, replacement] in faults {
            let original = std::fs::read_to_string(repository().join("include").join(header));
            assert!(original.unwrap().contains(text), "{header} no longer has {text:?}");
            script += &format!(
                "sed -i -e '1a #include <signal.h>' -e 's|{text}|{replacement}|' \"$TMPDIR/{header}\"\n"
            );
        }
        script += "esac\nexec g++ \"$@\"\n";
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("compile"), script).unwrap();
        Self(folder)
    }

    pub fn install<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let compiler = format!("sh {}", self.0.path().join("compile").display());
        command.env("CXX", compiler).env("SYMHEAP_CACHE_DIR", self.0.path())
    }
}
