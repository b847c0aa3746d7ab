//! What a command line for nvcc asks of the host's compiler. A flag that nvcc lacks is passed on.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

/// These concern only a GPU's code, or nvcc's own messages.
const IGNORED: &str = "-lineinfo --generate-line-info -use_fast_math --use_fast_math -dlto -m64 \
    -extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda \
    -expt-relaxed-constexpr --expt-relaxed-constexpr -res-usage --resource-usage -keep --keep \
    -forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -restrict --restrict \
    -forward-unknown-to-host-linker --forward-unknown-to-host-linker -src-in-ptx --source-in-ptx \
    -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -allow-unsupported-compiler \
    --allow-unsupported-compiler -extra-device-vectorization --extra-device-vectorization";
const IGNORED_WITH_VALUE: &str = "-gencode --generate-code -arch --gpu-architecture -code \
    --gpu-code -rdc --relocatable-device-code -Xptxas --ptxas-options -Xnvlink --nvlink-options \
    -Xcudafe -Xfatbin -maxrregcount --maxrregcount -t --threads -cudart --cudart -cudadevrt \
    --cudadevrt -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad -diag-suppress \
    --diag-suppress -dopt --dopt -split-compile --split-compile -compress-mode --compress-mode \
    -keep-dir --keep-dir --machine";
/// symheap's own library stands in for these.
const NVIDIA_LIBRARIES: &str = "cuda cudart cudart_static cudadevrt nvidia-ml nvToolsExt";
const WARNING_KINDS: &str = "all-warnings cross-execution-space-call reorder default-stream-launch \
    missing-launch-bounds ext-lambda-captures-this deprecated-declarations";
/// nvcc's long names, and the short ones, which gcc has too.
const SPELLINGS: [(&str, &str); 22] = [
    ("--compile", "-c"),
    ("--device-c", "-dc"),
    ("--device-w", "-dw"),
    ("--device-link", "-dlink"),
    ("--lib", "-lib"),
    ("--preprocess", "-E"),
    ("--output-file", "-o"),
    ("--include-path", "-I"),
    ("--system-include", "-isystem"),
    ("--pre-include", "-include"),
    ("--define-macro", "-D"),
    ("--undefine-macro", "-U"),
    ("--library", "-l"),
    ("--library-path", "-L"),
    ("--compiler-bindir", "-ccbin"),
    ("--compiler-options", "-Xcompiler"),
    ("--linker-options", "-Xlinker"),
    ("--device-debug", "-G"),
    ("--std", "-std"),
    ("--x", "-x"),
    ("--Werror", "-Werror"),
    ("--default-stream", "-default-stream"),
];

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Goal {
    #[default]
    Program,
    Objects,
    Archive,
    /// nvcc's separate link of device code. Here the ordinary link does that.
    DeviceLink,
    /// What the preprocessor prints.
    Preprocessed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    Cuda,
    C,
    Cxx,
}

/// What the linker gets, in order.
#[derive(Debug, PartialEq)]
pub enum Input {
    Source(String, Language),
    File(String),
    Flag(String),
}

