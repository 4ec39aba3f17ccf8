//! The thread of one live world, which steps it by the clock and answers commands.
//!
//! The page requests each frame. A page that is slow to request them sees fewer, and none is queued.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use axum::extract::ws::Message;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::Sender;

use crate::Result;
use crate::packet::{encode_frame, encode_header};
use crate::world::{Edit, EditResult, ExportFormat, Label, LiveWorld, Sample, Task, WorldOpener};

/// The frames that the page may have requested and not received.
const MAX_FRAME_REQUESTS: u32 = 2;
/// The least time between ticks while a frame is requested, and the time while none is.
const TICK_INTERVALS: [Duration; 2] = [Duration::from_millis(6), Duration::from_millis(25)];
/// The stepping time of one tick. Steps that do not fit are not made up for.
const STEP_BUDGET: Duration = Duration::from_millis(11);
const MAX_STEPS_PER_TICK: f64 = 100_000.0;
/// The samples kept for a page that has requested no frame.
const MAX_SAMPLES: usize = 600;
const MIN_LABEL_INTERVAL: Duration = Duration::from_millis(250);

/// A message from the page. An edit is answered by `world` or by `refused`, in order.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(crate) enum Command {
    Edit {
        edit: Edit,
    },
    RequestFrame,
    Play,
    Pause,
    Step,
    /// Runs as fast as possible, and pauses at `step`.
    RunTo {
        step: u64,
    },
    /// `factor` multiplies the world's default speed.
    SetSpeed {
        factor: f64,
    },
    SetColouring {
        shows_lineages: bool,
    },
    Export {
        format: ExportFormat,
    },
    GetReplay,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Paused,
    Playing,
    RunningTo(u64),
}

/// A [`Task`] on its own thread. Dropping it stops the task.
struct Job<T> {
    thread: Option<JoinHandle<Result<T>>>,
    stop: Arc<AtomicBool>,
    start_time: Instant,
}

