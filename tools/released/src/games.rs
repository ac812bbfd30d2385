//! `merels-core` and `merels-records`.

use std::io::{self, Empty};
use std::num::NonZeroU16;

use merels_core::*;
use merels_records::*;

functions! {
    Board {
        five() -> &'static This; seven() -> &'static This; nine() -> &'static This;
        twelve() -> &'static This; name(&This) -> &'static str; points(&This) -> Points;
        point(&This, &str) -> Option<Point>; point_name(&This, Point) -> &'static str;
        coordinates(&This, Point) -> (u8, u8); width(&This) -> u8; edges(&This) -> &[[Point; 2]];
        mills(&This) -> &[Points]; symmetries(&This) -> &[Symmetry];
        neighbours(&This, Point) -> Points; adjacent(&This, Points) -> Points;
        completions(&This, Points) -> Points; in_mills(&This, Points) -> Points;
        capturable(&This, Points) -> Points;
    }
    Position {
        to_fen(&This, &Rules, u32) -> Option<String>;
        play(&This, Move, &Rules) -> Result<This, IllegalMove>; moves(&This, &Rules) -> MoveList;
        for_each_move(&This, &Rules, fn(Move)); count_moves(&This, &Rules) -> usize;
        final_value(&This, &Rules) -> Option<Value>;
        parse(&str, &Rules) -> Result<This, PositionError>; to_text(&This, &Rules) -> String;
        start(&Rules) -> This; new(&Rules, Side, Army, Army) -> Result<This, PositionError>;
        side(&This) -> Side; mover(&This) -> &Army; waiter(&This) -> &Army;
        army(&This, Side) -> &Army; empty(&This, &Rules) -> Points;
        mapped(&This, &Symmetry) -> This; play_unchecked(&This, Move, &Rules) -> This;
    }
    Outcome { winner(This) -> Option<Side>; }
    Game {
        new(Rules) -> This; from_position(Rules, Position) -> This;
        parse(&str, Rules) -> Result<This, PositionError>; with_quiet_plies(This, u32) -> This;
        rules(&This) -> &Rules; position(&This) -> &Position; positions(&This) -> &[Position];
        moves(&This) -> &[Move]; quiet_plies(&This) -> u32; occurrences(&This) -> usize;
        outcome(&This) -> Option<Outcome>; play(&mut This, Move) -> Result<(), IllegalMove>;
        play_line(&mut This, &str) -> Result<(), LineError>; undo(&mut This) -> Option<Move>;
    }
    Move {
        parse(&str, &Rules) -> Result<This, IllegalMove>;
        new(Option<Point>, Point, Option<Point>) -> This; from(This) -> Option<Point>;
        to(This) -> Point; capture(This) -> Option<Point>; is_quiet(This) -> bool;
        mapped(This, &Symmetry) -> This; to_text(This, &Rules) -> String;
    }
    MoveList { retain(&mut This, fn(&Move) -> bool); }
    Slide { mapped(This, &Symmetry) -> This; }
    Point { index(This) -> usize; }
    Points {
        from_bits(u32) -> This; bits(This) -> u32; len(This) -> usize; is_empty(This) -> bool;
        contains(This, Point) -> bool; contains_all(This, This) -> bool;
    }
    Army {
        total(&This) -> usize; slides(&This, &Rules) -> bool; flies(&This, &Rules) -> bool;
        mapped(&This, &Symmetry) -> This;
    }
    RuleSet { name(This) -> &'static str; }
    Rules {
        new(RuleSet) -> This; with_flying(This, bool) -> This; with_no_return(This, bool) -> This;
        with_draw_after(This, Option<NonZeroU16>) -> This; set(&This) -> RuleSet;
        board(&This) -> &'static Board; men(&This) -> u8; flying(&This) -> bool;
        no_return(&This) -> bool; draw_after(&This) -> Option<NonZeroU16>;
        slides_while_placing(&This) -> bool; full_board_draws(&This) -> bool;
    }
    Symmetry { point(&This, Point) -> Point; points(&This, Points) -> Points; }
    Value { before(This) -> This; plies(This) -> Option<u16>; word(This) -> &'static str; }
}

functions! {
    Diagram {
        new(&Position, &Rules) -> This; with_caption(This, &str) -> This;
        with_last_move(This, Option<Move>) -> This; with_labels(This, Vec<(Move, Label)>) -> This;
        to_svg(&This) -> String;
    }
    Reader<Empty> {
        new(Empty, Rules) -> This; with_rules(This, Rules) -> This;
        with_switches(This, fn(Rules) -> Rules) -> This;
    }
    Note {
        comment(&This) -> &str; set_comment(&mut This, &str); mark(&This) -> Option<&'static str>;
        set_mark(&mut This, &str); add_variation(&mut This, &[Move]);
    }
    Record {
        new(Game) -> This; game(&This) -> &Game; set_tag(&mut This, &str, &str);
        add_intro(&mut This, &str); notes(&This) -> &[Note]; notes_mut(&mut This) -> &mut [Note];
        result(&This) -> GameResult; set_result(&mut This, GameResult);
        warnings(&This) -> &[Warning]; to_pgn(&This) -> String;
    }
}

fields! {
    LineError { number: usize, text: String, reason: IllegalMove }
    RecordError { line: usize, fault: Box<Fault> }
    Warning { line: usize, message: String }
}

type Name = &'static str;

variants! {
    Outcome { TooFewMen(Side), Blocked(Side), FullBoard, Repetition, QuietPlies }
    RuleSet { Merels, Five, Six, Seven, Twelve, Standard, Morabaraba, Lasker }
    RulesError { UnknownSet(String), UnknownSwitch(String), DrawAfter }
    IllegalMove {
        Malformed, NoSuchPoint(String), GameOver, EmptyHand(Side), MustPlace(Side),
        NoMan(Side, Name), Occupied(Name), NotAdjacent(Name, Name), NoFlying(Name, Name, Name),
        Barred, CaptureMissing(String), NoMill, Protected(Name)
    }
    PositionError {
        Malformed, NoSuchPoint { board: Name, name: String }, OffBoard, Twice(Name),
        NoSuchSide(String), NotACount(String), TooManyMen { side: Side, men: usize, rules: Rules },
        AlreadyLost(Side), BarWithoutSwitch, MalformedBar(String), Fen(String)
    }
    Label { Exact(Value), AtMost(Value), Estimate(i32) }
    Fault {
        Illegal {
            ply: usize, number: String, text: String, rules: Rules, reason: IllegalMove,
            legal: Vec<String>, allowed_by: Vec<Rules>
        },
        Start { reason: PositionError, allowed_by: Vec<Rules> }, Rules(RulesError), Tag(String),
        OpenComment, TooManyPlies, TooDeep, TooLong, NotText, NoGame, Io(io::Error)
    }
}

/// These are open: a client may build them, match them in full, and use them in constants.
const _: fn(Point, Side, Value, GameResult) -> Army = |point, side, value, result| {
    let (Side::White | Side::Black) = side;
    let (Value::Win(0_u16..) | Value::Draw | Value::Loss(0_u16..)) = value;
    let (GameResult::Won(Side::White | Side::Black) | GameResult::Drawn | GameResult::Unfinished) =
        result;
    let men = (Points::from(point) | point | Some(point)) & ((Points::NONE ^ point) - point);
    Army { men, hand: 0_u8, bar: Some(Slide { from: point, to: point }) }
};
const _: fn(&Record) -> Vec<(&str, &str)> = |record| record.tags().collect();
const _: fn(&Note) -> Vec<&[Move]> = |note| note.variations().collect();
const _: fn(Option<Outcome>) -> GameResult = GameResult::from;
const _: [usize; 4] = [MAX_BYTES, MAX_NESTING, MAX_PLIES, Points::from_bits(1).len()];

#[test]
fn a_record_is_read_and_drawn() {
    let rules = Rules::new(RuleSet::ALL[0]);
    let record = Reader::new("[White \"A\"]\n1. a1 b2".as_bytes(), rules).next().unwrap().unwrap();
    let (game, position) = (record.game(), record.game().position());
    assert_eq!((record.tag("White"), !position.side()), (Some("A"), Side::Black));
    assert_eq!([move_number(game, 0), numbered_line(game, 0, game.moves())], ["1.", "1. a1 b2"]);

    let mut moves: MoveList = position.moves(&rules);
    moves.reverse();
    let mut points: Points = (&moves).into_iter().map(|it| it.to()).collect();
    points |= position.mover().men;
    let moves: MoveIter = moves.into_iter();
    assert_eq!((moves.len(), points.count(), perft(position, &rules, 1)), (22, 23, 22));
    let labels = moves.map(|played| (played, Label::AtMost(Value::Win(9))));
    assert!(Diagram::new(position, &rules).with_labels(labels).to_svg().contains("win in ≤9"));
}
