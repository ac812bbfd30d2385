//! `merels serve`: the explorer in a browser.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::{Result, anyhow};
use merels_web::Server;

use crate::context::Context;
use crate::{interrupt, mend, output};

const EXAMPLES: &str = "\
Examples:
  merels serve                      then open the address that it prints
  merels serve --rules standard     the page opens with these rules
  merels serve --port 0             any free port";

/// Explore positions, review games and play in a browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The port to listen on; 0 is any free one
    #[arg(long, value_name = "N", default_value_t = 9024)]
    port: u16,
    /// The address to listen on. Whoever can reach it can use the explorer
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A host name by which browsers may reach the server, besides localhost; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let wanted = SocketAddr::new(args.host, args.port);
    let server = Server::with_engine(wanted, context.engine.clone());
    let server = server.map_err(|error| explain(&error, wanted))?.with_mends(mend::of);
    interrupt::guard(&context.engine)?;
    let server = args.allow_host.iter().fold(server, |server, name| server.with_host_name(name));
    let url = match server.address() {
        address if address.ip().is_unspecified() => format!("http://localhost:{}/", address.port()),
        address => format!("http://{address}/"),
    };
    if !args.host.is_loopback() {
        output::note("warning: other machines can reach the explorer, and it has no password");
    }
    if context.json {
        output::print_json(&serde_json::json!({ "url": url, "rules": context.rules.to_string() }))?;
    } else {
        output::print(format!(
            "The explorer is at {url} (rules {}). Ctrl-C ends it.",
            context.rules
        ))?;
    }
    Ok(server.run()?)
}

fn explain(error: &io::Error, address: SocketAddr) -> anyhow::Error {
    let (host, port) = (address.ip(), address.port());
    match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "port {port} is in use, perhaps by another explorer: \
             choose another with --port, or any free one with --port 0"
        ),
        ErrorKind::AddrNotAvailable => anyhow!("{host} is not this machine's: change --host"),
        _ => anyhow!("cannot listen on {address} ({error}): choose another port with --port"),
    }
}
