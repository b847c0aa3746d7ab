//! Every algorithm, for every team size and placement, under the checker.

use super::checker::{CELL, Value, World, input};
use super::shape::Limits;
use super::{NOTE, Pattern, Plan, Shape, Spacing, Step};

/// Small enough that a few cells reach every algorithm.
const LIMITS: Limits = Limits {
    payload: 2 * CELL,
    mapped_payload: 2 * CELL,
    messaged: 1024 * CELL,
    granule: CELL,
    shard: 2 * CELL,
    pieces: [2 * CELL, CELL, 3 * CELL],
    stream: 2 * CELL,
    flat: 4,
    crowded_shard: 4 * CELL,
    crowded_radix: 8,
    crowded_star: 4 * CELL,
    buffers_puts: false,
};

/// As over TCP: messages carry more across hosts than on one, and a put's source is free at once.
const EAGER: Limits =
    Limits { payload: 24 * CELL, messaged: 8 * CELL, buffers_puts: true, ..LIMITS };

#[derive(Debug, Clone, Copy)]
enum Placement {
    OneHost,
    Apart,
    /// Hosts take so many members in a row.
    Blocks(usize),
    /// Members are dealt out to so many hosts.
    Dealt(usize),
}
use Placement::*;

#[derive(Debug, Clone, Copy)]
struct Case {
    size: usize,
    placement: Placement,
    pattern: Pattern,
    cells: usize,
    on_device: bool,
    in_place: bool,
    wide: bool,
    crowded: bool,
    limits: Limits,
}

impl Case {
    fn new(size: usize, placement: Placement, pattern: Pattern, cells: usize) -> Self {
        let [on_device, in_place, wide, crowded] = [false; 4];
        Self { size, placement, pattern, cells, on_device, in_place, wide, crowded, limits: LIMITS }
    }

    /// The start and length, in cells, of what `from` has for `to` in a collective that varies.
    fn piece(self, from: usize, to: usize) -> (usize, usize) {
        match self.pattern {
            Pattern::Collect => (from % 2, from % 3 * self.cells),
            _ => (to * self.cells, (from + to) % 2 * self.cells),
        }
    }

    fn world(self) -> World {
        let Self { size, cells, .. } = self;
        let host = |member| match self.placement {
            OneHost => 0,
            Apart => member,
            Blocks(each) => member / each,
            Dealt(hosts) => member % hosts,
        };
        let shapes = (0..size).map(|me| Shape::new(me, size, self.crowded, self.limits, host));
        let all = size * cells;
        let buffers = match self.pattern {
            Pattern::Concatenate => [cells, all],
            Pattern::Collect => [2 * cells + 1, all],
            Pattern::Exchange(Some(_)) => [3 * all, 2 * all],
            Pattern::Exchange(None) | Pattern::ExchangeVarying => [all, all],
            Pattern::ReduceScatter => [all, cells],
            _ => [cells, cells],
        };
        let plan = Plan {
            pattern: self.pattern,
            len: cells as u64 * CELL,
            on_device: self.on_device,
            wide: self.wide,
        };
        let mut world = World::new(shapes.collect(), plan, buffers, self.in_place);
        for me in 0..size {
            match self.pattern {
                Pattern::Collect => world.write_note(me, me, self.piece(me, me)),
                Pattern::ExchangeVarying => {
                    (0..size).for_each(|to| world.write_note(me, size + to, self.piece(me, to)))
                }
                _ => {}
            }
        }
        world
    }

    /// The serial result on member `me`; cells that are none, or past its end, stay untouched.
    fn expected(self, me: usize) -> Vec<Option<u64>> {
        let Self { size, cells, .. } = self;
        let sums = |members: usize, first: usize| {
            let sum = |cell| (0..members).fold(0, |sum, it| input(it, cell).wrapping_add(sum));
            (first..first + cells).map(|cell| Some(sum(cell))).collect()
        };
        let packed = |piece: &dyn Fn(usize) -> (usize, usize)| {
            let of = |from| {
                let (start, len) = piece(from);
                (start..start + len).map(move |cell| Some(input(from, cell)))
            };
            (0..size).flat_map(of).collect()
        };
        match self.pattern {
            Pattern::Sync => Vec::new(),
            Pattern::Broadcast { root, writes_root: false } if root as usize == me => Vec::new(),
            Pattern::Broadcast { root, .. } => {
                (0..cells).map(|it| Some(input(root as usize, it))).collect()
            }
            Pattern::Concatenate => packed(&|_| (0, cells)),
            Pattern::Collect | Pattern::ExchangeVarying => packed(&|from| self.piece(from, me)),
            Pattern::Exchange(None) => packed(&|_| (me * cells, cells)),
            Pattern::Exchange(Some(_)) => (0..size * cells)
                .flat_map(|it| [Some(input(it / cells, 3 * (me * cells + it % cells))), None])
                .collect(),
            Pattern::Reduce => sums(size, 0),
            Pattern::ReduceScatter => sums(size, me * cells),
            Pattern::Scan { inclusive } => sums(me + usize::from(inclusive), 0),
        }
    }

