//! A record is refused in harmless words, or gives a game that is written and read back the same.

use merels_engine::Rules;
use merels_engine::records::Reader;

use crate::positions::OPENSPIEL_STATE;
use crate::{assert_harmless, bytes};

/// A game in each format.
pub fn seeds() -> Vec<Vec<u8>> {
    bytes(&[
        "[Event \"Club\"]\n[Variant \"Morabaraba\"]\n[PlyCount \"6\"]\n\n{Hello} 1. a1 b2 ; hm\n\
         2. d1 (2. g1 $14 (2. a4?!) 2... d1) 2... d2 3. g1xb2! 1-0\n\n[Rules \"five\"]\n1... c4 *",
        "Zoë v Ben\na1,d1,g4/a7,b4,d7,e3 w 0 0\n1) G4-G1 xe3  b4-a4 <- why?\nNot d7-g7.\n2) d1-d2 (slow)",
        "[Site \"PlayOK\"]\n1. 22 19 2. 23 20 3.\n24x19 21 1/2-1/2",
        "SkillLevel = 3\nPiecesCount = 12\nHasDiagonalLines = true\nMayRemoveMultiple = true\n\
         position startpos moves (1,1)\n1. a1 d2\n2. b2 d1\n3. c3xd1",
        "position fen ***@****/******@*/@*O*OO*@ w m s 3 0 4 0 0 0 1 moves (3,3)->(3,4) -(1,4)",
        "Past Moves\nTurn\tA\tB\n1\tPlace to a1\tPlace to b2\n2\tPlace to d1\tPlace to d2\n\
         3\tPlace to g1, take b2\nQuick Jump",
        "[21, 18, 22,\n19, 23, 18]\n4, 5",
        &format!("{OPENSPIEL_STATE}\nPoint 1\nPoint 9\nPoint 10"),
        "a1,d1,g4/a7,b4,d7,e3 w 0 0\nMove 14 -> 23\nPoint 17",
        "game=/lud/Nine Men's Morris.lud\nMove=[Move:mover=0,from=24,to=24,actions=[Add:to=24]]\n\
         Move=[Move:mover=1,from=24,to=0,actions=[Move:to=0]]\nwinner=0",
    ])
}

/// Reads the input as a file of games.
pub fn check(input: &[u8]) -> bool {
    let read = |input: &[u8]| Vec::from_iter(Reader::new(input, Rules::default()));
    let records = read(input);
    assert!(!records.is_empty(), "a file has a game or an error");
    for record in records.iter().filter_map(|record| record.as_ref().map_err(assert_harmless).ok())
    {
        record.warnings().iter().for_each(assert_harmless);
        let pgn = record.to_pgn();
        assert_harmless(&pgn);
        match &read(pgn.as_bytes())[..] {
            [Ok(back)] => {
                let [game, same] =
                    [record, back].map(|it| (it.game().rules(), it.game().positions()));
                assert_eq!((same, back.result()), (game, record.result()), "{pgn}");
            }
            other => panic!("{pgn} is read back as {other:?}"),
        }
    }
    records.iter().all(Result::is_ok)
}
