//! Seeded random kernels give the same results as nvcc's PTX and as C++.

use std::fmt::Write;

use fastrand::Rng;
use symheap_cuda_device::{LaunchConfig, Source};

use crate::compiled::ptx;
use crate::cpu_support::{plain, run};

const KERNELS: usize = 24;
const VARIABLES: usize = 12;
const THREADS: u32 = 80;
const TYPES: [&str; 10] = [
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long long",
    "U",
    "float",
    "double",
];

/// These keep every operation defined in C++, and every floating-point value a number.
const PRELUDE: &str = "
typedef unsigned long long U;
template <class T> __device__ T tame(T x) { return x > T(-1e18) && x < T(1e18) ? x : T(0.7); }
template <class T> __device__ U whole(T x) { return U((long long)x); }
template <class T> __device__ T divisor(T x) { return x == 0 || x == T(-1) ? T(3) : x; }
template <class T> __device__ U bits(T x) { U all = 0; memcpy(&all, &x, sizeof x); return all; }
__device__ __noinline__ U mix(U x) { x *= 0x9e3779b97f4a7c15ULL; return x ^ x >> 29; }
";

/// `A` and `B` are operands of the result's type `T`, and `X` one of any type.
const ON_INTEGERS: &[&str] = &[
    "whole(A) + whole(B)",
    "whole(A) - whole(B)",
    "whole(A) * whole(B)",
    "A / divisor(B)",
    "A % divisor(B)",
    "A / T(7)",
    "((unsigned __int128)whole(A) << 64 | whole(B)) / (whole(X) | 1)",
    "A & B",
    "A | B",
    "A ^ ~B",
    "whole(A) << whole(X) % (8 * sizeof(T))",
    "A >> whole(X) % (8 * sizeof(T))",
    "A >> 3 & 0x1f",
    "whole(X)",
    "mix(whole(X))",
    "max(whole(A), whole(B))",
    "min(int(A), int(B))",
    "__popcll(A) + __clz(int(B))",
    "__brev(unsigned(A)) ^ __ffsll(B)",
    "__mulhi(int(A), int(B))",
    "__umul64hi(A, B)",
    "__mul24(int(A), int(B))",
    "__byte_perm(unsigned(A), unsigned(B), unsigned(whole(X)) & 0x7777)",
    "__funnelshift_r(unsigned(A), unsigned(B), unsigned(whole(X)))",
    "A < B ? whole(X) : 5",
];

const ON_FLOATS: &[&str] = &[
    "tame(A + B)",
    "tame(A - B)",
    "tame(A * B)",
    "tame(A / divisor(B))",
    "tame(fma(A, B, A))",
    "tame(T(X))",
    "sqrt(fabs(A))",
    "floor(A)",
    "rint(A * T(0.5))",
    "copysign(A, B)",
    "A <= B ? -A : B",
];

struct Generator {
    random: Rng,
    types: [usize; VARIABLES],
}

impl Generator {
    fn expression(&mut self, of: usize, depth: u32) -> String {
        let name = TYPES[of];
        if depth == 0 || self.random.u8(..5) == 0 {
            let variable = self.random.usize(..VARIABLES);
            return match of >= 8 {
                true => format!("tame(({name})v{variable})"),
                false => format!("({name})whole(v{variable})"),
            };
        }
        let forms = if of >= 8 { ON_FLOATS } else { ON_INTEGERS };
        let form = forms[self.random.usize(..forms.len())].replace("T(", &format!("({name})("));
        let mut text = String::new();
        for letter in form.chars() {
            match letter {
                'A' | 'B' => text += &self.expression(of, depth - 1),
                'X' => text += &self.any(depth - 1),
                'T' => text += name,
                other => text.push(other),
            }
        }
        format!("(({name})({text}))")
    }

    fn any(&mut self, depth: u32) -> String {
        let of = self.random.usize(..TYPES.len());
        self.expression(of, depth)
    }

    /// Branches and loops depend on each thread's data, so warps diverge.
    fn statements(&mut self, count: usize, depth: u32) -> String {
        let mut statement = |_| match self.random.u8(..if depth == 0 { 5 } else { 8 }) {
            5 => format!(
                "if (whole({}) & 4) {{ {} }} else {{ {} }}\n",
                self.any(1),
                self.statements(2, depth - 1),
                self.statements(1, 0)
            ),
            6 => format!(
                "for (U n = whole({}) % 5; n--;) {{ {} if (whole({}) % 7 == 1) break; }}\n",
                self.any(1),
                self.statements(2, depth - 1),
                self.any(0)
            ),
            7 => format!(
                "table[whole({}) % 4] += whole({}); v0 ^= table[whole({}) % 4];\n",
                self.any(0),
                self.any(1),
                self.any(0)
            ),
            _ => {
                let variable = self.random.usize(..VARIABLES);
                format!(
                    "v{variable} = {}; sum = sum * 31 + bits(v{variable});\n",
                    self.expression(self.types[variable], 2)
                )
            }
        };
        (0..count).map(&mut statement).collect()
    }

    fn kernel(&mut self, number: usize) -> String {
        self.types =
            std::array::from_fn(|at| if at == 0 { 7 } else { self.random.usize(..TYPES.len()) });
        let mut text = format!(
            "extern \"C\" __global__ void k{number}(U* out) {{\nU sum = 0, table[4] = {{}};\n"
        );
        for (at, &of) in self.types.iter().enumerate() {
            let value = format!(
                "(long long)mix(threadIdx.x + {}ULL) >> {}",
                self.random.u32(..),
                self.random.u32(8..60)
            );
            let scale = if of >= 8 { " / 1024" } else { "" };
            writeln!(text, "{0} v{at} = ({0})({value}){scale};", TYPES[of]).unwrap();
        }
        text + &self.statements(12, 2) + "out[threadIdx.x] = sum + v0;\n}\n"
    }
}

/// `PTX_SEED` chooses other kernels.
#[test]
#[ignore = "needs nvcc"]
fn random_kernels_agree() {
    let seed = std::env::var("PTX_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut generator = Generator { random: Rng::with_seed(seed), types: [0; VARIABLES] };
    let kernels: Vec<String> = (0..KERNELS).map(|number| generator.kernel(number)).collect();
    let (text, device) = (PRELUDE.to_owned() + &kernels.concat(), plain());
    let names: Vec<String> = (0..KERNELS).map(|number| format!("k{number}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    // SAFETY: the source holds only device code.
    let native =
        unsafe { device.compile(Source { name: "random.cu", text: &text, kernels: &names }) };
    let interpreted = device.load_ptx(&ptx(&text, &["-arch=sm_90", "-fmad=false", "-w"]), &names);
    let modules = [native, interpreted].map(|it| it.unwrap_or_else(|error| panic!("{error}")));
    for (name, source) in names.iter().zip(&kernels) {
        let [native, interpreted] = modules.each_ref().map(|module| {
            let config = LaunchConfig::new(1, THREADS);
            run(&*device, &module.kernel(name).unwrap(), config, 2 * THREADS as usize).unwrap()
        });
        assert!(native.chunks(2).any(|sum| sum != &native[..2]), "all threads agree in\n{source}");
        assert_eq!(native, interpreted, "seed {seed}:\n{source}");
    }
}
