//! Retrograde builder and verifier of Morris tables.
