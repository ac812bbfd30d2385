//! Parallel alpha-beta search for Nine Men's Morris and its family.
