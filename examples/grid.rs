//! Two kernels that were written for one GPU, launched across all PEs: heat spreads along a rod, and
//! then its cells are counted by temperature.
//!
//!     cargo build --release --example grid -p symheap-examples
//!     symheap run -n 4 target/release/examples/grid

use symheap::{Footprint, GridArg, LaunchConfig, Memory, Reduction};

const CELLS: usize = 100_000;
const THREADS: usize = 256;

const SOURCE: &str = "
__global__ void diffuse(const float* now, float* next, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) next[i] = (now[max(i - 1, 0)] + now[i] + now[min(i + 1, n - 1)]) / 3;
}

__global__ void count(const float* cells, unsigned* counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&counts[min(int(cells[i] / 25), 3)], 1);
}";

fn main() -> symheap::Result<()> {
    symheap::run(|pe| {
        let team = pe.world();
        // SAFETY: the source holds only device code.
        let [diffuse, count] =
            unsafe { team.compile_grid("rod.cu", SOURCE, ["diffuse", "count"]) }?;
        let mut now = team.grid_array("even", pe.alloc::<f32>(Memory::Device, CELLS)?)?;
        let mut next = team.grid_array("odd", pe.alloc::<f32>(Memory::Device, CELLS)?)?;
        let counts = team.grid_array("counts", pe.alloc::<u32>(Memory::Device, 4)?)?;
        // PE 0 heats the first half.
        now.write(0, &vec![100.0; CELLS / 2], 0)?;

        let config = LaunchConfig::new(CELLS.div_ceil(THREADS) as u32, THREADS as u32);
        let n = GridArg::value(CELLS as i32);
        // Each block has its own 256 cells, and reads one more on each side. So only those move.
        let own = Footprint::tiles([CELLS], [THREADS]);
        for _ in 0..100 {
            let args = [now.reads().within(own.halo([1])), next.writes().within(own), n.clone()];
            // SAFETY: these are the kernel's parameters, and it touches what they say.
            unsafe { diffuse.launch(config, &args) }?;
            std::mem::swap(&mut now, &mut next);
        }
        let args = [now.reads().within(own), counts.accumulates(Reduction::Sum), n];
        // SAFETY: as above.
        unsafe { count.launch(config, &args) }?;

        if pe.rank() == 0 {
            println!("cells from cold to hot: {:?}", counts.to_vec()?);
        }
        println!("PE {} fetched {} bytes", pe.rank(), now.moved_bytes() + next.moved_bytes());
        Ok(())
    })
}
