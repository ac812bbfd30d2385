//! Long calls, which leave the GIL free and end on Ctrl-C.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use merels::Stop;
use pyo3::prelude::*;

/// How often the caller's thread looks for signals.
const TICK: Duration = Duration::from_millis(50);
/// A search recurses deeply, and gets the stack of a main thread.
const STACK: usize = 8 << 20;

/// Does some work, and raises its flag if a signal's handler raises an exception.
pub fn watch<T: Send>(py: Python, work: impl FnOnce(&Stop) -> PyResult<T> + Send) -> PyResult<T> {
    watch_with(py, |_| Ok(()), work)
}

/// The same, and calls `on_tick` now and then, whose exceptions also end the work.
///
/// Python runs its handlers on the main thread alone, so it is the work that moves to another.
pub fn watch_with<T: Send>(
    py: Python,
    on_tick: impl Fn(Python) -> PyResult<()> + Sync,
    work: impl FnOnce(&Stop) -> PyResult<T> + Send,
) -> PyResult<T> {
    let stop = &Stop::new();
    py.detach(|| {
        thread::scope(|scope| {
            let (at_work, ended) = mpsc::channel::<()>();
            let worker =
                thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
                    let _at_work = at_work;
                    work(stop)
                })?;
            let mut ticked = Ok(());
            while ticked.is_ok() && ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                // A daemon thread may still be here when the interpreter shuts down.
                let tick = |py: Python| py.check_signals().and_then(|()| on_tick(py));
                ticked = Python::try_attach(tick).unwrap_or(Ok(())).inspect_err(|_| stop.stop());
            }
            ticked.and(worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    })
}
