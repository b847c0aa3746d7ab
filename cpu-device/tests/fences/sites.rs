//! Finds the headers' fences, barriers and scoped accesses in PTX, by its line information.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};

/// A file's number in the PTX, a line and a column.
type Position = [usize; 3];

/// One way to weaken one place in a header, wherever the compiler has copied that.
pub struct Mutant {
    pub header: String,
    pub line: usize,
    /// The text of that line.
    pub source: String,
    /// Such as `ld.acquire.sys -> ld.relaxed.sys`.
    pub change: String,
    /// The PTX lines that change, by index.
    edits: BTreeMap<usize, String>,
}

impl fmt::Display for Mutant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}: {}", self.header, self.line, self.change, self.source)
    }
}

pub struct Program {
    /// Without the line information, which would only slow each load.
    lines: Vec<String>,
    pub mutants: Vec<Mutant>,
    /// The headers' lines that the PTX has code from.
    compiled: BTreeSet<(PathBuf, usize)>,
}

/// The part of an opcode that says how it orders, and each next weaker form of that.
fn weakenings(opcode: &str) -> Option<(String, Vec<String>)> {
    if ["bar.sync", "bar.warp.sync", "barrier.sync"].contains(&opcode) {
        return Some((opcode.to_owned(), vec![String::new()]));
    }
    let parts: Vec<_> = opcode.split('.').collect();
    let is_ordered = ["atom", "red", "fence", "membar"].contains(&parts[0])
        || parts.iter().any(|it| ["relaxed", "acquire", "release", "volatile"].contains(it));
    if !is_ordered || opcode.contains(".shared") {
        return None;
    }
    let (kind, order, scope) = match parts[..] {
        [kind, order, scope @ ("sys" | "gpu" | "cta"), ..] => (kind, order, scope),
        _ => {
            panic!("a header has {opcode}: write its ordering and scope out, as platform.cuh does")
        }
    };
    let orders: &[&str] = match (kind, order) {
        ("fence", "sc") => &["acq_rel", ""],
        ("fence", _) => &[""],
        (_, "acq_rel") => &["acquire", "release"],
        (_, "acquire" | "release") => &["relaxed"],
        _ => &[],
    };
    let form = |order: &str, scope| match order {
        "" => String::new(),
        _ => format!("{kind}.{order}.{scope}"),
    };
    let narrower = [("sys", "gpu"), ("gpu", "cta")].into_iter().filter(|it| it.0 == scope);
    let weaker = orders.iter().map(|order| form(order, scope));
    Some((form(order, scope), weaker.chain(narrower.map(|it| form(order, it.1))).collect()))
}

/// Whether a line only wraps an instruction, so that the place to weaken is its caller.
fn is_primitive(header: &Path, source: &str) -> bool {
    header.ends_with("platform.cuh") || source.contains(" void sync() {")
}

/// Whether a line takes its ordering from a template argument, so that each caller may be weakened too.
fn is_told_its_ordering(source: &str) -> bool {
    ["<Release>", "<Acquire>", "Release ?", "Acquire ?"].iter().any(|sign| source.contains(sign))
}

/// Whether a line of a header looks as if it orders memory.
fn names_an_ordering(source: &str) -> bool {
    let code = source.split("//").next().unwrap();
    let signs = ["_acquire(", "_release(", "fence_", "gpu_", "::sync(", " sync();", "__sync"];
    signs
        .iter()
        .chain(&["__threadfence", "load(&", "store(&", "apply<true>(", "store_slot<"])
        .any(|sign| code.contains(sign))
}

fn position(words: &[&str]) -> Position {
    [0, 1, 2].map(|index| words[index].trim_end_matches(',').parse().unwrap())
}

