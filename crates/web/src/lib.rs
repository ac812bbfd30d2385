//! A browser explorer for Nine Men's Morris and its family.
