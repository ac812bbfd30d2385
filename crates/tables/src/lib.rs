//! Memory-mapped endgame and opening tables for Nine Men's Morris and its family.
