//! No block, and no team's state, is reused while work that is queued on any PE can touch it.

use std::time::Duration;

use symheap::ErrorKind::{InvalidArgument, OutOfMemory};
use symheap::{
    Array, Compare, LaunchConfig, Memory, Pe, Reduction, Result, Settings, SignalOp, Stream,
    TransportChoice,
};

use crate::{HEAPS, job, refused, routes, settings};

const LEN: usize = 1000;

/// A stream that does nothing until it is opened.
struct Gated<'pe> {
    stream: Stream<'pe>,
    gate: Array<'pe, u64>,
    pe: &'pe Pe,
}

impl<'pe> Gated<'pe> {
    fn new(pe: &'pe Pe) -> Result<Self> {
        let (gate, stream) = (pe.alloc(Memory::Device, 1)?, pe.device()?.stream()?);
        // These PEs may share a GPU's context, in which opening a stream and loading its kernel wait
        // for running kernels. So all have done both before any gate closes.
        stream.wait_until(gate.at(0)?, Compare::Eq, 0)?;
        stream.synchronize()?;
        pe.barrier()?;
        stream.wait_until(gate.at(0)?, Compare::Eq, 1)?;
        Ok(Self { stream, gate, pe })
    }

    fn open(&self) -> Result<()> {
        self.gate.at(0)?.signal(1, SignalOp::Set, self.pe.rank())?;
        self.pe.quiet()
    }

    fn finish(&self) -> Result<()> {
        self.open()?;
        self.stream.synchronize()?;
        self.pe.barrier()
    }

    /// Runs `work`, which is to wait until another thread has opened the gate.
    fn open_during<T>(&self, work: impl FnOnce() -> T) -> T {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_millis(50));
                self.open().unwrap();
            });
            work()
        })
    }
}

fn filled(pe: &Pe, memory: Memory, value: u64) -> Result<Array<'_, u64>> {
    let array = pe.alloc(memory, LEN)?;
    array.put(&[value; LEN], pe.rank())?;
    pe.barrier().map(|()| array)
}

#[track_caller]
fn assert_all(pe: &Pe, array: &Array<'_, u64>, value: u64) {
    assert!(array.to_vec(pe.rank()).unwrap().iter().all(|&found| found == value));
}

fn over_tcp() -> Settings {
    let mut settings = settings();
    settings.transport = TransportChoice::Tcp;
    settings
}

#[test]
fn one_pes_stream_keeps_targets_sources_and_signals_on_all() {
    for settings in routes().into_iter().chain([over_tcp()]) {
        job(3, &settings, |pe| {
            for memory in HEAPS {
                let gated = Gated::new(pe)?;
                let [sevens, kept] = [7, 0].map(|value| filled(pe, memory, value).unwrap());
                let [target, source, flag, got] =
                    [0, 5, 0, 0].map(|value| filled(pe, memory, value).unwrap());
                let first = target.address();
                if pe.rank() == 1 {
                    gated.stream.put(&target.slice(1..)?, &sevens.slice(1..)?, 0)?;
                    gated.stream.put_signal(&kept, &source, flag.at(9)?, 1, SignalOp::Add, 2)?;
                    gated.stream.get(&got, &sevens, 0)?;
                }
                drop((target, flag, got));
                source.free()?;
                let new = [(); 4].map(|()| filled(pe, memory, 9).unwrap());
                gated.finish()?;
                new.iter().for_each(|array| assert_all(pe, array, 9));
                assert_all(pe, &kept, if pe.rank() == 2 { 5 } else { 0 });
                assert_eq!(pe.alloc::<u64>(memory, 4 * LEN)?.address(), first, "it came back");
            }
            Ok(())
        });
    }
}

#[test]
fn a_queued_collective_keeps_its_buffers() {
    job(2, &settings(), |pe| {
        let gated = Gated::new(pe)?;
        let [sums, terms] = [0, 3].map(|value| filled(pe, Memory::Device, value).unwrap());
        gated.stream.reduce(&pe.world(), &sums, &terms, Reduction::Sum)?;
        drop(terms);
        let _new = filled(pe, Memory::Device, 9)?;
        gated.finish()?;
        assert_all(pe, &sums, 6);
        Ok(())
    });
}

#[test]
fn a_queued_collective_keeps_its_teams_number() {
    job(2, &settings(), |pe| {
        let everyone = || pe.world().split_strided(0, 1, 2).map(Option::unwrap);
        let (gated, team) = (Gated::new(pe)?, everyone()?);
        let number = team.kernel_id()?;
        gated.stream.barrier(&team)?;
        drop(team);
        assert_ne!(everyone()?.kernel_id()?, number);
        gated.finish()?;
        assert_eq!(everyone()?.kernel_id()?, number);
        Ok(())
    });
}

#[test]
fn collectives_on_two_streams_are_right_or_refused() {
    job(2, &settings(), |pe| {
        let (device, world) = (pe.device()?, pe.world());
        let streams = [device.stream()?, device.stream()?];
        for _ in 0..10 {
            let arrays = [1, 10].map(|value| filled(pe, Memory::Device, value).unwrap());
            // PE 0's two are both under way before PE 1 begins.
            if pe.rank() == 1 {
                std::thread::sleep(Duration::from_millis(10));
            }
            for (index, array) in arrays.iter().enumerate() {
                streams[index * (1 - pe.rank())].reduce(&world, array, array, Reduction::Sum)?;
            }
            match device.synchronize() {
                Ok(()) => arrays.iter().zip([2, 20]).for_each(|(it, sum)| assert_all(pe, it, sum)),
                mismatch => refused(mismatch, InvalidArgument, &[", but PE "]),
            }
        }
        Ok(())
    });
}

