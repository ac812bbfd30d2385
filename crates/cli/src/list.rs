//! A list of positions on standard input, answered in its order as it arrives.

use std::io::{self, BufReader, Stdin, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Error, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;
use merels::Stop;
use merels_uci::read_line;

use crate::output;

/// A FEN takes about a hundred bytes; the rest is room for comments.
const LONGEST_LINE: usize = 4096;
const BUFFER: usize = 1 << 16;
/// A thread takes as many lines at once as it answers in about this time.
const RUN_TIME: Duration = Duration::from_millis(10);
/// The runs that a thread may finish while an earlier one is still open.
const RUNS_AHEAD: usize = 64;

/// Lines that had arrived together, without their blanks and comments.
#[derive(Default)]
struct Run {
    text: String,
    /// Each line's number, and its end in `text`.
    lines: Vec<(usize, usize)>,
    /// Why the input cannot be read beyond them.
    failure: Option<Error>,
}

impl Run {
    fn texts(&self) -> Vec<&str> {
        let mut start = 0;
        self.lines
            .iter()
            .map(|&(_, end)| &self.text[std::mem::replace(&mut start, end)..end])
            .collect()
    }
}

struct Input {
    reader: BufReader<DecodeReaderBytes<Stdin, Vec<u8>>>,
    number: usize,
    has_ended: bool,
}

impl Input {
    fn new() -> Self {
        let reader = BufReader::with_capacity(BUFFER, DecodeReaderBytes::new(io::stdin()));
        Self { reader, number: 0, has_ended: false }
    }

    /// Waits for one line, and takes up to `most` of those that have arrived.
    fn next_run(&mut self, most: usize) -> Option<Run> {
        let mut run = Run::default();
        while !self.has_ended
            && run.lines.len() < most
            && (run.lines.is_empty() || self.reader.buffer().contains(&b'\n'))
        {
            self.number += 1;
            if let Err(error) = self.read_line(&mut run) {
                run.failure = Some(error.context(format!("line {}", self.number)));
                self.has_ended = true;
            }
        }
        (!run.lines.is_empty() || run.failure.is_some()).then_some(run)
    }

    fn read_line(&mut self, run: &mut Run) -> Result<()> {
        let line = read_line(&mut self.reader, LONGEST_LINE)?;
        self.has_ended = line.is_none();
        let line = line.unwrap_or_default();
        ensure!(!line.trim().contains('\r'), "end lines with LF or CRLF, not CR");
        let text = position_in(&line);
        if !text.is_empty() {
            run.text.push_str(text);
            run.lines.push((self.number, run.text.len()));
        }
        Ok(())
    }
}

/// A line without its comment, and without the value that `solve` or `db find` wrote after it.
/// Of a line that `--json` printed, it is the field `position`.
fn position_in(line: &str) -> &str {
    #[derive(serde::Deserialize)]
    struct Printed<'a> {
        position: &'a str,
    }
    if line.starts_with('{')
        && let Ok(Printed { position }) = serde_json::from_str(line)
    {
        return position;
    }
    let line = line.split('#').next().unwrap_or_default();
    let is_value = |rest: &str| ["win", "draw", "loss"].iter().any(|word| rest.starts_with(word));
    let line = line.split_once('\t').filter(|(_, rest)| is_value(rest)).map_or(line, |it| it.0);
    // Spreadsheets put quotes round any cell with a comma in it.
    line.trim().trim_matches('"')
}

/// Counts the lines, and reports those that get no answer.
#[derive(Default)]
struct Tally {
    asked: usize,
    failed: usize,
}

impl Tally {
    fn refuse(&mut self, number: usize, error: Error) {
        self.failed += 1;
        output::error(&error.context(format!("line {number}")));
    }

    fn finish(self) -> Result<()> {
        ensure!(self.failed == 0, "{} of {} positions got no answer", self.failed, self.asked);
        Ok(())
    }
}

