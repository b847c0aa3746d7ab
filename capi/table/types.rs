//! OpenSHMEM's tables of types, on LP64. Each is named by the specification's TYPENAME.

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    /// What stands for it in a routine's name.
    pub name: &'static str,
    pub c: &'static str,
    pub rust: &'static str,
    /// The type that `c` is another name for. Generic selection lists each only once.
    pub canonical: &'static str,
}

pub const fn basic(name: &'static str, c: &'static str, rust: &'static str) -> Type {
    Type { name, c, rust, canonical: c }
}

const fn alias(name: &'static str, c: &'static str, of: Type) -> Type {
    Type { name, c, ..of }
}

pub const FLOAT: Type = basic("float", "float", "f32");
pub const DOUBLE: Type = basic("double", "double", "f64");
pub const LONGDOUBLE: Type = basic("longdouble", "long double", "LongDouble");
pub const CHAR: Type = basic("char", "char", "std::ffi::c_char");
pub const SCHAR: Type = basic("schar", "signed char", "i8");
pub const SHORT: Type = basic("short", "short", "i16");
pub const INT: Type = basic("int", "int", "i32");
pub const LONG: Type = basic("long", "long", "i64");
pub const LONGLONG: Type = basic("longlong", "long long", "i64");
pub const UCHAR: Type = basic("uchar", "unsigned char", "u8");
pub const USHORT: Type = basic("ushort", "unsigned short", "u16");
pub const UINT: Type = basic("uint", "unsigned int", "u32");
pub const ULONG: Type = basic("ulong", "unsigned long", "u64");
pub const ULONGLONG: Type = basic("ulonglong", "unsigned long long", "u64");
pub const INT8: Type = alias("int8", "int8_t", SCHAR);
pub const INT16: Type = alias("int16", "int16_t", SHORT);
pub const INT32: Type = alias("int32", "int32_t", INT);
pub const INT64: Type = alias("int64", "int64_t", LONG);
pub const UINT8: Type = alias("uint8", "uint8_t", UCHAR);
pub const UINT16: Type = alias("uint16", "uint16_t", USHORT);
pub const UINT32: Type = alias("uint32", "uint32_t", UINT);
pub const UINT64: Type = alias("uint64", "uint64_t", ULONG);
pub const SIZE: Type = alias("size", "size_t", ULONG);
pub const PTRDIFF: Type = alias("ptrdiff", "ptrdiff_t", LONG);

pub const RMA: &[Type] = &[
    FLOAT, DOUBLE, LONGDOUBLE, CHAR, SCHAR, SHORT, INT, LONG, LONGLONG, UCHAR, USHORT, UINT, ULONG,
    ULONGLONG, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, SIZE, PTRDIFF,
];
pub const STANDARD_AMO: &[Type] =
    &[INT, LONG, LONGLONG, UINT, ULONG, ULONGLONG, INT32, INT64, UINT32, UINT64, SIZE, PTRDIFF];
pub const BITWISE_AMO: &[Type] = &[UINT, ULONG, ULONGLONG, INT32, INT64, UINT32, UINT64];

/// Untyped elements, named by their bits.
pub const BITS: &[Type] = &[
    basic("8", "void", "u8"),
    basic("16", "void", "u16"),
    basic("32", "void", "u32"),
    basic("64", "void", "u64"),
    basic("128", "void", "[u64; 2]"),
];
pub const MEM: Type = basic("mem", "void", "u8");

/// The Rust spelling of a C type in a declaration, where `TYPE` is `element`.
pub fn in_rust(c_type: &str, element: &str) -> String {
    if let Some(pointee) = c_type.strip_suffix('*').map(str::trim) {
        let constant = pointee.strip_prefix("const ").map(|pointee| ("const", pointee));
        let (access, pointee) = constant.unwrap_or(("mut", pointee));
        let pointee = if pointee == "void" { "u8".into() } else { in_rust(pointee, element) };
        return format!("*{access} {pointee}");
    }
    match c_type {
        "void" => "()".into(),
        "TYPE" => element.into(),
        "size_t" => "usize".into(),
        "ptrdiff_t" => "isize".into(),
        // The library's own types have their C names in Rust too.
        own if own.starts_with("shmem") => own.into(),
        other => RMA.iter().find(|ty| ty.c == other).expect("a known C type").rust.into(),
    }
}
