//! The tables that exist for some rules.

use axum::Json;
use axum::extract::State;
use merels_core::{Army, Position, Rules, Side};
use merels_tables::{TableInfo, Tables};
use serde_json::{Value as JsonValue, json};

use super::{Answer, Asked, Shared, apart};
use crate::refusal::Refusal;

pub(super) async fn list(State(app): Shared, asked: Asked) -> Answer {
    let rules = *asked?.game(&app)?.rules();
    let listed = apart(move || {
        app.engines.refresh();
        let tables = Tables::open(&app.engines.folder, &rules);
        let all = tables.list().map_err(Refusal::failed)?;
        let moving: Vec<_> = all.iter().filter(|it| it.material().is_moving()).map(table).collect();
        Ok(Json(json!({
            "rules": rules.to_string(),
            "folder": app.engines.folder.to_string_lossy(),
            "bytes": all.iter().map(TableInfo::bytes).sum::<u64>(),
            "complete": is_complete(&tables, &rules),
            "command": tables.build_command(None),
            "placing_tables": all.len() - moving.len(),
            "tables": moving,
        })))
    });
    listed.await
}

/// Whether every stage of placing is solved, and so all that follows it. Lasker's mixed phase has
/// no tables, so there only the last stage counts.
fn is_complete(tables: &Tables, rules: &Rules) -> bool {
    let men = rules.men();
    let first = if rules.slides_while_placing() { 2 * men } else { 0 };
    (first..=2 * men).all(|placed| {
        let mut points = rules.board().points();
        let mut army = |men_placed: u8| Army {
            men: points.by_ref().take(men_placed.into()).collect(),
            hand: men - men_placed,
            bar: None,
        };
        let (mover, waiter) = (army(placed / 2), army(placed.div_ceil(2)));
        Position::new(rules, Side::White, mover, waiter).is_ok_and(|it| tables.solves(&it))
    })
}

fn table(info: &TableInfo) -> JsonValue {
    json!({
        "table": info.material().to_string(),
        "wins": info.wins(),
        "draws": info.draws(),
        "losses": info.losses(),
        "longest_win": info.longest_win(),
        "longest_loss": info.longest_loss(),
        "bytes": info.bytes(),
    })
}
