//! Joins units of PTX into one program, and gives their variables memory.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use memmap2::MmapRaw;
use parking_lot::RwLock;
use symheap_cuda_device::{Error, KernelFailure, Result};

use super::code::{Function, Location};
use super::run::window;
use super::syntax::{Cursor, Item, Linkage, Operand, Parser, Signature, Space, Variable};
use super::{Environment, decode};
use crate::Checked;
use crate::address_map::{Exposure, Region};
use crate::memory::zeroed_pages;

/// Variables lie this far apart, so that an overrun of one misses the next.
const GAP: u64 = 256;

/// The shared variable that every `extern __shared__` array names.
pub const DYNAMIC_SHARED: usize = 0;
/// The one that a GPU's driver zeroes for each block, where cooperative groups keep their barriers.
pub const RESERVED_SHARED: usize = 1;

/// What a name at a module's level stands for.
#[derive(Debug, Clone, Copy)]
pub enum Definition {
    /// An index among the module's functions.
    Function(usize),
    /// An index among the module's shared variables.
    Shared(usize),
    /// A global or constant variable.
    Global { address: u64, len: u64 },
}

impl Definition {
    /// Its address in its own state space.
    pub fn address(self) -> u64 {
        match self {
            Self::Function(index) => window::FUNCTIONS + index as u64 * window::FUNCTION_STRIDE,
            Self::Shared(index) => (index as u64 + 1) * window::SHARED_STRIDE,
            Self::Global { address, .. } => address,
        }
    }
}

struct Unit {
    text: String,
    files: HashMap<u64, String>,
    private: HashMap<String, Definition>,
}

/// What is known of a kernel before it is decoded.
pub struct KernelEntry {
    pub parameter_sizes: Vec<usize>,
    pub directives: HashMap<String, Vec<u64>>,
}

pub struct FunctionEntry {
    pub name: String,
    pub kernel: Option<KernelEntry>,
    unit: usize,
    start: Cursor,
    code: OnceLock<std::result::Result<Function, KernelFailure>>,
}

pub struct Program {
    pub environment: Arc<Environment>,
    pub functions: Vec<FunctionEntry>,
    /// The size of each shared variable. Functions add their own as they are decoded.
    pub shared_sizes: RwLock<Vec<u64>>,
    /// Where the constant variables are.
    pub constants: Vec<Range<u64>>,
    units: Vec<Unit>,
    exported: HashMap<String, (Linkage, Definition)>,
    // Before the memory, so that its addresses are withdrawn before they can be used again.
    exposures: Vec<Exposure>,
    memory: MmapRaw,
}

fn refusal(log: String) -> Error {
    Error::Compile { name: "the PTX".into(), log }
}

fn has_memory(linkage: Linkage, variable: &Variable<'_>) -> bool {
    linkage != Linkage::External && matches!(variable.space, Space::Global | Space::Constant)
}

impl Program {
    pub fn link(environment: Arc<Environment>, texts: &[&str]) -> Result<Self> {
        let parse = |text| Parser::new(text, Cursor::START).module().map_err(refusal);
        let modules = texts.iter().copied().map(parse).collect::<Result<Vec<_>>>()?;
        let room = modules.iter().flatten().fold(GAP, |room, item| match item {
            Item::Variable(linkage, it) if has_memory(*linkage, it) => {
                room.saturating_add(it.len()).saturating_add(it.alignment).saturating_add(2 * GAP)
            }
            _ => room,
        });
        let mut program = Self {
            environment,
            functions: Vec::new(),
            shared_sizes: RwLock::new(vec![0, 1024]),
            constants: Vec::new(),
            units: Vec::new(),
            exported: HashMap::new(),
            exposures: Vec::new(),
            memory: zeroed_pages(room as usize)?.into(),
        };
        let (mut next, mut placed) = (program.memory.as_ptr() as u64, Vec::new());
        for (unit, (text, items)) in texts.iter().zip(&modules).enumerate() {
            let (files, private) = Default::default();
            program.units.push(Unit { text: (*text).to_owned(), files, private });
            for item in items {
                if let Item::Variable(linkage, variable) = item
                    && has_memory(*linkage, variable)
                {
                    let address = next.next_multiple_of(variable.alignment.max(GAP));
                    next = address + variable.len() + GAP;
                    placed.push((unit, address, variable));
                    program.add_global(*linkage, variable, address).map_err(refusal)?;
                } else {
                    program.add(unit, item).map_err(refusal)?;
                }
            }
        }
        for (unit, address, variable) in placed {
            program.initialize(unit, address, variable).map_err(refusal)?;
        }
        Ok(program)
    }

    fn add_global(&mut self, linkage: Linkage, variable: &Variable<'_>, address: u64) -> Checked {
        let (len, addresses) = (variable.len(), &self.environment.addresses);
        // SAFETY: the range is in `memory`, which outlives the exposures.
        self.exposures.push(unsafe { addresses.expose(address..address + len, Region::Device) });
        self.constants
            .extend((variable.space == Space::Constant).then_some(address..address + len));
        self.define(variable.name, linkage, Definition::Global { address, len })
    }

