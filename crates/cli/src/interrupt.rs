//! Ctrl-C. A process has one handler, and it must first let a build remove its temporary folder.

use std::sync::OnceLock;

use anyhow::Result;
use merels::Engine;

/// What a shell expects of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

static ACTION: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Makes Ctrl-C end the program only once the engine and its siblings have cleaned up.
pub fn guard(engine: &Engine) -> Result<()> {
    let engine = engine.clone();
    let installed = ctrlc::set_handler(move || {
        engine.abandon();
        ACTION.get().map_or_else(|| exit(), |action| action());
    });
    match installed {
        Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        installed => Ok(installed?),
    }
}

/// The same, with the command's own action in place of ending the program.
pub fn handle(engine: &Engine, action: impl Fn() + Send + Sync + 'static) -> Result<()> {
    ACTION.get_or_init(|| Box::new(action));
    guard(engine)
}

pub fn exit() -> ! {
    std::process::exit(INTERRUPTED)
}