    fn check(self) -> World {
        let checked = std::panic::catch_unwind(|| {
            let mut world = self.world();
            world.run();
            let first = world.dest(0);
            let common = (self.pattern == Pattern::Reduce).then(|| self.expected(0));
            for me in 0..self.size {
                let (dest, mut wanted) =
                    (world.dest(me), common.clone().unwrap_or_else(|| self.expected(me)));
                assert!(wanted.len() <= dest.len());
                wanted.resize(dest.len(), None);
                let sum = |value: &Value| {
                    if let Value::Data { sum, .. } = value { Some(*sum) } else { None }
                };
                assert!(dest.iter().map(sum).eq(wanted), "member {me} has a wrong result");
                assert!(common.is_none() || dest == first, "member {me} combined in another order");
            }
            assert!(self.pattern != Pattern::Sync || world.synchronises());
            world
        });
        checked.unwrap_or_else(|_| panic!("in {self:?}"))
    }
}

const SPACING: Spacing = Spacing { element: CELL, dest: 2 * CELL, source: 3 * CELL };
const INCLUSIVE: Pattern = Pattern::Scan { inclusive: true };

fn from(root: usize) -> Pattern {
    Pattern::Broadcast { root: root as u32, writes_root: true }
}

/// Checks a pattern at each of its lengths, for every size to 64.
fn everywhere(
    pattern: impl Fn(usize) -> Pattern,
    lengths: impl Fn(usize) -> Vec<usize>,
    may_alias: bool,
) {
    for size in 1..=64 {
        let placements = [OneHost, Apart, Blocks(3), Dealt(2), Blocks(7)];
        let variants = [(false, LIMITS), (true, EAGER), (true, LIMITS), (false, EAGER)];
        let mut settings: Vec<_> =
            placements.iter().flat_map(|&a| variants.map(|b| (a, b))).collect();
        // Larger teams differ by their size more than by their hosts, and take one setting each.
        if size > 12 {
            settings = vec![settings[size * 7 % settings.len()]];
        }
        for (placement, (crowded, limits)) in settings {
            for cells in lengths(size) {
                let case =
                    Case { crowded, limits, ..Case::new(size, placement, pattern(size), cells) };
                case.check();
                if may_alias {
                    Case { in_place: true, ..case }.check();
                }
                if size < 20 && !matches!(case.pattern, Pattern::Collect | Pattern::ExchangeVarying)
                {
                    Case { on_device: true, in_place: may_alias, ..case }.check();
                }
                if let Pattern::Reduce | Pattern::ReduceScatter | Pattern::Scan { .. } =
                    case.pattern
                {
                    Case { wide: size > 2, in_place: may_alias, ..case }.check();
                }
            }
        }
    }
}

/// Nothing, a message, too much for one, and a pipeline of uneven shards.
fn each_regime(size: usize) -> Vec<usize> {
    vec![0, 1, 3, 25, if size < 20 { 5 * size + 1 } else { 2 * size + 1 }]
}

#[test]
fn syncs() {
    everywhere(|_| Pattern::Sync, |_| vec![0], false);
}

#[test]
fn broadcasts() {
    everywhere(|size| from(size * 2 / 3), each_regime, true);
    let spares_root = |size| Pattern::Broadcast { root: size as u32 / 4, writes_root: false };
    everywhere(spares_root, each_regime, false);
}

#[test]
fn collects() {
    everywhere(|_| Pattern::Concatenate, |size| vec![2, 3, if size < 20 { 25 } else { 1 }], false);
    everywhere(|_| Pattern::Collect, |_| vec![0, 1], false);
}

#[test]
fn exchanges() {
    everywhere(|_| Pattern::Exchange(None), |_| vec![1, 3], false);
    everywhere(|_| Pattern::Exchange(Some(SPACING)), |_| vec![2], false);
    everywhere(|_| Pattern::ExchangeVarying, |_| vec![1], false);
}

#[test]
fn reductions() {
    everywhere(|_| Pattern::Reduce, each_regime, true);
    everywhere(|_| Pattern::ReduceScatter, |_| vec![1, 3], false);
}

#[test]
fn scans() {
    for inclusive in [true, false] {
        let pattern = Pattern::Scan { inclusive };
        everywhere(|_| pattern, |size| vec![1, 3, if size < 20 { 5 * size + 1 } else { 0 }], true);
        for placement in [OneHost, Apart, Blocks(3)] {
            Case { in_place: true, ..Case::new(21, placement, pattern, 1025) }.check();
        }
    }
}

