//! Keeping other web sites away from a server that runs on the user's own machine.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::MAX_BODY;
use crate::refusal::Refusal;

/// The time in which a request must arrive and its answer begin.
const PATIENCE: Duration = Duration::from_secs(30);

const ANSWER_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// The hosts by which a browser may reach us.
///
/// Another site can point a name of its own at this machine, so names must be known. It cannot do
/// that with a bare address. Ports are free, since a tunnel changes them.
pub(crate) struct Hosts {
    loopback_only: bool,
    names: Vec<String>,
}

impl Hosts {
    pub(crate) fn new(listening: IpAddr) -> Self {
        Self { loopback_only: listening.is_loopback(), names: vec!["localhost".into()] }
    }

    pub(crate) fn allow(&mut self, name: &str) {
        self.names.push(name.into());
    }

    fn allows(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        let known = self.names.iter().any(|known| known.eq_ignore_ascii_case(name));
        !host.contains('@')
            && (known || address.is_ok_and(|it| it.is_loopback() || !self.loopback_only))
    }

    fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let Some(host) = text(header::HOST).filter(|host| self.allows(host)) else {
            let message = "the Host header is not this server's: add names with --allow-host";
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        };
        let is_ours = |origin: &str| {
            let from = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
            from.is_some_and(|from| from.eq_ignore_ascii_case(host))
        };
        if !text(header::ORIGIN).is_none_or(is_ours) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "the Origin is another site"));
        }
        match text(header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok()) {
            Some(length) if length > MAX_BODY as u64 => Err(Refusal::too_large()),
            _ => Ok(()),
        }
    }
}

pub(crate) async fn check(
    State(hosts): State<Arc<Hosts>>,
    request: Request,
    next: Next,
) -> Response {
    let answer = match hosts.admit(request.headers()) {
        Ok(()) => (tokio::time::timeout(PATIENCE, next.run(request)).await)
            .map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request took too long")),
        Err(refusal) => Err(refusal),
    };
    (ANSWER_HEADERS, answer).into_response()
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn other_addresses_are_hosts_only_when_listening_beyond_loopback() {
        let [local, open] =
            [Ipv4Addr::LOCALHOST, Ipv4Addr::UNSPECIFIED].map(|it| Hosts::new(it.into()));
        for (host, locally, openly) in [
            ("LOCALHOST:9", true, true),
            ("[::1]:9", true, true),
            ("192.0.2.1:9", false, true),
            ("localhost.example", false, false),
            ("other.example@localhost", false, false),
            ("", false, false),
        ] {
            assert_eq!((local.allows(host), open.allows(host)), (locally, openly), "{host}");
        }
    }
}