impl Program {
    pub fn new(ptx: &str, include: &Path) -> Self {
        let mut headers = HashMap::new();
        for file in ptx.lines().filter_map(|line| line.trim().strip_prefix(".file")) {
            let [number, path, ..] = file.split('"').collect::<Vec<_>>()[..] else { continue };
            if Path::new(path).starts_with(include) {
                let text = std::fs::read_to_string(path).unwrap();
                let lines: Vec<_> = text.lines().map(|line| line.trim().to_owned()).collect();
                headers.insert(
                    number.trim().parse::<usize>().unwrap(),
                    (std::fs::canonicalize(path).unwrap(), lines),
                );
            }
        }

        let (mut lines, mut compiled) = (Vec::new(), BTreeSet::new());
        let mut mutants = BTreeMap::new();
        // The current position, and where the latest code at each position was inlined.
        let (mut here, mut callers) = ([0; 3], HashMap::<Position, Option<Position>>::new());
        for line in ptx.lines() {
            let words: Vec<_> = line.split_whitespace().collect();
            if words.first() == Some(&".loc") {
                here = position(&words[1..]);
                let caller = words.iter().position(|word| *word == "inlined_at");
                callers.insert(here, caller.map(|at| position(&words[at + 1..])));
                compiled.extend(headers.get(&here[0]).map(|it| (it.0.to_owned(), here[1])));
                continue;
            }
            lines.push(line.to_owned());
            let opcode = words.iter().find(|word| !word.starts_with(['@', '{'])).unwrap_or(&"");
            let chain = std::iter::successors(Some(here), |at| callers.get(at).copied().flatten());
            let frames = chain.take(64).filter_map(|at| {
                let (header, text) = headers.get(&at[0])?;
                Some((header.as_path(), at, text[at[1].saturating_sub(1)].as_str()))
            });
            let mut frames = frames.filter(|it| !is_primitive(it.0, it.2)).peekable();
            let Some(&site) = frames.peek() else { continue };
            let Some((form, weaker)) = weakenings(opcode.trim_end_matches(';')) else { continue };
            let chooser = frames.find(|it| !is_told_its_ordering(it.2));
            for weaker in weaker {
                let (change, edited) = match &*weaker {
                    "" => (format!("{form} -> nothing"), String::new()),
                    _ => (format!("{form} -> {weaker}"), line.replacen(&form, &weaker, 1)),
                };
                let keeps_scope = form.rsplit('.').next() == weaker.rsplit('.').next();
                for (header, at, source) in
                    chooser.filter(|_| keeps_scope).into_iter().chain([site])
                {
                    let mutant = mutants.entry((header, at, change.clone())).or_insert(Mutant {
                        header: header.file_name().unwrap().to_str().unwrap().to_owned(),
                        line: at[1],
                        source: source.to_owned(),
                        change: change.clone(),
                        edits: BTreeMap::new(),
                    });
                    mutant.edits.insert(lines.len() - 1, edited.clone());
                }
            }
        }
        Self { lines, mutants: mutants.into_values().collect(), compiled }
    }

    pub fn text(&self, mutant: Option<&Mutant>) -> String {
        let edit = |index| mutant.and_then(|mutant| mutant.edits.get(&index));
        let lines = self.lines.iter().enumerate().map(|(index, line)| edit(index).unwrap_or(line));
        lines.flat_map(|line| [line, "\n"]).collect()
    }

    pub fn kernels(&self) -> Vec<&str> {
        let names = self.lines.iter().filter_map(|line| line.split_once(".entry "));
        names.map(|(_, name)| name.trim_end_matches('(')).collect()
    }

    /// The lines of a header that seem to order memory, and that no scenario has compiled.
    pub fn missed_lines(&self, header: &Path) -> Vec<String> {
        let text = std::fs::read_to_string(header).unwrap();
        let lines = text.lines().zip(1..).filter(|&(source, line)| {
            names_an_ordering(source)
                && !is_primitive(header, source)
                && !self.compiled.contains(&(header.canonicalize().unwrap(), line))
        });
        lines
            .map(|(source, line)| format!("{}:{line}: {}", header.display(), source.trim()))
            .collect()
    }
}
