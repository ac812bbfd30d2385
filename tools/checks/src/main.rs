//! Writes the seeds of each fuzz target into a folder of its name, under the folder given.

use std::path::PathBuf;
use std::{env, fs, io};

use merels_checks::{explorer, positions, protocol, records, tables};

fn main() -> io::Result<()> {
    let corpus =
        env::args_os().nth(1).ok_or_else(|| io::Error::other("name the corpus's folder"))?;
    for (target, seeds) in [
        ("positions", positions::seeds()),
        ("records", records::seeds()),
        ("protocol", protocol::seeds()),
        ("explorer", explorer::seeds()),
        ("tables", tables::seeds()),
    ] {
        let folder = PathBuf::from(&corpus).join(target);
        fs::create_dir_all(&folder)?;
        for (number, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(format!("seed-{number}")), seed)?;
        }
    }
    Ok(())
}
