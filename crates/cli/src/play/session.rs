//! The turns of a game, and the commands between them.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use merels::records::{GameResult, Record, numbered_line};
use merels::{Engine, Game, IllegalMove, Move, Player, Request, printable};

use super::prompt::Prompt;
use super::saving::Saver;
use super::sitting::Sitting;
use crate::context::Context;
use crate::{board, mend, output};

const COMMANDS: [&str; 10] =
    ["hint", "undo", "moves", "board", "history", "save", "resume", "resign", "help", "quit"];

const HELP: &str = "\
d2, a1-a4     place or move a man; Tab completes
d2xa1         close a mill and take a man (or type d2, and be asked which)
hint          the best move and its value
undo          take back your last move
moves         the legal moves
board         the board again
history       the moves so far
save [FILE]   keep the game in a file; save! writes over one that exists
resume FILE   go on with a saved game
resign        give up
quit          leave; the game is saved after every move";

pub struct Session<'a> {
    context: &'a Context,
    sitting: Sitting,
    saver: &'a Saver,
    engine: Engine,
    prompt: Prompt,
    request: Request,
    seed: u64,
    /// A move that closes a mill, while its capture is being asked for.
    closing: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(
        context: &'a Context,
        sitting: Sitting,
        saver: &'a Saver,
        time: Duration,
        seed: u64,
    ) -> Result<Self> {
        Ok(Self {
            engine: context.prepared(*sitting.game.rules())?,
            prompt: Prompt::new()?,
            request: Request::new().search_time(time),
            closing: None,
            context,
            sitting,
            saver,
            seed,
        })
    }

    pub fn run(mut self) -> Result<()> {
        self.greet()?;
        loop {
            if self.sitting.engine_is_to_move() {
                self.engine_move()?;
                continue;
            }
            let (question, words) = self.question();
            let Some(line) = self.prompt.ask(&question, words)? else { return Ok(()) };
            if ["quit", "exit", "q"].contains(&&*line.to_lowercase()) {
                return Ok(());
            }
            match self.obey(&line) {
                Err(error) if output::is_closed_pipe(&error) => return Err(error),
                Err(error) => output::note(mend::explain(&error)),
                Ok(()) => {}
            }
        }
    }

    fn game(&self) -> &Game {
        &self.sitting.game
    }

    fn greet(&self) -> Result<()> {
        let players = match (self.sitting.engine, self.sitting.level) {
            (Some(side), level) => {
                format!("You have {} against level {} ({}).", !side, level.number(), level.name())
            }
            (None, _) => "Two people play.".into(),
        };
        output::print(format!("{players} Type a move, or help."))?;
        self.show()?;
        self.recall_ending()
    }

    fn show(&self) -> Result<()> {
        output::print(format!("\n{}\n", board::draw_game(self.game())))
    }

    fn legal_moves(&self) -> Vec<String> {
        let moves = self.game().position().moves(self.game().rules());
        let mut texts: Vec<String> =
            moves.iter().map(|it| it.to_text(self.game().rules())).collect();
        texts.sort();
        if self.sitting.is_over() { Vec::new() } else { texts }
    }

    /// The prompt, and the words that may answer it.
    fn question(&self) -> (String, Vec<String>) {
        let legal = self.legal_moves().into_iter();
        if let Some(step) = &self.closing {
            let prey =
                legal.filter_map(|it| Some(it.strip_prefix(step)?.strip_prefix('x')?.into()));
            return ("Take which man? ".into(), prey.collect());
        }
        let question = match self.sitting.is_over() {
            true => "Game over (undo, save or quit)> ".into(),
            false => format!("{}> ", self.game().position().side()),
        };
        (question, legal.chain(COMMANDS.map(String::from)).collect())
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let closing = self.closing.take();
        let (word, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let file =
            Some(argument.trim().trim_matches('"')).filter(|it| !it.is_empty()).map(Path::new);
        match &*word.to_lowercase() {
            "" => Ok(()),
            "help" | "?" => output::print(HELP),
            "board" => self.show(),
            "moves" => output::print(self.legal_moves().join(" ")),
            "history" => output::print(numbered_line(self.game(), 0, self.game().moves())),
            "hint" => self.hint(),
            "undo" if closing.is_some() => Ok(()),
            "undo" => {
                ensure!(self.sitting.undo(), "There is no move of yours to take back.");
                self.changed()
            }
            "save" => self.save(file, false),
            "save!" => self.save(file, true),
            "resume" | "load" => self.resume(file.context("Name the file: resume FILE")?),
            "resign" => self.resign(),
            _ => self.human_move(line, closing),
        }
    }

    fn human_move(&mut self, line: &str, closing: Option<String>) -> Result<()> {
        ensure!(!self.sitting.is_over(), "The game is over: undo, save or quit.");
        let typed = spell(line);
        let text = match &closing {
            Some(step) if !typed.trim_start_matches('x').contains(['-', 'x']) => {
                format!("{step}x{}", typed.trim_start_matches('x'))
            }
            _ => typed,
        };
        let played = Move::parse(&text, self.game().rules());
        match played.and_then(|played| self.sitting.game.play(played)) {
            Ok(()) => self.changed(),
            Err(IllegalMove::CaptureMissing(prey)) => {
                output::print(format!("{text} closes a mill. You may take {prey}."))?;
                self.closing = Some(text);
                Ok(())
            }
            Err(reason) => {
                self.closing = closing;
                let shown: String = text.chars().take(24).flat_map(char::escape_debug).collect();
                let mend = if reason == IllegalMove::Malformed { "help" } else { "moves" };
                bail!("{shown} cannot be played: {reason}. Type {mend} for a list.")
            }
        }
    }

    fn engine_move(&mut self) -> Result<()> {
        let (game, player) = (&self.sitting.game, Player::new(self.sitting.level).seed(self.seed));
        let analysis = self.engine.choose(game, player, &self.request, |_| {})?;
        let played = analysis.best().context("the engine found no move")?;
        output::print(format!(
            "{} plays {}.",
            game.position().side(),
            played.to_text(game.rules())
        ))?;
        self.sitting.game.play(played)?;
        self.changed()
    }

    fn hint(&mut self) -> Result<()> {
        ensure!(!self.sitting.is_over(), "The game is over.");
        let analysis = self.engine.analyse(&self.sitting.game, &self.request, |_| {})?;
        let line = analysis.lines.first().context("the engine found no move")?;
        let doubt = if line.score.value().is_some() { "" } else { " men, an estimate" };
        let best = line.first.to_text(self.game().rules());
        output::print(format!("Try {best} ({}{doubt}).", line.score))
    }

    fn resign(&mut self) -> Result<()> {
        ensure!(!self.sitting.is_over(), "The game is over.");
        let side = self.game().position().side();
        self.sitting.conceded = Some(GameResult::Won(!side));
        self.keep();
        output::print(format!("{side} resigns, and {} wins.", !side))
    }

    /// Says how a resumed game ended, if its board does not show that.
    fn recall_ending(&self) -> Result<()> {
        let Some(result) = self.sitting.conceded else { return Ok(()) };
        // Only the last position is reviewed, so that the moves cost no time.
        let last = Game::from_position(*self.game().rules(), *self.game().position());
        let mut record = Record::new(last.with_quiet_plies(self.game().quiet_plies()));
        record.set_result(result);
        let ending = match self.engine.review(record, &self.request, |_| {})?.resignation() {
            Some(resignation) => resignation.to_string(),
            None => "The game was agreed drawn".into(),
        };
        output::print(format!("{ending}. Type undo to play on."))
    }

    fn save(&self, file: Option<&Path>, overwrite: bool) -> Result<()> {
        let path = match file {
            Some(path) => self.saver.save_as(path, &self.sitting, overwrite)?,
            None => self.saver.save(&self.sitting)?,
        };
        output::print(printable(&format!("Saved in {}.", path.display())))
    }

    fn resume(&mut self, path: &Path) -> Result<()> {
        ensure!(!self.saver.is_failing(), "This game is in no file yet: first use save FILE.");
        let other = Saver::new();
        let sitting = other.resume(path, self.context)?;
        self.engine = self.context.prepared(*sitting.game.rules())?;
        self.saver.take_over(&other);
        self.sitting = sitting;
        self.greet()
    }

    fn changed(&self) -> Result<()> {
        self.keep();
        self.show()
    }

    /// Saves the game. A failure is told once, and play goes on.
    fn keep(&self) {
        let told = self.saver.is_failing();
        if let (Err(error), false) = (self.saver.save(&self.sitting), told) {
            output::note(format!("warning: {error:#}. Use save FILE to keep it elsewhere."));
        }
    }
}

/// A move as people type it (`A1 a4 x g7`, `a1a4`), in our notation.
fn spell(line: &str) -> String {
    let mut text: String = line.to_lowercase().split_whitespace().collect();
    if let [b'a'..=b'w', b'0'..=b'9', b'a'..=b'w', b'0'..=b'9', ..] = text.as_bytes() {
        text.insert(2, '-');
    }
    text
}
