//! Teams and collectives: blocking, non-blocking, and the deprecated ones on active sets.

use super::types::*;
use super::{Family, routine, routines, sized, typed};

const COMPLEX: &[Type] = &[
    basic("complexd", "symheap_complex_double", "[f64; 2]"),
    basic("complexf", "symheap_complex_float", "[f32; 2]"),
];
const NARROW_FLOATS: &[Type] =
    &[basic("half", "void", "collective::Half"), basic("bfloat16", "void", "collective::Bfloat16")];
const BITWISE: &[Type] = &[
    UCHAR, USHORT, UINT, ULONG, ULONGLONG, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32,
    UINT64, SIZE,
];
const ACTIVE_SET: &str = "int PE_start, int logPE_stride, int PE_size";
const ON_ACTIVE_SET: &str = "let team = on.active_set([PE_start, logPE_stride, PE_size], pSync)?;";

pub fn families() -> Vec<Family> {
    [teams(), synchronisation(), movement(), reductions()].concat()
}

fn teams() -> Vec<Family> {
    routines(&[
        (
            "int shmem_team_my_pe(shmem_team_t team)",
            "team::number(team::find(on, team)?.map(|team| team.rank()))",
        ),
        (
            "int shmem_team_n_pes(shmem_team_t team)",
            "team::number(team::find(on, team)?.map(|team| team.size()))",
        ),
        ("int shmemx_team_kernel_id(shmem_team_t team)", "team::kernel_id(team::find(on, team)?)"),
        (
            "int shmem_team_get_config(shmem_team_t team, long config_mask, shmem_team_config_t *config)",
            "team::get_config(team, config_mask, config)",
        ),
        (
            "int shmem_team_translate_pe(shmem_team_t src_team, int src_pe, shmem_team_t dest_team)",
            "let teams = team::find(on, src_team)?.zip(team::find(on, dest_team)?);
             team::number(teams.and_then(|(from, to)| from.translate(src_pe as usize, &to)))",
        ),
        (
            "void *shmem_team_ptr(shmem_team_t team, const void *dest, int pe)",
            "let pe = team::find(on, team)?.and_then(|team| team.translate(pe as usize, &on.pe().world()));
             Ok(pe.and_then(|pe| on.direct(dest, pe as i32)).unwrap_or_default())",
        ),
        (
            "int shmem_team_split_strided(shmem_team_t parent_team, int start, int stride, int size, const shmem_team_config_t *config, long config_mask, shmem_team_t *new_team)",
            "team::split(team::find(on, parent_team)?, [(config, config_mask, new_team)], |parent| {
                 Ok([parent.split_strided(start as usize, stride as isize, size as usize)?])
             })",
        ),
        (
            "int shmem_team_split_2d(shmem_team_t parent_team, int xrange, const shmem_team_config_t *xaxis_config, long xaxis_mask, shmem_team_t *xaxis_team, const shmem_team_config_t *yaxis_config, long yaxis_mask, shmem_team_t *yaxis_team)",
            "let outputs = [(xaxis_config, xaxis_mask, xaxis_team), (yaxis_config, yaxis_mask, yaxis_team)];
             team::split(team::find(on, parent_team)?, outputs, |parent| {
                 parent.split_2d(xrange.max(0) as usize).map(|(row, column)| [Some(row), Some(column)])
             })",
        ),
        ("void shmem_team_destroy(shmem_team_t team)", "team::destroy(team)"),
        (
            "int shmem_team_create_ctx(shmem_team_t team, long options, shmem_ctx_t *ctx)",
            "team::create_context(on, team, options, ctx)",
        ),
        ("int shmem_ctx_get_team(shmem_ctx_t ctx, shmem_team_t *team)", "team::of_context(ctx, team)"),
    ])
}

fn synchronisation() -> Vec<Family> {
    let mut families = routines(&[
        ("int shmem_team_sync(shmem_team_t team)", "team::valid(on, team)?.sync().map(|()| 0)"),
        ("void shmem_sync_all(void)", "on.pe().world().sync()"),
        (
            "int shmemx_team_barrier(shmem_team_t team)",
            "team::valid(on, team)?.barrier().map(|()| 0)",
        ),
        (
            "int shmemx_team_sync_nb(shmem_team_t team, shmemx_req_h *request)",
            "collective::hand_out(request, || team::valid(on, team)?.start_sync())",
        ),
        (
            "int shmemx_team_barrier_nb(shmem_team_t team, shmemx_req_h *request)",
            "collective::hand_out(request, || team::valid(on, team)?.start_barrier())",
        ),
        (
            "int shmemx_barrier_all_nb(shmemx_req_h *request)",
            "collective::hand_out(request, || on.pe().world().start_barrier())",
        ),
        ("int shmemx_req_test(shmemx_req_h *request)", "collective::finish(request, false)"),
        ("int shmemx_req_wait(shmemx_req_h *request)", "collective::finish(request, true)"),
    ]);
    families.extend(["barrier", "sync"].map(|name| {
        let declaration = format!("void shmem_{name}({ACTIVE_SET}, long *pSync)");
        routine(&declaration, &format!("{ON_ACTIVE_SET} team.{name}()"))
    }));
    families
}

