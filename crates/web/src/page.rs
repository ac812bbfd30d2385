//! The page's files, built into the binary. Nothing is served from the disk.

use std::sync::Arc;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

use crate::App;

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "index.html" "icon.svg" "theme.css" "layout.css" "board.css" "panels.css" "coach.css"
    "address.js" "api.js" "board.js" "controls.js" "dom.js" "explorer.js" "export.js" "gestures.js"
    "graph.js" "history.js" "main.js" "marks.js" "moves.js" "opponent.js" "picker.js" "review.js"
    "rules.js" "scores.js" "setup.js" "tables.js" "tabs.js" "tree.js"
    "coach.js" "openings.js" "practice.js" "puzzles.js" "repertoire.js" "summary.js"
];

pub(crate) fn routes() -> Router<Arc<App>> {
    FILES.iter().fold(Router::new(), |router, &(name, text)| {
        let (path, kind) = match name.rsplit_once('.') {
            Some((_, "html")) => ("", "text/html; charset=utf-8"),
            Some((_, "css")) => (name, "text/css; charset=utf-8"),
            Some((_, "svg")) => (name, "image/svg+xml"),
            _ => (name, "text/javascript; charset=utf-8"),
        };
        router.route(&format!("/{path}"), get(async move || ([(CONTENT_TYPE, kind)], text)))
    })
}
