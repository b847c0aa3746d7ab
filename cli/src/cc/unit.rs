//! A .cu file after the preprocessor.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use symheap_cpu_device::rewrite_program;

use super::cpu::Reported;

pub struct Unit {
    path: PathBuf,
    text: String,
    /// Another encoding is read as Latin-1, which keeps every byte.
    is_utf8: bool,
}

impl Unit {
    pub fn read(path: PathBuf) -> Result<Self> {
        let bytes = fs::read(&path).context("cannot read the preprocessor's output")?;
        let (text, is_utf8) = match String::from_utf8(bytes) {
            Ok(text) => (text, true),
            Err(error) => (error.into_bytes().into_iter().map(char::from).collect(), false),
        };
        Ok(Self { path, text, is_utf8 })
    }

    pub fn is_from_clang(&self) -> bool {
        self.text.contains("struct PreprocessedByClang;")
    }

    /// A kernel whose work lies under such a test would quietly do nothing. Files that know of
    /// the CPU device, system headers and those under `ours` are trusted.
    pub fn warn_of_architecture_tests(&self, ours: &Path) {
        let files = self.text.lines().filter_map(|line| {
            let (file, flags) = line.strip_prefix("# ")?.split_once('"')?.1.rsplit_once('"')?;
            (!flags.contains('3') && !Path::new(file).starts_with(ours)).then_some(file)
        });
        for file in files.collect::<BTreeSet<_>>() {
            // Only a plain file can be read a second time.
            let source = Path::new(file).is_file().then(|| fs::read(file).ok()).flatten();
            let source = String::from_utf8_lossy(source.as_deref().unwrap_or_default());
            let is_test =
                |line: &str| line.trim_start().starts_with('#') && line.contains("__CUDA_ARCH__");
            if let Some(index) = source.lines().position(is_test)
                && !source.contains("SYMHEAP_CPU_DEVICE")
            {
                eprintln!(
                    "{file}:{}: warning: __CUDA_ARCH__ is not defined on the CPU device, so kernels \
                     take the host's branch; SYMHEAP_CPU_DEVICE is defined",
                    index + 1
                );
            }
        }
    }

    /// Turns the file into C++, and returns its path.
    pub fn rewrite(self) -> Result<PathBuf> {
        let text = rewrite_program(&self.text).map_err(|diagnostic| {
            eprintln!("{diagnostic}");
            Reported(1)
        })?;
        let bytes = if self.is_utf8 {
            text.into_bytes()
        } else {
            text.chars().map(|it| it as u8).collect()
        };
        fs::write(&self.path, bytes).context("cannot write the rewritten source")?;
        Ok(self.path)
    }
}
