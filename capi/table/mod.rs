//! The one table of C routines, and its two renderings: Rust shims and C declarations.

mod collectives;
mod grid;
pub mod headers;
mod point_to_point;
mod setup;
pub mod shims;
pub mod types;

use types::Type;

/// Every family of routines in the library.
pub fn families() -> Vec<Family> {
    [setup::families(), point_to_point::families(), collectives::families(), grid::families()]
        .concat()
}

/// Routines that differ only in their element type, and in whether they take a context.
#[derive(Clone, Default)]
pub struct Family {
    /// The C declaration; `{T}` stands for a type's name, and `TYPE` for the type.
    pub declaration: String,
    /// A Rust expression that gives a `Result` of the return value, which may be unsafe. It sees
    /// the parameters, the element type `T`, and unless `anytime`, `on`: the PE and context.
    pub body: String,
    /// An expression like `body` that gives an `Option`, and is tried first: the common case, with
    /// no way to fail, which keeps it to a few instructions.
    pub shortcut: Option<String>,
    pub types: Vec<Type>,
    /// Whether there is a `shmem_ctx_` form too.
    pub with_context: bool,
    /// The name that C11 and C++ resolve by type.
    pub generic: Option<String>,
    /// Whether it may be called before `shmem_init`.
    pub anytime: bool,
}

/// A routine with no element type.
pub fn routine(declaration: &str, body: &str) -> Family {
    Family { declaration: declaration.into(), body: body.into(), ..Family::default() }
}

/// A [`routine`] for each declaration and body.
pub fn routines(rows: &[(&str, &str)]) -> Vec<Family> {
    rows.iter().map(|(declaration, body)| routine(declaration, body)).collect()
}

/// A routine for each type, and a generic name: the declared one without `{T}_`.
pub fn typed(types: &[Type], declaration: &str, body: &str) -> Family {
    let generic = Some(Signature::parse(declaration).name.replace("{T}_", ""));
    Family { generic, ..sized(types, declaration, body) }
}

/// A routine for each type, with no generic name.
pub fn sized(types: &[Type], declaration: &str, body: &str) -> Family {
    Family { types: types.to_vec(), ..routine(declaration, body) }
}

impl Family {
    pub fn with_context(self) -> Self {
        Self { with_context: true, ..self }
    }

    /// Does `action` at once if the parameter `word` points to mapped host memory on `pe`.
    pub fn on_mapped_word(self, word: &str, action: &str) -> Self {
        let shortcut = format!("on.mapped_word({word}, pe).map(|word| {{ word.{action} }})");
        Self { shortcut: Some(shortcut), ..self }
    }

    /// The plain form and, if there is one, the context form: with `{T}` and `TYPE` still in them.
    pub fn forms(&self) -> Vec<Signature> {
        let plain = Signature::parse(&self.declaration);
        let mut with_context = plain.clone();
        with_context.name = plain.name.replacen('_', "_ctx_", 1);
        let context = Parameter { c_type: "shmem_ctx_t".into(), name: "ctx".into() };
        with_context.parameters.insert(0, context);
        [Some(plain), self.with_context.then_some(with_context)].into_iter().flatten().collect()
    }

    /// Each routine of one form, with its type.
    pub fn routines(&self, form: &Signature) -> Vec<(Signature, Option<Type>)> {
        match self.types.as_slice() {
            [] => vec![(form.clone(), None)],
            types => types.iter().map(|ty| (form.of(ty), Some(*ty))).collect(),
        }
    }
}

#[derive(Clone)]
pub struct Parameter {
    pub c_type: String,
    pub name: String,
}

#[derive(Clone)]
pub struct Signature {
    pub returns: String,
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
}

impl Signature {
    fn parse(declaration: &str) -> Self {
        let split = |text: &str| {
            let (c_type, name) =
                text.split_at(text.rfind([' ', '*']).expect("a type and a name") + 1);
            Parameter { c_type: c_type.trim().into(), name: name.into() }
        };
        let (head, list) =
            declaration.trim_end_matches(')').split_once('(').expect("a parameter list");
        let parameters =
            list.split(", ").filter(|text| !["void", "..."].contains(text)).map(split).collect();
        let Parameter { c_type: returns, name } = split(head);
        Self { returns, name, parameters, variadic: list.ends_with("...") }
    }

    fn of(&self, ty: &Type) -> Self {
        let fill = |text: &str| text.replace("TYPE", ty.c).replace("{T}", ty.name);
        let parameter = |p: &Parameter| Parameter { c_type: fill(&p.c_type), ..p.clone() };
        let parameters = self.parameters.iter().map(parameter).collect();
        Self { returns: fill(&self.returns), name: fill(&self.name), parameters, ..*self }
    }

    /// The parameters' names, each with a comma after it, as a call passes them on.
    pub fn arguments(&self) -> String {
        self.parameters.iter().map(|parameter| format!("{}, ", parameter.name)).collect()
    }

    /// Its name in the profiling interface, which has the `shmem_` routines and the oldest ones.
    pub fn shifted_name(&self) -> String {
        format!("p{}", self.name)
    }
}
