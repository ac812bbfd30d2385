//! Fits the evaluation to the tables, and examines the search against them.

mod course;
mod exam;
mod fit;
mod play;
mod sample;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use merels_core::Rules;
use merels_tables::Tables;
use rayon::prelude::*;

use crate::course::Course;

/// Fits the merels evaluation to the tables, and examines the search against them.
#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    command: Command,
    /// The folder of tables. Only those of the moving phase are read
    #[arg(long, value_name = "DIR")]
    db: PathBuf,
    /// Where labelled positions and finished lessons are kept, so that a run can be taken up again
    #[arg(long, value_name = "DIR", default_value = "target/train")]
    work: PathBuf,
    /// The games, parted by commas
    #[arg(long, value_delimiter = ',', default_value = "merels,standard,twelve,morabaraba,lasker")]
    rules: Vec<Rules>,
    /// The same seed and tables give the same result
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Subcommand)]
enum Command {
    /// Train each game's networks from nothing, and write them to OUT/RULES.bin
    Fit {
        /// The folder for the weights
        #[arg(long, value_name = "DIR", default_value = "data/weights")]
        out: PathBuf,
        /// The size of each lesson, in percent
        #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..))]
        effort: u16,
        /// Stop after so many lessons
        #[arg(long)]
        lessons: Option<usize>,
    },
    /// Count the right moves of the built-in search where at least half of the moves spoil the outcome
    Exam {
        /// How many positions to set
        #[arg(long, default_value_t = 2000)]
        positions: usize,
        /// The nodes to search in each
        #[arg(long, default_value_t = 20_000)]
        nodes: u64,
    },
}

fn main() -> Result<()> {
    let args = Args::parse();
    let work = args.work.join(format!("seed-{}", args.seed));
    std::fs::create_dir_all(&work).with_context(|| format!("cannot make {}", work.display()))?;
    // Each game takes one thread, so the result does not depend on how many there are.
    args.rules.iter().par_bridge().try_for_each(|rules| run(&args, &work, rules))
}

fn run(args: &Args, work: &Path, rules: &Rules) -> Result<()> {
    let tables = Tables::open(&args.db, rules).without_openings();
    match args.command {
        Command::Fit { ref out, effort, lessons } => {
            let course = Course { tables: &tables, work, seed: args.seed, effort: effort.into() };
            let lessons = lessons.unwrap_or(usize::MAX);
            let weights = course.run(lessons, &|lesson| println!("{rules}: {lesson}"))?;
            sample::save(&out.join(format!("{rules}.bin")), &weights)?;
        }
        Command::Exam { positions, nodes } => {
            let questions = exam::questions(&tables, work, positions, args.seed)?;
            println!("{rules}: {}", exam::sit(&questions, rules, nodes)?);
        }
    }
    Ok(())
}
