//! `symheap cc --cpu`: builds CUDA for the CPU device with the host's C++ compiler. A .cu file is
//! preprocessed, rewritten as C++, and compiled.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, anyhow, ensure};
use symheap_cpu_device::{FOLLOWING_FLAGS, FOLLOWING_NOTE, KERNEL_FLAGS, Unit, must_follow_lanes};

use super::nvcc_flags::{Goal, Input, Language, Request};
use super::{Product, chosen};

/// These follow the user's flags.
const CUDA_FLAGS: [&str; 4] = [
    // Each file's view of a thread's state is merged by the linker, behind the compiler's back.
    "-fno-lto",
    // That state is one executable's or shared object's, so inline functions must be too.
    "-fvisibility-inlines-hidden",
    // For `#pragma unroll`.
    "-Wno-unknown-pragmas",
    // The preprocessor has dropped the comments that would excuse one.
    "-Wno-implicit-fallthrough",
];

/// A step has failed, and has said why.
#[derive(Debug, thiserror::Error)]
#[error("the compiler exited with {0}")]
struct Reported(u8);

pub fn build(args: Vec<OsString>, product: &Product) -> Result<ExitCode> {
    let text = |arg: OsString| arg.into_string().map_err(|arg| anyhow!("{arg:?} is not UTF-8"));
    let request = Request::parse(args.into_iter().map(text).collect::<Result<_>>()?)?;
    let scratch = tempfile::tempdir().context("cannot make a folder to compile in")?;
    let built = Build { request, product, scratch: scratch.path() }.run();
    built.map(|()| ExitCode::SUCCESS).or_else(|error| Ok(error.downcast::<Reported>()?.0.into()))
}

struct Build<'a> {
    request: Request,
    product: &'a Product,
    scratch: &'a Path,
}