    fn add(&mut self, unit: usize, item: &Item<'_>) -> Checked {
        match item {
            Item::File(number, path) => _ = self.units[unit].files.insert(*number, (*path).into()),
            Item::Alias(alias, name) => {
                let function = self.find(unit, name).ok_or(format!("{name} is not defined"))?;
                self.define(alias, Linkage::Weak, function)?;
            }
            Item::Function(linkage, signature, start) => {
                let (name, code) = (signature.name.to_owned(), OnceLock::new());
                let kernel = signature.is_kernel.then(|| describe_kernel(signature));
                let definition = Definition::Function(self.functions.len());
                self.functions.push(FunctionEntry { name, kernel, unit, start: *start, code });
                self.define(signature.name, *linkage, definition)?;
            }
            Item::Variable(Linkage::External, it)
                if it.space == Space::Shared && it.elements == 0 =>
            {
                self.define(it.name, Linkage::Internal, Definition::Shared(DYNAMIC_SHARED))?;
            }
            Item::Variable(Linkage::External, _) => {}
            Item::Variable(linkage, it) if it.space == Space::Shared => {
                self.define(it.name, *linkage, self.add_shared(it)?)?;
            }
            Item::Variable(_, it) => return Err(format!("{} must be inside a function", it.name)),
        }
        Ok(())
    }

    /// Gives a name of the latest unit its meaning.
    fn define(&mut self, name: &str, linkage: Linkage, definition: Definition) -> Checked {
        let unit = self.units.last_mut().expect("a unit is open");
        match (linkage, self.exported.get(name)) {
            (Linkage::Internal, _) => drop(unit.private.insert(name.into(), definition)),
            (Linkage::Weak, Some(_)) => {}
            (_, Some((Linkage::Visible, _))) => return Err(format!("{name} is defined twice")),
            _ => drop(self.exported.insert(name.into(), (linkage, definition))),
        }
        Ok(())
    }

    pub fn add_shared(&self, variable: &Variable<'_>) -> Checked<Definition> {
        let mut sizes = self.shared_sizes.write();
        if variable.len() >= window::SHARED_STRIDE {
            return Err(format!("{} is larger than a block's shared memory", variable.name));
        }
        if sizes.len() == window::MAX_SHARED_VARIABLES {
            return Err(format!("a module has at most {} shared variables", sizes.len()));
        }
        sizes.push(variable.len());
        Ok(Definition::Shared(sizes.len() - 1))
    }

    fn initialize(&self, unit: usize, address: u64, variable: &Variable<'_>) -> Checked {
        let size = variable.element.bytes();
        for (index, value) in &variable.initializer {
            let bytes = u128::from(self.evaluate(unit, variable, value)?).to_le_bytes();
            let element = (address + index * size) as *mut u8;
            // SAFETY: the parser keeps an initializer within its variable, which nothing uses yet.
            unsafe { element.copy_from(bytes.as_ptr(), size as usize) };
        }
        Ok(())
    }

    fn evaluate(&self, unit: usize, variable: &Variable<'_>, value: &Operand<'_>) -> Checked<u64> {
        let Variable { name, element, .. } = variable;
        match value {
            // A table of virtual functions may name one that the driver has, and nothing calls.
            Operand::Name { name: "__cxa_pure_virtual" | "__cxa_deleted_virtual", .. } => Ok(0),
            Operand::Name { name, offset, .. } => {
                let found = self.find(unit, name).ok_or(format!("{name} is not defined"))?;
                Ok(found.address().wrapping_add(*offset))
            }
            Operand::Byte(mask, whole) => {
                Ok((self.evaluate(unit, variable, whole)? & mask)
                    .unbounded_shr(mask.trailing_zeros()))
            }
            _ => element.literal(value).ok_or(format!("{name} has a wrong value")),
        }
    }

    /// What a name means in a unit.
    pub fn find(&self, unit: usize, name: &str) -> Option<Definition> {
        self.units[unit].private.get(name).or_else(|| Some(&self.exported.get(name)?.1)).copied()
    }

    /// What a name means to the host, which sees private names too.
    pub fn find_anywhere(&self, name: &str) -> Option<Definition> {
        (0..self.units.len()).find_map(|unit| self.find(unit, name))
    }

    /// A function's code, or why it cannot run.
    pub fn function(&self, index: usize) -> std::result::Result<&Function, &KernelFailure> {
        let FunctionEntry { unit, start, code, .. } = &self.functions[index];
        let decode = || {
            let parsed = Parser::new(&self.units[*unit].text, *start).function();
            let (signature, body) =
                parsed.map_err(|problem| format!("invalid PTX at {problem}"))?;
            decode::function(self, *unit, &signature, body)
        };
        code.get_or_init(decode).as_ref()
    }

    /// A location as messages give it.
    pub fn describe(&self, unit: usize, location: Location) -> String {
        let name = |[file, line]: [u32; 2]| {
            Some(format!("{}:{line}", self.units[unit].files.get(&file.into())?))
        };
        let in_ptx = format!("line {} of the PTX", location.ptx_line);
        match (location.source.and_then(name), location.inlined_at.and_then(name)) {
            (Some(source), Some(call)) => format!("{source} (inlined at {call}; {in_ptx})"),
            (Some(source), None) => format!("{source} ({in_ptx})"),
            (None, _) => in_ptx,
        }
    }
}

fn describe_kernel(signature: &Signature<'_>) -> KernelEntry {
    let sizes = signature.parameters.iter().map(|parameter| parameter.len() as usize);
    let directives =
        signature.directives.iter().map(|(name, values)| ((*name).into(), values.clone()));
    KernelEntry { parameter_sizes: sizes.collect(), directives: directives.collect() }
}
