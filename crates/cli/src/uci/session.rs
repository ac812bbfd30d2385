//! Obeying commands, one after another.

use std::path::PathBuf;
use std::thread;

use anyhow::{Context as _, Result, anyhow};
use merels_analysis::{Analyser, Database, Player};
use merels_core::Rules;

use super::Command;
use super::go::Go;
use super::info::Voice;
use super::options::Options;
use super::position::Turn;
use crate::{board, output};

/// The rules, and the folder unless tables are off.
type Setting = (Rules, Option<PathBuf>);

pub struct Session {
    options: Options,
    /// The words of the last `position`. They are read again at each `go`, so that neither a
    /// refusal nor a change of rules can leave some other position to be searched.
    position: String,
    analyser: Option<(Setting, Analyser)>,
    warm: bool,
}

impl Session {
    pub fn new(options: Options) -> Self {
        Self { options, position: "startpos".into(), analyser: None, warm: false }
    }

    /// Carries out a command or refuses it aloud. Only a failure to write is an error.
    pub fn obey(&mut self, command: Command) -> Result<()> {
        let done = match command.word.as_str() {
            "uci" => return output::print(self.options.greeting()),
            "isready" => return refuse(self.warm_up()).and_then(|()| output::print("readyok")),
            "go" => return self.go(command),
            "setoption" => self.set_option(&command.rest),
            "ucinewgame" => {
                self.clear();
                self.position = "startpos".into();
                Ok(())
            }
            "position" => {
                self.position = command.rest;
                self.turn().map(drop)
            }
            "d" => self.turn().and_then(|turn| output::print(board::draw_game(&turn.game))),
            "debug" | "register" => Ok(()),
            word => Err(anyhow!("unknown command {word:?}: try uci, position, go or quit")),
        };
        refuse(done)
    }

    fn set_option(&mut self, text: &str) -> Result<()> {
        if text.split_whitespace().map(str::to_ascii_lowercase).eq(["name", "clear", "hash"]) {
            self.clear();
            return Ok(());
        }
        self.warm = false;
        self.options.set(text)
    }

    fn clear(&mut self) {
        self.analyser.iter_mut().for_each(|(_, analyser)| analyser.clear());
        self.warm = false;
    }

    fn turn(&self) -> Result<Turn> {
        Turn::parse(&self.position, self.options.rules()?, self.options.sanmill.as_ref())
    }

    /// The analyser that the options now call for.
    fn analyser(&mut self) -> Result<&mut Analyser> {
        let options = &self.options;
        let setting = (options.rules()?, options.use_tables.then(|| options.folder.clone()));
        let analyser = match self.analyser.take() {
            Some((known, analyser)) if known == setting => analyser,
            _ => Analyser::new(&match &setting {
                (rules, Some(folder)) => Database::open(folder, rules)?,
                (rules, None) => Database::none(rules),
            }),
        };
        let (_, analyser) = self.analyser.insert((setting, analyser));
        analyser.set_threads(options.threads);
        analyser.set_hash(options.hash);
        Ok(analyser)
    }

    fn warm_up(&mut self) -> Result<()> {
        // Sanmill's rule options come one at a time, and need not make a game until `position`.
        if let (false, Ok(rules)) = (self.warm, self.options.rules()) {
            self.analyser()?.warm_up(&rules)?;
            self.warm = true;
        }
        Ok(())
    }

    fn go(&mut self, command: Command) -> Result<()> {
        let answer =
            self.search(&command).or_else(|error| refuse(Err(error)).map(|()| "none".into()))?;
        // Whoever reads the move must find the engine idle.
        drop(command.ticket);
        output::print(format_args!("bestmove {answer}"))
    }

    /// Searches, printing its progress, and returns the word for `bestmove`.
    fn search(&mut self, command: &Command) -> Result<String> {
        let turn = self.turn().context("there is no position to search")?;
        let go = Go::parse(&command.rest, &turn)?;
        self.analyser()?;
        let options = &self.options;
        let voice = Voice::new(&turn, options.sanmill.is_some());
        let player = Player::new(options.level).seed(options.seed);
        let request = go.request(&turn, options, command.received).stop(&command.stop);

        let mut shown = None;
        let analysis = self.analyser()?.choose(&turn.game, player, &request, |update| {
            shown = Some(update.lines.clone());
            if output::print(voice.info(update)).is_err() {
                command.stop.stop();
            }
        })?;
        if shown.as_ref() != Some(&analysis.lines) {
            output::print(voice.info(&analysis))?;
        }
        while go.infinite && !command.stop.is_stopped() {
            thread::park();
        }
        Ok(voice.best_move(analysis.best()))
    }
}

/// Says what went wrong in the one way that the protocol has.
fn refuse(result: Result<()>) -> Result<()> {
    result.or_else(|error| output::print(format_args!("info string error: {error:#}")))
}
