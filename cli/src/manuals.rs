//! The man pages and shell completions that `make install` asks for.

use std::fs::create_dir_all;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap_complete::Shell;

/// Writes them where their readers look under `share`.
pub fn write(command: clap::Command, share: &Path) -> Result<ExitCode> {
    // Completions would offer the hidden ones.
    let shown = command.get_subcommands().filter(|it| !it.is_hide_set()).cloned();
    let mut command = clap::Command::new("symheap")
        .version(env!("CARGO_PKG_VERSION"))
        .about(command.get_about().cloned().unwrap_or_default())
        .subcommands(shown);
    let mut write_all = || {
        let pages = share.join("man/man1");
        create_dir_all(&pages)?;
        clap_mangen::generate_to(command.clone(), pages)?;
        for (shell, folder, name) in [
            (Shell::Bash, "bash-completion/completions", "symheap"),
            (Shell::Fish, "fish/vendor_completions.d", "symheap.fish"),
            (Shell::Zsh, "zsh/site-functions", "_symheap"),
        ] {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command, "symheap", &mut script);
            create_dir_all(share.join(folder))?;
            std::fs::write(share.join(folder).join(name), script)?;
        }
        std::io::Result::Ok(ExitCode::SUCCESS)
    };
    write_all().with_context(|| format!("cannot write under {}", share.display()))
}
