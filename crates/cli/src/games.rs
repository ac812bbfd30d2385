//! The games of a record that a command is asked about.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use merels::records::{Record, RecordError};

use crate::context::Context;
use crate::output;

/// Calls `answer` with each game as it is read, its number, and a bar that follows the reading. A
/// game that cannot be read is reported, the rest are still answered, and the result is an error.
pub fn for_each(
    path: &Path,
    context: &Context,
    mut answer: impl FnMut(usize, Record, &ProgressBar) -> Result<()>,
) -> Result<()> {
    let (input, progress) = open(path)?;
    let (mut games, mut refused) = (0, 0);
    // A refusal waits for the next game, so that a file's only game is refused in one message.
    let mut refusal: Option<(usize, RecordError)> = None;
    let report = |(game, error)| {
        progress.suspend(|| output::error(&anyhow!("game {game}, {error}")));
    };
    for record in context.read_records(progress.wrap_read(input)) {
        games += 1;
        refusal.take().into_iter().for_each(report);
        match record {
            Ok(record) => {
                for warning in record.warnings() {
                    progress.suspend(|| output::note(format!("warning: game {games}, {warning}")));
                }
                answer(games, record, &progress)?;
            }
            Err(error) => (refused, refusal) = (refused + 1, Some((games, error))),
        }
    }
    match refusal {
        Some((1, error)) => bail!("{}, {error}", name(path)),
        last => last.into_iter().for_each(report),
    }
    ensure!(refused == 0, "{refused} of {games} games could not be read");
    Ok(())
}

fn name(path: &Path) -> String {
    match path == "-" {
        true => "standard input".into(),
        false => path.display().to_string(),
    }
}

/// The input, and a bar that follows the reading of it.
fn open(path: &Path) -> Result<(Box<dyn Read>, ProgressBar)> {
    let (input, length): (Box<dyn Read>, u64) = if path == "-" {
        if io::stdin().is_terminal() {
            output::note("Paste the record, then press Ctrl-D on a new line.");
        }
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).with_context(|| format!("cannot read {}", name(path)))?;
        let length = file.metadata()?.len();
        (Box::new(file), length)
    };
    // A short file is read at one gulp, and its bar would stand full.
    let template = if length > 1 << 16 { "{bar:30} {msg}, {eta} left" } else { "{msg}" };
    let progress = ProgressBar::new(length).with_style(ProgressStyle::with_template(template)?);
    Ok((input, progress.with_finish(ProgressFinish::AndClear)))
}
