//! A position's text is refused in harmless words, or gives one that can be written and played on.

use merels_engine::records::read_game;
use merels_engine::{Position, Rules};

use crate::{assert_harmless, bytes};

pub(crate) const OPENSPIEL_STATE: &str = "\
W------.------.\n|      |      |\n| .----W----. |\n| |    |    | |\n| | .--.--. | |\n\
| | |     | | |\n.-B-.     .-.-B\n| | |     | | |\n| | .--.--. | |\n| |    |    | |\n\
| .----.----. |\n|      |      |\nW------.------.\n\n\
Current player: B\nTurn number: 7\nMen to deploy: 5 6\nNum men: 8 8\n";

/// Rules, a position and moves, parted by semicolons.
pub fn seeds() -> Vec<Vec<u8>> {
    bytes(&[
        "merels --no-return;a1,b2,d1,g4/a7,b6,c5,e4 w 0 0 g4-g1/-;1. b2-b4 a7-d7?",
        "five --flying --draw-after 9;-/- w 5 5;a1 b2 c1 b3 e1 xb2",
        "morabaraba;@*@*@***/***OOO**/***O*O** b m s 5 0 3 0 0 0 20 12 -1 -1 0 0 9 ids:nodes;",
        "standard;********/O*****@*/**@**O*O b p p 3 5 2 6 0 7 4;(1,1) (3,7) -(2,7)",
        "lasker --late-flying;-1,0,-1,-1,1,-1,-1,0,1,-1,0,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,\
         1,0,0,1,4,3,3,2,False,9,7,0,3,malom2;",
        "standard;EOOOEOOOOOMOOOMOOOOOOEOO6523-a4;9, 1",
        "twelve;WxxxWxxxxxBxxxBxxxxxxWxx top b 5 6;",
        &format!("standard;{OPENSPIEL_STATE};Point 9"),
        "standard;[21, 18, 22];d2",
    ])
}

/// Reads the input as [`seeds`] has it.
pub fn check(input: &[u8]) -> bool {
    let input = String::from_utf8_lossy(input);
    let mut parts = input.splitn(3, ';');
    let [rules, position, moves] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let rules: Rules = rules.parse().map_err(assert_harmless).unwrap_or_default();
    assert_eq!(rules.to_string().parse(), Ok(rules));
    let Ok((game, warnings)) = read_game(position, moves, rules).map_err(assert_harmless) else {
        return false;
    };
    warnings.iter().for_each(assert_harmless);
    let position = game.position();
    assert_eq!(Position::parse(&position.to_text(&rules), &rules).as_ref(), Ok(position));
    let moves = position.moves(&rules);
    assert_eq!(moves.is_empty(), position.final_value(&rules).is_some());
    assert!(moves.iter().all(|&played| position.play(played, &rules).is_ok()));
    true
}