impl Input {
    pub fn source(&self) -> Option<(&str, Language)> {
        match self {
            Self::Source(path, language) => Some((path, *language)),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Request {
    pub goal: Goal,
    pub compiler: Option<String>,
    pub output: Option<String>,
    pub standard: Option<String>,
    pub device_debug: bool,
    pub inputs: Vec<Input>,
    pub preprocessor: Vec<String>,
    /// For every step.
    pub common: Vec<String>,
    language: Option<Language>,
}

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

impl Request {
    pub fn parse(args: Vec<String>) -> Result<Self> {
        let mut request = Self::default();
        // Reversed, so that a flag can stand for others.
        let mut rest: Vec<_> = args.into_iter().rev().collect();
        while let Some(arg) = rest.pop() {
            request.take(arg, &mut rest)?;
        }
        // nvcc's -x holds for the files before it too.
        for input in &mut request.inputs {
            if let (Input::Source(_, language), Some(forced)) = (input, request.language) {
                *language = forced;
            }
        }
        Ok(request)
    }

    fn take(&mut self, arg: String, rest: &mut Vec<String>) -> Result<()> {
        let (flag, attached) = split(&arg);
        let flag = SPELLINGS.iter().find(|(long, _)| *long == flag).map_or(flag, |it| it.1);
        let has_kind = |kinds: &str| kinds.split(',').all(|kind| among(WARNING_KINDS, kind));
        let names_warnings = attached.or(rest.last().map(String::as_str)).is_some_and(has_kind);
        let mut value = || {
            let value = attached.map(str::to_owned).or_else(|| rest.pop());
            value.with_context(|| format!("{flag} needs a value"))
        };
        match flag {
            _ if !arg.starts_with('-') => self.inputs.push(input(arg)),
            _ if among(IGNORED, flag) => {}
            _ if among(IGNORED_WITH_VALUE, flag) => drop(value()?),
            "-Werror" if names_warnings => drop(value()?),
            "-c" | "-dc" | "-dw" if self.goal == Goal::Preprocessed => {}
            "-c" | "-dc" | "-dw" => self.goal = Goal::Objects,
            "-lib" => self.goal = Goal::Archive,
            "-dlink" => self.goal = Goal::DeviceLink,
            "-E" | "-M" | "-MM" => {
                self.goal = Goal::Preprocessed;
                self.preprocessor.push(flag.to_owned());
            }
            "-o" => self.output = Some(value()?),
            "-ccbin" => self.compiler = Some(value()?),
            "-std" => self.standard = Some(value()?),
            "-G" => self.device_debug = true,
            "--debug" => self.common.push("-g".into()),
            "--optimize" => self.common.push(format!("-O{}", value()?)),
            "-x" => {
                self.language = Some(match &*value()? {
                    "cu" => Language::Cuda,
                    "c" => Language::C,
                    "c++" => Language::Cxx,
                    other => bail!("-x takes c, c++ or cu, not {other}"),
                })
            }
            "-Xcompiler" => {
                let value = value()?;
                let flags = value.split_whitespace().flat_map(|word| {
                    word.split(move |letter| letter == ',' && !word.starts_with("-Wl,"))
                });
                let flags: Vec<_> = flags.filter(|it| !it.is_empty()).map(str::to_owned).collect();
                rest.extend(flags.into_iter().rev());
            }
            "-Xlinker" => self.inputs.push(Input::Flag(format!("-Wl,{}", value()?))),
            "-l" | "-L" => {
                let value = value()?;
                let kept =
                    value.split(',').filter(|it| flag == "-L" || !among(NVIDIA_LIBRARIES, it));
                self.inputs.extend(kept.map(|it| Input::Flag(format!("{flag}{it}"))));
            }
            "-I" => self.preprocessor.extend(value()?.split(',').map(|it| format!("-I{it}"))),
            "-D" | "-U" | "-include" | "-isystem" | "-iquote" | "-idirafter" | "-MF" | "-MT"
            | "-MQ" => self.preprocessor.extend([flag.to_owned(), value()?]),
            "-MD" | "-MMD" | "-MP" => self.preprocessor.push(arg),
            "-default-stream" => ensure!(
                value()? != "per-thread",
                "--cpu has no --default-stream per-thread; name cudaStreamPerThread instead"
            ),
            _ if among("-ptx --ptx -cubin --cubin -fatbin --fatbin -optix-ir -S", flag) => {
                bail!("--cpu makes no code for a GPU and no assembly, so it has no {flag}")
            }
            "-shared" | "--shared" => {
                // Its kernels must call its own functions, which see its own threads' state.
                let flags = ["-shared", "-Wl,-Bsymbolic-functions"];
                self.inputs.extend(flags.map(|flag| Input::Flag(flag.into())));
            }
            _ if arg.starts_with("-Wl,") || among("-rdynamic -pie -no-pie -static", flag) => {
                self.inputs.push(Input::Flag(arg))
            }
            _ => self.common.push(arg),
        }
        Ok(())
    }
}

/// A flag, and the value that is written in the same word.
fn split(arg: &str) -> (&str, Option<&str>) {
    let is_own = |flag| among("-lineinfo -lib", flag);
    match (arg.split_at_checked(2), arg.split_once('=')) {
        (Some((flag @ ("-I" | "-D" | "-U" | "-L" | "-l" | "-o"), value)), _)
            if !value.is_empty() && !is_own(arg) && arg != "-optix-ir" =>
        {
            (flag, Some(value.strip_prefix('=').unwrap_or(value)))
        }
        (_, Some((flag, value))) => (flag, Some(value)),
        _ => (arg, None),
    }
}

fn input(path: String) -> Input {
    match Path::new(&path).extension().and_then(|extension| extension.to_str()) {
        Some("cu") => Input::Source(path, Language::Cuda),
        Some("c") => Input::Source(path, Language::C),
        Some("cpp" | "cc" | "cxx" | "C") => Input::Source(path, Language::Cxx),
        _ => Input::File(path),
    }
}

#[cfg(test)]
mod tests {
    use super::{Goal, Input, Language, Request};

    fn parse(line: &str) -> anyhow::Result<Request> {
        Request::parse(line.split(' ').map(str::to_owned).collect())
    }

    #[test]
    fn each_spelling_reaches_its_step() {
        let request = parse(
            "-ccbin=mpic++ -dc -Xcompiler -fopenmp,-DA=1 --compiler-options=-Wl,-z,now -lineinfo \
             -gencode arch=compute_90,code=sm_90 -arch=sm_80 -Xptxas -v -rdc true -Ia,b -I c \
             --std c++14 -Werror all-warnings -Werror -Werror=vla a.cpp -lcuda -lm,cudart -l dl \
             b.o -Xlinker -rpath,d -x cu -o=out",
        )
        .unwrap();
        assert_eq!(request.goal, Goal::Objects);
        let named = [request.compiler, request.standard, request.output].map(Option::unwrap);
        assert_eq!(named, ["mpic++", "c++14", "out"]);
        assert_eq!(request.common, ["-fopenmp", "-Werror", "-Werror=vla"]);
        assert_eq!(request.preprocessor, ["-D", "A=1", "-Ia", "-Ib", "-Ic"]);
        let flag = |flag: &str| Input::Flag(flag.into());
        let (source, object) =
            (Input::Source("a.cpp".into(), Language::Cuda), Input::File("b.o".into()));
        let inputs =
            [flag("-Wl,-z,now"), source, flag("-lm"), flag("-ldl"), object, flag("-Wl,-rpath,d")];
        assert_eq!(request.inputs, inputs);
    }

    #[test]
    fn what_cannot_be_done_is_named() {
        for (line, named) in [
            ("a.cu -ptx", "-ptx"),
            ("a.cu -o", "-o needs"),
            ("-x f77", "f77"),
            ("--default-stream per-thread", "per-thread"),
        ] {
            assert!(parse(line).unwrap_err().to_string().contains(named), "{line}");
        }
    }
}
