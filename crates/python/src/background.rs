//! Runs long work on a thread pool, while the calling thread shows progress and handles Ctrl-C.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::OrRaise;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long stopped work may take to save its state before the exception is raised regardless.
const STOP_TIMEOUT: Duration = Duration::from_millis(800);

type PythonCallback = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;
/// The latest unreported `(unit, done, total, note)` of each phase.
type ProgressUpdates = Vec<(&'static str, u64, u64, String)>;

/// Connects background work to the calling thread.
pub struct Context {
    pub stop: Arc<AtomicBool>,
    progress: Arc<Mutex<ProgressUpdates>>,
    callbacks: Sender<PythonCallback>,
}

impl Context {
    pub fn set_progress(&self, unit: &'static str, done: u64, total: u64) {
        self.set_progress_with_note(unit, done, total, String::new());
    }

    pub fn set_progress_with_note(&self, unit: &'static str, done: u64, total: u64, note: String) {
        let mut updates = lock(&self.progress);
        updates.pop_if(|update| update.0 == unit);
        updates.push((unit, done, total, note));
    }

    /// Runs `function` on the calling thread, where Ctrl-C can interrupt it. An exception gives
    /// `None` here, stops the work, and is raised to the user.
    pub fn call_python<T: Send + 'static>(
        &self,
        function: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        let callback = move |py: Python<'_>| function(py).map(|value| drop(sender.send(value)));
        self.callbacks.send(Box::new(callback)).ok()?;
        receiver.recv().ok()
    }
}

/// Runs `work` without the GIL, and periodically calls `on_progress(unit, done, total, note)`.
pub fn run_in_background<T: Send + 'static>(
    py: Python<'_>,
    thread_count: Option<usize>,
    on_progress: Option<&Bound<'_, PyAny>>,
    work: impl FnOnce(&Context) -> rulespace::Result<T> + Send + 'static,
) -> PyResult<T> {
    // With a pool for each call, a forked process never waits on its parent's threads.
    let pool = rulespace::thread_pool(thread_count).or_raise()?;
    let (callbacks, receiver) = mpsc::channel();
    let context = Context { stop: Arc::default(), progress: Arc::default(), callbacks };
    let (stop, progress) = (Arc::clone(&context.stop), Arc::clone(&context.progress));
    let handle = thread::Builder::new().spawn(move || pool.install(|| work(&context)))?;

    let receiver = Mutex::new(receiver);
    let receive = |timeout| py.detach(|| lock(&receiver).recv_timeout(timeout));
    let run_event_loop = || loop {
        let message = receive(POLL_INTERVAL);
        py.check_signals()?;
        let updates = std::mem::take(&mut *lock(&progress));
        for update in updates {
            on_progress.map(|function| function.call1(update)).transpose()?;
        }
        match message {
            Ok(callback) => callback(py)?,
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
        }
    };
    if let Err(exception) = run_event_loop() {
        stop.store(true, Ordering::Relaxed);
        while receive(STOP_TIMEOUT).is_ok() {}
        return Err(exception);
    }
    py.detach(|| handle.join()).unwrap_or_else(|panic| resume_unwind(panic)).or_raise()
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