impl Build<'_> {
    fn run(&self) -> Result<()> {
        let Request { goal, output, inputs, common, .. } = &self.request;
        if inputs.iter().all(|input| matches!(input, Input::Flag(_))) {
            // For `--version`, or to be told that there is no input.
            return run(self.compiler().args(common));
        }
        let sources: Vec<_> = inputs.iter().filter_map(Input::source).collect();
        if matches!(goal, Goal::Objects | Goal::Preprocessed) {
            ensure!(!sources.is_empty(), "there is no .cu, .cpp or .c file to compile");
            ensure!(output.is_none() || sources.len() == 1, "-o names one file, for one source");
        }
        let output_or = |default: &str| output.clone().unwrap_or_else(|| default.to_owned());
        match goal {
            Goal::Objects => sources.into_iter().try_for_each(|(source, language)| {
                self.compile(source, language, output_or(&object_name(source)).as_ref())
            }),
            Goal::Preprocessed => sources.into_iter().try_for_each(|(source, language)| {
                let output = output.iter().flat_map(|output| ["-o", output]);
                run(self.reading(source, language).args(output))
            }),
            Goal::DeviceLink => {
                let empty = ["-c", "-x", "c", "/dev/null", "-o", &output_or("a_dlink.o")];
                run(self.compiler().args(empty))
            }
            Goal::Archive => {
                let (members, archive) = (self.objects(false)?, output_or("a.a"));
                // `ar` would keep an old one's members.
                let _ = fs::remove_file(&archive);
                run(Command::new("ar").args(["qcs", &archive]).args(members))
            }
            Goal::Program => {
                let mut link = self.compiler();
                link.args(common).args(self.objects(true)?).args(["-o", &output_or("a.out")]);
                if !sources.iter().any(|&(_, language)| language == Language::Cuda) {
                    link.arg(self.device_choice()?);
                }
                self.product.link(&mut link)?;
                run(link.arg("-pthread"))
            }
        }
    }

    /// An object that chooses the CPU device, as that of every .cu file does by itself.
    fn device_choice(&self) -> Result<PathBuf> {
        const SOURCE: &str = "void symheap_cuda_choose_cpu(void);\n\
            __attribute__((constructor(101))) static void choose(void) { symheap_cuda_choose_cpu(); }\n";
        let [source, object] = ["choice.c", "choice.o"].map(|name| self.scratch.join(name));
        fs::write(&source, SOURCE).context("cannot write to the folder to compile in")?;
        run(self.compiler().args(["-c", "-fPIC", "-x", "c"]).arg(source).arg("-o").arg(&object))?;
        Ok(object)
    }

    /// The inputs, with each source compiled.
    fn objects(&self, with_flags: bool) -> Result<Vec<PathBuf>> {
        let mut objects = Vec::new();
        for (index, input) in self.request.inputs.iter().enumerate() {
            match input {
                Input::Source(source, language) => {
                    let object = self.scratch.join(format!("{index}-{}", object_name(source)));
                    self.compile(source, *language, &object)?;
                    objects.push(object);
                }
                Input::Flag(_) if !with_flags => {}
                Input::File(word) | Input::Flag(word) => objects.push(word.into()),
            }
        }
        Ok(objects)
    }

    fn compiler(&self) -> Command {
        let named = self.request.compiler.as_ref().map(Into::into);
        let path = PathBuf::from(named.or(chosen("SYMHEAP_CXX")).unwrap_or_else(|| "g++".into()));
        // -ccbin may name the compiler's folder, or gcc, which would link no C++ library.
        let path =
            if path.is_dir() && path.components().count() > 1 { path.join("g++") } else { path };
        match path.file_name().and_then(|name| name.to_str()?.strip_prefix("gcc")) {
            Some(version) => Command::new(path.with_file_name(format!("g++{version}"))),
            None => Command::new(path),
        }
    }

    /// The compiler, with the flags that hold for `language`.
    fn compiler_of(&self, language: Language) -> Command {
        let Request { standard, device_debug, common, .. } = &self.request;
        let mut command = self.compiler();
        let is_cxx = |standard: &&str| standard.contains("++");
        let standard = standard.as_deref().filter(|it| is_cxx(it) == (language != Language::C));
        if language != Language::Cuda {
            command.args(standard.map(|it| format!("-std={it}"))).args(common);
            return command;
        }
        // The headers need C++17.
        let is_old = |it: &str| ["98", "03", "11", "14"].iter().any(|year| it.ends_with(year));
        let standard = standard.filter(|it| !is_old(it)).unwrap_or("gnu++17");
        // As nvcc does, optimise kernels unless -G is given.
        command.arg(format!("-std={standard}")).arg("-O2").args(KERNEL_FLAGS).args(common);
        command.args(if *device_debug { &["-O0", "-g"][..] } else { &[] }).args(CUDA_FLAGS);
        command
    }

    /// The same, with the preprocessor's flags and the source.
    fn reading(&self, source: &str, language: Language) -> Command {
        let mut command = self.compiler_of(language);
        let cpu = self.product.include.join("symheap/cpu");
        // First, because a Makefile may name NVIDIA's own headers.
        command.arg("-I").arg(cpu.join("toolkit")).arg("-I").arg(&self.product.include);
        if language == Language::Cuda {
            command.args(["-D__CUDACC__", "-include"]).arg(cpu.join("program.h"));
        }
        command.args(&self.request.preprocessor);
        command.args(["-x", if language == Language::C { "c" } else { "c++" }, source]);
        command
    }

    fn compile(&self, source: &str, language: Language, object: &Path) -> Result<()> {
        if language != Language::Cuda {
            return run(self.reading(source, language).args(["-c", "-o"]).arg(object));
        }
        let unit = self.preprocess(source, object, &[])?;
        unit.warnings(&self.product.include, None).iter().for_each(|it| eprintln!("{it}"));
        self.compile_unit(&unit, object, &[])?;
        // `-fsyntax-only` leaves no object.
        if !fs::read(object).is_ok_and(|code| must_follow_lanes(&code)) {
            return Ok(());
        }
        eprintln!("{source}: note: {FOLLOWING_NOTE}");
        let unit = self.preprocess(source, object, FOLLOWING_FLAGS)?;
        self.compile_unit(&unit, object, FOLLOWING_FLAGS)
    }

    fn preprocess(&self, source: &str, object: &Path, flags: &[&str]) -> Result<Unit> {
        let mut reading = self.reading(source, Language::Cuda);
        // The list of dependencies would be named after the temporary file.
        let has =
            |flags: [&str; 2]| self.request.preprocessor.iter().any(|it| flags.contains(&&**it));
        if has(["-MD", "-MMD"]) && !has(["-MF"; 2]) {
            reading.arg("-MF").arg(object.with_extension("d"));
        }
        if has(["-MD", "-MMD"]) && !has(["-MT", "-MQ"]) {
            reading.arg("-MQ").arg(object);
        }
        let path = self.scratch.join("unit.ii");
        run(reading.args(flags).args(["-E", "-o"]).arg(&path))?;
        Ok(Unit::new(fs::read(path).context("cannot read the preprocessor's output")?))
    }

    fn compile_unit(&self, unit: &Unit, object: &Path, flags: &[&str]) -> Result<()> {
        let code = unit.rewrite().map_err(|diagnostic| {
            eprintln!("{diagnostic}");
            Reported(1)
        })?;
        let path = self.scratch.join("unit.ii");
        fs::write(&path, code).context("cannot write the rewritten source")?;
        let mut compiling = self.compiler_of(Language::Cuda);
        run(compiling.args(flags).args(unit.flags()).arg("-c").arg(path).arg("-o").arg(object))
    }
}

fn object_name(source: &str) -> String {
    format!("{}.o", Path::new(source).file_stem().unwrap_or_default().display())
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| {
        format!("cannot run {program} (-ccbin or SYMHEAP_CXX names the compiler)")
    })?;
    match status.code() {
        Some(0) => Ok(()),
        Some(code) => Err(Reported(code as u8).into()),
        None => Err(anyhow!("{program} ended with {status}")),
    }
}
