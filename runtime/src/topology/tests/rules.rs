//! The planner's rules, one example each.

use super::*;
use crate::topology::Cpus;
use crate::topology::plan::{Bounds, shares};
use crate::{DeviceChoice, NicChoice};

/// Two nodes, each with a switch that has two GPUs and two NICs.
fn paired() -> Machine {
    machine(&[
        &[switch(1, &[gpu(0x12), nic(0x22), gpu(0x13), nic(0x23)])],
        &[switch(2, &[nic(0x21), gpu(0x11), nic(0x20), gpu(0x10)])],
    ])
}

/// Each PE's NICs, by bus.
fn nics(rows: &[Row]) -> Vec<String> {
    let bus = |(nic, _): &(crate::topology::Nic, _)| nic.to_string()[5..7].to_owned();
    rows.iter().map(|row| row.nics.iter().map(bus).collect::<Vec<_>>().join("+")).collect()
}

fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

#[test]
fn each_pe_gets_a_gpu_and_the_nic_and_cores_beside_it() {
    assert_eq!(
        spelled(&plan(&paired(), 4, &Settings::default())),
        [
            "cores 8-11 of NUMA node 1, GPU 10, NIC 20 (same switch)",
            "cores 12-15 of NUMA node 1, GPU 11, NIC 21 (same switch)",
            "cores 0-3 of NUMA node 0, GPU 12, NIC 22 (same switch)",
            "cores 4-7 of NUMA node 0, GPU 13, NIC 23 (same switch)",
        ]
    );
}

#[test]
fn a_lone_nic_is_shared_even_across_sockets() {
    let rows = plan(&machine(&[&[gpu(1), nic(9)], &[gpu(2)]]), 2, &Settings::default());
    let endings = ["NIC 09 (same NUMA node)", "NIC 09 (crosses sockets)"];
    assert!(spelled(&rows).iter().zip(endings).all(|(row, end)| row.ends_with(end)), "{rows:?}");
}

#[test]
fn jobs_that_see_different_gpus_take_different_nics() {
    let job = |visible| {
        nics(&Preview::whole(paired(), Some(visible)).plan(1, &Settings::default()).unwrap())
    };
    assert_eq!(["0", "1", "3,2", " 2,9,0"].map(job), [["20"], ["21"], ["23"], ["22"]]);
}

#[test]
fn a_gpu_stripes_over_its_share_of_the_nearest_nics_only() {
    let inner = switch(2, &[gpu(0x10), nic(0x20), nic(0x21), nic(0x22)]);
    let machine = machine(&[&[switch(1, &[inner, nic(0x23)]), nic(0x24)], &[nic(0x25)]]);
    let of = |settings| nics(&plan(&machine, 1, &settings)).concat();
    assert_eq!(of(Settings::default()), "20+21+22");
    assert_eq!(of(with(|it| it.max_nics = 2)), "20+21");
    assert_eq!(of(with(|it| it.nic_choice = NicChoice::Farthest)), "25");
    assert_eq!(of(with(|it| (it.nic_choice, it.max_nics) = (NicChoice::All, 5))), "20+21+22+23+24");
    assert_eq!(of(with(|it| it.nic = Some("0000:25:00.0, 24:00.0".into()))), "24");
}

#[test]
fn ports_that_are_down_are_skipped() {
    let without = |down: &[usize]| {
        let mut machine = paired();
        down.iter().for_each(|&at| machine.nics[at].problem = Some("is down".into()));
        nics(&plan(&machine, 4, &Settings::default()))
    };
    assert_eq!(without(&[0]), ["21", "21", "22", "23"]);
    assert_eq!(without(&[0, 1]), ["22", "23", "22", "23"]);
    assert_eq!(without(&[0, 1, 2, 3]), [""; 4]);
}

#[test]
fn a_job_keeps_to_the_fabric_with_most_ports() {
    let with_roce = |count| {
        let mut machine = paired();
        machine.nics[..count].iter_mut().for_each(|nic| nic.roce = true);
        nics(&plan(&machine, 4, &Settings::default()))
    };
    assert_eq!(with_roce(2), ["22", "23", "22", "23"]);
    assert_eq!(with_roce(3), ["20", "21", "22", "22"]);
}

