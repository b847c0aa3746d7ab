//! Renders the table as Rust.
//!
//! A family's work is compiled once for each Rust type. Each exported routine only passes its own
//! name along, and its twin in the profiling interface does the same.

use std::collections::HashMap;

use super::types::{LONGDOUBLE, Type, in_rust};
use super::{Family, Parameter, Signature};

pub fn generate(families: &[Family]) -> String {
    let mut out = String::new();
    for family in families {
        for (form, takes_context) in family.forms().iter().zip([false, true]) {
            let mut compiled = HashMap::new();
            for (routine, ty) in family.routines(form) {
                let (name, names) = (&routine.name, [routine.name.clone(), routine.shifted_name()]);
                if passes_long_double(form, ty) {
                    // Only symbols that Rust defines are exported.
                    out.extend(names.map(|it| format!("jump_to_c!({it}, symheap_{name});\n")));
                    continue;
                }
                let element = ty.map_or("()", |ty| ty.rust);
                let work = compiled.entry(element).or_insert_with(|| {
                    let work = format!("work_of_{name}");
                    out += &work_function(&work, family, form, element, takes_context);
                    work
                });
                let (parameters, returns) = in_rust_types(form, element);
                let arguments = form.arguments();
                for exported in names {
                    out += &format!(
                        "#[unsafe(no_mangle)] unsafe extern \"C\" fn {exported}({parameters}) -> {returns} \
                         {{ unsafe {{ {work}({arguments}&{name:?}) }} }}\n"
                    );
                }
            }
        }
    }
    out
}

/// The parameters, each with a comma after it, and the return type.
fn in_rust_types(form: &Signature, element: &str) -> (String, String) {
    let declare = |p: &Parameter| format!("{}: {}, ", p.name, in_rust(&p.c_type, element));
    (form.parameters.iter().map(declare).collect(), in_rust(&form.returns, element))
}

/// It is `extern "C"`, so that a panic aborts here, and so that the routines can jump to it.
fn work_function(
    name: &str,
    family: &Family,
    form: &Signature,
    element: &str,
    takes_context: bool,
) -> String {
    let on = match (family.anytime, takes_context) {
        (true, _) => "",
        (_, true) => "let on = context::on(ctx)?.for_routine(Routine::Exported(call));",
        _ => "let on = state::current()?.for_routine(Routine::Exported(call));",
    };
    let (parameters, returns) = in_rust_types(form, element);
    let function = |name: &str, body: &str| {
        format!(
            "#[inline(never)] unsafe extern \"C\" fn {name}({parameters}call: &'static &'static str) \
             -> {returns} {{ type T = {element}; unsafe {{ {body} }} }}\n"
        )
    };
    let general =
        format!("state::or_end_job(call, #[inline(always)] || {{ {on} {} }})", family.body);
    let Some(shortcut) = &family.shortcut else { return function(name, &general) };
    let on = if takes_context { "context::try_on(ctx)" } else { "state::try_current()" };
    let arguments = form.arguments();
    let first = format!(
        "if let Some(on) = {on} && let Some(result) = {shortcut} {{ return result; }} \
         general_{name}({arguments}call)"
    );
    function(name, &first) + &function(&format!("general_{name}"), &general)
}

/// Rust has no type that is passed as a `long double` is, so `c/long_double.c` has those routines.
fn passes_long_double(form: &Signature, ty: Option<Type>) -> bool {
    ty == Some(LONGDOUBLE)
        && (form.returns == "TYPE" || form.parameters.iter().any(|p| p.c_type == "TYPE"))
}