impl<T: Send + 'static> Job<T> {
    fn spawn(task: Task<T>) -> Result<Self> {
        let stop = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&stop);
        let thread = std::thread::Builder::new().spawn(move || task(&flag))?;
        Ok(Self { thread: Some(thread), stop, start_time: Instant::now() })
    }

    /// Removes a finished job, and returns its result and its duration.
    fn take_result(slot: &mut Option<Self>) -> Option<(Result<T>, Duration)> {
        let mut job =
            slot.take_if(|job| job.thread.as_ref().is_some_and(JoinHandle::is_finished))?;
        let result = job.thread.take()?.join().unwrap_or_else(|_| Err("the task panicked".into()));
        Some((result, job.start_time.elapsed()))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

pub(crate) struct Runner {
    opener: Arc<dyn WorldOpener>,
    replies: Sender<Message>,
    stop: Arc<AtomicBool>,
    world: Option<Box<dyn LiveWorld>>,
    mode: Mode,
    default_speed: f64,
    speed_factor: f64,
    shows_lineages: bool,
    last_tick: Instant,
    /// The fraction of a step that earlier ticks left.
    step_remainder: f64,
    frame_requests: u32,
    /// Whether the page lacks the current frame.
    is_frame_stale: bool,
    samples: VecDeque<Sample>,
    label_job: Option<Job<Label>>,
    /// The earliest step and time of the next label, unless one is being made or has failed.
    next_label: Option<(u64, Instant)>,
    export_job: Option<Job<(String, Vec<u8>)>>,
}

impl Runner {
    pub fn new(
        opener: Arc<dyn WorldOpener>,
        replies: Sender<Message>,
        stop: Arc<AtomicBool>,
    ) -> Self {
        Self {
            opener,
            replies,
            stop,
            world: None,
            mode: Mode::Paused,
            default_speed: 1.0,
            speed_factor: 1.0,
            shows_lineages: false,
            last_tick: Instant::now(),
            step_remainder: 0.0,
            frame_requests: 0,
            is_frame_stale: false,
            samples: VecDeque::new(),
            label_job: None,
            next_label: None,
            export_job: None,
        }
    }

    /// Runs until the connection closes.
    pub fn run(mut self, commands: &Receiver<Result<Command, String>>) {
        while !self.stop.load(Ordering::Relaxed) {
            let is_active = self.mode != Mode::Paused && self.frame_requests > 0;
            let interval = TICK_INTERVALS[usize::from(!is_active)];
            let result =
                match commands.recv_timeout(interval.saturating_sub(self.last_tick.elapsed())) {
                    Ok(Ok(command)) => self.handle_command(command),
                    Ok(Err(message)) => {
                        self.send_json(json!({ "type": "refused", "message": message }));
                        Ok(())
                    }
                    Err(RecvTimeoutError::Timeout) => self.tick(),
                    Err(RecvTimeoutError::Disconnected) => return,
                };
            self.send_frame();
            if let Err(error) = result {
                self.send_json(json!({ "type": "error", "message": error.to_string() }));
            }
        }
    }

    fn handle_command(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Edit { edit } => {
                let reply = self.apply_edit(&edit);
                self.send_json(reply.unwrap_or_else(
                    |error| json!({ "type": "refused", "message": error.to_string() }),
                ));
            }
            Command::RequestFrame => {
                self.frame_requests = (self.frame_requests + 1).min(MAX_FRAME_REQUESTS);
            }
            Command::Play => self.set_mode(Mode::Playing),
            Command::Pause => self.set_mode(Mode::Paused),
            Command::Step => {
                self.set_mode(Mode::Paused);
                self.advance_world(1)?;
            }
            Command::RunTo { step } => {
                let current = self.get_world()?.get_step();
                if step < current {
                    return Err(
                        format!("the world is at step {current}, past {step}; restart it").into()
                    );
                }
                self.set_mode(Mode::RunningTo(step));
            }
            Command::SetSpeed { factor } if factor > 0.0 => self.speed_factor = factor,
            Command::SetSpeed { factor } => {
                return Err(format!("speed: expected a number above 0, got {factor}").into());
            }
            Command::SetColouring { shows_lineages } => {
                self.is_frame_stale |= self.shows_lineages != shows_lineages;
                self.shows_lineages = shows_lineages;
            }
            Command::Export { .. } if self.export_job.is_some() => {
                return Err("a file is still being made".into());
            }
            Command::Export { format } => {
                self.export_job = Some(Job::spawn(self.get_world()?.prepare_export(format)?)?);
            }
            Command::GetReplay => {
                let text = self.get_world()?.format_command()?;
                self.send_json(json!({ "type": "command", "text": text }));
            }
        }
        Ok(())
    }

    fn get_world(&mut self) -> Result<&mut Box<dyn LiveWorld>> {
        Ok(self.world.as_mut().ok_or("no world is open")?)
    }

    fn apply_edit(&mut self, edit: &Edit) -> Result<Value> {
        let has_restarted = match &mut self.world {
            Some(world) => world.apply_edit(edit)? == EditResult::Restarted,
            None => {
                self.world = Some(self.opener.open_world(edit)?);
                true
            }
        };
        let description = self.get_world()?.describe();
        if has_restarted {
            self.samples.clear();
        }
        (self.default_speed, self.is_frame_stale) = (description.default_speed, true);
        // The delay spares the copying while a slider moves.
        (self.label_job, self.next_label) = (None, Some((0, Instant::now() + MIN_LABEL_INTERVAL)));
        Ok(json!({ "type": "world", "description": description, "hasRestarted": has_restarted }))
    }

    fn set_mode(&mut self, mode: Mode) {
        (self.mode, self.is_frame_stale, self.last_tick) = (mode, true, Instant::now());
    }

    /// Takes the steps that are due, and collects the results of jobs.
    fn tick(&mut self) -> Result<()> {
        let start_time = Instant::now();
        let seconds =
            (start_time - std::mem::replace(&mut self.last_tick, start_time)).as_secs_f64();
        let Some(step) = self.world.as_ref().map(|world| world.get_step()) else { return Ok(()) };
        let due = match self.mode {
            Mode::Paused => 0.0,
            Mode::Playing => {
                self.step_remainder + 60.0 * seconds * self.default_speed * self.speed_factor
            }
            Mode::RunningTo(last_step) => last_step.saturating_sub(step) as f64,
        };
        let due = due.min(MAX_STEPS_PER_TICK);
        self.step_remainder = due.fract();
        let mut taken = 0;
        while taken < due as u64 && start_time.elapsed() < STEP_BUDGET {
            // The time of the steps so far predicts how many more fit.
            let capacity = taken as f64 * STEP_BUDGET.div_duration_f64(start_time.elapsed());
            let count = (capacity as u64).saturating_sub(taken).min(4 * taken);
            let count = count.clamp(1, due as u64 - taken);
            self.advance_world(count)?;
            taken += count;
        }
        if matches!(self.mode, Mode::RunningTo(last_step) if step + taken >= last_step) {
            self.set_mode(Mode::Paused);
        }
        self.update_label()?;
        if let Some((result, _)) = Job::take_result(&mut self.export_job) {
            let (name, bytes) = result?;
            let header = encode_header(&json!({ "type": "file", "name": name }));
            self.send_message([header, bytes].concat().into());
        }
        Ok(())
    }

    fn advance_world(&mut self, step_count: u64) -> Result<()> {
        let stop = Arc::clone(&self.stop);
        let result = self.get_world()?.advance(step_count, &stop);
        self.is_frame_stale = true;
        self.samples.extend(result.inspect_err(|_| self.mode = Mode::Paused)?);
        self.samples.drain(..self.samples.len().saturating_sub(MAX_SAMPLES));
        Ok(())
    }

    /// Sends a finished label, and starts the next once the world has passed the steps of the last.
    fn update_label(&mut self) -> Result<()> {
        if let Some((result, duration)) = Job::take_result(&mut self.label_job) {
            let label = result?;
            // Waiting as long as the job took keeps labels to half of a core.
            let step = label.last_step.max(label.first_step + 1);
            self.next_label = Some((step, Instant::now() + duration.max(MIN_LABEL_INTERVAL)));
            self.send_json(json!({ "type": "label", "label": label }));
        }
        let Some(world) = &self.world else { return Ok(()) };
        let is_due = |(step, time): &mut _| world.get_step() >= *step && Instant::now() >= *time;
        if self.next_label.take_if(is_due).is_some() {
            self.label_job = Some(Job::spawn(world.prepare_label())?);
        }
        Ok(())
    }

    fn send_frame(&mut self) {
        let is_due = self.is_frame_stale && self.frame_requests > 0;
        let Some(world) = self.world.as_ref().filter(|_| is_due) else { return };
        let header = json!({
            "type": "frame",
            "step": world.get_step(),
            "isRunning": self.mode != Mode::Paused,
            "samples": std::mem::take(&mut self.samples),
        });
        self.send_message(encode_frame(header, &world.draw(self.shows_lineages)).into());
        (self.is_frame_stale, self.frame_requests) = (false, self.frame_requests - 1);
    }

    fn send_json(&self, message: Value) {
        self.send_message(message.to_string().into());
    }

    fn send_message(&self, message: Message) {
        // It fails only once the connection has closed, which also ends `run`.
        let _ = self.replies.blocking_send(message);
    }
}
