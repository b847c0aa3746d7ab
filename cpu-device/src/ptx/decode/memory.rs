//! Loads, stores, atomics and fences.

use std::cmp::Ordering;

use super::floating::Mode;
use super::operands::{Address, invalid};
use super::{Decoded, Decoder, Refusal};
use crate::ptx::access::{Order, Scope};
use crate::ptx::code::{Register, Slot, Source, each_lane};
use crate::ptx::float::{Arithmetic, Format, NEAREST};
use crate::ptx::run::{Lanes, Pointer, Semantics, window};
use crate::ptx::syntax::Space;
use crate::ptx::types::Type;

/// Modifiers that only advise a GPU's caches.
const CACHE_OPERATORS: [&str; 8] = ["ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"];

impl Address {
    #[inline(always)]
    pub fn of(&self, lanes: &Lanes<'_>, lane: usize) -> Pointer {
        let address = (lanes.get(&self.base, lane) & self.mask).wrapping_add(self.offset);
        Pointer { address, space: self.space, lane }
    }
}

impl Decoder<'_> {
    /// Takes the modifiers that say how an access is ordered.
    pub(super) fn semantics(&mut self, order: Order, scope: Scope) -> Semantics {
        let named_order = self.take_with(|name| match name {
            "weak" => Some(Order::Weak),
            "relaxed" | "volatile" => Some(Order::Relaxed),
            "acquire" => Some(Order::Acquire),
            "release" => Some(Order::Release),
            "acq_rel" => Some(Order::AcqRel),
            "sc" => Some(Order::Sc),
            _ => None,
        });
        let named_scope = self.take_with(|name| match name {
            // Every block is a cluster of its own.
            "cta" | "cluster" => Some(Scope::Cta),
            "gpu" | "gl" => Some(Scope::Gpu),
            "sys" => Some(Scope::Sys),
            _ => None,
        });
        Semantics { order: named_order.unwrap_or(order), scope: named_scope.unwrap_or(scope) }
    }

    pub(super) fn drop_cache_hints(&mut self) {
        if self.take("L2::cache_hint") {
            self.instruction.operands.pop();
        }
        self.instruction.modifiers.retain(|it| {
            !(CACHE_OPERATORS.contains(it) || it.starts_with("L1::") || it.starts_with("L2::"))
        });
    }

    /// Takes what loads and stores have in common.
    fn access(&mut self) -> Decoded<(Type, Option<Space>, Semantics)> {
        // These bypass the caches that could hold an old value, which programs use to poll.
        let is_fresh = ["cv", "cg"].iter().any(|it| self.instruction.modifiers.contains(it))
            && self.instruction.opcode == "ld";
        self.drop_cache_hints();
        self.take_any(&["v2", "v4", "v8"]);
        self.take("mmio");
        let semantics =
            self.semantics(if is_fresh { Order::Relaxed } else { Order::Weak }, Scope::Sys);
        Ok((self.take_type()?, self.take_with(Space::named), semantics))
    }

    /// The part of an access that each of its registers holds, and its whole size in bytes.
    fn layout(element: Type, registers: usize) -> Decoded<(Type, u64)> {
        let width = (8 * element.bytes() as u32).min(64);
        let size = u64::from(width / 8) * registers as u64;
        if !matches!(size, 1 | 2 | 4 | 8 | 16) {
            return invalid(format!("no access has {size} bytes"));
        }
        Ok((Type::new(element.kind, width, false), size))
    }

    pub(super) fn load(&mut self) -> Decoded {
        let ((element, space, semantics), [to, from]) = (self.access()?, self.operands()?);
        let (to, from) = (self.registers(&to)?, self.address(&from, space)?);
        let (element, size) = Self::layout(element, to.len())?;
        let is_uniform = matches!(&from.base, Source::Constant(it) if window::space_of(it[0]) == Space::Parameter);
        let is_plain_shared = from.space == Some(Space::Shared) && semantics.order == Order::Weak;
        self.emit_fallible(move |lanes, active| {
            if is_plain_shared
                && active == u32::MAX
                && let [to] = to[..]
                && let Some(row) =
                    lanes.memory.gather(from.base.row(lanes.registers), from.offset, size)
            {
                lanes.registers[to.0 as usize] = row.map(|bits| element.extend(bits));
                return Ok(());
            }
            let mut bits = None;
            for lane in each_lane(active) {
                let loaded = match bits {
                    Some(bits) if is_uniform => bits,
                    _ => *bits.insert(lanes.memory.load(from.of(lanes, lane), size, semantics)?),
                };
                for (at, &register) in (0..).zip(&to) {
                    let part = (loaded >> (at * element.bits)) as u64;
                    lanes.set(register, lane, element.extend(part));
                }
            }
            Ok(())
        });
        Ok(())
    }

    pub(super) fn store(&mut self) -> Decoded {
        let ((element, space, semantics), [to, from]) = (self.access()?, self.operands()?);
        let (to, from) = (self.address(&to, space)?, self.source_list(&from, element)?);
        let (element, size) = Self::layout(element, from.len())?;
        self.count_fence(semantics);
        self.emit_per_lane(move |lanes, lane| {
            let part = |source| u128::from(element.truncate(lanes.get(source, lane)));
            let bits = from.iter().rfold(0, |bits, source| bits << element.bits | part(source));
            lanes.memory.store(to.of(lanes, lane), size, semantics, bits)
        });
        Ok(())
    }

    pub(super) fn atomic(&mut self) -> Decoded {
        self.drop_cache_hints();
        self.take_any(&["v2", "v4", "v8"]);
        self.take("noftz");
        let semantics = self.semantics(Order::Relaxed, Scope::Gpu);
        let (of, space) = (self.take_type()?, self.take_with(Space::named));
        let update = self.take_with(|name| update(name, of)).ok_or(Refusal::Unsupported)?;
        let mut operands = std::mem::take(&mut self.instruction.operands).into_iter();
        let mut next = || operands.next().ok_or(Refusal::Unsupported);
        let results =
            if self.instruction.opcode == "atom" { self.registers(&next()?)? } else { vec![] };
        let (at, values) = (self.address(&next()?, space)?, self.source_list(&next()?, of)?);
        let third = next().map_or(Ok(Register::SINK.into()), |it| self.source(&it, of))?;
        let values = self.hold(values);
        self.count_fence(semantics);
        // A vector is atomic element by element.
        self.emit_per_lane(move |lanes, lane| {
            let mut pointer = at.of(lanes, lane);
            let is_global = pointer.state_space() == Space::Global;
            for (index, value) in values.iter().enumerate() {
                let (b, c) = (lanes.get(value, lane), lanes.get(&third, lane));
                let old = lanes.memory.update(pointer, of.bytes(), semantics, &|old| {
                    of.each([old, b], |[old, b]| update(of, is_global, [old, b, c]))
                })?;
                lanes.set(results.get(index).copied().unwrap_or(Register::SINK), lane, old);
                pointer.address += of.bytes();
            }
            Ok(())
        });
        Ok(())
    }

    pub(super) fn fence(&mut self) -> Decoded {
        // Asynchronous copies are done at once here, so no other proxy needs ordering.
        if self.take_any(&["proxy", "mbarrier_init"]).is_some() {
            self.instruction.modifiers.clear();
            return Ok(());
        }
        let order = if self.instruction.opcode == "membar" { Order::Sc } else { Order::AcqRel };
        let semantics = self.semantics(order, Scope::Sys);
        self.count_fence(semantics);
        self.emit_per_lane(move |lanes, lane| {
            lanes.memory.fence(lanes.memory.thread(lane), semantics.order, semantics.scope);
            Ok(())
        });
        Ok(())
    }

    /// A GPU makes a release out of a fence, and pays for one fence however many lanes ask.
    fn count_fence(&mut self, Semantics { order, scope }: Semantics) {
        if scope == Scope::Sys && order.releases() {
            self.emit(|lanes, _| lanes.memory.block.counts.system_fences += 1);
        }
    }

    /// Stores a register in the running function's frame.
    pub(super) fn spill(&mut self, from: Source, to: Slot) {
        self.emit_per_lane(move |lanes, lane| {
            lanes.memory.store_slot(lane, to, lanes.get(&from, lane))
        });
    }

    /// Loads a register from the running function's frame.
    pub(super) fn reload(&mut self, to: Register, from: Slot) {
        self.emit_per_lane(move |lanes, lane| {
            lanes.memory.load_slot(lane, from).map(|bits| lanes.set(to, lane, bits))
        });
    }
}

