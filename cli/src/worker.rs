//! Worker processes, which keep a plugin's crash or hang away from everything else.
//!
//! A request is a line of JSON on the worker's standard input. A reply is a marked line on its
//! standard output, where a plugin may print too.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::failure::Failure;
use crate::plugins::SEARCH_PATH;

const MARK: &[u8] = b"\x06dunlin\x06";
/// The status of a worker whose job took too long, as that of `timeout`.
const TIMED_OUT: i32 = 124;

/// How a worker ended in the middle of a job.
pub enum Death {
    TimedOut,
    /// With the system's words for it.
    Crashed(String),
}

/// The supervisor's end: a process that is started whenever there is none, and greeted first.
pub struct Worker {
    command: &'static str,
    greeting: serde_json::Value,
    process: Option<Process>,
}

impl Worker {
    pub fn new(command: &'static str, greeting: &impl Serialize) -> Result<Self, Failure> {
        Ok(Self { command, greeting: serde_json::to_value(greeting).map_err(Failure::input)?, process: None })
    }

    pub fn send(&mut self, request: &impl Serialize) -> Result<(), Failure> {
        let hire = || {
            let mut process = Process::start(self.command)
                .map_err(|error| Failure::Elsewhere(format!("cannot start a worker: {error}")))?;
            process.send(&self.greeting);
            Ok::<_, Failure>(process)
        };
        let process = self.process.take().map_or_else(hire, Ok)?;
        self.process.insert(process).send(request);
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<T, Death> {
        self.process.as_mut().expect("a request was sent").receive().inspect_err(|_| self.process = None)
    }
}

struct Process {
    child: Child,
    requests: ChildStdin,
    lines: Receiver<Vec<u8>>,
}

impl Process {
    fn start(command: &str) -> io::Result<Self> {
        let mut process = Command::new(std::env::current_exe()?);
        let mut child = process
            .arg(command)
            .env_remove(SEARCH_PATH)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, lines) = mpsc::sync_channel(1024);
        let mut printed = BufReader::new(replies).split(b'\n').map_while(Result::ok);
        std::thread::Builder::new().spawn(move || printed.try_for_each(|line| sender.send(line)))?;
        Ok(Self { child, requests, lines })
    }

    /// If the worker has died, the next `receive` says so.
    pub fn send(&mut self, request: &impl Serialize) {
        let _ = self.requests.write_all((serde_json::json!(request).to_string() + "\n").as_bytes());
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<T, Death> {
        loop {
            let line = match self.lines.recv_timeout(Duration::from_millis(200)) {
                Ok(line) => line,
                // A process that a plugin started can keep the pipe open after the worker has died.
                Err(RecvTimeoutError::Timeout) if matches!(self.child.try_wait(), Ok(None)) => continue,
                Err(_) => break,
            };
            let Some(mark) = line.windows(MARK.len()).position(|part| part == MARK) else {
                let _ = io::stderr().write_all(&[&line[..], b"\n"].concat());
                continue;
            };
            let _ = io::stderr().write_all(&line[..mark]);
            if let Ok(reply) = serde_json::from_slice(&line[mark + MARK.len()..]) {
                return Ok(reply);
            }
        }
        Err(match self.child.wait() {
            Ok(status) if status.code() == Some(TIMED_OUT) => Death::TimedOut,
            // Whether a core was dumped depends on the machine.
            Ok(status) => Death::Crashed(status.to_string().replace(" (core dumped)", "")),
            Err(error) => Death::Crashed(error.to_string()),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The worker's end. The process ends with its supervisor, even in the middle of a job.
pub struct Supervisor {
    requests: Receiver<String>,
    deadline: Arc<Mutex<Option<Instant>>>,
}

impl Supervisor {
    pub fn connect() -> Self {
        let ((sender, requests), deadline) = (mpsc::channel(), Arc::new(Mutex::new(None)));
        std::thread::spawn(move || {
            let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
            std::process::exit(0);
        });
        let watched = Arc::clone(&deadline);
        std::thread::spawn(move || {
            while watched
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .is_none_or(|deadline| Instant::now() < deadline)
            {
                std::thread::sleep(Duration::from_millis(20));
            }
            std::process::exit(TIMED_OUT);
        });
        Self { requests, deadline }
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<T> {
        Ok(serde_json::from_str(&self.requests.recv().map_err(io::Error::other)?)?)
    }

    /// Does a job, and ends the process if that takes longer than the limit.
    pub fn within<T>(&self, limit: Option<simcore::Duration>, job: impl FnOnce() -> T) -> T {
        let set = |deadline| *self.deadline.lock().unwrap_or_else(PoisonError::into_inner) = deadline;
        set(limit.and_then(|limit| Instant::now().checked_add(Duration::from_nanos(limit.as_nanos()))));
        let done = job();
        set(None);
        done
    }

    pub fn reply(&self, reply: &impl Serialize) -> io::Result<()> {
        io::stdout().write_all(&[MARK, &serde_json::to_vec(reply)?, b"\n"].concat())
    }
}

/// Runs `work` on this many threads, each of which tends one worker.
pub fn in_parallel<T: Send>(
    jobs: usize,
    work: impl Fn() -> Result<T, Failure> + Sync,
) -> Result<Vec<T>, Failure> {
    std::thread::scope(|scope| {
        let hands: Vec<_> =
            (0..jobs).map(|_| std::thread::Builder::new().spawn_scoped(scope, &work)).collect();
        hands
            .into_iter()
            .map(|hand| hand?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
