//! The numbers by which kernels name teams, and a kernel's global exit.

use symheap::{ErrorKind, LaunchConfig, Memory, Pe, Result, Team};

use crate::{job, kernel, refused, routes, settings};

fn everyone(pe: &Pe) -> Result<Team<'_>> {
    Ok(pe.world().split_strided(0, 1, pe.size())?.unwrap())
}

#[test]
fn a_number_is_free_on_every_member_and_comes_back() {
    job(3, &settings(), |pe| {
        assert_eq!([pe.world().kernel_id()?, pe.shared().kernel_id()?], [0, 1]);
        // PE 0 comes to hold only 2, and PE 1 only 3.
        let mut own = Vec::new();
        for _ in 0..2 {
            own.push(pe.world().split_2d(1)?.0);
            assert_eq!(own.last().unwrap().kernel_id()?, 1 + own.len() as i32);
        }
        let own = own.into_iter().nth(pe.rank());

        let mut teams = Vec::new();
        for number in 4..1024 {
            teams.push(everyone(pe)?);
            assert_eq!(teams.last().unwrap().kernel_id()?, number);
        }
        let one_more = everyone(pe)?;
        refused(one_more.kernel_id(), ErrorKind::OutOfMemory, &["1024 teams"]);
        teams.remove(10);
        assert_eq!(one_more.kernel_id()?, 14);
        drop(own);
        assert_eq!(everyone(pe)?.kernel_id()?, 2);
        Ok(())
    });
}

#[test]
fn teams_numbered_at_once_get_different_numbers() {
    job(3, &settings(), |pe| {
        let teams = [everyone(pe)?, everyone(pe)?, everyone(pe)?];
        let numbers = std::thread::scope(|scope| {
            let threads = teams.each_ref().map(|team| scope.spawn(|| team.kernel_id().unwrap()));
            threads.map(|thread| thread.join().unwrap())
        });
        assert!(numbers[0] != numbers[1] && numbers[1] != numbers[2] && numbers[0] != numbers[2]);
        let told = pe.alloc::<i32>(Memory::Host, 3)?;
        told.put(&numbers, pe.rank())?;
        pe.barrier()?;
        assert_eq!(told.to_vec(0)?, numbers);
        pe.barrier()
    });
}

#[test]
fn members_that_disagree_all_fail_and_stay_in_step() {
    let calls = [
        ["sync or barrier", "alltoall of 4 bytes"],
        ["fcollect of 8 bytes", "fcollect of 4 bytes"],
        ["broadcast of 4 bytes from member 1", "broadcast of 4 bytes from member 0"],
        ["reduce (max of i32) of 8 bytes", "reduce (sum of i32) of 8 bytes"],
        // The array begins at a multiple of 256 bytes, so these are its words 9 and 8, or 17 and 16.
        ["24", "20"],
        ["24", "20"],
        ["44 to device heap", "40 to device heap"],
        ["reduce (min of f32) of 8 bytes", "reduce (min of i32) of 8 bytes"],
        ["reduce (min of u32) of 8 bytes", "reduce (min of i32) of 8 bytes"],
    ];
    for (pes, settings) in [5, 3, 2].into_iter().zip(routes()) {
        job(pes, &settings, |pe| {
            let (device, disagree) = (pe.device()?, kernel(pe, "disagree")?);
            let words = pe.alloc::<i32>(Memory::Device, 32)?;
            words.slice(16..)?.put(&[7; 16], pe.rank())?;
            for (how, [odd_call, usual]) in (0..).zip(calls) {
                let odd = how % pes as i32;
                pe.barrier()?;
                // SAFETY: these are the kernel's parameters, and it stays within 32 words.
                unsafe { disagree.launch(LaunchConfig::new(1, 1), &[pe, &words, &how, &odd]) }?;
                let error = device.synchronize().unwrap_err();
                assert_eq!(error.kind(), ErrorKind::InvalidArgument);
                let message = error.to_string();
                let (own, other) = message.split_once(", but PE ").unwrap();
                let [of_odd, of_usual] =
                    if pe.rank() as i32 == odd { [own, other] } else { [other, own] };
                assert!(of_odd.contains(odd_call) && of_usual.contains(usual), "{error}");
                assert!(pe.rank() as i32 == odd || other.starts_with(&format!("{odd} called ")));
                pe.barrier()?;
                let found: Vec<_> = (0..pes).map(|at| words.to_vec(at)).collect::<Result<_>>()?;
                assert!(
                    found.iter().all(|it| it[0] == pes as i32 && it[8..16] == [0; 8]),
                    "{found:?}"
                );
            }
            pe.barrier()
        });
    }
}

#[test]
fn a_destroyed_team_is_refused_and_a_global_exit_fails_the_job() {
    let outcome = symheap::run_threads(2, &settings(), |pe| {
        let (device, meet) = (pe.device()?, kernel(pe, "meet_or_exit")?);
        let run = |team: i32, leaver: i32| {
            // SAFETY: these are the kernel's parameters.
            unsafe { meet.launch(LaunchConfig::new(1, 1), &[pe, &team, &leaver]) }?;
            device.synchronize()
        };
        let team = everyone(pe)?;
        let number = team.kernel_id()?;
        run(number, -1)?;
        drop(team);
        refused(run(number, -1), ErrorKind::InvalidArgument, &["on team 2", "in no team"]);
        // Either call may be the first to hear of it.
        let ended = pe.barrier().and_then(|()| run(0, 1));
        refused(ended.clone(), ErrorKind::JobFailed, &["PE 1 ended it with status 7"]);
        ended
    });
    refused(outcome, ErrorKind::JobFailed, &["PE 1 ended it with status 7"]);
}
