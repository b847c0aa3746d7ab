//! A `__global__` function becomes a stub that queues a launch, with its body in a local class:
//!
//! ```text
//! void k(int a0) { struct Device { static void k(int n) { … } }; Stub<Device, &k>::launch(a0); }
//! ```

use super::parameters;
use super::tokens::{Edit, Tokens, is_identifier};

/// The edits for the declaration whose `__global__` is at `marker`.
pub(super) fn edits(tokens: &Tokens<'_>, marker: usize) -> Result<Vec<Edit>, String> {
    let mut edits = vec![tokens.replace(marker, "")];
    let unreadable =
        || "cannot read this __global__ function; a comparison in its head needs parentheses";
    let (name, open) = name_and_parameters(tokens, marker).ok_or_else(unreadable)?;
    let close = tokens.closing(open).ok_or_else(unreadable)?;
    let mut body = close + 1;
    while !matches!(tokens.word(body), "{" | ";" | "," | "=" | "") {
        body = tokens.skip(body);
    }
    if tokens.word(body) != "{" {
        return Ok(edits);
    }
    let end = tokens.closing(body).ok_or("this __global__ function has no end")?;

    // A parameter may have the kernel's own name, so the stub's get others.
    let (mut declarations, mut arguments) = (Vec::new(), Vec::new());
    for (index, parameter) in parameters::list(tokens, open, close).iter().enumerate() {
        let name = format!("symheap_{index}");
        edits.push(parameter.rename(tokens, &name));
        arguments.push(parameter.argument(&name));
        declarations.push(tokens.spell(parameter.declaration.clone()));
    }

    let mut itself = tokens.spell(name..open);
    if let Some(head) = template_head(tokens, marker).filter(|_| name + 1 == open) {
        let close = tokens.closing(head).ok_or_else(unreadable)?;
        let mut arguments = Vec::new();
        for (index, parameter) in parameters::list(tokens, head, close).iter().enumerate() {
            let made_up = format!("SymheapParameter{index}");
            arguments.push(parameter.argument(parameter.name(tokens).unwrap_or_else(|| {
                edits.push(parameter.rename(tokens, &made_up));
                &made_up
            })));
        }
        itself += &format!("<{}>", arguments.join(", "));
    }

    let (name, declarations, arguments) =
        (tokens.words[name], declarations.join(", "), arguments.join(", "));
    // The inner function would hide the overloads of its name, so it has another if the body has that.
    let mut inner = name.to_owned();
    if tokens.words[open..end].contains(&name) {
        inner.insert_str(0, "symheap_kernel_");
        let own_names =
            (body..end).filter(|&at| matches!(tokens.words[at], "__func__" | "__FUNCTION__"));
        edits.extend(own_names.map(|at| tokens.replace(at, &format!("\"{name}\""))));
    }
    let opening = format!(
        "{{ struct symheap_device {{ __attribute__((always_inline)) static void {inner}({declarations}) {{"
    );
    let closing = format!(
        "}} static const char* symheap_name() {{ return \"{name}\"; }} \
         static constexpr auto symheap_body() {{ return &{inner}; }} }}; \
         ::symheap_cpu::Stub<symheap_device, &{itself}>::launch({arguments}); }}"
    );
    edits.extend([tokens.replace(body, &opening), tokens.replace(end, &closing)]);
    Ok(edits)
}

/// The unqualified name of the function whose qualifier is at `marker`, and the `(` of its parameters.
fn name_and_parameters(tokens: &Tokens<'_>, marker: usize) -> Option<(usize, usize)> {
    let (mut at, mut name) = (marker + 1, None);
    loop {
        match tokens.word(at) {
            "" | ";" | "{" | "}" | "=" => return None,
            "__attribute__" | "decltype" | "alignas" => (at, name) = (at + 1, None),
            "(" => return Some((name?, at)),
            "void" => name = None,
            word if is_identifier(word) => name = Some(at),
            _ => {}
        }
        at = tokens.skip(at);
    }
}

/// The `<` after the `template` that the declaration begins with.
fn template_head(tokens: &Tokens<'_>, marker: usize) -> Option<usize> {
    let declaration = (0..marker).rev().take_while(|&at| match tokens.words[at] {
        ";" => false,
        // Empty braces in a template's head make a value.
        "{" => tokens.word(at + 1) == "}",
        "}" => tokens.before(at) == "{" && matches!(tokens.word(at + 1), "," | ">" | ")"),
        _ => true,
    });
    let heads = declaration.filter(|&at| tokens.words[at..].starts_with(&["template", "<"]));
    heads.last().map(|at| at + 1)
}
