//! The running executable's symbol table.

use std::ops::Range;
use std::sync::LazyLock;

use elf::ElfBytes;
use elf::abi::{PT_LOAD, STT_FUNC, STT_OBJECT};
use elf::endian::NativeEndian;

pub(super) struct Symbol {
    pub name: Box<str>,
    /// Where it is loaded.
    pub address: u64,
    pub len: u64,
}

/// All empty if the file cannot be read. A stripped one has no symbols.
#[derive(Default)]
pub(super) struct Executable {
    /// The addresses that it is loaded at.
    pub span: Range<u64>,
    /// What loading has added to the file's addresses.
    pub bias: u64,
    /// Each sorted by address, and then by length.
    variables: Vec<Symbol>,
    functions: Vec<Symbol>,
}

/// It is the process's, and never changes, so PEs that are threads may share it.
pub(super) fn executable() -> &'static Executable {
    static READ: LazyLock<Executable> = LazyLock::new(|| Executable::read().unwrap_or_default());
    &READ
}

fn around(symbols: &[Symbol], address: u64) -> Option<&Symbol> {
    let last = symbols[..symbols.partition_point(|it| it.address <= address)].last()?;
    (address - last.address < last.len).then_some(last)
}

impl Executable {
    pub fn variable_at(&self, address: u64) -> Option<&Symbol> {
        around(&self.variables, address)
    }

    pub fn function_at(&self, address: u64) -> Option<&Symbol> {
        around(&self.functions, address)
    }

    fn read() -> Option<Self> {
        symheap_cuda_device::process::reserve_standard_descriptors();
        let file = std::fs::File::open("/proc/self/exe").ok()?;
        // SAFETY: the kernel lets nobody write a file that is being executed.
        let bytes = unsafe { memmap2::Mmap::map(&file) }.ok()?;
        let elf = ElfBytes::<NativeEndian>::minimal_parse(&bytes).ok()?;
        // SAFETY: queries, of which the first gives the program headers, which stay mapped.
        let (headers, entry) = unsafe {
            let len = libc::getauxval(libc::AT_PHNUM) * libc::getauxval(libc::AT_PHENT);
            let first = std::ptr::with_exposed_provenance(libc::getauxval(libc::AT_PHDR) as usize);
            (std::slice::from_raw_parts::<u8>(first, len as usize), libc::getauxval(libc::AT_ENTRY))
        };
        // The file is another if the program was started by naming its loader.
        if !bytes.get(elf.ehdr.e_phoff as usize..)?.starts_with(headers) {
            return None;
        }
        let bias = entry.wrapping_sub(elf.ehdr.e_entry);
        let loaded = Vec::from_iter(elf.segments()?.iter().filter(|it| it.p_type == PT_LOAD));
        let (first, last) = (loaded.first()?, loaded.last()?);
        let table = elf.symbol_table().ok()?;
        let of_type = |wanted| {
            let Some((symbols, names)) = &table else { return Vec::new() };
            let defined = symbols.iter().filter(|it| it.st_symtype() == wanted && it.st_size > 0);
            let mut symbols = Vec::from_iter(defined.map(|it| Symbol {
                name: names.get(it.st_name as usize).unwrap_or_default().into(),
                address: it.st_value.wrapping_add(bias),
                len: it.st_size,
            }));
            symbols.sort_unstable_by_key(|it| (it.address, it.len));
            symbols
        };
        Some(Self {
            span: first.p_vaddr + bias..last.p_vaddr + last.p_memsz + bias,
            bias,
            variables: of_type(STT_OBJECT),
            functions: of_type(STT_FUNC),
        })
    }
}