/// Calls `answer` with one line after another. A failure to write ends the list.
pub fn in_turn(mut answer: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let (mut input, mut tally) = (Input::new(), Tally::default());
    while let Some(run) = input.next_run(1) {
        run.failure.map_or(Ok(()), Err)?;
        tally.asked += 1;
        match answer(&run.text) {
            Ok(()) => {}
            Err(error) if error.is::<io::Error>() => return Err(error),
            Err(error) => tally.refuse(run.lines[0].0, error),
        }
    }
    tally.finish()
}

/// How a list is shared among threads.
pub struct Sharing {
    pub threads: usize,
    /// The most lines that a thread takes at once.
    pub longest_run: usize,
    /// Ends the list after the lines that have been begun.
    pub stop: Stop,
}

/// The answers to a run.
struct Page {
    asked: usize,
    text: String,
    /// Each refused line's number, and its place in `text`.
    refusals: Vec<(usize, usize, Error)>,
    failure: Option<Error>,
}

impl Page {
    fn new(run: Run, answers: Vec<Result<String>>) -> Self {
        let (mut text, mut refusals) = (String::with_capacity(2 * run.text.len()), Vec::new());
        for (&(number, _), answer) in run.lines.iter().zip(answers) {
            match answer {
                Ok(answer) => text.extend([&answer, "\n"]),
                Err(error) => refusals.push((number, text.len(), error)),
            }
        }
        Self { asked: run.lines.len(), text, refusals, failure: run.failure }
    }

    fn print(self, tally: &mut Tally) -> Result<()> {
        // Looking for colours to strip would cost more than a table's answer.
        let print = |text: &str| match text.contains('\u{1b}') {
            true => anstream::stdout().write_all(text.as_bytes()),
            false => io::stdout().write_all(text.as_bytes()),
        };
        tally.asked += self.asked;
        let mut printed = 0;
        for (number, place, error) in self.refusals {
            print(&self.text[std::mem::replace(&mut printed, place)..place])?;
            tally.refuse(number, error);
        }
        print(&self.text[printed..])?;
        self.failure.map_or(Ok(()), Err)
    }
}

/// Has all threads call `answer` with runs of lines, and prints what it gives for each line.
pub fn in_parallel(
    Sharing { threads, longest_run, stop }: Sharing,
    answer: impl Fn(&[&str]) -> Vec<Result<String>> + Send + Sync + 'static,
) -> Result<()> {
    // Whoever takes a run also queues the channel on which its page will come.
    let (queue, queued) = mpsc::sync_channel(RUNS_AHEAD * threads);
    let (input, watched) = (Mutex::new(Input::new()), stop.clone());
    let take = move |most| {
        let mut input = input.lock().ok().filter(|_| !watched.is_stopped())?;
        let (run, (sender, receiver)) = (input.next_run(most)?, mpsc::sync_channel(1));
        queue.send(receiver).ok().map(|()| (run, sender))
    };
    let work = Arc::new(move || {
        let mut most = 1;
        while let Some((run, sender)) = take(most) {
            let started = Instant::now();
            let answers = answer(&run.texts());
            most = if started.elapsed() < RUN_TIME { 2 * most } else { most / 2 }
                .clamp(1, longest_run);
            // If nobody reads the page, the next turn ends the loop.
            let _ = sender.send(Page::new(run, answers));
        }
    });
    // The threads are never joined: one may be waiting for input that will not come.
    for work in vec![work; threads] {
        let started = thread::Builder::new().spawn(move || work());
        started.context("cannot start the threads: ask for fewer with --threads")?;
    }

    let mut tally = Tally::default();
    while let Some(page) =
        if stop.is_stopped() { queued.try_recv().ok() } else { queued.recv().ok() }
    {
        page.recv().map_err(|_| anyhow!("a thread has failed"))?.print(&mut tally)?;
    }
    if stop.is_stopped() {
        bail!("interrupted before the end of the input");
    }
    tally.finish()
}
