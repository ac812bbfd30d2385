//! The flags that every command takes, and what they resolve to.

use std::env;
use std::io::Read;
use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use merels::records::Reader;
use merels::{Engine, Error, Rules};
pub use merels_uci::{MOST_HASH, MOST_THREADS};

use crate::{input, interrupt, mend, output};

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct GlobalArgs {
    /// The game: merels, standard, tournament, five, six, seven, twelve, morabaraba or lasker
    /// [default: $MERELS_RULES, or merels]
    #[arg(long, global = true, value_name = "NAME")]
    rules: Option<Rules>,
    #[command(flatten)]
    switches: Switches,
    /// The folder of tables [default: $MERELS_DB, or the platform's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    db: Option<PathBuf>,
    /// Threads to work with [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = input::up_to::<usize>(MOST_THREADS))]
    threads: Option<usize>,
    /// The most memory for tables and proofs, such as 512M or 2G [default: 1G; a build takes what
    /// it needs]
    #[arg(long, global = true, value_name = "SIZE", value_parser = input::size)]
    memory: Option<u64>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Args, Clone, Copy)]
struct Switches {
    /// A side with three men moves to any empty point
    #[arg(long, global = true, overrides_with = "no_flying")]
    flying: bool,
    /// Nobody flies
    #[arg(long, global = true)]
    no_flying: bool,
    /// A man may not go straight back into the mill that it just left
    #[arg(long, global = true)]
    no_return: bool,
    /// Draw after N plies with no placing and no capture
    #[arg(long, global = true, value_name = "N")]
    draw_after: Option<NonZeroU16>,
}

impl Switches {
    fn applied_to(self, rules: Rules) -> Rules {
        rules
            .with_flying((rules.flying() || self.flying) && !self.no_flying)
            .with_no_return(rules.no_return() || self.no_return)
            .with_draw_after(self.draw_after.or(rules.draw_after()))
    }
}

/// What the global flags and the environment ask for.
pub struct Context {
    /// The rules in force, with their switches.
    pub rules: Rules,
    /// The folder of tables. It need not exist.
    pub folder: PathBuf,
    /// The size of rayon's global pool.
    pub threads: usize,
    /// The bytes of `--memory`, if it was given.
    pub memory: Option<u64>,
    /// The engine for all of the above. [`Self::prepared`] also solves a small game first.
    pub engine: Engine,
    /// Whether results are for scripts.
    pub json: bool,
    /// Whether `--rules` was given.
    rules_named: bool,
    switches: Switches,
}

impl Context {
    /// Resolves the flags, and starts rayon's global pool.
    pub fn new(args: GlobalArgs) -> Result<Self> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(args.threads.unwrap_or(0))
            .build_global()
            .map_err(|cause| {
                anyhow!("cannot start the threads ({cause}); ask for fewer with --threads")
            })?;
        let rules = args.switches.applied_to(args.rules.map_or_else(default_rules, Ok)?);
        let folder = args.db.map_or_else(Engine::default_folder, Ok)?;
        let threads = rayon::current_num_threads();
        let engine = Engine::open(rules, &folder).with_threads(threads);
        let engine = args.memory.into_iter().fold(engine, |it, bytes| it.with_memory(bytes));
        mend::refer_to(&engine);
        Ok(Self {
            rules,
            folder,
            threads,
            memory: args.memory,
            engine,
            json: args.json,
            rules_named: args.rules.is_some(),
            switches: args.switches,
        })
    }

    /// The engine for some rules, such as a record's. A small game is solved here on its first use.
    pub fn prepared(&self, rules: Rules) -> Result<Engine> {
        let engine = self.engine.with_rules(rules);
        if !engine.needs_preparing() {
            return Ok(engine);
        }
        interrupt::guard(&engine)?;
        output::note(format_args!(
            "Solving {rules} first. That is done once, and no --time counts it."
        ));
        let waiting = output::spinner();
        match engine.prepare(|done| waiting.set_message(format!("{:.0}%", 100.0 * done.share))) {
            // Only Ctrl-C stops it, and its handler is about to end the program.
            Err(Error::Stopped) => loop {
                std::thread::park();
            },
            prepared => prepared?,
        }
        drop(waiting);
        if engine.is_temporary() {
            let folder = self.folder.display();
            output::note(format_args!("Cannot build in {folder}: the tables last for this run."));
        }
        Ok(engine)
    }

    /// Some rules, changed by the switches on the command line.
    pub fn switched(&self, rules: Rules) -> Rules {
        self.switches.applied_to(rules)
    }

    /// The games of a record, each under the rules that [`Self::rules_for_record`] describes.
    pub fn read_records<R: Read>(&self, input: R) -> Reader<R> {
        let (reader, switches) = (Reader::new(input, self.rules), self.switches);
        match self.rules_named {
            true => reader.with_rules(self.rules),
            false => reader.with_switches(move |rules| switches.applied_to(rules)),
        }
    }

    /// The rules for a record that may name its own: `--rules`, else the record's, else the
    /// default. The switches apply to whichever it is.
    pub fn rules_for_record(&self, recorded: Option<Rules>) -> Rules {
        match recorded {
            Some(rules) if !self.rules_named => self.switched(rules),
            _ => self.rules,
        }
    }
}

fn default_rules() -> Result<Rules> {
    match env::var_os("MERELS_RULES").filter(|name| !name.is_empty()) {
        Some(name) => name.to_string_lossy().parse().context("in MERELS_RULES"),
        None => Ok(Rules::default()),
    }
}
