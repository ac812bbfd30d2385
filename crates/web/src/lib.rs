//! A browser explorer for Nine Men's Morris and its family: a JSON API, and a page that uses it.
//!
//! ```no_run
//! use merels_engine::Rules;
//! use merels_web::Server;
//!
//! let server = Server::bind(([127, 0, 0, 1], 0).into(), "tables".as_ref(), Rules::default())?;
//! println!("http://{}", server.address());
//! server.run()?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod api;
mod connections;
mod engines;
mod guard;
mod page;
mod refusal;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::middleware;
use merels_engine::{Engine, Error, Rules};

use engines::Engines;
use guard::Hosts;
use refusal::Refusal;

/// The most bytes in the body of a request.
const MAX_BODY: usize = 1 << 20;
/// How long a connection may go without a request's headers, unless the server is told otherwise.
const IDLE_TIME: Duration = Duration::from_secs(5);

/// What a user can do about an error, if anything.
pub type Mend = fn(&Error) -> Option<String>;

/// The explorer, listening and not yet answering.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    hosts: Hosts,
    idle: Duration,
    app: App,
}

/// What the handlers share.
struct App {
    /// The rules of requests that name none.
    rules: Rules,
    engines: Engines,
}

impl Server {
    /// Listens at an address, with a folder of tables and the rules that the page opens with.
    ///
    /// # Errors
    /// If the address is in use, or is not this machine's.
    pub fn bind(address: SocketAddr, folder: &Path, rules: Rules) -> io::Result<Self> {
        Self::with_engine(address, Engine::open(rules, folder).with_threads(1))
    }

    /// Listens at an address. The page opens with the engine's rules, and its siblings serve others.
    ///
    /// # Errors
    /// As [`Server::bind`].
    pub fn with_engine(address: SocketAddr, engine: Engine) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let app = App { rules: *engine.rules(), engines: Engines::new(engine) };
        Ok(Self { listener, address, hosts: Hosts::new(address.ip()), idle: IDLE_TIME, app })
    }

    /// Gives each search so many threads.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.app.engines.engine = self.app.engines.engine.with_threads(threads);
        self
    }

    /// Adds to the message of each of the engine's errors what this says about it.
    #[must_use]
    pub fn with_mends(mut self, mend: Mend) -> Self {
        self.app.engines.mend = mend;
        self
    }

    /// Also answers browsers that reach the server by this host name.
    #[must_use]
    pub fn with_host_name(mut self, name: &str) -> Self {
        self.hosts.allow(name);
        self
    }

    /// Closes a connection that sends no whole header for so long, in place of five seconds.
    #[must_use]
    pub fn with_idle_time(self, idle: Duration) -> Self {
        Self { idle, ..self }
    }

    /// Where it listens. If port 0 was asked for, this has the port that the system chose.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers requests until the process ends.
    ///
    /// # Errors
    /// If the system refuses what the server needs to start.
    pub fn run(self) -> io::Result<()> {
        let router = (api::routes().merge(page::routes()))
            .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is no such page"))
            .method_not_allowed_fallback(async || {
                Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "this address takes another method")
            })
            .layer(DefaultBodyLimit::max(MAX_BODY))
            .layer(middleware::from_fn_with_state(Arc::new(self.hosts), guard::check))
            .with_state(Arc::new(self.app));
        // One thread is enough: searches and the reading of records have threads of their own.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(connections::serve(self.listener, router, self.idle))
    }
}
