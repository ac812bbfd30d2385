//! The three parts of a game.

use merels_core::Position;
use merels_tables::Material;

/// With so few men on either side, one mill nearly decides the game.
const FEW_MEN: u8 = 4;

/// A part of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// The side to move has men in hand.
    Placing,
    /// It has none, and both sides have five men or more.
    Moving,
    /// It has none, and a side is down to four men or three.
    Ending,
}

impl Phase {
    /// The phases in their order.
    pub const ALL: &[Self] = &[Self::Placing, Self::Moving, Self::Ending];

    /// The phase of a position.
    pub fn of(position: &Position) -> Self {
        Self::of_table(Material::of(position))
    }

    /// The phase of all positions with these men.
    pub fn of_table(material: Material) -> Self {
        let [mover, waiter] = material.totals();
        match mover.min(waiter) {
            _ if material.mover_hand > 0 => Self::Placing,
            ..=FEW_MEN => Self::Ending,
            _ => Self::Moving,
        }
    }

    /// Its name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Placing => "placing",
            Self::Moving => "moving",
            Self::Ending => "ending",
        }
    }
}
