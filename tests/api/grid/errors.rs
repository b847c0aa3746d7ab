//! Every member gets the same error, and the job goes on.

use symheap::ErrorKind::{Compile, Conflict, Device, InvalidArgument, NoSuchPe, OutOfRange};
use symheap::{Footprint, GridArg, LaunchConfig, Memory, Reduction};

use super::{array, fill, kernels, routes};
use crate::{is_gpu, job, line, refused};

#[test]
fn different_changes_to_one_byte_name_its_array_and_offset() {
    job(3, &routes()[3], |pe| {
        let ([store, ..], out) = (kernels(&pe.world())?, array(pe, "out", 1003)?);
        fill(pe, &store, &out, &[[0, 10, 900, 1], [2, 500, 503, 1], [1, 0, 1003, 0]])?;
        assert_eq!(out.to_vec()?[9..], [[0].as_slice(), &[1; 993]].concat());
        for offset in [777, 1002] {
            let clash =
                fill(pe, &store, &out, &[[1, offset, 1, 0], [2, offset - 3, 4, 2], [0, 776, 1, 2]]);
            refused(clash, Conflict, &["kernel store", &format!("`out` at offset {offset} ")]);
        }
        fill(pe, &store, &out, &[[1, 0, 1003, 1]])?;
        assert_eq!(out.to_vec()?, [1; 1003]);
        Ok(())
    });
}

#[test]
fn races_and_broken_marks_invent_no_value() {
    for route in [0, 3] {
        job(3, &routes()[route], symheap_tests::play_grid_races);
    }
}

#[test]
fn a_block_that_breaks_a_rule_is_named_with_the_reason() {
    job(3, &routes()[1], |pe| {
        let [.., misbehave] = kernels(&pe.world())?;
        let (words, other) = (array::<i32>(pe, "words", 256)?, array::<i32>(pe, "other", 4)?);
        let launch = |how: i32, words| {
            let args = [GridArg::value(how), words, other.writes()];
            // SAFETY: these are the kernel's parameters, and what breaks their marks is stopped.
            unsafe { misbehave.launch(LaunchConfig::new(4, 1), &args) }
        };
        let (sum, own) = (words.accumulates(Reduction::Sum), Footprint::tiles([256], [64]));
        let (reading, updating) =
            (words.reads().within(own.halo([1])), words.updates().within(own));
        for (how, arg, kind, what, offset, why) in [
            (0, words.updates(), InvalidArgument, "an atomic on", 768, "not marked as accumulated"),
            (0, words.accumulates(Reduction::Min), InvalidArgument, "on", 768, "not the operation"),
            (1, sum.clone(), InvalidArgument, "an atomic on", 768, "not an integer"),
            (2, sum.clone(), InvalidArgument, "used the result of an atomic on", 768, "other PEs"),
            (3, sum.clone(), InvalidArgument, "an atomic on", 768, "not the operation"),
            (4, reading.clone(), OutOfRange, "read", 760, "outside its footprint"),
            (5, reading, OutOfRange, "wrote", 764, "marked as only read"),
            (5, updating.clone(), OutOfRange, "wrote", 764, "outside its footprint"),
            (6, updating, OutOfRange, "read", 756, "outside its footprint"),
        ] {
            let access = format!("{what} array `words` at offset {offset} ");
            refused(
                launch(how, arg),
                kind,
                &["PE 2: block (3, 0, 0) of kernel misbehave", &access, why],
            );
        }
        // On a GPU a trap spoils the context, so the job cannot go on.
        if !is_gpu() {
            refused(launch(7, words.reads()), Device, &["PE 2: ", "block (3, 0, 0) called __trap"]);
        }
        launch(4, words.reads().within(own.halo([2])))?;
        launch(0, sum)?;
        assert_eq!(words.to_vec()?[191..193], [0, 2]);
        Ok(())
    });
}

