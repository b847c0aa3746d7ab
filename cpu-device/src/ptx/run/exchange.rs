//! Completes warp operations. Lanes meet by their masks, wherever in the code each of them is.

use super::warp::{State, Warp};
use crate::ptx::code::{Delivery, Exchange, Row, Terminator, each_lane, lanes_where};
use crate::ptx::port::Port;

impl Warp<'_> {
    /// Lets every set of lanes go on whose live members have all arrived.
    pub fn complete_exchanges(&mut self, port: &mut Port) {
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
            let common = if let Delivery::Reduce(reduce) = exchange.delivery {
                reduce(set, &values)
            } else {
                0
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
            if exchange.name.starts_with("bar") {
                port.barrier(each_lane(set).map(|lane| self.first_thread + lane as u32));
            }
        }

        while let Some(index) = self.groups.iter().position(|it| it.lanes & complete != 0) {
            let mut group = self.groups.swap_remove(index);
            let leaving = group.onward(group.lanes & complete, 0);
            for (lane, exchange) in
                each_lane(leaving.lanes).filter_map(|it| Some((it, operations[it]?)))
            {
                self.storage.registers[group.frame.first_register + exchange.result.0 as usize]
                    [lane] = results[lane];
            }
            (group.lanes, complete) = (group.lanes & !complete, complete & !leaving.lanes);
            self.insert(group);
            self.insert(leaving);
        }
    }
}
