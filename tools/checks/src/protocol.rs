//! Whatever the commands, the server says only what the protocol has, and comes to an end.

use std::io::{self, Cursor};
use std::sync::LazyLock;
use std::thread;

use merels_engine::{Engine, Rules};
use merels_uci::Server;

use crate::{assert_harmless, bytes};

/// These options would have it write to any folder, or take as much of the machine as they name.
const LEFT_OUT: [&str; 3] = ["tables", "hash", "threads"];
const ANSWERS: [&str; 6] = ["id ", "option name ", "uciok", "readyok", "info ", "bestmove "];

/// A session in each dialect, and one that ponders.
pub fn seeds() -> Vec<Vec<u8>> {
    bytes(&[
        "uci\nsetoption name Rules value five --no-return\nsetoption name MultiPV value 2\n\
         position startpos moves a1 b2\ngo wtime 9 btime 9 winc 1 movestogo 2 searchmoves c1\nd\n",
        "setoption name Ponder value 1\nsetoption name Level value 2\nucinewgame\n\
         position a1,d1,g4/a7,b4,d7 w 0 0\ngo ponder movetime 1 mate 2\nponderhit\nstop\n",
        "setoption name SanmillDialect value true\nsetoption name Pieces Count value 9\n\
         setoption name SearchShuffleSeed value 0x2a\nsetoption name NMoveRule value 10\n\
         position fen ********/****@@**/***OOO** w p r 3 6 2 7 1 0 -1 -1 -1 -1 0 0 3 ids:nodes\n\
         go depth 0 nodes 9\nposition a1,d1,g4/a7,b4,d7 w 0 0 moves a1-a4 b4-b6 a4-a1\ngo\nquit\n",
    ])
}

/// Sends the input to a server. Its end stops any search.
pub fn check(input: &[u8]) -> bool {
    static ENGINE: LazyLock<Engine> =
        LazyLock::new(|| Engine::new(Rules::default()).with_threads(1).with_hash(1));
    let letters = input.iter().filter(|byte| byte.is_ascii_alphabetic());
    let letters = String::from_iter(letters.map(|byte| char::from(byte.to_ascii_lowercase())));
    if LEFT_OUT.iter().any(|option| letters.contains(option)) {
        return false;
    }
    let (answers, output) = io::pipe().unwrap();
    let listener = thread::spawn(|| io::read_to_string(answers).unwrap());
    let server =
        Server::new(&ENGINE).with_drawing(|game| format!("info string {:?}", game.outcome()));
    server.run(Cursor::new(input.to_vec()), output).unwrap();
    let answers = listener.join().unwrap();
    assert_harmless(&answers);
    for line in answers.lines() {
        assert!(ANSWERS.iter().any(|start| line.starts_with(start)), "{line}");
    }
    !answers.contains("info string error")
}
