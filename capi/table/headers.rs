//! Renders the table as C: declarations, C11 generic selection and C++ overloads.

use std::collections::HashSet;

use super::{Family, Signature};

const PREAMBLE: &str = "/* Generated from capi/table by scripts/regenerate. Do not edit. */\n";

/// The name and text of each file, for `include/symheap`.
pub fn generate(families: &[Family]) -> [(&'static str, String); 3] {
    let (extensions, standard): (Vec<_>, Vec<_>) =
        families.iter().partition(|family| family.declaration.contains("shmemx_"));
    let own_name = |routine: &Signature| routine.name.clone();
    let all: Vec<_> = families.iter().collect();
    [
        ("shmem_routines.h", declarations(&standard, own_name) + &generics(&standard)),
        ("shmemx_routines.h", declarations(&extensions, own_name) + &generics(&extensions)),
        ("pshmem_routines.h", declarations(&all, Signature::shifted_name)),
    ]
}

fn join(c_type: &str, name: &str) -> String {
    if c_type.ends_with('*') { format!("{c_type}{name}") } else { format!("{c_type} {name}") }
}

/// Parameter names are comments, so that no macro of the user's can break them.
fn declare(routine: &Signature, name: &str) -> String {
    let mut list: Vec<_> =
        routine.parameters.iter().map(|p| format!("{} /*{}*/", p.c_type, p.name)).collect();
    list.extend(routine.variadic.then(|| "...".into()));
    let list = if list.is_empty() { "void".into() } else { list.join(", ") };
    format!("{}({list})", join(&routine.returns, name))
}

fn declarations(families: &[&Family], name: impl Fn(&Signature) -> String) -> String {
    let mut out = format!("{PREAMBLE}\n#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n");
    for family in families {
        for (routine, _) in family.forms().iter().flat_map(|form| family.routines(form)) {
            let ends = if routine.name == "shmem_global_exit" { "SYMHEAP_NORETURN " } else { "" };
            out += &format!("SYMHEAP_API {ends}{};\n", declare(&routine, &name(&routine)));
        }
    }
    out + "\n#ifdef __cplusplus\n}\n#endif\n"
}

/// One routine of a form for each distinct C type.
fn distinct(family: &Family, form: &Signature) -> Vec<Signature> {
    let mut seen = HashSet::new();
    let routines = family.routines(form).into_iter();
    let firsts = routines.filter(|(_, ty)| seen.insert(ty.map(|ty| ty.canonical)));
    firsts.map(|(routine, _)| routine).collect()
}

fn generics(families: &[&Family]) -> String {
    let (mut overloads, mut selections) = (String::new(), String::new());
    for family in families {
        let Some(generic) = &family.generic else { continue };
        // The oldest routines for `long` have no type in their name, and so are an overload already.
        let untyped =
            families.iter().flat_map(|other| other.forms()).find(|form| form.name == *generic);
        let c_types = |routine: &Signature| {
            routine.parameters.iter().map(|p| p.c_type.clone()).collect::<Vec<_>>()
        };
        let mut choices = Vec::new();
        for form in family.forms() {
            let routines = distinct(family, &form);
            let is_new = |it: &&Signature| untyped.as_ref().map(c_types) != Some(c_types(it));
            overloads.extend(routines.iter().filter(is_new).map(|it| overload(it, generic)));
            if family.types.is_empty() {
                // The name itself is the plain form's, so only the context needs selecting.
                let first = if form.name == *generic { "default" } else { "shmem_ctx_t" };
                choices.push(format!("{first}: {}", form.name));
                continue;
            }
            let key = form.parameters.iter().position(|p| p.c_type.contains("TYPE"));
            let key = key.expect("a typed parameter");
            let cases: Vec<_> = routines.iter().flat_map(|routine| cases(routine, key)).collect();
            let cases = cases.join(", \\\n    ");
            choices.push(match key {
                0 => cases,
                _ => format!(
                    "{}: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \\\n    {cases}, \\\n    default: (struct shmem_has_no_routine_for_this_type *)0)",
                    form.parameters[0].c_type
                ),
            });
        }
        let choices = choices.join(", \\\n    ");
        selections += &format!(
            "#define {generic}(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \\\n    {choices})(__VA_ARGS__)\n"
        );
    }
    format!(
        "\n#if defined(__cplusplus)\nextern \"C++\" {{\n{overloads}}}\n\
         #elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L\n{selections}#endif\n"
    )
}

fn overload(routine: &Signature, generic: &str) -> String {
    let names: Vec<_> = routine.parameters.iter().map(|p| format!("{}_", p.name)).collect();
    let list: Vec<_> =
        routine.parameters.iter().zip(&names).map(|(p, name)| join(&p.c_type, name)).collect();
    let (head, call) = (join(&routine.returns, generic), &routine.name);
    let (list, names) = (list.join(", "), names.join(", "));
    format!("static inline {head}({list}) {{ return {call}({names}); }}\n")
}

/// A pointer to constant data also takes one to variable data.
fn cases(routine: &Signature, key: usize) -> Vec<String> {
    let c_type = routine.parameters[key].c_type.as_str();
    let c_types = [c_type].into_iter().chain(c_type.strip_prefix("const "));
    c_types.map(|c_type| format!("{c_type}: {}", routine.name)).collect()
}
