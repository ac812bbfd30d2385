//! Accepting connections, and closing those that keep silent.

use std::io;
use std::net::TcpListener;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;

/// With no file descriptor left, accepting fails until some connection has closed.
const PAUSE: Duration = Duration::from_millis(50);

/// Serves until the process ends. `axum::serve` would wait for a request's headers without end.
pub(crate) async fn serve(listener: TcpListener, router: Router, idle: Duration) -> io::Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(idle);
    loop {
        let Ok((socket, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE).await;
            continue;
        };
        // Else the second line of an answer waits for the first to be acknowledged.
        let _ = socket.set_nodelay(true);
        let service = TowerToHyperService::new(router.clone());
        tokio::spawn(http.serve_connection(TokioIo::new(socket), service));
    }
}
