//! Positions as text: `WHITE/BLACK SIDE WHITE_HAND BLACK_HAND`, and the bars under no-return.

use arrayvec::ArrayVec;

use crate::text::{clean, excerpt};
use crate::{Army, Board, Move, Point, Points, Position, Rules, Side, Slide, foreign};

/// The bytes of a full board with both bars.
const LONGEST_TEXT: usize = 96;

/// Why a text or a set-up is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// The text has the wrong fields.
    #[error(
        "write a position as WHITE/BLACK SIDE WHITE_HAND BLACK_HAND, \
         such as \"a1,d1,g1/a7,b4,d7 w 0 0\", or as Sanmill, Malom or OpenSpiel write it"
    )]
    Malformed,
    /// A name is not one of the board's points.
    #[error("the {board} board has no point {name:?}")]
    NoSuchPoint {
        /// The board's title.
        board: &'static str,
        /// The name as given.
        name: String,
    },
    /// A man stands outside the board.
    #[error("a man stands off the board")]
    OffBoard,
    /// Two men stand on one point.
    #[error("{0} is named twice, and a point holds one man")]
    Twice(&'static str),
    /// The side to move is neither `w` nor `b`.
    #[error("the side to move is w or b, not {0:?}")]
    NoSuchSide(String),
    /// A count is not a small whole number.
    #[error("{0:?} is not a number of men")]
    NotACount(String),
    /// A side has more men than the rules give it.
    #[error("{side} has {men} men with those in hand, but {rules} has only {}", rules.men())]
    TooManyMen {
        /// The side.
        side: Side,
        /// Its men, on the board and in hand.
        men: usize,
        /// The rules in force.
        rules: Rules,
    },
    /// The side that has just moved has fewer than three men.
    #[error("{0} has fewer than three men and has lost, so {0} must be the side to move")]
    AlreadyLost(Side),
    /// There are bars, but the rules have none.
    #[error("the fifth field names barred moves, which only --no-return has")]
    BarWithoutSwitch,
    /// The bars are not written as slides.
    #[error("write the barred moves as WHITE/BLACK, such as g4-g1/-, not as {0:?}")]
    MalformedBar(String),
    /// A FEN is malformed, contradicts itself or belongs to rules that we lack.
    #[error("this Sanmill FEN {0}")]
    Fen(String),
    /// The same for another program's position.
    #[error("this {format} {reason}")]
    #[non_exhaustive]
    Foreign {
        /// What the text was taken for.
        format: &'static str,
        /// What is wrong with it.
        reason: String,
    },
}

/// All that a position's text says.
pub(crate) struct Parsed {
    pub(crate) position: Position,
    pub(crate) quiet_plies: u32,
    /// What the rules in force cannot keep of it.
    pub(crate) warning: Option<String>,
}

impl From<Position> for Parsed {
    fn from(position: Position) -> Self {
        Self { position, quiet_plies: 0, warning: None }
    }
}

impl Position {
    /// Reads our notation, a Sanmill FEN of any age, Malom's clipboard text, an OpenSpiel state or
    /// a row of 24 letters. Letter case and extra spaces change nothing.
    ///
    /// ```
    /// use merels_core::{Position, Rules};
    ///
    /// let rules = Rules::default();
    /// let position = Position::parse("G1, a1, d1 / a7,b4,d7  w 0 0", &rules)?;
    /// assert_eq!(position.to_text(&rules), "a1,d1,g1/a7,b4,d7 w 0 0");
    /// # Ok::<(), merels_core::PositionError>(())
    /// ```
    ///
    /// # Errors
    /// If the text is malformed, or the rules allow no such position.
    pub fn parse(text: &str, rules: &Rules) -> Result<Self, PositionError> {
        parse(text, rules).map(|parsed| parsed.position)
    }

