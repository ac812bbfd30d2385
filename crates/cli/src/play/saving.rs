//! Keeping the game on disk, without ever writing over a file that holds anything else.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context as _, Result, anyhow, ensure};

use super::sitting::Sitting;
use crate::context::Context;
use crate::output;

/// Clones share one state, so that the handler of Ctrl-C waits for a write to finish.
#[derive(Clone, Default)]
pub struct Saver(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The file that holds this game alone.
    path: Option<PathBuf>,
    /// The game, if the last try to write it failed.
    unsaved: Option<String>,
    is_over: bool,
}

impl Saver {
    pub fn new() -> Self {
        Self::default()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads a game. Play goes on in the same file only if saving there would drop nothing from it.
    pub fn resume(&self, path: &Path, context: &Context) -> Result<Sitting> {
        let name = path.display();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let mut records = context.read_records(file);
        let record = records.next().context("there is no game")?;
        let record = record.map_err(|error| anyhow!("{name}, {error}"))?;
        ensure!(records.next().is_none(), "{name} holds several games: give a file with one");
        record.warnings().iter().for_each(|it| output::note(format!("warning: {name}, {it}")));
        let sitting = Sitting::from_record(&record);
        // Release 0.1 wrote another name for the default game.
        let renamed = |text: String| text.replace("Cheng San Qi", "Nine Men's Morris");
        let is_ours = path.is_file()
            && fs::read_to_string(path).map(renamed).is_ok_and(|it| it == sitting.to_pgn());
        let path = is_ours.then(|| path.into());
        *self.state() = State { path, unsaved: None, is_over: sitting.is_over() };
        Ok(sitting)
    }

    /// Writes the game to its file, which the first call names. Gives the file's name.
    pub fn save(&self, sitting: &Sitting) -> Result<PathBuf> {
        let (mut state, pgn) = (self.state(), sitting.to_pgn());
        (state.unsaved, state.is_over) = (Some(pgn.clone()), sitting.is_over());
        let path = state.path.clone().map_or_else(claim_new_file, Ok);
        let path = state.path.insert(path.context("cannot save the game in this folder")?).clone();
        replace(&path, &pgn).with_context(|| format!("cannot write {}", path.display()))?;
        state.unsaved = None;
        Ok(path)
    }

    /// Keeps the game in this file from now on.
    pub fn save_as(&self, path: &Path, sitting: &Sitting, overwrite: bool) -> Result<PathBuf> {
        let name = path.display();
        if self.state().path.as_deref() != Some(path) {
            ensure!(
                overwrite || !path.exists(),
                "{name} exists: choose another name, or use save!"
            );
            ensure!(path.is_file() || !path.exists(), "{name} is not a plain file");
            let file = File::options().append(true).create(true).open(path);
            file.with_context(|| format!("cannot write {name}"))?;
            self.state().path = Some(path.into());
        }
        self.save(sitting)
    }

    /// Leaves this game where it is, and keeps the other saver's from now on.
    pub fn take_over(&self, other: &Self) {
        *self.state() = std::mem::take(&mut other.state());
    }

    pub fn is_failing(&self) -> bool {
        self.state().unsaved.is_some()
    }

    /// Says where the game is, or prints it if it is nowhere.
    pub fn part(&self) {
        self.state().part();
    }

    /// The prompt sees Ctrl-C as a key. This is for when the engine thinks, or input is a pipe.
    pub fn part_on_interrupt(&self, engine: &merels::Engine) -> Result<()> {
        let saver = self.clone();
        crate::interrupt::handle(engine, move || {
            let state = saver.state();
            state.part();
            std::process::exit(0);
        })
    }
}

impl State {
    fn part(&self) {
        match (&self.unsaved, self.path.as_deref().map(Path::display)) {
            (Some(pgn), _) => output::note(format!("The game is in no file. Here it is:\n\n{pgn}")),
            (None, Some(path)) if self.is_over => {
                output::note(format!("Saved. See how it went with: merels review {}", quote(path)));
            }
            (None, Some(path)) => {
                output::note(format!("Saved. Go on with: merels play --resume {}", quote(path)));
            }
            (None, None) => {}
        }
    }
}

fn quote(path: impl ToString) -> String {
    let path = path.to_string();
    if path.contains(' ') { format!("\"{path}\"") } else { path }
}

fn claim_new_file() -> io::Result<PathBuf> {
    let mut path = PathBuf::from("merels-game.pgn");
    for number in 2.. {
        match File::create_new(&path) {
            Ok(_) => break,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                path = format!("merels-game-{number}.pgn").into();
            }
            Err(error) => return Err(error),
        }
    }
    Ok(path)
}

/// Writes beside the file and renames, so that a failure leaves the earlier moves.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    File::options().append(true).create(true).open(path)?;
    let path = fs::canonicalize(path)?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
    file.persist(path)?;
    Ok(())
}
