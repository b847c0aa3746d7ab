//! The stand-in's GPU: a process in which device addresses work, and kernels run on the CPU device.

use std::collections::HashMap;
use std::ffi::CString;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use symheap_cpu_device::{CpuDevice, Options};
use symheap_cuda_device::{Device, Error, Kernel, LaunchConfig, Module, Priority, Result, Source};
use symheap_stand_in::protocol::{self, Image, Launch, Loaded, Request};

const POLL: Duration = Duration::from_micros(50);

#[derive(Default)]
struct Gpus {
    multiprocessors: u32,
    devices: Mutex<HashMap<i32, Arc<dyn Device>>>,
    images: Mutex<HashMap<(i32, Image), Vec<Loaded>>>,
    kernels: Mutex<Vec<Arc<dyn Kernel>>>,
    modules: Mutex<HashMap<(i32, Image), Box<dyn Module>>>,
}

impl Gpus {
    fn device(&self, gpu: i32) -> Arc<dyn Device> {
        let options = Options {
            discrete: true,
            multiprocessors: Some(self.multiprocessors),
            ..Options::default()
        };
        let open = || CpuDevice::open(options).expect("the CPU device opens");
        self.devices.lock().entry(gpu).or_insert_with(open).clone()
    }

    fn load(&self, gpu: i32, image: Image) -> Result<Vec<Loaded>> {
        let key = (gpu, image);
        // Held throughout: of two copies, one might get the variables and the other the launches.
        let mut images = self.images.lock();
        if let Some(loaded) = images.get(&key) {
            return Ok(loaded.clone());
        }
        let kernels = match &key.1 {
            Image::Service => vec![self.device(gpu).service_kernel()?],
            Image::Combine => vec![self.device(gpu).combine_kernel()?],
            Image::Stream => vec![self.device(gpu).stream_kernel()?],
            Image::Source(protocol::Source { name, text, kernels }) => {
                let kernels: Vec<_> = kernels.iter().map(String::as_str).collect();
                // SAFETY: it is what a test has given NVRTC, so only device code.
                let module =
                    unsafe { self.device(gpu).compile(Source { name, text, kernels: &kernels }) }?;
                let kernels =
                    kernels.iter().map(|name| module.kernel(name)).collect::<Result<_>>()?;
                self.modules.lock().insert(key.clone(), module);
                kernels
            }
        };
        let register = |kernel: Arc<dyn Kernel>| {
            let parameter_sizes = kernel.parameter_sizes().expect("the CPU device knows").to_vec();
            let mut kernels = self.kernels.lock();
            kernels.push(kernel);
            Loaded { id: kernels.len() - 1, parameter_sizes }
        };
        let loaded: Vec<_> = kernels.into_iter().map(register).collect();
        images.insert(key, loaded.clone());
        Ok(loaded)
    }

    fn run(&self, launch: Launch) -> Result<()> {
        let priority = if launch.high_priority { Priority::High } else { Priority::Normal };
        let stream = self.device(launch.gpu).stream(priority)?;
        let kernel = self.kernels.lock()[launch.kernel].clone();
        let mut config = LaunchConfig::shaped(launch.grid, launch.block);
        (config.shared_bytes, config.cooperative) = (launch.shared_bytes, launch.cooperative);
        let arguments: Vec<_> = launch.arguments.iter().map(Vec::as_slice).collect();
        // SAFETY: the driver's caller vouched for the launch, and a fault ends only this process.
        unsafe { stream.launch(&kernel, config, &arguments)? };
        while !stream.is_idle()? {
            std::thread::sleep(POLL);
        }
        Ok(())
    }

    fn run_empty_kernel(&self, gpu: i32, high_priority: bool) -> Result<()> {
        let source = protocol::Source {
            name: "empty.cu".into(),
            text: "__global__ void empty() {}".into(),
            kernels: vec!["empty".into()],
        };
        self.run(Launch {
            gpu,
            high_priority,
            kernel: self.load(gpu, Image::Source(source))?[0].id,
            grid: [1; 3],
            block: [1; 3],
            shared_bytes: 0,
            cooperative: false,
            arguments: Vec::new(),
        })
    }

    fn answer(&self, request: Request, memory: Option<OwnedFd>) -> Result<Vec<Loaded>> {
        match request {
            // SAFETY: the library names only addresses in the arena, which only kernels use.
            Request::Map { address, len } => unsafe {
                protocol::map_in_arena(address, len, memory.as_ref().map(AsFd::as_fd));
            },
            Request::Load { gpu, image } => return self.load(gpu, image),
            Request::SetVariable { gpu, image, name, value } => {
                let (modules, name) = (self.modules.lock(), CString::new(name).expect("no NUL"));
                let module = modules.get(&(gpu, image));
                // SAFETY: the tests name only words.
                let set = |module: &dyn Module| unsafe { module.set_variable(&name, value) };
                if !module.map_or(Ok(false), |module| set(&**module))? {
                    return Err(Error::Invalid("there is no such variable".into()));
                }
            }
            Request::Launch(launch) => self.run(launch)?,
            Request::AwaitMultiprocessor { gpu, high_priority } => {
                self.run_empty_kernel(gpu, high_priority)?;
            }
        }
        Ok(Vec::new())
    }
}

fn main() {
    let numbers: Vec<u64> = std::env::args().skip(1).filter_map(|it| it.parse().ok()).collect();
    let [arena, multiprocessors] = numbers[..] else {
        eprintln!("stand-in-gpu is started by the stand-in driver; see docs/cuda.md");
        std::process::exit(2);
    };
    protocol::reserve_arena(arena);
    let gpus = Arc::new(Gpus { multiprocessors: multiprocessors as u32, ..Gpus::default() });
    loop {
        let mut descriptors = protocol::receive_descriptors(std::io::stdin().as_fd()).into_iter();
        let Some(socket) = descriptors.next().map(UnixStream::from) else {
            // SAFETY: the host is gone, and kernels that still run must not see exit handlers.
            unsafe { libc::_exit(0) }
        };
        let gpus = gpus.clone();
        std::thread::spawn(move || {
            let Ok(request) = protocol::read(&socket) else { return };
            let reply = gpus.answer(request, descriptors.next()).map_err(|error| match error {
                Error::Compile { log, .. } => log,
                error => error.to_string(),
            });
            let _host_is_gone = protocol::write(&socket, &reply);
        });
    }
}
