//! `merels db upgrade`.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;

use super::tables;
use crate::context::Context;
use crate::output;

const EXAMPLES: &str = "\
Nothing is solved again, and it may be stopped at any moment: an old file is removed only once its
successor has been checked. Older versions of merels do not see the new files.

Examples:
  merels db upgrade
  merels db upgrade --db tables";

/// Convert the folder's tables, of all games, to the newest format, which is far quicker to read
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

pub fn run(context: &Context) -> Result<()> {
    let (folder, started) = (&context.folder, Instant::now());
    let upgraded = context.engine.upgrade(super::progress_bar())?;
    let (count, seconds) = (upgraded.tables, started.elapsed().as_secs_f64());
    if context.json {
        let bad = super::paths(&upgraded.faults);
        output::print_json(&json!({ "tables": count, "seconds": seconds, "bad": bad }))?;
    } else if count == 0 && upgraded.faults.is_empty() {
        output::print(format_args!("{} has no table of an old format.", folder.display()))?;
    } else {
        let (count, folder) = (tables(count), folder.display());
        output::print(format_args!("Upgraded {count} in {folder} in {seconds:.1} s."))?;
    }
    let bad = upgraded.faults.len();
    upgraded.faults.into_iter().for_each(|fault| output::error(&fault.into()));
    ensure!(bad == 0, "{} could not be upgraded", tables(bad));
    Ok(())
}
