//! Completes warp operations. Lanes meet by their masks, wherever in the code each of them is.

use super::warp::{State, Warp};
use crate::ptx::code::{Delivery, Exchange, Row, Terminator, each_lane, lanes_where};
use crate::ptx::weak;

impl Warp<'_> {
    /// Lets every set of lanes go on whose live members have all arrived.
    pub fn complete_exchanges(&mut self, weak: &mut Option<weak::Block>) {
        let (mut waiting, mut operations) = (0, [None::<&Exchange>; 32]);
        let (mut values, mut members, mut selectors): (Row, _, _) = ([0; 32], [0; 32], [0; 32]);
        for group in self.groups.iter().filter(|group| group.state == State::Exchanging) {
            let Terminator::Exchange(exchange) = &group.block().terminator else { continue };
            let [value, mask] = [&exchange.value, &exchange.members].map(|it| self.row(group, it));
            waiting |= group.lanes;
            for lane in each_lane(group.lanes) {
                (operations[lane], values[lane]) = (Some(exchange), value[lane]);
                members[lane] = mask[lane] as u32 & self.live;
                if let Delivery::Shuffle(selector) = exchange.delivery {
                    selectors[lane] = self.row(group, &selector.into())[lane] as u8 % 32;
                }
            }
        }

        let (mut results, mut complete) = ([0; 32], 0);
        for first in each_lane(waiting) {
            let (set, Some(exchange)) = (members[first], operations[first]) else { continue };
            let agrees = |lane: usize| {
                let is_same =
                    |it: &Exchange| std::ptr::eq(it, exchange) || it.name == exchange.name;
                members[lane] == set && operations[lane].is_some_and(is_same)
            };
            if set.trailing_zeros() as usize != first || !each_lane(set).all(agrees) {
                continue;
            }
            complete |= set;
            let common = match exchange.delivery {
                Delivery::Reduce(reduce) => reduce(set, &values),
                _ => 0,
            };
            for lane in each_lane(set) {
                results[lane] = match exchange.delivery {
                    // What a lane outside the set gives is undefined, and here is the reader's own.
                    Delivery::Shuffle(_) if set >> selectors[lane] & 1 == 0 => values[lane],
                    Delivery::Shuffle(_) => values[usize::from(selectors[lane])],
                    Delivery::Match => {
                        lanes_where(set, |other| values[other] == values[lane]).into()
                    }
                    Delivery::Reduce(_) => common,
                };
            }
            // Of the warp operations, only `bar.warp.sync` orders memory.
            if let Some(weak) = weak.as_mut().filter(|_| exchange.name.starts_with("bar")) {
                weak.barrier(self.threads(set));
            }
        }

        while let Some(index) = self.groups.iter().position(|it| it.lanes & complete != 0) {
            let mut group = self.groups.swap_remove(index);
            let leaving = group.onward(group.lanes & complete, 0);
            let registers = &mut self.storage.registers[group.frame.first_register..];
            for lane in each_lane(leaving.lanes) {
                let Some(exchange) = operations[lane] else { continue };
                registers[exchange.result.0 as usize][lane] = results[lane];
            }
            (group.lanes, complete) = (group.lanes & !complete, complete & !leaving.lanes);
            self.insert(group);
            self.insert(leaving);
        }
    }
}
