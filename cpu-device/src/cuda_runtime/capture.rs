//! Stream capture: work is added to a graph instead of being run.

use std::cell::Cell;
use std::thread::{self, ThreadId};

use super::errors::{Code, Outcome};
use super::flow::Action;
use super::graphs::{Graph, Node};
use super::streams::LEGACY;
use super::{Handle, Out, State, give, new_handle, require};

// cudaStreamCaptureMode
const GLOBAL: i32 = 0;
const RELAXED: i32 = 2;

thread_local! {
    static THREAD_MODE: Cell<i32> = const { Cell::new(GLOBAL) };
}

pub(super) struct Capture {
    pub origin: Handle,
    /// Tells it from earlier captures of the same stream. Its graph will have this handle.
    id: Handle,
    mode: i32,
    thread: ThreadId,
    nodes: Vec<Node>,
    is_invalidated: bool,
}

impl Capture {
    pub fn has(&self, frontier: &Frontier) -> bool {
        self.id == frontier.id
    }

    /// Whether every node comes before `frontier`.
    fn is_joined_at(&self, frontier: &Frontier) -> bool {
        let dependencies = self.nodes.iter().flat_map(|node| &node.dependencies);
        let mut followed = vec![false; self.nodes.len()];
        dependencies.chain(&frontier.nodes).for_each(|&node| followed[node] = true);
        !followed.contains(&false)
    }
}

/// The nodes of a capture that a stream's next must follow.
#[derive(Clone)]
pub(super) struct Frontier {
    pub origin: Handle,
    id: Handle,
    nodes: Vec<usize>,
}

impl State {
    /// Invalidates the captures that are `affected`, and fails if there are any.
    pub(super) fn forbid_captures(&mut self, affected: impl Fn(&Capture) -> bool) -> Outcome {
        let mut outcome = Ok(());
        for capture in self.captures.values_mut().filter(|capture| affected(capture)) {
            capture.is_invalidated = true;
            outcome = Err(Code::StreamCaptureUnsupported);
        }
        outcome
    }

    pub(super) fn forbid_capture_of(&mut self, key: Handle) -> Outcome {
        let Some(frontier) = self.stream(key).frontier.clone() else { return Ok(()) };
        self.forbid_captures(|capture| capture.has(&frontier))
    }

    /// Precedes a call that a replay would not repeat, such as an allocation.
    pub(super) fn forbid_strict_captures(&mut self) -> Outcome {
        let own_mode = THREAD_MODE.get();
        self.forbid_captures(|capture| match capture.thread == thread::current().id() {
            true => capture.mode != RELAXED && own_mode != RELAXED,
            false => capture.mode == GLOBAL && own_mode == GLOBAL,
        })
    }

    /// Adds a node to the capture that the stream is in.
    pub(super) fn capture(&mut self, key: Handle, action: Action) -> Outcome {
        let stream = self.streams.get_mut(&key).ok_or(Code::IllegalState)?;
        let priority = stream.priority();
        let frontier = stream.frontier.as_mut().ok_or(Code::IllegalState)?;
        let capture =
            self.captures.get_mut(&frontier.origin).filter(|capture| !capture.is_invalidated);
        let nodes = &mut capture.ok_or(Code::StreamCaptureInvalidated)?.nodes;
        let dependencies = std::mem::replace(&mut frontier.nodes, vec![nodes.len()]);
        nodes.push(Node { action, priority, dependencies });
        Ok(())
    }

    /// Makes a stream wait for a captured event, which draws it into that capture.
    pub(super) fn join_capture(&mut self, key: Handle, event: Frontier) -> Outcome {
        let is_open = self.captures.get(&event.origin).is_some_and(|capture| capture.has(&event));
        require(is_open, Code::InvalidValue)?;
        match &mut self.stream(key).frontier {
            None if key == LEGACY => self
                .forbid_captures(|capture| capture.has(&event))
                .or(Err(Code::StreamCaptureImplicit))?,
            Some(own) if own.id == event.id => own.nodes.extend(event.nodes),
            Some(_) => self.forbid_capture_of(key).or(Err(Code::StreamCaptureMerge))?,
            none => *none = Some(event),
        }
        Ok(())
    }

    /// Ends the capture that began in a stream, if one did.
    pub(super) fn abandon_capture(&mut self, origin: Handle) -> Option<Capture> {
        let capture = self.captures.remove(&origin)?;
        for stream in self.streams.values_mut() {
            stream.frontier.take_if(|frontier| capture.has(frontier));
        }
        Some(capture)
    }
}

calls! {
    fn cudaStreamBeginCapture(runtime, stream: Handle, mode: i32) {
        require((GLOBAL..=RELAXED).contains(&mode), Code::InvalidValue)?;
        let state = &mut *runtime.state.lock();
        let (origin, id, thread) = (state.resolve(stream)?, new_handle(), thread::current().id());
        require(origin != LEGACY, Code::StreamCaptureUnsupported)?;
        require(state.stream(origin).frontier.is_none(), Code::IllegalState)?;
        state.stream(origin).frontier = Some(Frontier { origin, id, nodes: Vec::new() });
        let capture = Capture { origin, id, mode, thread, nodes: Vec::new(), is_invalidated: false };
        state.captures.insert(origin, capture);
        Ok(())
    }

    fn cudaStreamEndCapture(runtime, stream: Handle, graph: Out<'_, Handle>) {
        let graph = graph.ok_or(Code::InvalidValue)?.write(0);
        let state = &mut *runtime.state.lock();
        let key = state.resolve(stream)?;
        let frontier = state.stream(key).frontier.clone().ok_or(Code::IllegalState)?;
        let Some(capture) = state.abandon_capture(key) else {
            return state.forbid_capture_of(key).or(Err(Code::StreamCaptureUnmatched));
        };
        let is_own = capture.mode == RELAXED || capture.thread == thread::current().id();
        require(is_own, Code::StreamCaptureWrongThread)?;
        require(!capture.is_invalidated, Code::StreamCaptureInvalidated)?;
        require(capture.is_joined_at(&frontier), Code::StreamCaptureUnjoined)?;
        state.graphs.insert(capture.id, Graph::from(capture.nodes));
        *graph = capture.id;
        Ok(())
    }

    fn cudaStreamIsCapturing(runtime, stream: Handle, status: Out<'_, i32>) {
        let state = &mut *runtime.state.lock();
        give(status, || {
            let key = state.resolve(stream)?;
            let is_shut_out = key == LEGACY && !state.blocking_captures().is_empty();
            require(!is_shut_out, Code::StreamCaptureImplicit)?;
            let origin = state.stream(key).frontier.as_ref().map(|frontier| frontier.origin);
            let capture = origin.and_then(|origin| state.captures.get(&origin));
            Ok(capture.map_or(0, |capture| 1 + i32::from(capture.is_invalidated)))
        })
    }

    fn cudaThreadExchangeStreamCaptureMode(_, mode: Option<&mut i32>) {
        let mode = mode.filter(|mode| (GLOBAL..=RELAXED).contains(*mode));
        mode.map(|mode| *mode = THREAD_MODE.replace(*mode)).ok_or(Code::InvalidValue)
    }
}
