//! Answers that say why a request failed.

use std::fmt::Display;

use axum::Json;
use axum::extract::rejection::{BytesRejection, JsonRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use merels_engine::printable;

use crate::MAX_BODY;

/// A status, and `{"error": message}`.
pub(crate) struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub(crate) fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: printable(&message.to_string()) }
    }

    /// The request is well formed, and wrong.
    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    /// The request is right, and the server failed it, as over a damaged table.
    pub(crate) fn failed(message: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }

    pub(crate) fn too_large() -> Self {
        let message = format!("a request may have at most {} MiB", MAX_BODY >> 20);
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(serde_json::json!({ "error": self.message }))).into_response()
    }
}

macro_rules! refuse_on {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Refusal {
            fn from(rejection: $rejection) -> Self {
                match rejection.status() {
                    StatusCode::PAYLOAD_TOO_LARGE => Self::too_large(),
                    status => Self::new(status, rejection.body_text()),
                }
            }
        }
    )*};
}

refuse_on!(BytesRejection, JsonRejection, QueryRejection);
