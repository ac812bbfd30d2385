//! Generated opening values and evaluation weights for the merels engine.
