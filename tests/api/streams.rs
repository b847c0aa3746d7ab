//! Operations and kernels on streams.

use symheap::{
    Compare, ErrorKind, LaunchConfig, Memory, Pe, Reduction, Result, Settings, SignalOp,
    TransportChoice,
};

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.device = symheap_tests::device_under_test();
    settings
}

fn on_each_route(work: impl Fn(&Pe) -> Result<()> + Sync) {
    let mut through_the_ring = settings();
    (through_the_ring.cpu_discrete, through_the_ring.transport) = (true, TransportChoice::Tcp);
    for settings in [settings(), through_the_ring] {
        symheap::run_threads(3, &settings, &work).unwrap();
    }
}

#[test]
fn transfers_wait_their_turn_while_the_host_goes_on() {
    on_each_route(|pe| {
        let (me, next, previous) = (pe.rank(), (pe.rank() + 1) % 3, (pe.rank() + 2) % 3);
        let stream = pe.device()?.stream()?;
        let len = 40_000;
        let [mine, inbox] = [(); 2].map(|()| pe.alloc::<u32>(Memory::Device, len).unwrap());
        let [on_host, got] = [(); 2].map(|()| pe.alloc::<u32>(Memory::Host, len).unwrap());
        let (gate, flag) =
            (pe.alloc::<i32>(Memory::Device, 1)?, pe.alloc::<u64>(Memory::Device, 1)?);

        stream.wait_until(gate.at(0)?, Compare::Lt, 0)?;
        stream.put(&on_host, &mine, next)?;
        stream.quiet()?;
        stream.put_signal(&inbox, &mine, flag.at(0)?, 1, SignalOp::Add, next)?;
        stream.signal(flag.at(0)?, 2, SignalOp::Add, previous)?;
        stream.wait_until(flag.at(0)?, Compare::Eq, 3)?;
        stream.get(&got, &mine, next)?;
        // Only now is there anything to send.
        mine.put(&vec![me as u32 + 1; len], me)?;
        pe.barrier()?;
        gate.at(0)?.put(-1, me)?;
        pe.quiet()?;
        stream.synchronize()?;
        for (array, sender) in [(&inbox, previous), (&on_host, previous), (&got, next)] {
            assert!(array.to_vec(me)? == vec![sender as u32 + 1; len]);
        }
        pe.barrier()
    });
}

#[test]
fn waiting_streams_leave_the_multiprocessors_free() {
    use Compare::{Eq, Ge, Gt, Le, Lt, Ne};
    // The word goes from 0 to 5, or to -5.
    let waits = [(Eq, 5, 5), (Ne, 0, 5), (Gt, 4, 5), (Ge, 5, 5), (Lt, -4, -5), (Le, -5, -5)];
    // On a GPU these streams would share hardware queues.
    let mut settings = Settings::default();
    settings.device = symheap::DeviceChoice::Cpu;
    let outcome = symheap::run_threads(1, &settings, |pe| {
        let [words, ends, copies] = [(); 3].map(|()| pe.alloc::<i64>(Memory::Device, 100).unwrap());
        let ending: Vec<_> = waits.iter().map(|wait| wait.2).cycle().take(100).collect();
        ends.put(&ending, 0)?;
        pe.quiet()?;
        let streams = (0..=100).map(|_| pe.device()?.stream()).collect::<Result<Vec<_>>>()?;
        for (index, &(compare, value, _)) in (0..100).zip(waits.iter().cycle()) {
            streams[index].wait_until(words.at(index)?, compare, value)?;
            streams[index].get(&copies.slice(index..=index)?, &words.slice(index..=index)?, 0)?;
        }
        // A collective is a kernel, which needs a multiprocessor.
        streams[100].broadcast(&pe.world(), &words, &ends, 0)?;
        pe.device()?.synchronize()?;
        Ok::<_, symheap::Error>(copies.to_vec(0)? == ending)
    });
    assert_eq!(outcome.unwrap(), [true]);
}