#[test]
fn wrong_and_unequal_arguments_are_refused() {
    job(2, &routes()[2], |pe| {
        let (world, me) = (pe.world(), pe.rank());
        let alone = world.split_2d(1)?.0;
        refused(kernels(&alone), InvalidArgument, &["open the device"]);
        let [.., kernel] = kernels(&world)?;
        let words = array::<i32>(pe, "words", 256)?;
        let floats = array::<f32>(pe, "floats", 4)?;
        let foreign = alone.grid_array("foreign", pe.alloc::<i32>(Memory::Device, 4)?)?;
        let (config, idle, read) = (LaunchConfig::new(2, 1), GridArg::value(-1), words.reads());
        // SAFETY: with -1 the kernel touches nothing.
        let with = |second| unsafe { kernel.launch(config, &[idle.clone(), read.clone(), second]) };
        let unequal = [words.reads(), words.writes()][me].clone();
        for (arg, why) in [
            (unequal, "marked Read as argument 3, but PE 1 has array `words`"),
            (GridArg::value(me), "PE 0 has the bytes 0000000000000000 as argument 3, but PE 1"),
            ([read.clone(), idle.clone()][me].clone(), "PE 1: kernel misbehave takes arguments of"),
            (words.accumulates(Reduction::Sum), "accumulated, and has another mark"),
            (words.accumulates(Reduction::Xor), "only a sum, min or max"),
            (floats.accumulates(Reduction::Sum), "`floats` can accumulate only"),
            (foreign.reads(), "not of the kernel's team"),
            (words.reads().within(Footprint::tiles([0], [1])), "shape of [0, 1, 1] is empty"),
            (GridArg::value(0u64).within(Footprint::tiles([1], [1])), "cannot have a footprint"),
        ] {
            refused(with(arg), InvalidArgument, &[why]);
        }
        for (kernel, config, why) in [
            (kernel.clone(), config.cooperative(), "no grid-wide synchronisation"),
            (kernel.clone(), LaunchConfig::shaped([1, 65536, 1], [1; 3]), "is not between"),
            (kernel.clone(), LaunchConfig::new(1, 2000), "PE 0: cannot launch misbehave"),
            (kernel.clone(), LaunchConfig::new(1 + me as u32, 1), "but PE 1 has LaunchConfig"),
            (kernel.weighted(&[1]), config, "1 weights were given for a team of 2"),
            (kernel.weighted(&[0, 0]), config, "weight is 0"),
        ] {
            // SAFETY: as above.
            let outcome =
                unsafe { kernel.launch(config, &[idle.clone(), read.clone(), read.clone()]) };
            refused(outcome, InvalidArgument, &[why]);
        }
        refused(words.write(255, &[1, 2], 1), OutOfRange, &["PE 1: 2 elements from 255"]);
        refused(words.write(0, &[1], 2), NoSuchPe, &["team"]);
        refused(words.read(usize::MAX, &mut [0]), OutOfRange, &["`words`"]);
        let mixed = if me == 0 { words.write(0, &[1], 0) } else { with(read.clone()) };
        refused(mixed, InvalidArgument, &["PE 0 has a write", "PE 1 has a launch"]);
        let on_host = world.grid_array("h", pe.alloc::<u8>(Memory::Host, 1)?);
        refused(on_host, InvalidArgument, &["device heap"]);
        let syncing = "__global__ void k() {\n cooperative_groups::this_grid().sync(); }";
        refused(
            // SAFETY: the source holds only device code.
            unsafe { world.compile_grid("k.cu", syncing, ["k"]) },
            InvalidArgument,
            &["k.cu:2:", "whole grid"],
        );
        let broken = [super::SOURCE, "\n#error broken"][me];
        refused(
            // SAFETY: the source holds only device code.
            unsafe { world.compile_grid("grid.cu", broken, super::KERNELS) },
            Compile,
            &["PE 1: ", &line("grid.cu", 2)],
        );
        with(read.clone())
    });
}
