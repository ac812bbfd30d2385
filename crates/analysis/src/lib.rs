//! Position analysis, game review and playing levels for Nine Men's Morris and its family.