/// Gives an element's new value, from whether it is in global memory, its old value and the
/// instruction's operands.
type Update = fn(Type, bool, [u64; 3]) -> u64;

fn update(name: &str, of: Type) -> Option<Update> {
    Some(match name {
        _ if of.bits > 64 => return None,
        "and" => |_, _, [old, b, _]| old & b,
        "or" => |_, _, [old, b, _]| old | b,
        "xor" => |_, _, [old, b, _]| old ^ b,
        "exch" => |_, _, [_, b, _]| b,
        "cas" => |of, _, [old, b, c]| if old == of.truncate(b) { c } else { old },
        "inc" => |of, _, [old, b, _]| if old >= of.truncate(b) { 0 } else { old + 1 },
        "dec" => |of, _, [old, b, _]| if old == 0 || old > of.truncate(b) { b } else { old - 1 },
        "min" => |of, _, [old, b, _]| select(of, Ordering::Less, old, b),
        "max" => |of, _, [old, b, _]| select(of, Ordering::Greater, old, b),
        "add" => |of, is_global, [old, b, _]| {
            let Some(format) = of.format() else { return old.wrapping_add(b) };
            let mode = Mode { flushes: is_global && format == Format::F32, ..Mode::plain(format) };
            let terms = [old, b, 0].map(|it| mode.operand(it));
            mode.result(format.compute(Arithmetic::Add, NEAREST, terms))
        },
        _ => return None,
    })
}

fn select(of: Type, wanted: Ordering, old: u64, new: u64) -> u64 {
    match of.format() {
        Some(format) => format.select(wanted, old, new),
        None if of.order(new).cmp(&of.order(old)) == wanted => new,
        None => old,
    }
}
