//! Every request gets JSON, and none fails the server. The server is one of our own, on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::sync::LazyLock;
use std::thread;

use merels_engine::{Engine, Rules};
use merels_web::Server;
use serde_json::Value;

use crate::{assert_harmless, bytes};

static ADDRESS: LazyLock<SocketAddr> = LazyLock::new(|| {
    let engine = Engine::new(Rules::default()).with_threads(1).with_hash(1);
    let server = Server::with_engine((Ipv4Addr::LOCALHOST, 0).into(), engine).unwrap();
    let address = server.address();
    thread::spawn(|| server.run().unwrap());
    address
});

/// A line with the route, the `Host` and the `Origin`; then the body.
pub fn seeds() -> Vec<Vec<u8>> {
    let game = r#""rules":"standard --no-return","start":"a1,d1,g4/a7,b4,d7,e3 w 0 0","moves":["g4-g1xe3"]"#;
    let request =
        |route: &str, body: &str| format!("{route} localhost:1 http://localhost:1\n{body}");
    bytes(&[
        &request("game", &format!("{{{game}}}")),
        &request("diagram", r#"{"rules":"five","moves":["1. a1","b2"]}"#),
        &request("pgn", &format!(r#"{{{game},"variations":[{{"ply":1,"moves":["a1-a4"]}}]}}"#)),
        &request("analyze", &format!(r#"{{{game},"seconds":0}}"#)),
        &request("move", r#"{"start":"[19, 4]","level":1,"seed":7,"seconds":0}"#),
        &request("tables", "{}"),
        &request("records?default=twelve", "[White \"Zoë\"]\n1. d2 (1. a1) d6 *\n1. d2 d2"),
        &request("review?rules=merels&game=1", "a1,d1,g4/a7,b4,d7 w 0 0\n1. g4-g1xb4"),
    ])
}

/// Posts the input, reads the first line of the answer's body, and leaves, which ends any search.
pub fn check(input: &[u8]) -> bool {
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    let [head, body] = [(); 2].map(|()| parts.next().unwrap_or_default());
    // What HTTP itself forbids never reaches our code.
    let is_allowed = |c: &char| c.is_ascii_alphanumeric() || " /?&=%+-._:@[]".contains(*c);
    let head = String::from_iter(head.iter().copied().map(char::from).filter(is_allowed));
    let mut words = head.split(' ');
    let [route, host, origin] = [(); 3].map(|()| words.next().unwrap_or_default());
    let head = format!(
        "POST /api/{route} HTTP/1.0\r\nHost: {host}\r\nOrigin: {origin}\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    let mut socket = TcpStream::connect(*ADDRESS).unwrap();
    socket.write_all(&[head.as_bytes(), body].concat()).unwrap();

    let mut lines = BufReader::new(socket).lines().map(Result::unwrap);
    let status: u16 = lines.next().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
    let answer = lines.skip_while(|line| !line.is_empty()).nth(1).expect("the answer has a body");
    let answer: Value = serde_json::from_str(&answer).unwrap();
    let error = answer["error"].as_str();
    error.into_iter().for_each(assert_harmless);
    assert!(status < 500 && error.is_none() == (status == 200), "{status}: {answer}");
    status == 200
}
