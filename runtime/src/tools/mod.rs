//! Finds the bugs of a user's program: `--check`, `--shuffle`, `--trace` and hang reports.
//!
//! The tools are one [`Observer`], which the job installs. They may use every layer below the job,
//! and none of those names them. Start with [`Tools`], which hands each event to its tool.

pub(crate) mod broker;
pub(crate) mod check;
mod context;
pub(crate) mod notes;
mod shuffle;
pub(crate) mod trace;
pub(crate) mod waits;

use std::sync::{Arc, OnceLock};

use crate::context::Domain;
use crate::context::observer::{ContextObserver, Event, Observer, Origin};
use crate::control::Control;
use crate::{Result, Settings};
pub(crate) use broker::extension as broker_extension;
use check::Checker;
use context::{ContextTools, Issued};
use shuffle::{DelayThread, Shuffler};
use trace::{Recorder, TraceExporter};
use waits::Waits;

/// One PE's tools. Hang reports are always on, and the settings ask for the others.
pub(crate) struct Tools {
    waits: Waits,
    checker: Option<Arc<Checker>>,
    shuffler: Option<Arc<Shuffler>>,
    /// Set once all PEs have agreed to trace.
    recorder: OnceLock<Arc<Recorder>>,
}

/// The tools' threads, which end when it is dropped.
pub(crate) struct ToolThreads {
    _delay_thread: Option<DelayThread>,
    exporter: Option<TraceExporter>,
}

impl ToolThreads {
    /// Completes the trace, for a PE that leaves in good order.
    pub fn finish(&self) {
        self.exporter.iter().for_each(TraceExporter::finish);
    }
}

impl Tools {
    /// `is_c` says whether the PE is a C program.
    pub fn new(rank: usize, size: usize, settings: &Settings, is_c: bool) -> Arc<Self> {
        Arc::new(Self {
            waits: Waits::new(settings.timeout),
            checker: settings.check.then(Arc::default),
            shuffler: settings.shuffle.map(|seed| Arc::new(Shuffler::new(seed, rank, size, is_c))),
            recorder: OnceLock::new(),
        })
    }

    /// Begins to observe waits, those of start-up included. Returns the observer of calls.
    pub fn install(self: &Arc<Self>, control: &Arc<Control>) -> Option<Arc<dyn Observer>> {
        self.waits.control.get_or_init(|| Arc::downgrade(control));
        control.health.observer.get_or_init(|| self.clone());
        Some(self.clone())
    }

    /// Collective. If the trace's file cannot be written, all PEs get that error.
    pub fn start(&self, domain: &Arc<Domain>) -> Result<ToolThreads> {
        self.waits.domain.get_or_init(|| Arc::downgrade(domain));
        let export = |path| {
            let recorder =
                self.recorder.get_or_init(|| Recorder::new(domain.rank, domain.size).into());
            TraceExporter::start(domain, recorder, path)
        };
        let exporter = domain.settings.trace.as_deref().map(export).transpose()?;
        let delay_thread = self.shuffler.as_ref().map(|it| DelayThread::start(domain, it));
        let _delay_thread = delay_thread.transpose().map_err(|error| domain.fail(error))?;
        Ok(ToolThreads { _delay_thread, exporter })
    }
}

impl Observer for Tools {
    fn observe(&self, domain: &Domain, event: Event<'_>) -> Result<()> {
        match (event, &self.shuffler, self.recorder.get()) {
            (Event::PointerGiven(pe), Some(shuffler), _) => shuffler.expose(pe),
            (Event::ContextOpened(paths), Some(shuffler), _) => shuffler.add_context(paths),
            (Event::AccessedInPlace { pe, at, len, stores }, _, Some(recorder)) => {
                recorder.count_in_place(pe, at, len, stores)
            }
            (event, ..) => {
                return self.checker.as_ref().map_or(Ok(()), |it| it.observe(domain, event));
            }
        }
        Ok(())
    }

    fn note_learning(&self) -> bool {
        self.checker.as_ref().is_some_and(|checker| checker.note_learning())
    }

    fn new_context(&self, domain: &Domain, origin: Origin) -> Box<dyn ContextObserver> {
        Box::new(ContextTools::new(self, domain, origin))
    }
}
