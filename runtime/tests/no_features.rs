//! A build with `--no-default-features` runs jobs on host memory, and refuses what it has left out.

use symheap::{DeviceChoice, Error, ErrorKind, Memory, Settings, TransportChoice, run_threads};

#[test]
fn host_memory_works_mapped_and_over_tcp() {
    for transport in [TransportChoice::Shm, TransportChoice::Tcp] {
        let mut settings = Settings::default();
        settings.transport = transport;
        let counts = run_threads(3, &settings, |pe| {
            let counter = pe.alloc::<u64>(Memory::Host, 1)?;
            counter.at(0)?.add(1, 0)?;
            pe.barrier()?;
            counter.at(0)?.get(0)
        });
        assert_eq!(counts.unwrap(), [3; 3]);
    }
}

#[test]
fn the_cpu_device_is_refused_and_the_job_goes_on() {
    let mut settings = Settings::default();
    settings.device = DeviceChoice::Cpu;
    let outcome = run_threads(2, &settings, |pe| {
        let error = pe.device().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unavailable);
        assert!(error.to_string().contains("`cpu-device` feature"), "{error}");
        pe.barrier()
    });
    outcome.unwrap();
}

#[test]
fn the_tools_are_refused() {
    let requests: [fn(&mut Settings); 4] = [
        |it| it.check = true,
        |it| it.shuffle = Some(1),
        |it| it.trace = Some("trace.json".into()),
        |it| it.timeout = Some(std::time::Duration::from_secs(60)),
    ];
    for request in requests {
        let mut settings = Settings::default();
        request(&mut settings);
        let error = run_threads(2, &settings, |_| Ok::<_, Error>(())).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unavailable);
        assert!(error.to_string().contains("`tools` feature"), "{error}");
    }
}
