//! Positions as numbers.

use merels_core::{Army, Board, Move, Position, Symmetry};

/// A position relative to the side to move, in [`Key::BITS`] bits.
///
/// Men and hands are held in full. Bars do not fit, and are hashed into six bits that are zero only
/// when there is no bar: so the key of a position without bars belongs to that position alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(u64);

impl Key {
    pub(crate) const BITS: u32 = 62;

    #[inline(always)]
    pub(crate) fn of(position: &Position) -> Self {
        let (mover, waiter) = (position.mover(), position.waiter());
        let pack = |army: &Army| u64::from(army.men.bits()) | u64::from(army.hand) << 24;
        let bar =
            |army: &Army| army.bar.map_or(0, |bar| bar.from.index() * 24 + bar.to.index()) as u64;
        let bars = match bar(mover) * 577 + bar(waiter) {
            0 => 0,
            bars => 1 + bars % 61,
        };
        Self(pack(mover) | pack(waiter) << 28 | bars << 56)
    }

    /// Whether no other position has this key.
    pub(crate) fn is_unique(self) -> bool {
        self.0 >> 56 == 0
    }

    /// The key with its top bits well mixed. An odd multiplier keeps distinct keys distinct.
    pub(crate) fn scrambled(self) -> u64 {
        self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) & ((1 << Self::BITS) - 1)
    }
}

/// The image of a position under which the transposition table knows it.
#[derive(Clone, Copy)]
pub(crate) struct Image {
    pub(crate) key: Key,
    symmetry: Option<&'static Symmetry>,
}

impl Image {
    /// With more men on the board, a search hardly ever meets two images of one position.
    const MAX_SYMMETRIC_MEN: usize = 4;

    #[inline(always)]
    pub(crate) fn of(position: &Position, key: Key, board: &'static Board) -> Self {
        if (position.mover().men | position.waiter().men).len() > Self::MAX_SYMMETRIC_MEN {
            return Self { key, symmetry: None };
        }
        Self::least(position, board)
    }

    fn least(position: &Position, board: &'static Board) -> Self {
        let image =
            |symmetry| Self { key: Key::of(&position.mapped(symmetry)), symmetry: Some(symmetry) };
        let images = board.symmetries().iter().map(image);
        images.min_by_key(|image| image.key).expect("the identity is a symmetry")
    }

    /// A move of the position, as a move of the image.
    #[inline(always)]
    pub(crate) fn map(self, played: Move) -> Move {
        self.symmetry.map_or(played, |symmetry| played.mapped(symmetry))
    }
}