#[test]
fn a_pe_with_no_gpu_goes_by_its_cores() {
    let of = |pes| nics(&plan(&paired(), pes, &with(|it| it.device = DeviceChoice::Cpu)));
    assert_eq!(of(1), ["20+21+22+23"]);
    assert_eq!(of(2), ["22+23", "20+21"]);
    assert_eq!(of(4), ["22", "23", "20", "21"]);
    assert_eq!(of(8), ["22", "22", "23", "23", "20", "20", "21", "21"]);
}

fn bounded(machine: &Machine, pes: &[(&str, &[u8])]) -> Vec<String> {
    let bounds = |&(cpus, gpus): &(&str, &[u8])| Bounds {
        cpus: Cpus::from_list(cpus).unwrap(),
        gpus: gpus.iter().map(|&bus| id(bus)).collect(),
    };
    let shares = shares(machine, &pes.iter().map(bounds).collect::<Vec<_>>());
    let gpu =
        |gpu: Option<BusId>| gpu.map_or("none".into(), |gpu| gpu.to_string()[5..7].to_owned());
    shares.iter().map(|share| format!("{} on {}", gpu(share.gpu), share.cpus)).collect()
}

#[test]
fn a_launchers_binding_stays_and_draws_a_near_gpu() {
    let all = &[0x10, 0x11, 0x12, 0x13][..];
    assert_eq!(
        bounded(&paired(), &[("0-7", all), ("8-15", all), ("0-7", all), ("9", all)]),
        ["12 on 0-3", "10 on 8-15", "13 on 4-7", "11 on 9"]
    );
    // An idle GPU across sockets is better than half of a near one.
    assert_eq!(
        bounded(&paired(), &[("0", all), ("1", all), ("2", all), ("8", all)]),
        ["12 on 0", "13 on 1", "11 on 2", "10 on 8"]
    );
}

#[test]
fn a_gpu_that_a_program_chose_is_kept_and_avoided_by_others() {
    assert_eq!(
        bounded(&paired(), &[("0-15", &[0x10, 0x12]), ("0-15", &[0x10])]),
        ["12 on 0-7", "10 on 8-15"]
    );
}

#[test]
fn pes_overflow_a_cpuset_that_has_few_cores_near_their_gpu() {
    assert_eq!(
        bounded(&paired(), &[("0-3,8-9", &[0x10][..]); 3]),
        ["10 on 8", "10 on 9", "10 on 0-3"]
    );
}

#[test]
fn with_no_gpus_shares_are_disjoint_until_pes_outnumber_processors() {
    let of = |pes| {
        bounded(&paired(), &vec![("0-2,8-9", &[][..]); pes]).join(";").replace("none on ", "")
    };
    assert_eq!([1, 2, 3, 6].map(of), ["0-2,8-9", "0-2;8-9", "0;1-2;8-9", "0;1;2;8;9;0"]);
}

#[test]
fn named_gpus_are_taken_in_turn() {
    let rows = plan(&paired(), 3, &with(|it| it.gpu = Some("3,0000:11:00.0".into())));
    let gpus: Vec<_> = rows.iter().map(|row| row.share.gpu).collect();
    assert_eq!(gpus, [0x13, 0x11, 0x13].map(|bus| Some(id(bus))));
}

#[test]
fn a_name_that_fits_nothing_is_refused_with_those_that_do() {
    let mut machine = machine(&[&[gpu(1), gpu(2), nic(3), nic(4)]]);
    machine.nics[1].port = Some(("mlx5_1".into(), 1));
    machine.nics[1].problem = Some("mlx5_1 is down".into());
    let refusal = |settings| {
        Preview::whole(machine.clone(), None).plan(1, &settings).unwrap_err().to_string()
    };
    assert_eq!(
        refusal(with(|it| it.nic = Some("mlx5_1,mlx5_1:2".into()))),
        "there is no NIC \"mlx5_1:2\" (SYMHEAP_NIC); this machine has 0000:03:00.0, mlx5_1:1"
    );
    assert_eq!(
        refusal(with(|it| it.nic = Some("mlx5_1".into()))),
        "no RDMA port is usable: mlx5_1 is down"
    );
    for name in ["2", "-1", "0000:03:00.0", "first"] {
        let why = refusal(with(|it| it.gpu = Some(format!("0,{name}"))));
        assert!(why.starts_with(&format!("there is no GPU \"{name}\"")), "{why}");
        assert!(why.ends_with("has 0 (0000:01:00.0), 1 (0000:02:00.0)"), "{why}");
    }
}
