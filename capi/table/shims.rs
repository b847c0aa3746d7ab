//! Renders the table as Rust.
//!
//! A family's work is compiled once for each Rust type. Each exported routine only passes its own
//! name along, and its twin in the profiling interface does the same.

use super::types::{LONG_DOUBLE, Type, in_rust};
use super::{Family, Signature};

pub fn generate(families: &[Family]) -> String {
    let mut out = String::new();
    for family in families {
        for (form, takes_context) in family.forms().iter().zip([false, true]) {
            let mut compiled = Vec::new();
            for (routine, ty) in family.routines(form) {
                let element = ty.map_or("()", |ty| ty.rust);
                let same_work = compiled
                    .iter()
                    .find(|(rust, _)| *rust == element)
                    .map(|(_, work)| String::clone(work));
                let work = same_work.unwrap_or_else(|| format!("work_of_{}", routine.name));
                if passes_long_double(form, ty) {
                    out += &[routine.name.clone(), routine.shifted_name()]
                        .map(|name| jump_to_c(&name, &routine.name))
                        .concat();
                    continue;
                }
                if compiled.iter().all(|(rust, _)| *rust != element) {
                    out += &work_function(&work, family, form, element, takes_context);
                    compiled.push((element, work.clone()));
                }
                for exported in [routine.name.clone(), routine.shifted_name()] {
                    let (parameters, returns) =
                        (parameters(form, element), in_rust(&form.returns, element));
                    let arguments: String =
                        form.arguments().iter().map(|name| format!("{name}, ")).collect();
                    out += &format!(
                        "#[unsafe(no_mangle)] unsafe extern \"C\" fn {exported}({parameters}) -> {returns} \
                         {{ unsafe {{ {work}({arguments}&{:?}) }} }}\n",
                        routine.name
                    );
                }
            }
        }
    }
    out
}

fn parameters(form: &Signature, element: &str) -> String {
    form.parameters
        .iter()
        .map(|p| format!("{}: {}, ", p.name, in_rust(&p.c_type, element)))
        .collect()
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
    let (parameters, returns) = (parameters(form, element), in_rust(&form.returns, element));
    let function = |name: &str, body: &str| {
        format!(
            "#[inline(never)] unsafe extern \"C\" fn {name}({parameters}call: &'static &'static str) \
             -> {returns} {{ type T = {element}; unsafe {{ {body} }} }}
"
        )
    };
    let general =
        format!("state::or_end_job(call, #[inline(always)] || {{ {on} {} }})", family.body);
    let Some(shortcut) = &family.shortcut else { return function(name, &general) };
    let on = if takes_context { "context::try_on(ctx)" } else { "state::try_current()" };
    let arguments = form.arguments().join(", ");
    let first = format!(
        "if let Some(on) = {on} && let Some(result) = {shortcut} {{ return result; }} \
         general_{name}({arguments}, call)"
    );
    function(name, &first) + &function(&format!("general_{name}"), &general)
}

/// Rust has no type that is passed as a `long double` is, so `c/long_double.c` has those routines.
fn passes_long_double(form: &Signature, ty: Option<Type>) -> bool {
    ty == Some(LONG_DOUBLE)
        && (form.returns == "TYPE" || form.parameters.iter().any(|p| p.c_type == "TYPE"))
}

/// Only symbols that Rust defines are exported.
fn jump_to_c(exported: &str, routine: &str) -> String {
    format!("jump_to_c!({exported}, symheap_{routine});\n")
}
