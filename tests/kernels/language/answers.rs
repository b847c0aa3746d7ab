//! What each thread of each kernel in `tests/cuda/language` writes, given its block and its index.

pub type Kernels = &'static [(&'static str, fn(u32, u32) -> u32)];

pub const FILES: [(&str, Kernels); 2] = [("plain.cu", PLAIN), ("lanes.cu", LANES)];

const PLAIN: Kernels = &[
    ("member_initializers", |b, t| b * 1000 + t),
    ("default_arguments", |_, t| t),
    ("conversion_operator", |_, t| t % 32),
    ("overloaded_operator", |b, t| 71 * b + t),
    ("destructor", |b, t| b + 1 + 10 * (1 - t % 2)),
    ("reference_to_index", |_, t| t),
    ("shadowed_builtins", |_, t| 15 + t),
    ("maths_name", |_, t| t),
    ("pasted_tokens", |b, t| b + 2 * t),
    ("sum_in_a_product", |b, t| 128 * b + 3 * t),
    ("state_across_turns", |b, t| 4 * (64 * b + t) + 6 * 128),
    ("counter_by_reference", |_, _| 2),
    ("shrinking_bound", |_, _| 2),
    ("changed_parameter", |_, t| t),
    ("lambdas", |b, t| t + 3 + 100 * b),
    ("fold_expression", |_, t| 6 * t),
    ("jumps", |_, t| [30, 3][t as usize % 2]),
    ("falls_through", |_, t| [11, 10, 100, 100][t as usize % 4]),
    ("recursion", |_, t| [0, 1, 1, 2, 3, 5, 8, 13][t as usize % 8]),
    ("function_pointer", |b, t| [t, b][t as usize % 2]),
    ("virtual_call", |b, t| [1000, t][b as usize]),
    ("shadows_its_own_name", |_, t| 2 * t + 21),
    ("punned_types", |_, t| 63 - t),
    ("restricted_across_barriers", |_, t| 163 - t),
    ("dynamic_shared_in_a_macro", |b, t| 64 * b + 63 - t),
    ("large_frame", |_, t| if t < 2 { t + 1 } else { 0 }),
    ("shuffles_in_branches", |_, t| [0x4444_4444, t ^ 2][t as usize % 2]),
    ("spin_in_a_template", |_, _| 7),
    ("spin_by_goto", |_, _| 1),
    ("spin_that_counts", |_, _| 1),
    ("spin_on_the_clock", |_, t| t),
    ("relay", |_, t| 63 - t),
    ("ping_pong", |_, t| if t % 32 == 0 { 2450 + t / 32 * 50 } else { 0 }),
];

const LANES: Kernels = &[
    ("one_helper_in_two_branches", |_, t| 0x5555 << (t % 2)),
    ("between_like_branches", |_, _| !0),
    ("after_an_inner_call", |_, t| if t % 4 == 0 { 0xeeee_eeee } else { !0 }),
    ("after_uneven_loops", |_, _| !0),
    ("after_some_return", |_, t| if t % 32 < 20 { 0xf_ffff } else { 0 }),
    ("tickets_in_branches", |_, t| [48, 16][t as usize % 2]),
    ("tickets_in_turns", |_, t| if t % 8 < 6 { 8 } else { 0 }),
    ("leaving_one_by_one", |_, t| [32, 56, 72, 80][t as usize % 4]),
    ("after_long_work", |_, _| !0 - 3000),
    ("beside_a_spin", |_, t| if t % 32 == 0 { 0 } else { !1 }),
];
