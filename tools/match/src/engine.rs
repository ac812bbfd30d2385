//! A running engine: a child process that speaks UCI.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::spec::Spec;

/// An engine may build small tables, or clear a large hash table, before it is ready.
const TIME_TO_GET_READY: Duration = Duration::from_secs(30);

pub struct Engine {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
}

impl Engine {
    /// Starts the engine and sets its options.
    pub fn start(spec: &Spec) -> Result<Self> {
        let mut child = Command::new(&spec.program)
            .args(&spec.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", spec.program))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });

        let mut engine = Self { child, input, lines };
        let greeting = engine.ask("uci", "uciok")?.join("\n").to_lowercase();
        for (name, value) in &spec.usual_options {
            engine.send(&format!("setoption name {name} value {value}"))?;
        }
        for (name, value) in &spec.chosen_options {
            // Engines ignore unknown options, and a misspelt one would spoil the match unseen.
            let offered = greeting.contains(&format!("option name {} type", name.to_lowercase()));
            ensure!(offered, "it has no option {name:?}");
            engine.send(&format!("setoption name {name} value {value}"))?;
        }
        let replies = engine.ask("isready", "readyok")?;
        if let Some(refusal) = replies.iter().find(|line| line.starts_with("info string error")) {
            bail!("it refused an option: {}", refusal.escape_debug());
        }
        Ok(engine)
    }

    pub fn new_game(&mut self) -> Result<()> {
        self.send("ucinewgame")?;
        self.ask("isready", "readyok").map(drop)
    }

    /// Sends `go`, then `stop` once `time` is up, and returns the word after `bestmove`.
    pub fn search(&mut self, go: &str, time: Duration, grace: Duration) -> Result<String> {
        let deadline = Instant::now() + time;
        self.send(go)?;
        if let Some(answer) = self.best_move(deadline)? {
            return Ok(answer);
        }
        self.send("stop")?;
        self.best_move(Instant::now() + grace)?.context("it gave no move in time")
    }

    pub fn send(&mut self, command: &str) -> Result<()> {
        self.input.write_all(format!("{command}\n").as_bytes()).ok().context("it has crashed")
    }

    fn best_move(&mut self, deadline: Instant) -> Result<Option<String>> {
        while let Some(line) = self.line(deadline)? {
            // Sanmill puts its answer at the end of an info line.
            let mut words = line.split_whitespace().skip_while(|&word| word != "bestmove");
            if words.next().is_some() {
                return Ok(Some(words.next().unwrap_or_default().to_owned()));
            }
        }
        Ok(None)
    }

    /// Sends a command, and returns the lines that come before its closing word.
    fn ask(&mut self, command: &str, closing: &str) -> Result<Vec<String>> {
        self.send(command)?;
        let deadline = Instant::now() + TIME_TO_GET_READY;
        let mut replies = Vec::new();
        loop {
            match self.line(deadline)? {
                Some(line) if line.trim() == closing => return Ok(replies),
                Some(line) => replies.push(line),
                None => bail!("it did not answer {command}"),
            }
        }
    }

    /// The next line, unless the deadline comes first: also for an engine that never falls silent.
    fn line(&mut self, deadline: Instant) -> Result<Option<String>> {
        let Some(left) = deadline.checked_duration_since(Instant::now()) else { return Ok(None) };
        match self.lines.recv_timeout(left) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("it has crashed"),
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // An engine that is well gets a moment to tidy up. Errors mean that it has already gone.
        if self.send("stop\nquit").is_ok() {
            let deadline = Instant::now() + Duration::from_millis(200);
            while let Ok(Some(_)) = self.line(deadline) {}
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