#[test]
fn collectives_follow_one_another() {
    on_each_route(|pe| {
        let (world, stream) = (pe.world(), pe.device()?.stream()?);
        let [a, b] = [(); 2].map(|()| pe.alloc::<i64>(Memory::Device, 3).unwrap());
        a.put(&[pe.rank() as i64 + 1; 3], pe.rank())?;
        pe.quiet()?;
        let backwards = world.split_strided(2, -1, 3)?.unwrap();
        stream.fcollect(&backwards, &b, &a.slice(..1)?)?; // 3 2 1
        drop(backwards);
        stream.alltoall(&world, &a, &b)?; // 3 3 3 on PE 0, 2 2 2, 1 1 1
        stream.sync(&world)?;
        stream.reduce(&world, &a, &a, Reduction::Product)?; // 6 6 6
        stream.reduce_scatter(&world, &a.slice(..1)?, &b, Reduction::Sum)?; // 9 6 6 on PE 0
        stream.broadcast(&world, &b, &a, 0)?;
        stream.barrier(&world)?;
        pe.device()?.synchronize()?;
        assert_eq!(b.to_vec(pe.rank())?, [9, 6, 6]);
        Ok(())
    });
}

#[test]
fn wrong_calls_are_refused_at_once() {
    let outcome = symheap::run_threads(1, &settings(), |pe| {
        let (device, world) = (pe.device()?, pe.world());
        let (stream, reals) = (device.stream()?, pe.alloc::<f32>(Memory::Device, 4)?);
        let kind = |outcome: Result<()>| outcome.unwrap_err().kind();
        assert_eq!(kind(stream.put(&reals, &reals, 1)), ErrorKind::NoSuchPe);
        assert_eq!(kind(stream.get(&reals, &reals.slice(1..)?, 0)), ErrorKind::OutOfRange);
        assert_eq!(kind(stream.broadcast(&world, &reals, &reals, 1)), ErrorKind::NoSuchPe);
        assert_eq!(
            kind(stream.reduce(&world, &reals, &reals, Reduction::Xor)),
            ErrorKind::InvalidArgument
        );
        if !device.is_gpu() {
            assert_eq!(kind(device.load_ptx("", ["k"]).map(drop)), ErrorKind::Compile);
            // SAFETY: the CPU device refuses it.
            let adopted = unsafe { device.adopt_stream(std::ptr::null_mut()) };
            assert_eq!(kind(adopted.map(drop)), ErrorKind::Unavailable);
        }

        // SAFETY: the source holds only device code.
        let error =
            unsafe { device.compile("mine.cu", "\n__global__ void k() { undeclared(); }", ["k"]) }
                .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Compile);
        let words = [&crate::line("mine.cu", 2), "undeclared"];
        assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");

        // SAFETY: the source holds only device code.
        let [set] = unsafe {
            device.compile(
                "set.cu",
                "__global__ void set(float* to, float x) { *to = x; }",
                ["set"],
            )
        }?;
        // SAFETY: the arguments are the kernel's.
        unsafe { set.launch_on(&stream, LaunchConfig::new(1, 1), &[&reals, &2.5f32]) }?;
        stream.put(&reals.slice(1..2)?, &reals.slice(..1)?, 0)?;
        stream.synchronize()?;
        reals.to_vec(0)
    });
    assert_eq!(outcome.unwrap(), [[2.5, 2.5, 0.0, 0.0]]);
}

#[test]
fn a_waiting_stream_ends_with_the_job() {
    for panics in [false, true] {
        let job = || {
            symheap::run_threads(1, &settings(), |pe| {
                let (stream, word) = (pe.device()?.stream()?, pe.alloc::<u64>(Memory::Device, 1)?);
                stream.wait_until(word.at(0)?, Compare::Eq, 1)?;
                assert!(!panics, "on purpose");
                pe.abort("enough");
                stream.synchronize()
            })
        };
        match std::panic::catch_unwind(job) {
            Ok(outcome) => assert!(!panics && outcome.unwrap_err().to_string().contains("enough")),
            Err(_) => assert!(panics),
        }
    }
}

#[test]
fn a_leaked_stream_ends_before_a_failed_pes_memory_goes() {
    let outcome = symheap::run_threads(1, &settings(), |pe| {
        let [a, b] = [(); 2].map(|()| pe.alloc::<u8>(Memory::Device, 8 << 20).unwrap());
        let stream = pe.device()?.stream()?;
        (0..100).try_for_each(|_| stream.put(&a, &b, 0))?;
        std::mem::forget(stream);
        pe.abort("enough");
        Ok::<(), symheap::Error>(())
    });
    assert!(outcome.unwrap_err().to_string().contains("enough"));
}