/// ⌈log₂ 1000⌉ is 10. Each bound is the algorithm's rounds, and one for a greeting.
#[test]
fn a_team_of_1000_takes_logarithmic_rounds_and_little_scratch() {
    let notes = 1000 * NOTE;
    for (pattern, cells, rounds, work) in [
        (Pattern::Sync, 0, 10, 0),
        (from(777), 1, 10, 0),
        (from(777), 3, 20, 0),
        (Pattern::Reduce, 2, 12, 2 * CELL),
        (Pattern::Reduce, 3, 21, 2 * CELL),
        (INCLUSIVE, 2, 10, 6 * CELL),
        (Pattern::Concatenate, 1, 10, 0),
        (Pattern::Collect, 1, 20, notes),
        (Pattern::Exchange(None), 1, 1, 0),
        (Pattern::ExchangeVarying, 1, 11, 2 * notes),
        (Pattern::ReduceScatter, 2, 20, 8 * CELL),
    ] {
        let costs = Case::new(1000, Apart, pattern, cells).check().costs();
        assert!(costs.0 <= rounds && costs.1 == work, "{pattern:?} of {cells} cells: {costs:?}");
    }
}

#[test]
fn pipelines_take_rounds_and_scratch_that_do_not_grow_with_the_data() {
    for (pattern, rounds, work) in
        [(Pattern::Reduce, 5, 8 * CELL), (INCLUSIVE, 8, 3 * CELL), (from(3), 12, 0)]
    {
        for cells in [1100, 4400] {
            assert_eq!(
                Case::new(16, Apart, pattern, cells).check().costs(),
                (rounds, work),
                "{pattern:?}"
            );
        }
    }
    assert_eq!(Case::new(16, OneHost, Pattern::Reduce, 1100).check().costs(), (8, 0));
}

#[test]
fn few_members_on_a_host_take_one_round() {
    for pattern in [Pattern::Sync, Pattern::Reduce, Pattern::Concatenate] {
        assert_eq!(Case::new(4, OneHost, pattern, 1).check().costs().0, 1);
    }
    assert_eq!(Case::new(9, OneHost, Pattern::Sync, 0).check().costs().0, 4);
}

#[test]
fn short_data_crosses_a_network_in_one_flight() {
    for pattern in [Pattern::Reduce, Pattern::Concatenate, Pattern::ReduceScatter, from(1)] {
        let case = Case { limits: EAGER, ..Case::new(2, Apart, pattern, 24) };
        assert_eq!(case.check().costs().0, 1, "{pattern:?}");
    }
}

#[test]
fn members_that_share_cores_send_two_messages_each() {
    for pattern in [Pattern::Sync, Pattern::Reduce, Pattern::Concatenate, from(5)] {
        let case = Case { crowded: true, limits: EAGER, ..Case::new(20, Apart, pattern, 1) };
        assert_eq!(case.check().messages(), 2 * 19, "{pattern:?}");
    }
}

#[test]
fn only_leaders_take_short_data_across_hosts() {
    for (pattern, cells) in
        [(Pattern::Sync, 0), (Pattern::Reduce, 1), (Pattern::Reduce, 15), (from(9), 15)]
    {
        let bytes = Case::new(1000, Blocks(8), pattern, cells).check().across_hosts();
        let crossing: Vec<_> = (0..1000).filter(|&member| bytes[member] > 0).collect();
        assert!(
            crossing.len() > 60 && crossing.iter().all(|member| member % 8 == 0),
            "{pattern:?}"
        );
    }
}

/// The hosts have 8, 8, 8 and 6 members, so each of 6 rails has a shard of 200 cells.
#[test]
fn long_data_crosses_hosts_on_every_rail() {
    for pattern in [Pattern::Reduce, from(15)] {
        let bytes = Case::new(30, Blocks(8), pattern, 1200).check().across_hosts();
        for (member, bytes) in bytes.into_iter().enumerate() {
            // A member moves at most 2 (n - 1) / n of its shard, and a few signals.
            let cells = if member % 8 < 6 { 100..=310 } else { 0..=0 };
            assert!(cells.contains(&(bytes / CELL)), "{pattern:?}: {bytes} from member {member}");
        }
    }
}

#[test]
#[should_panic = "races with"]
fn the_checker_sees_a_put_that_no_signal_follows() {
    let mut world = Case::new(2, Apart, Pattern::Reduce, 9).world();
    world.sabotage(|step| matches!(step, Step::Send { .. }));
    world.sabotage(|step| matches!(step, Step::Receive { .. }));
    world.run();
}

#[test]
#[should_panic = "races with"]
fn the_checker_sees_a_member_leave_too_soon() {
    let mut world = Case::new(2, OneHost, Pattern::Concatenate, 3).world();
    world.sabotage(|step| matches!(step, Step::Send { .. }));
    world.sabotage(|step| matches!(step, Step::Receive { .. }));
    world.run();
}

#[test]
#[should_panic = "deadlocked"]
fn the_checker_sees_a_deadlock() {
    let mut world = Case::new(5, Apart, Pattern::Sync, 0).world();
    world.sabotage(|step| matches!(step, Step::Send { .. }));
    world.run();
}
