//! The brokers' part in a trace: the root writes it, and all give it time when the job fails.

use std::collections::BTreeSet;
use std::time::Instant;

use crate::control::broker::{Broker, NOTICE_TIME};
use crate::tools::notes::{Down, Up};
use crate::tools::trace::{Reply, Writer, now};

#[derive(Default)]
pub(super) struct TraceCollector {
    /// The PEs whose events pass here, until their last have.
    senders: BTreeSet<usize>,
    /// When the job failed, or when a batch last came since then.
    last_news: Option<Instant>,
    /// Only the root has one.
    writer: Option<Writer>,
    /// No more events are waited for.
    is_over: bool,
    /// The file could not take all of the trace.
    pub is_incomplete: bool,
}

impl TraceCollector {
    /// Completes the file, and returns whether it was open.
    pub fn close(&mut self) -> bool {
        self.writer.take().map(|writer| self.is_incomplete = !writer.close()).is_some()
    }

    /// Whether the job has failed, and this broker's process must live on for the last events.
    pub fn is_flushing(&self) -> bool {
        self.last_news.is_some() && !self.is_over
    }

    pub fn on_note(&mut self, broker: &mut Broker, from: usize, note: Up) {
        let reply = match note {
            Up::OpenTrace(path) if from == 0 && broker.is_root() => {
                let opened = Writer::open(path.into(), broker.job_size());
                let kept = opened.map(|writer| self.writer = Some(writer));
                Reply::Opened(kept.map_err(|why| why.to_string()))
            }
            Up::AskClock => {
                self.senders.insert(from);
                Reply::Clock(now())
            }
            Up::Trace(batch) => {
                self.last_news = self.last_news.map(|_| Instant::now());
                if batch.is_last {
                    self.senders.remove(&from);
                    self.is_over |= self.senders.is_empty();
                }
                if let Some(writer) = &mut self.writer {
                    writer.write(from, batch);
                }
                Reply::Taken
            }
            _ => return,
        };
        if broker.is_root() {
            broker.send_down(Some(from), &Down::Trace(reply));
        }
    }

    /// Has this host's PEs send their last events. A C program ends on the news that follows.
    pub fn flush_clients(&mut self, broker: &mut Broker) {
        if !self.senders.is_empty() {
            self.last_news = Some(Instant::now());
            broker.send_to_clients(&Down::Trace(Reply::Flush));
        }
    }

    /// Closes the file once no more events can come.
    pub fn progress(&mut self, broker: &mut Broker) {
        self.is_over |= self.is_flushing()
            && (self.last_news.is_some_and(|news| news.elapsed() > NOTICE_TIME)
                || self.senders.iter().all(|&pe| broker.has_gone(pe)));
        if self.is_over && self.close() {
            broker.send_down(None, &Down::Trace(Reply::Closed));
        }
    }
}