#[test]
fn a_kernel_keeps_what_its_arguments_point_into() {
    let source = "#include <symheap.cuh>
        struct Pair { unsigned long long count, *word; };
        __global__ void late(symheap::Pe pe, unsigned long long* gate, unsigned long long* word, Pair pair) {
          pe.wait_until(gate, symheap::Compare::Eq, 1);
          *word = *pair.word = 7;
        }";
    job(2, &settings(), |pe| {
        // SAFETY: the source holds only device code.
        let [late] = unsafe { pe.device()?.compile("late.cu", source, ["late"]) }?;
        for on_default_stream in [true, false] {
            let gated = Gated::new(pe)?;
            let [first, second] = [(); 2].map(|()| filled(pe, Memory::Device, 0).unwrap());
            let (pair, one) = ([1, second.address() + 80], LaunchConfig::new(1, 1));
            // SAFETY: the arguments are the kernel's, and it uses only what they point into.
            unsafe {
                match on_default_stream {
                    true => late.launch(one, &[pe, &gated.gate, &first, &pair]),
                    false => late.launch_on(&gated.stream, one, &[pe, &gated.gate, &first, &pair]),
                }
            }?;
            drop((first, second));
            let new = [(); 2].map(|()| filled(pe, Memory::Device, 9).unwrap());
            gated.open()?;
            pe.device()?.synchronize()?;
            new.iter().for_each(|array| assert_all(pe, array, 9));
        }
        Ok(())
    });
}

#[test]
fn puts_through_another_context_land_before_a_reuse_or_a_move() {
    job(2, &over_tcp(), |pe| {
        let (context, peer) = (pe.context()?, 1 - pe.rank());
        // Only the first few puts leave at once.
        let put_slowly = |array: &Array<'_, u64>| {
            (0..LEN).try_for_each(|index| array.via(&context)?.at(index)?.put(7, peer))
        };
        for _ in 0..20 {
            put_slowly(&pe.alloc(Memory::Host, LEN)?)?;
            let mut new = pe.alloc::<u64>(Memory::Host, LEN)?;
            let _in_the_way = pe.alloc::<u64>(Memory::Host, 1)?;
            context.quiet()?;
            pe.barrier()?;
            assert_all(pe, &new, 0);
            pe.barrier()?;
            put_slowly(&new)?;
            new.resize(2 * LEN)?;
            assert!(new.to_vec(pe.rank())?[..LEN] == [7; LEN]);
        }
        Ok(())
    });
}

#[test]
fn a_leaked_request_keeps_its_buffers() {
    job(2, &settings(), |pe| {
        let team = pe.world().split_strided(0, 1, 2)?.unwrap();
        let [sums, terms] = [0, 3].map(|value| filled(pe, Memory::Host, value).unwrap());
        // PE 1 never starts its part, so PE 0's stays queued until the job ends.
        if pe.rank() == 0 {
            std::mem::forget(team.start_reduce(&sums, &terms, Reduction::Sum)?);
        }
        let old = terms.address();
        drop(terms);
        assert_ne!(pe.alloc::<u64>(Memory::Host, LEN)?.address(), old);
        pe.barrier()?;
        Ok(())
    });
}

#[test]
fn a_waiting_stream_keeps_only_its_own_blocks_and_each_comes_back() {
    for check in [false, true] {
        let mut settings = settings();
        settings.check = check;
        job(2, &settings, |pe| {
            let gated = Gated::new(pe)?;
            for _ in 0..150 {
                let used = pe.alloc::<u64>(Memory::Host, 1)?;
                if pe.rank() == 0 {
                    gated.stream.signal(used.at(0)?, 1, SignalOp::Set, 1)?;
                }
                drop(used);
                drop(pe.alloc::<u8>(Memory::Host, 100 << 10)?);
            }
            gated.finish()?;
            pe.alloc::<u8>(Memory::Host, 4 << 20).map(drop)
        });
    }
}

#[test]
fn a_full_heap_and_a_move_wait_for_queued_work() {
    job(2, &settings(), |pe| {
        let (gated, sevens) = (Gated::new(pe)?, filled(pe, Memory::Device, 7)?);
        let all = pe.alloc::<u64>(Memory::Host, 1 << 19)?;
        gated.stream.put(&all.slice(..LEN)?, &sevens, 1 - pe.rank())?;
        drop(all);
        let all = gated.open_during(|| pe.alloc::<u64>(Memory::Host, 1 << 19))?;
        gated.finish()?;
        assert!(all.slice(..LEN)?.to_vec(pe.rank())? == [0; LEN]);

        let (gated, mut moving) = (Gated::new(pe)?, filled(pe, Memory::Device, 0)?);
        let _in_the_way = filled(pe, Memory::Device, 0)?;
        gated.stream.put(&moving, &sevens, 1 - pe.rank())?;
        gated.open_during(|| moving.resize(2 * LEN))?;
        assert!(moving.to_vec(pe.rank())?[..LEN] == [7; LEN]);
        Ok(())
    });
}

#[test]
fn a_heap_that_is_full_of_stuck_work_is_an_error_and_no_hang() {
    job(2, &settings(), |pe| {
        let (gated, all) = (Gated::new(pe)?, pe.alloc::<u64>(Memory::Host, 1 << 19)?);
        if pe.rank() == 0 {
            gated.stream.signal(all.at(0)?, 1, SignalOp::Set, 1)?;
        }
        drop(all);
        let words = ["SHMEM_SYMMETRIC_SIZE", "4194304 freed bytes", "queued work"];
        refused(pe.alloc::<u8>(Memory::Host, 1), OutOfMemory, &words);
        gated.finish()?;
        pe.alloc::<u8>(Memory::Host, 4 << 20).map(drop)
    });
}
