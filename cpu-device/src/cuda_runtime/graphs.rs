//! Captured graphs, and their replay.

use std::sync::Arc;

use symheap_cuda_device::Priority;

use super::errors::{Code, Outcome};
use super::flow::{Action, Step};
use super::{Handle, Out, Runtime, give, new_handle, require};

const AUTO_FREE_ON_LAUNCH: u64 = 1;
const USE_NODE_PRIORITY: u64 = 8;

/// Each node comes after its dependencies.
pub(super) type Graph = Arc<[Node]>;

pub(super) struct Node {
    pub action: Action,
    pub priority: Priority,
    pub dependencies: Vec<usize>,
}

pub(super) struct Executable {
    graph: Graph,
    has_priorities: bool,
    /// The end of its latest launch, which the next must follow.
    last: Option<Step>,
}

fn instantiate(runtime: &Runtime, graph: Handle, flags: u64) -> Outcome<Handle> {
    require(flags & !(AUTO_FREE_ON_LAUNCH | USE_NODE_PRIORITY) == 0, Code::InvalidValue)?;
    let state = &mut *runtime.state.lock();
    let graph = state.graphs.get(&graph).ok_or(Code::InvalidValue)?.clone();
    let (handle, has_priorities) = (new_handle(), flags & USE_NODE_PRIORITY != 0);
    state.executables.insert(handle, Executable { graph, has_priorities, last: None });
    Ok(handle)
}

calls! {
    fn cudaGraphInstantiate(runtime, executable: Out<'_, Handle>, graph: Handle, flags: u64) {
        give(executable, || instantiate(runtime, graph, flags))
    }

    fn cudaGraphInstantiateWithFlags(
        runtime, executable: Out<'_, Handle>, graph: Handle, flags: u64,
    ) {
        give(executable, || instantiate(runtime, graph, flags))
    }

    // There is nowhere to upload to.
    fn cudaGraphUpload(runtime, executable: Handle, stream: Handle) {
        let state = &mut *runtime.state.lock();
        state.resolve(stream)?;
        require(state.executables.contains_key(&executable), Code::InvalidValue)
    }

    fn cudaGraphLaunch(runtime, executable: Handle, stream: Handle) {
        let state = &mut *runtime.state.lock();
        let key = state.resolve(stream)?;
        state.forbid_capture_of(key)?;
        let last = state.executables.get(&executable).ok_or(Code::InvalidValue)?.last.clone();
        let start = runtime.submit(state, key, Action::default(), last)?;
        let of_stream = state.stream(key).priority();
        let executable = state.executables.get_mut(&executable).ok_or(Code::InvalidValue)?;
        let mut steps: Vec<Step> = Vec::new();
        for node in executable.graph.iter() {
            let mut dependencies: Vec<_> = node.dependencies.iter().map(|&at| steps[at].clone()).collect();
            dependencies.extend(dependencies.is_empty().then(|| start.clone()));
            let priority = if executable.has_priorities { node.priority } else { of_stream };
            // SAFETY: the module's contract.
            steps.push(unsafe { runtime.flow.submit(node.action.clone(), priority, &dependencies) });
        }
        steps.push(start);
        // SAFETY: it does nothing.
        let end = unsafe { runtime.flow.submit(Action::default(), of_stream, &steps) };
        executable.last = Some(end.clone());
        state.stream(key).last = Some(end);
        Ok(())
    }

    fn cudaGraphDestroy(runtime, graph: Handle) {
        runtime.state.lock().graphs.remove(&graph).map(drop).ok_or(Code::InvalidValue)
    }

    fn cudaGraphExecDestroy(runtime, executable: Handle) {
        runtime.state.lock().executables.remove(&executable).map(drop).ok_or(Code::InvalidValue)
    }
}