    /// The position in our notation.
    pub fn to_text(&self, rules: &Rules) -> String {
        let board = rules.board();
        let [white, black] = [Side::White, Side::Black].map(|side| self.army(side));
        let mut text = String::with_capacity(LONGEST_TEXT);
        for (army, end) in [(white, '/'), (black, ' ')] {
            for name in board.sorted_names(army.men) {
                name.chars().chain([',']).for_each(|letter| text.push(letter));
            }
            if army.men.is_empty() {
                text.push('-')
            } else {
                text.truncate(text.len() - 1)
            }
            text.push(end);
        }
        text.push(side_letter(self.side()));
        for hand in [white.hand, black.hand] {
            text.push(' ');
            text.extend((hand >= 10).then(|| char::from(b'0' + hand / 10)));
            text.push(char::from(b'0' + hand % 10));
        }
        if white.bar.or(black.bar).is_some() {
            let slide = |Slide { from, to }| Move::new(Some(from), to, None).to_text(rules);
            let [white, black] = [white, black].map(|army| army.bar.map_or("-".into(), slide));
            text.extend([" ", &white, "/", &black]);
        }
        text
    }

    pub(crate) fn from_colours(
        rules: &Rules,
        side: Side,
        [white, black]: [Army; 2],
    ) -> Result<Self, PositionError> {
        match side {
            Side::White => Self::new(rules, side, white, black),
            Side::Black => Self::new(rules, side, black, white),
        }
    }
}

pub(crate) fn parse(text: &str, rules: &Rules) -> Result<Parsed, PositionError> {
    // Most texts come tidy, and tidying costs several times as much as reading.
    if let Ok(position) = parse_tidy(text, rules) {
        return Ok(position.into());
    }
    let mut text = clean(text).split_whitespace().collect::<Vec<_>>().join(" ");
    for (loose, tight) in [(" ,", ","), (", ", ","), (" /", "/"), ("/ ", "/")] {
        text = text.replace(loose, tight);
    }
    foreign::parse(&text, rules).unwrap_or_else(|| Ok(parse_tidy(&text, rules)?.into()))
}

/// Reads our notation, with single spaces between its fields and no others.
fn parse_tidy(text: &str, rules: &Rules) -> Result<Position, PositionError> {
    let fields: ArrayVec<&str, 6> = text.split([' ']).take(6).collect();
    let (men, side, hands, bars) = match fields[..] {
        [men, side, white, black] => (men, side, [white, black], "-/-"),
        [men, side, white, black, bars] if rules.no_return() => (men, side, [white, black], bars),
        [_, _, _, _, bars] if bars.contains('/') => return Err(PositionError::BarWithoutSwitch),
        _ => return Err(PositionError::Malformed),
    };
    let men = men.split_once('/').ok_or(PositionError::Malformed)?;
    let bars = bars.split_once('/').ok_or_else(|| PositionError::MalformedBar(excerpt(bars)))?;
    let army = |men, hand, bar| {
        let board = rules.board();
        Ok(Army {
            men: parse_men(men, board)?,
            hand: parse_count(hand)?,
            bar: parse_bar(bar, board)?,
        })
    };
    let armies = [army(men.0, hands[0], bars.0)?, army(men.1, hands[1], bars.1)?];
    Position::from_colours(rules, parse_side(side)?, armies)
}

pub(crate) fn side_letter(side: Side) -> char {
    match side {
        Side::White => 'w',
        Side::Black => 'b',
    }
}

pub(crate) fn parse_side(text: &str) -> Result<Side, PositionError> {
    match text {
        "w" => Ok(Side::White),
        "b" => Ok(Side::Black),
        _ => Err(PositionError::NoSuchSide(excerpt(text))),
    }
}

pub(crate) fn parse_count(text: &str) -> Result<u8, PositionError> {
    text.parse().map_err(|_| PositionError::NotACount(excerpt(text)))
}

fn parse_point(name: &str, board: &Board) -> Result<Point, PositionError> {
    let unknown = || PositionError::NoSuchPoint { board: board.name(), name: excerpt(name) };
    board.point(name).ok_or_else(unknown)
}

fn parse_men(text: &str, board: &Board) -> Result<Points, PositionError> {
    if text == "-" {
        return Ok(Points::NONE);
    }
    text.split([',']).try_fold(Points::NONE, |men, name| match parse_point(name, board)? {
        point if men.contains(point) => Err(PositionError::Twice(board.point_name(point))),
        point => Ok(men | point),
    })
}

fn parse_bar(text: &str, board: &Board) -> Result<Option<Slide>, PositionError> {
    match text.split_once('-') {
        Some(("", "")) => Ok(None),
        Some((from, to)) => {
            Ok(Some(Slide { from: parse_point(from, board)?, to: parse_point(to, board)? }))
        }
        None => Err(PositionError::MalformedBar(excerpt(text))),
    }
}