/// A team's collective and its non-blocking form. `parameters` follow dest and source; `arguments`
/// sees them, and `team`.
fn on_team(
    make: fn(&[Type], &str, &str) -> Family,
    types: &[Type],
    name: &str,
    parameters: &str,
    arguments: &str,
) -> [Family; 2] {
    let parameters = format!("shmem_team_t team, TYPE *dest, const TYPE *source, {parameters}");
    let body = |call: String| format!("let team = team::valid(on, team)?; collective::{call}");
    let run = body(format!("run(on, &team, {arguments})"));
    let start = body(format!("start(on, &team, {arguments}, request)"));
    let non_blocking = name.replace("shmem_", "shmemx_") + "_nb";
    [
        make(types, &format!("int {name}({parameters})"), &run),
        make(types, &format!("int {non_blocking}({parameters}, shmemx_req_h *request)"), &start),
    ]
}

fn on_active_set(
    types: &[Type],
    name: &str,
    [before, after]: [&str; 2],
    arguments: &str,
) -> Family {
    let parameters = format!("TYPE *dest, const TYPE *source, {before}, {ACTIVE_SET}, {after}");
    let work = if after.contains("pWrk") { "work: pWrk.cast()," } else { "" };
    let arguments = format!("Arguments {{ sync: pSync, {work} ..{arguments} }}");
    let body = format!("{ON_ACTIVE_SET} collective::run(on, &team, {arguments}).map(drop)");
    sized(types, &format!("void {name}({parameters})"), &body)
}

fn arguments(operation: &str, count: &str) -> String {
    format!("collective::arguments(Operation::{operation}, dest, source, {count})")
}

fn movement() -> Vec<Family> {
    let mut families = Vec::new();
    let mut typed_and_not = |name: &str, parameters: &str, arguments: &str| {
        families.extend(on_team(typed, RMA, &name.replace('_', "_{T}_"), parameters, arguments));
        families.extend(on_team(sized, &[MEM], &format!("{name}{{T}}"), parameters, arguments));
    };
    let broadcast = "Broadcast { root: PE_root as usize, writes_root: true }";
    let strided = "AllToAllStrided { dest: dst as usize, source: sst as usize }";
    let standard = [
        ("broadcast", "size_t nelems, int PE_root", broadcast),
        ("collect", "size_t nelems", "Collect"),
        ("fcollect", "size_t nelems", "FixedCollect"),
        ("alltoall", "size_t nelems", "AllToAll"),
        ("alltoalls", "ptrdiff_t dst, ptrdiff_t sst, size_t nelems", strided),
    ];
    for (name, parameters, operation) in standard {
        typed_and_not(&format!("shmem_{name}"), parameters, &arguments(operation, "nelems"));
    }
    let varying =
        arguments("AllToAllVarying(collective::counts(&team, source_counts)?)", "dest_nelems");
    typed_and_not(
        "shmemx_alltoallv",
        "size_t dest_nelems, size_t *dest_counts, const size_t *source_counts",
        &format!("Arguments {{ received: dest_counts, ..{varying} }}"),
    );
    families.extend(standard.map(|(name, parameters, operation)| {
        let operation = operation.replace("writes_root: true", "writes_root: false");
        let (name, arguments) = (format!("shmem_{name}{{T}}"), arguments(&operation, "nelems"));
        on_active_set(&BITS[2..4], &name, [parameters, "long *pSync"], &arguments)
    }));
    families
}

fn reductions() -> Vec<Family> {
    let (integers, reals) = (&[SHORT, INT, LONG, LONGLONG][..], &[FLOAT, DOUBLE, LONGDOUBLE][..]);
    // Each operation's types: on teams, as extensions, and on active sets.
    let bitwise = [BITWISE.to_vec(), Vec::new(), integers.to_vec()];
    let ordered = [RMA.to_vec(), NARROW_FLOATS.to_vec(), [integers, reals].concat()];
    let arithmetic =
        [[RMA, COMPLEX].concat(), NARROW_FLOATS.to_vec(), [integers, reals, COMPLEX].concat()];

    let mut families = Vec::new();
    let mut on_teams =
        |[standard, extra, _]: &[Vec<Type>; 3], name: &str, count: &str, operation: &str| {
            let (parameters, arguments) = (format!("size_t {count}"), arguments(operation, count));
            families.extend(on_team(typed, standard, name, &parameters, &arguments));
            if !extra.is_empty() {
                let name = name.replace("shmem_", "shmemx_");
                families.extend(on_team(sized, extra, &name, &parameters, &arguments));
            }
        };
    let operations = [
        ("and", "And", &bitwise),
        ("or", "Or", &bitwise),
        ("xor", "Xor", &bitwise),
        ("max", "Max", &ordered),
        ("min", "Min", &ordered),
        ("sum", "Sum", &arithmetic),
        ("prod", "Product", &arithmetic),
    ];
    let reduction = |kind: &str, op: &str| format!("{kind}(T::NUMBER, Reduction::{op})");
    for (name, op, types) in operations {
        let [reduce, scatter] = ["Reduce", "ReduceScatter"].map(|kind| reduction(kind, op));
        on_teams(types, &format!("shmem_{{T}}_{name}_reduce"), "nreduce", &reduce);
        on_teams(types, &format!("shmemx_{{T}}_{name}_reduce_scatter"), "nreduce", &scatter);
    }
    for (name, inclusive) in [("inscan", true), ("exscan", false)] {
        let operation = format!("Scan {{ number: T::NUMBER, inclusive: {inclusive} }}");
        on_teams(&arithmetic, &format!("shmem_{{T}}_sum_{name}"), "nelems", &operation);
    }
    families.extend(operations.map(|(name, op, types)| {
        let arguments = arguments(&reduction("Reduce", op), "collective::count(nreduce)?");
        let name = format!("shmem_{{T}}_{name}_to_all");
        on_active_set(&types[2], &name, ["int nreduce", "TYPE *pWrk, long *pSync"], &arguments)
    }));
    families
}
