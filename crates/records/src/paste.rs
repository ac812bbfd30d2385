//! Whatever is typed or pasted where a position is asked for.

use merels_core::{Game, IllegalMove, LineError, PositionError, Rules};

use crate::{Fault, Reader, RecordError};

/// Why a text leads to no position.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The position is wrong.
    #[error(transparent)]
    Position(#[from] PositionError),
    /// A move in our notation is wrong.
    #[error(transparent)]
    Move(#[from] LineError),
    /// The text is a record, and something in it is wrong.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// The text is a record of several games.
    #[error("this text holds several games: give one")]
    SeveralGames,
}

/// The game that a `position` and the `moves` after it describe, and warnings about the text.
///
/// The position is any text that [`Game::parse`] reads, or a game that a [`Reader`] reads, such as
/// OpenSpiel's actions or a Ludii trial. A blank one is the start. The moves are a list in our
/// notation or in any that a `Reader` knows, and may be blank too.
///
/// ```
/// use merels_core::Rules;
/// use merels_records::read_game;
///
/// let rules: Rules = "standard".parse()?;
/// for (position, moves) in [("d2/d6 w 8 8", ""), ("", "1. d2 d6"), ("[19, 4]", "")] {
///     let (game, _warnings) = read_game(position, moves, rules)?;
///     assert_eq!(game.position().to_text(&rules), "d2/d6 w 8 8");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If either text cannot be read, or breaks the rules.
pub fn read_game(
    position: &str,
    moves: &str,
    rules: Rules,
) -> Result<(Game, Vec<String>), GameError> {
    let mut warnings = Vec::new();
    let mut game = match Game::parse_with_warning(position, rules) {
        Ok((game, warning)) => {
            warnings.extend(warning);
            game
        }
        Err(_) if position.trim().is_empty() => Game::new(rules),
        Err(error) if may_be_record(position) => {
            only_game(position, &Game::new(rules), &mut warnings)?.ok_or(error)?
        }
        Err(error) => return Err(error.into()),
    };
    match game.play_line(moves) {
        Err(error @ LineError { number: 1, reason: IllegalMove::Malformed, .. }) => {
            let line = only_game(moves, &game, &mut warnings)?;
            let line = line.filter(|line| line.positions()[0] == *game.position()).ok_or(error)?;
            for &played in line.moves() {
                game.play(played).expect("it was legal from the same position");
            }
        }
        played => played?,
    }
    Ok((game, warnings))
}

/// A position that is cut short, such as `a1,d1,g1`, must not pass for a list of placings.
fn may_be_record(text: &str) -> bool {
    let text = text.trim().to_ascii_lowercase();
    let numbered = text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains("malom");
    let starts = |start: &&str| text.starts_with(start);
    numbered || text.contains('\n') || ["[", "(", "position ", "point "].iter().any(starts)
}

/// The text's game, unless it has none.
fn only_game(
    text: &str,
    start: &Game,
    warnings: &mut Vec<String>,
) -> Result<Option<Game>, GameError> {
    let mut records = Reader::new(text.as_bytes(), *start.rules()).bound_to(start);
    let record = match records.next() {
        Some(Ok(record)) => record,
        Some(Err(error)) if !matches!(*error.fault, Fault::NoGame) => return Err(error.into()),
        _ => return Ok(None),
    };
    if records.next().is_some() {
        return Err(GameError::SeveralGames);
    }
    warnings.extend(record.warnings.into_iter().map(|warning| warning.message));
    Ok(Some(record.game))
}
