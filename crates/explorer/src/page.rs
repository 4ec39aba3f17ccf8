//! The page and its assets, which are compiled in. No request names a file on disk.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use rulespace_render::atlas::{MODULES, STYLE_SHEETS, format_page};
use rulespace_render::include_assets;
use sha2::{Digest, Sha256};

const EXPLORER_ASSETS: &[(&str, &str)] = include_assets! {
    "address-writer.js" "charts.js" "connection.js" "gestures.js" "main.js" "matrix-editor.js"
    "packet.js" "series.js" "server-source.js" "settings-form.js" "slider.js" "watch.css" "watch.js"
    "world-address.js"
};
const IMPORT_MAP: &str = r##"{"imports":{"#atlas/":"/assets/","#explorer/":"/explorer/"}}"##;

pub(crate) async fn get_page() -> Response {
    let head = format!(
        "<link rel=\"stylesheet\" href=\"explorer/watch.css\">\n\
         <script type=\"importmap\">{IMPORT_MAP}</script>\n\
         <script type=\"module\" src=\"explorer/main.js\"></script>\n"
    );
    let policy = format!(
        "default-src 'self'; script-src 'self' 'sha256-{}'; img-src 'self' data:; \
         base-uri 'none'; frame-ancestors 'none'",
        BASE64_STANDARD.encode(Sha256::digest(IMPORT_MAP))
    );
    let page = format_page(&head, include_str!("../assets/watch.html"));
    ([(CONTENT_SECURITY_POLICY, policy)], Html(page)).into_response()
}

pub(crate) async fn get_shared_asset(Path(name): Path<String>) -> Response {
    find_asset(MODULES.iter().chain(STYLE_SHEETS), &name)
}

pub(crate) async fn get_explorer_asset(Path(name): Path<String>) -> Response {
    find_asset(EXPLORER_ASSETS.iter(), &name)
}

fn find_asset(
    mut assets: impl Iterator<Item = &'static (&'static str, &'static str)>,
    name: &str,
) -> Response {
    let media_type = match name.ends_with(".css") {
        true => "text/css; charset=utf-8",
        false => "text/javascript; charset=utf-8",
    };
    match assets.find(|asset| asset.0 == name) {
        Some(&(_, text)) => ([(CONTENT_TYPE, media_type)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
